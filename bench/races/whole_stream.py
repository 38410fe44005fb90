"""Grouping, profiling, sorting and joining."""

from harness.agree import same_rows_in_any_order
from harness.race import Entrant, Faster, Peak, Race
from races.tools import duckdb, genpipe, polars

PEERS = ["Polars", "DuckDB"]
AS_TEXT = "infer_schema=False"  # so that Polars writes back the cells that it read


def unchecked(entrant: Entrant) -> Entrant:
    """For DuckDB where it respells dates and promises no order. Polars checks genpipe there."""
    return Entrant(entrant.name, entrant.command, checked=False)


def groups(name: str, title: str, key: str, mib: float) -> Race:
    return Race(
        name,
        title,
        inputs=["orders.csv"],
        entrants=[
            genpipe(f"read orders.csv ! aggregate 'n = count(), total = sum(price)' --by {key}"),
            polars(
                f"pl.scan_csv('orders.csv').group_by('{key}')"
                ".agg(n=pl.len(), total=pl.col('price').sum())"
            ),
            duckdb(f"SELECT {key}, count(*) n, sum(price) total FROM 'orders.csv' GROUP BY 1"),
        ],
        agree=same_rows_in_any_order,
        targets=[Faster(2, PEERS), Peak(mib)],
    )


RACES = [
    groups("group-few", "Count and sum by 12 groups", "qty", mib=10),
    groups("group-many", "Count and sum by 500,000 groups", "customer", mib=128),
    Race(
        "stats",
        "Profile 100 numeric columns",
        inputs=["readings.csv"],
        entrants=[
            genpipe("read readings.csv ! stats"),
            unchecked(Entrant("qsv", "qsv stats --force --cache-threshold 0 readings.csv")),
            polars(
                "(lambda table: pl.concat([table.select(pl.lit(c).alias('column'),"
                " type=pl.lit('number'), count=pl.col(c).count(), nulls=pl.col(c).null_count(),"
                " min=pl.col(c).min(), max=pl.col(c).max(), mean=pl.col(c).mean(),"
                " stddev=pl.col(c).std()) for c in table.columns]))"
                "(pl.read_csv('readings.csv')).lazy()"
            ),
        ],
        targets=[Faster(2, ["Polars", "qsv"]), Peak(10)],
    ),
    Race(
        "sort",
        "Sort by a number",
        inputs=["orders.csv"],
        entrants=[
            genpipe("read orders.csv ! sort price"),
            polars(
                f"pl.scan_csv('orders.csv', {AS_TEXT})"
                ".sort(pl.col('price').cast(pl.Float64), maintain_order=True)"
            ),
            unchecked(duckdb("FROM 'orders.csv' ORDER BY price")),
        ],
        targets=[Faster(3, PEERS), Peak(272)],
    ),
    Race(
        "join",
        "Join with 500,000 rows",
        inputs=["orders.csv", "customers-20M.csv"],
        entrants=[
            genpipe("read orders.csv ! join customers-20M.csv --on customer"),
            polars(
                f"pl.scan_csv('orders.csv', {AS_TEXT})"
                f".join(pl.scan_csv('customers-20M.csv', {AS_TEXT}), on='customer',"
                " maintain_order='left')"
            ),
            unchecked(duckdb("FROM 'orders.csv' JOIN 'customers-20M.csv' USING (customer)")),
        ],
        targets=[Faster(3, PEERS), Peak(96)],
    ),
]
