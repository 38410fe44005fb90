"""The C library: what a generator costs, and pipelines composed in C."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from harness.race import Entrant, Faster, Race, Result, Verdict, Within
from races.tools import MAIN_JOB, genpipe

ITEMS = 20_000_000
HELD = 500_000
FRAME_BYTES = 16  # of the counter in programs/counters.c

PROGRAMS = Path(__file__).resolve().parent.parent / "programs"
COMMANDS = {
    "genpipe": "generators",
    "PHP": shlex.join(["php", str(PROGRAMS / "generators.php")]),
    "Python": shlex.join(["python3", str(PROGRAMS / "generators.py")]),
}


def counting(language: str, work: str = "sum", levels: int = 0, name: str = "") -> Entrant:
    command = f"{COMMANDS[language]} {work}"
    return Entrant(
        name or language, f"{command} {ITEMS} {levels}", baseline=f"{command} 0 {levels}"
    )


def holding(language: str) -> Entrant:
    command = f"{COMMANDS[language]} hold"
    return Entrant(language, f"{command} {HELD} {HELD}", baseline=f"{command} 0 {HELD}")


def time_an_item(result: Result) -> str:
    return f"{result.seconds / ITEMS * 1e9:.2f} ns an item"


def size_of_one(result: Result) -> str:
    return f"{result.added_bytes / HELD:.0f} bytes each"


@dataclass(frozen=True)
class BytesBesideFrame:
    """At most so much RSS for each generator held, which includes what malloc adds."""

    most: int

    def judge(self, ours: Result, results: Mapping[str, Result]) -> Verdict:
        size = round(ours.added_bytes / HELD) - FRAME_BYTES
        return Verdict(f"{size} bytes plus its frame", f"at most {self.most}", size <= self.most)


RACES = [
    Race(
        "gen-stackless",
        "Items from a stackless generator",
        entrants=[counting("genpipe"), counting("PHP"), counting("Python")],
        note=time_an_item,
        targets=[Faster(5, ["PHP"])],
    ),
    Race(
        "gen-stackful",
        "Items from a stackful generator",
        entrants=[counting("genpipe", "stackful"), counting("PHP")],
        note=time_an_item,
        targets=[Faster(2.5, ["PHP"])],
    ),
    # Python takes time in proportion to the depth, so it would need minutes.
    Race(
        "gen-depth",
        "Items through yield-from",
        entrants=[
            counting("genpipe", levels=1000, name="1,000 levels"),
            counting("genpipe", levels=1, name="one level"),
            counting("PHP", levels=1000, name="PHP, 1,000"),
        ],
        note=time_an_item,
        targets=[Within(1.5, "one level")],
    ),
    Race(
        "gen-size",
        "Suspended stackless generators",
        entrants=[holding(language) for language in COMMANDS],
        note=size_of_one,
        targets=[BytesBesideFrame(180)],
        timed=False,
    ),
    Race(
        "lib-callbacks",
        "The main job with C callbacks",
        inputs=["orders.csv"],
        entrants=[
            Entrant("by position", "callbacks position orders.csv"),
            Entrant("by name", "callbacks name orders.csv"),
            genpipe(f"read orders.csv ! {MAIN_JOB}", "the command"),
        ],
        targets=[Within(1, "the command")],
    ),
    Race(
        "lib-pull",
        "Pulling each record and reading two cells, on one thread",
        inputs=["orders.csv"],
        entrants=[Entrant(way, f"two-cells {way} orders.csv") for way in ("genpipe", "libcsv")],
        targets=[Faster(5, ["libcsv"])],
    ),
]
