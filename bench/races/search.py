"""Searching every cell with a regex."""

from harness.race import Entrant, Faster, Peak, Race
from races.tools import genpipe

REGEX = "'refund (late|again) and'"

RACES = [
    Race(
        "search",
        "Search every cell of long quoted text",
        inputs=["reviews.csv"],
        entrants=[
            genpipe(f"read reviews.csv ! search {REGEX}"),
            Entrant("qsv", f"qsv search {REGEX} reviews.csv"),
            Entrant("xsv", f"xsv search {REGEX} reviews.csv"),
        ],
        targets=[Faster(2, ["qsv", "xsv"]), Peak(10)],
    ),
]
