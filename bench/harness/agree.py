"""Ways for two output files to agree."""

import csv
import filecmp
import json
import math
import subprocess
from collections.abc import Callable
from itertools import zip_longest
from pathlib import Path

Agreement = Callable[[Path, Path], bool]


def same_bytes(ours: Path, theirs: Path) -> bool:
    filecmp.clear_cache()
    return filecmp.cmp(ours, theirs, shallow=False)


def same_cell(ours: str, theirs: str) -> bool:
    try:
        return ours == theirs or math.isclose(float(ours), float(theirs), rel_tol=1e-12)
    except ValueError:
        return False


def same_row(ours: list[str] | None, theirs: list[str] | None) -> bool:
    if ours is None or theirs is None or len(ours) != len(theirs):
        return False
    return ours == theirs or all(map(same_cell, ours, theirs))


def same_table(ours: Path, theirs: Path) -> bool:
    """The same CSV, but for quoting and for the rounding of peers that compute in binary."""
    if same_bytes(ours, theirs):
        return True
    with (
        ours.open(newline="", encoding="utf-8") as our_text,
        theirs.open(newline="", encoding="utf-8") as their_text,
    ):
        pairs = zip_longest(csv.reader(our_text), csv.reader(their_text))
        return all(same_row(*pair) for pair in pairs)


def same_last_line(ours: Path, theirs: Path) -> bool:
    """For a single figure, which some tools put under a header."""
    return ours.read_bytes().splitlines()[-1:] == theirs.read_bytes().splitlines()[-1:]


def same_rows_in_any_order(ours: Path, theirs: Path) -> bool:
    our_rows = sorted(csv.reader(ours.read_text(encoding="utf-8").splitlines()))
    their_rows = sorted(csv.reader(theirs.read_text(encoding="utf-8").splitlines()))
    return len(our_rows) == len(their_rows) and all(map(same_row, our_rows, their_rows))


def same_number_of_lines(ours: Path, theirs: Path) -> bool:
    """For work whose result is random."""
    return ours.read_bytes().count(b"\n") == theirs.read_bytes().count(b"\n")


def same_objects(ours: Path, theirs: Path) -> bool:
    with ours.open("rb") as our_lines, theirs.open("rb") as their_lines:
        pairs = zip_longest(our_lines, their_lines, fillvalue=b"null")
        return all(a == b or json.loads(a) == json.loads(b) for a, b in pairs)


def same_unpacked(tool: str) -> Agreement:
    def agree(ours: Path, theirs: Path) -> bool:
        for path in (ours, theirs):
            packed = path.rename(path.with_suffix(".packed"))
            with packed.open("rb") as source, path.open("wb") as sink:
                subprocess.run([tool, "-dc"], stdin=source, stdout=sink, check=True)
        return same_table(ours, theirs)

    return agree
