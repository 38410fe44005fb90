"""Writing numbers, and converting between CSV and JSON Lines."""

import csv
from itertools import zip_longest
from pathlib import Path

from harness.agree import same_objects, same_row
from harness.race import Faster, Peak, Race
from races.tools import duckdb, genpipe, polars

TAGS = 10  # the column of events that holds an array


def same_but_for_tags(ours: Path, theirs: Path) -> bool:
    """Each tool spells an array in its own way."""
    with (
        ours.open(newline="", encoding="utf-8") as our_text,
        theirs.open(newline="", encoding="utf-8") as their_text,
    ):
        pairs = zip_longest(csv.reader(our_text), csv.reader(their_text), fillvalue=[""])
        return all(same_row(a[:TAGS] + a[TAGS + 1 :], b[:TAGS] + b[TAGS + 1 :]) for a, b in pairs)


USER = ["id", "email", "country", "city"]
REST = ["product", "qty", "price", "paid", "tags", "note", "coupon"]
SQL_USER = ", ".join(f'"user".{key} AS "user.{key}"' for key in USER)
POLARS_USER = ", ".join(f"pl.col('user').struct['{key}'].alias('user.{key}')" for key in USER)

RACES = [
    Race(
        "range",
        "Write the numbers below 30 million",
        entrants=[
            genpipe("range 0 30000000"),
            polars("pl.select(n=pl.int_range(30_000_000)).lazy()"),
            duckdb("SELECT range AS n FROM range(30_000_000)"),
        ],
        targets=[Faster(2, ["Polars", "DuckDB"])],
    ),
    Race(
        "to-jsonl",
        "CSV to JSON Lines",
        inputs=["orders.csv"],
        entrants=[
            genpipe("read orders.csv ! format jsonl"),
            polars("pl.scan_csv('orders.csv')", "sink_ndjson"),
        ],
        agree=same_objects,
        targets=[Faster(2.5, ["Polars"]), Peak(10)],
    ),
    Race(
        "to-csv",
        "JSON Lines to CSV, every key",
        inputs=["events.jsonl"],
        entrants=[
            genpipe("read events.jsonl ! format csv"),
            duckdb(
                f"SELECT id, strftime(time, '%Y-%m-%dT%H:%M:%SZ') AS time, {SQL_USER},"
                f" {', '.join(REST)} FROM 'events.jsonl'"
            ),
            polars(
                f"pl.scan_ndjson('events.jsonl').select('id', 'time', {POLARS_USER}, *{REST})"
                ".with_columns(pl.col('tags').list.join(','))"
            ),
        ],
        agree=same_but_for_tags,
        targets=[Faster(2, ["DuckDB", "Polars"]), Peak(16)],
    ),
]
