"""Input files, made when first needed and kept.

A name says what the file holds: KIND[-SIZE].FORMAT[.CODEC]. KIND is one of make-data's. SIZE is a
size of its own (orders-1M.csv) or a multiple of the run's (orders-x10.csv).
"""

import re
import subprocess
import sys
from pathlib import Path

UNITS = {"": 1, "K": 10**3, "M": 10**6, "G": 10**9}
COMPRESSORS = {
    ".gz": ["gzip", "-6", "-c"],
    ".bgz": ["bgzip", "-c"],
    ".zst": ["zstd", "-q", "-c"],
    ".xz": ["xz", "-1", "-T1", "-c"],  # the default level would take minutes
    ".bz2": ["bzip2", "-c"],
}


def parse_size(text: str) -> int:
    """Reads sizes such as 300M or 1GB, in powers of ten."""
    match = re.fullmatch(r"(\d+)([KMG]?)B?", text.upper())
    if not match:
        raise ValueError(text)
    return int(match[1]) * UNITS[match[2]]


def recipe(path: Path, size: int) -> list[str]:
    """The command that prints the file. What it reads is made first."""
    if path.suffix in COMPRESSORS:
        return [*COMPRESSORS[path.suffix], str(provide(path.with_suffix(""), size))]
    kind, _, own_size = path.stem.partition("-")
    if own_size.startswith("x"):
        size *= int(own_size[1:])
    elif own_size:
        size = parse_size(own_size)
    return ["make-data", kind, str(size)]


def provide(path: Path, size: int) -> Path:
    """Makes the file unless it is there. An interrupted run leaves none under that name."""
    if not path.exists():
        command = recipe(path, size)
        print(f"making {path}", file=sys.stderr)
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(path.name + ".partial")
        with partial.open("wb") as sink:
            subprocess.run(command, stdout=sink, check=True)
        partial.rename(path)
    return path
