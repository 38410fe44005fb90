"""The options that `make bench-speed` and `make bench-all` share."""

import argparse
from pathlib import Path

from harness.data import parse_size


def count_of_runs(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def timing_parser(description: str | None, runs: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="where inputs are kept")
    parser.add_argument("--only", default="", help="a regular expression for the names to run")
    parser.add_argument("--size", type=parse_size, default="300M", help="of each large input")
    parser.add_argument("--runs", type=count_of_runs, default=runs, help="of each entrant, at most")
    return parser
