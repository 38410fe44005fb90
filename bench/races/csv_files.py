"""Reading, filtering and writing CSV."""

from harness.agree import same_last_line
from harness.race import Entrant, Faster, Race, Within
from races.tools import MAIN_JOB, duckdb, genpipe, polars, yardstick


def main_job(file: str) -> list[Entrant]:
    return [
        genpipe(f"read {file} ! {MAIN_JOB}"),
        polars(
            f"pl.scan_csv('{file}')"
            ".filter((pl.col('country') == 'DE') & (pl.col('price') > 100))"
            ".select('id', 'city', total=pl.col('qty') * pl.col('price'))"
        ),
        duckdb(
            f"SELECT id, city, qty * price AS total FROM '{file}'"
            " WHERE country = 'DE' AND price > 100"
        ),
        Entrant(
            "Miller",
            """mlr --csv filter '$country == "DE" && $price > 100'"""
            f" then put '$total = $qty * $price' then cut -o -f id,city,total {file}",
        ),
    ]


def select(file: str, columns: str) -> list[Entrant]:
    return [
        genpipe(f"read {file} ! select {columns}"),
        Entrant("xsv", f"xsv select {columns} {file}"),
        Entrant("qsv", f"qsv select {columns} {file}"),
        polars(f"pl.scan_csv('{file}').select({columns.split(',')})"),
    ]


RACES = [
    Race(
        "csv-main",
        "The main job from plain CSV",
        inputs=["orders.csv"],
        entrants=main_job("orders.csv"),
        targets=[Faster(4, ["Polars", "DuckDB"])],
    ),
    Race(
        "csv-gzip",
        "The main job from gzip",
        inputs=["orders.csv.gz"],
        entrants=[*main_job("orders.csv.gz"), yardstick("igzip -dc", "orders.csv.gz")],
        targets=[Within(1.1, "igzip -dc")],
    ),
    Race(
        "csv-select",
        "Select 3 of 12 columns",
        inputs=["orders.csv"],
        entrants=select("orders.csv", "id,city,price"),
        targets=[Faster(7, ["xsv"])],
    ),
    Race(
        "csv-quoted",
        "Select long quoted text with line ends",
        inputs=["reviews.csv"],
        entrants=select("reviews.csv", "id,text"),
        targets=[Faster(2, ["qsv"])],
    ),
    Race(
        "csv-count",
        "Count records",
        inputs=["orders.csv"],
        entrants=[
            genpipe("read orders.csv ! count"),
            Entrant("xsv", "xsv count orders.csv"),
            Entrant("qsv", "qsv count orders.csv"),
            yardstick("wc -l", "orders.csv"),
        ],
        agree=same_last_line,
        targets=[Within(1.5, "wc -l")],
    ),
    Race(
        "csv-threads",
        "The main job on two threads and on one",
        inputs=["orders.csv"],
        entrants=[
            genpipe(f"--threads 2 read orders.csv ! {MAIN_JOB}", "two threads"),
            genpipe(f"--threads 1 read orders.csv ! {MAIN_JOB}", "one thread"),
        ],
        targets=[Faster(1.7, ["one thread"])],
    ),
]
