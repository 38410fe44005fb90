"""How to enter each tool in a race, and the job that several races share."""

import shlex

from harness.process import READY
from harness.race import Entrant

MAIN_JOB = (
    """filter 'country == "DE" and price > 100' ! map 'total = qty * price'"""
    " ! select id,city,total"
)


def genpipe(pipeline: str, name: str = "genpipe", feed: str = "") -> Entrant:
    return Entrant(name, f"genpipe {pipeline}", feed=feed)


def duckdb(query: str, options: str = "FORMAT csv") -> Entrant:
    statement = f"COPY ({query}) TO '/dev/stdout' ({options})"
    return Entrant("DuckDB", shlex.join(["duckdb", "-c", statement]))


def polars(frame: str, sink: str = "sink_csv") -> Entrant:
    """`frame` is an expression for a LazyFrame. Python's and Polars' start-up is not counted."""
    program = (
        "import os, sys, time, polars as pl; c = pl.col;"
        f" print('{READY}', time.monotonic(), file=sys.stderr);"
        f" {frame}.{sink}(sys.stdout.buffer); sys.stdout.flush(); os._exit(0)"
    )
    command = shlex.join(["python3", "-c", program])
    return Entrant("Polars", command, probe="python3 -c 'import polars'")


def yardstick(command: str, file: str) -> Entrant:
    """A tool that only does the part of the work that nobody can avoid."""
    return Entrant(command, f"{command} {file}", checked=False)
