"""Ways for two output files to agree."""

import csv
import filecmp
import math
from itertools import zip_longest
from pathlib import Path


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
