"""Input files, made when first needed and kept.

A name says what the file holds: KIND[-SIZE].FORMAT[.CODEC]. KIND is one of make-data's, or one of
RESPELLINGS. SIZE is a size of its own (orders-1M.csv), a multiple of the run's (orders-x10.csv) or
a fraction of it (orders-of10.csv). With "by", it names a folder of files of that size, which
together have the run's (orders-by30K.csv).
"""

import re
import shutil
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

# Each is another file, passed through sed. In the orders, only a quoted cell holds ", ".
RESPELLINGS = {
    "crlf.csv": ("orders.csv", r"s/$/\r/"),
    "quoted.csv": ("orders.csv", r's/"//g; s/,/","/g; s/"," /, /; s/^/"/; s/$/"/'),
    "stray.csv": ("orders.csv", r's/,user/,12" user/'),
    "orders.tsv": ("orders.csv", r's/"//g; s/,/\t/g; s/\t /, /'),
    "orders.txt": ("orders.csv", r's/"//g; s/,/ /g'),
    "events.json": ("events.jsonl", r"1s/^/[/; $!s/$/,/; $s/$/]/"),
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
    if path.name in RESPELLINGS:
        original, script = RESPELLINGS[path.name]
        return ["env", "LC_ALL=C", "sed", script, str(provide(path.with_name(original), size))]
    kind, _, own_size = path.stem.partition("-")
    if own_size.startswith("x"):
        size *= int(own_size[1:])
    elif own_size.startswith("of"):
        size //= int(own_size[2:])
    elif own_size:
        size = parse_size(own_size)
    return ["make-data", kind, str(size)]


def write_pieces(whole: Path, piece_size: int, codec: str, folder: Path) -> None:
    """Each piece has the header. No record of the whole may hold a line end."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    with whole.open("rb") as source:
        header = source.readline()
        for number, lines in enumerate(iter(lambda: source.readlines(piece_size), [])):
            text = header + b"".join(lines)
            if codec:
                packer = COMPRESSORS[codec]
                text = subprocess.run(packer, input=text, capture_output=True, check=True).stdout
            (folder / f"{number:05}{whole.suffix}{codec}").write_bytes(text)


def make(path: Path, size: int, target: Path) -> None:
    if pieces := re.fullmatch(r"(\w+)-by(\w+)(\.\w+)(\.\w+)?", path.name):
        kind, piece_size, extension, codec = pieces.groups("")
        whole = provide(path.with_name(kind + extension), size)
        write_pieces(whole, parse_size(piece_size), codec, target)
        return
    command = recipe(path, size)
    with target.open("wb") as sink:
        subprocess.run(command, stdout=sink, check=True)


def provide(path: Path, size: int) -> Path:
    """Makes the input unless it is there. An interrupted run leaves none under that name."""
    if not path.exists():
        print(f"making {path}", file=sys.stderr)
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(path.name + ".partial")
        make(path, size, partial)
        partial.rename(path)
    return path


def files_of(path: Path) -> list[Path]:
    return sorted(path.iterdir()) if path.is_dir() else [path]


def size_of(path: Path) -> int:
    return sum(file.stat().st_size for file in files_of(path))
