"""Reading JSON Lines."""

from harness.race import Faster, Peak, Race
from races.tools import duckdb, genpipe, polars

RACES = [
    Race(
        "jsonl-filter",
        "Filter nested JSON Lines and select three fields, to CSV",
        inputs=["events.jsonl"],
        entrants=[
            genpipe(
                """read events.jsonl ! filter 'user.country == "DE" and price > 100'"""
                " ! select id,user.city,price ! format csv"
            ),
            duckdb(
                """SELECT id, "user".city AS "user.city", price FROM 'events.jsonl'"""
                """ WHERE "user".country = 'DE' AND price > 100"""
            ),
            polars(
                "pl.scan_ndjson('events.jsonl')"
                ".filter((pl.col('user').struct['country'] == 'DE') & (pl.col('price') > 100))"
                ".select('id', pl.col('user').struct['city'].alias('user.city'), 'price')"
            ),
        ],
        targets=[Faster(2, ["DuckDB"]), Peak(8)],
    ),
]
