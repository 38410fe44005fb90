"""The stages that must see every record."""

import re
from pathlib import Path

from harness.agree import same_number_of_lines, same_rows_in_any_order
from harness.job import Job
from jobs.peers import AS_TEXT, duckdb, miller, polars, tool, xsv_and_qsv

ORDERS = "orders.csv"
PRICE = "c('price').cast(pl.Float64)"
CUSTOMERS = "customers-of15.csv"  # one for each customer of 300 MB of orders


def aggregate(name: str, key: str, ours: str, in_polars: str, in_sql: str) -> Job:
    return Job(
        f"aggregate-{name}",
        ORDERS,
        f"aggregate 'a = {ours}' --by {key}",
        [
            polars(f".group_by({key.split(',')}).agg(a={in_polars})"),
            duckdb(f"SELECT {key}, {in_sql} a FROM t GROUP BY ALL"),
        ],
        agree=same_rows_in_any_order,
    )


def join(kind: str) -> Job:
    right = f"pl.scan_csv('{CUSTOMERS}', {AS_TEXT})"
    return Job(
        f"join-{kind}",
        ORDERS,
        f"join {CUSTOMERS} --on customer --kind {kind}",
        [polars(f".join({right}, on='customer', how='{kind}', maintain_order='left')", AS_TEXT)],
        also_reads=[CUSTOMERS],
    )


def window(name: str, ours: str, in_polars: str) -> Job:
    stages = f"window {ours} ! select id,a"
    return Job(f"window-{name}", ORDERS, stages, [polars(f".select('id', a={in_polars})")])


def same_bars(ours: Path, theirs: Path) -> bool:
    our_counts = re.findall(r"(\d+) │", ours.read_text(encoding="utf-8"))
    return our_counts == re.findall(r",(\d+)", theirs.read_text(encoding="utf-8"))


JOBS = [
    aggregate("few", "country", "sum(price)", "c('price').sum()", "sum(price)"),
    aggregate("many", "customer", "sum(price)", "c('price').sum()", "sum(price)"),
    aggregate("unique", "id", "sum(price)", "c('price').sum()", "sum(price)"),
    aggregate("keys", "city,product,status", "max(price)", "c('price').max()", "max(price)"),
    aggregate("stddev", "country", "stddev(price)", "c('price').std()", "stddev(price)"),
    aggregate("median", "country", "median(price)", "c('price').median()", "median(price)"),
    aggregate(
        "distinct",
        "country",
        "count_distinct(customer)",
        "c('customer').n_unique()",
        "count(DISTINCT customer)",
    ),
    Job(
        "aggregate-keep",
        ORDERS,
        "aggregate 'a = sum(qty)' --by country --keep",
        [polars(".with_columns(a=c('qty').cast(pl.Int64).sum().over('country'))", AS_TEXT)],
    ),
    Job(
        "freq",
        ORDERS,
        "freq email",
        [
            polars(".group_by('email').agg(count=pl.len()).sort('count', descending=True)"),
            duckdb("SELECT email, count(*) count FROM t GROUP BY 1 ORDER BY 2 DESC"),
        ],
        agree=same_rows_in_any_order,
    ),
    Job(
        "pivot",
        ORDERS,
        "pivot status 'sum(qty)' --by city ! select city,delivered,pending,returned,shipped",
        [
            polars(
                ".pivot('status', ['delivered', 'pending', 'returned', 'shipped'], index='city',"
                " values='qty', aggregate_function='sum')"
            ),
            duckdb(
                "PIVOT t ON status IN ('delivered', 'pending', 'returned', 'shipped')"
                " USING sum(qty) GROUP BY city"
            ),
        ],
        agree=same_rows_in_any_order,
    ),
    Job(
        "uniq-key",
        ORDERS,
        "uniq customer",
        [
            polars(".unique('customer', keep='first', maintain_order=True)", AS_TEXT),
            miller("head -n 1 -g customer"),
        ],
    ),
    Job(
        "uniq-whole",
        ORDERS,
        "uniq",
        [polars(".unique(keep='first', maintain_order=True)", AS_TEXT), miller("uniq -a")],
    ),
    join("left"),
    join("semi"),
    Job(
        "sort-number",
        ORDERS,
        "sort price:desc",
        [polars(f".sort({PRICE}, descending=True, maintain_order=True)", AS_TEXT)],
    ),
    Job(
        "sort-text",
        ORDERS,
        "sort email,id:text",
        [
            duckdb("FROM t ORDER BY email, id", "all_varchar=true"),
            polars(".sort('email', 'id')", AS_TEXT),
            tool("qsv sort -s email,id"),
        ],
    ),
    Job(
        "top",
        ORDERS,
        "top 100 price,id",
        [
            polars(f".top_k(100, by=[{PRICE}, c('id').cast(pl.Int64)])", AS_TEXT),
            duckdb(
                "FROM t ORDER BY price::DOUBLE DESC, id::INT DESC LIMIT 100", "all_varchar=true"
            ),
        ],
        agree=same_rows_in_any_order,
    ),
    Job("tail", ORDERS, "tail 100", [polars(".tail(100)", AS_TEXT), miller("tail -n 100")]),
    Job(
        "sample",
        ORDERS,
        "sample 1000",
        [*xsv_and_qsv("sample 1000"), duckdb("FROM t USING SAMPLE 1000 ROWS")],
        agree=same_number_of_lines,
    ),
    window("sum", "'a = sum(qty)' --by country", "c('qty').cum_sum().over('country')"),
    window("lag", "'a = lag(price)' --by customer", "c('price').shift().over('customer')"),
    window("moving", "'a = moving_mean(qty, 7)'", "c('qty').rolling_mean(7, min_samples=1)"),
    Job(
        "stats",
        ORDERS,
        "stats customer,qty,price,discount ! select column,count,min,max,mean,stddev",
        [
            polars(
                ".select('customer', 'qty', 'price', 'discount').cast(pl.Float64).collect()"
                ".pipe(lambda t: pl.concat([t.select(column=pl.lit(n), count=c(n).count(),"
                " min=c(n).min(), max=c(n).max(), mean=c(n).mean(), stddev=c(n).std())"
                " for n in t.columns])).lazy()"
            )
        ],
    ),
    Job(
        "columns",
        "events.jsonl",
        "columns ! count ! format csv",
        [
            duckdb(
                "SELECT count(DISTINCT k) count FROM (SELECT unnest(json_keys(json)) k FROM t)",
                reader="read_ndjson_objects",
            )
        ],
    ),
    Job(
        "plot",
        ORDERS,
        "plot hist price --bins 11",
        [polars(".group_by(c('price') // 50).len().sort('price')")],
        agree=same_bars,
    ),
]
