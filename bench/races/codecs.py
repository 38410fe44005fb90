"""Writing gzip, and the main job from each codec."""

import shlex

from harness.agree import same_unpacked
from harness.race import Entrant, Faster, Peak, Race, Size, Within
from races.tools import MAIN_JOB, genpipe, yardstick


def against_own_tool(tool: str, file: str, window_mib: float) -> Race:
    return Race(
        f"codec-{tool}",
        f"The main job from {tool}",
        inputs=[file],
        entrants=[genpipe(f"read {file} ! {MAIN_JOB}"), yardstick(f"{tool} -dc", file)],
        targets=[Within(1.15, f"{tool} -dc"), Peak(window_mib + 8)],
    )


def from_gzip_files(name: str, stages: str) -> Race:
    folder = "orders-by40M.csv.gz"
    return Race(
        f"codec-files-{name}",
        f"Several gzip files into {stages}",
        inputs=[folder],
        entrants=[
            Entrant("genpipe", shlex.join(["sh", "-c", f"genpipe read {folder}/* ! {stages}"])),
            Entrant("igzip -dc", f"sh -c 'igzip -dc {folder}/*'", checked=False),
        ],
        targets=[Faster(1.25, ["igzip -dc"]), Peak(10)],
    )


RACES = [
    from_gzip_files("count", "count"),
    from_gzip_files("aggregate", "aggregate 'total = sum(price)' --by country"),
    Race(
        "codec-write",
        "Write gzip at the default level",
        inputs=["orders.csv"],
        entrants=[genpipe("read orders.csv ! compress"), Entrant("pigz", "pigz -6 -c orders.csv")],
        agree=same_unpacked("gzip"),
        targets=[Faster(3, ["pigz"]), Size(1.1, "pigz"), Peak(16)],
    ),
    Race(
        "codec-bgzf",
        "The main job from BGZF and from one gzip stream",
        inputs=["orders.csv.bgz", "orders.csv.gz"],
        entrants=[
            genpipe(f"read orders.csv.bgz ! {MAIN_JOB}", "BGZF"),
            genpipe(f"read orders.csv.gz ! {MAIN_JOB}", "one stream"),
        ],
        targets=[Faster(1.15, ["one stream"]), Peak(10)],
    ),
    against_own_tool("zstd", "orders.csv.zst", window_mib=2),
    against_own_tool("xz", "orders.csv.xz", window_mib=1),
    against_own_tool("bzip2", "orders.csv.bz2", window_mib=3.5),
]
