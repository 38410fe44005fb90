"""The stages that work record by record."""

from harness.agree import same_rows_in_any_order
from harness.job import Job
from jobs.peers import AS_TEXT, duckdb, miller, polars, tool, xsv_and_qsv

ORDERS = "orders.csv"

JOBS = [
    Job(
        "filter",
        ORDERS,
        "filter 'qty > 6'",
        [
            polars(".filter(c('qty').cast(pl.Int64) > 6)", AS_TEXT),
            duckdb("FROM t WHERE qty::INT > 6", "all_varchar=true"),
            miller("filter '$qty > 6'"),
        ],
    ),
    Job("search", ORDERS, "search 'user12+3@'", xsv_and_qsv("search 'user12+3@'")),
    Job(
        "search-in",
        ORDERS,
        "search refund --in note --ignore-case",
        [
            polars(".filter(c('note').str.contains('(?i)refund'))", AS_TEXT),
            *xsv_and_qsv("search -i -s note refund"),
        ],
    ),
    Job(
        "map",
        ORDERS,
        "map 'next = qty + 1'",
        [
            polars(".with_columns(next=c('qty').cast(pl.Int64) + 1)", AS_TEXT),
            miller("put '$next = $qty + 1'"),
        ],
    ),
    Job(
        "map-each",
        ORDERS,
        "map 'trim(_)' --each '*'",
        [polars(".select(pl.all().str.strip_chars())", AS_TEXT), miller("clean-whitespace")],
    ),
    Job(
        "drop",
        ORDERS,
        "drop email,status",
        [polars(".drop('email', 'status')", AS_TEXT), *xsv_and_qsv("select '!email,status'")],
    ),
    Job(
        "rename",
        ORDERS,
        "rename qty=quantity",
        [polars(".rename({'qty': 'quantity'})", AS_TEXT), miller("rename qty,quantity")],
    ),
    Job(
        "unpivot",
        ORDERS,
        "select id,qty,price,discount ! unpivot qty,price,discount",
        [
            polars(
                ".unpivot(['qty', 'price', 'discount'], index='id', variable_name='name')", AS_TEXT
            ),
            duckdb("UNPIVOT (SELECT id, qty, price, discount FROM t) ON qty, price, discount"),
        ],
        agree=same_rows_in_any_order,
    ),
    Job(
        "fill",
        ORDERS,
        "fill note",
        [polars(".with_columns(c('note').forward_fill())", AS_TEXT), tool("qsv fill note")],
    ),
    Job(
        "head",
        ORDERS,
        "head 2000000",
        [polars(".head(2000000)", AS_TEXT), *xsv_and_qsv("slice -l 2000000")],
    ),
    Job("skip", ORDERS, "skip 5", [polars(".slice(5)", AS_TEXT), *xsv_and_qsv("slice -s 5")]),
    Job(
        "skip-filter",
        ORDERS,
        "skip 5 ! filter 'price > 450' ! select id,price",
        [polars(".slice(5).filter(c('price') > 450).select('id', 'price')")],
    ),
    Job(
        "explode",
        ORDERS,
        "select id,product ! explode product --on ' '",
        [polars(".select('id', c('product').str.split(' ')).explode('product')", AS_TEXT)],
    ),
    Job(
        "explode-json",
        "events.jsonl",
        "select id,tags ! explode tags ! filter 'tags == \"late\"' ! format csv",
        [
            duckdb(
                "FROM (SELECT id, unnest(tags) tags FROM t) WHERE tags = 'late'", reader="read_json"
            ),
            polars(
                ".select('id', 'tags').explode('tags').filter(c('tags') == 'late')",
                reader="scan_ndjson",
            ),
        ],
    ),
    Job(
        "flatten",
        "events.jsonl",
        "flatten ! select 'id,user.*' ! format csv --no-header",
        [
            duckdb(
                'SELECT id, unnest("user") FROM t', reader="read_json", output="csv, HEADER false"
            ),
        ],
    ),
    Job(
        "tee",
        ORDERS,
        "tee scratch/copy.csv ! select id",
        [
            polars(
                ".collect().pipe(lambda t: t.write_csv('scratch/copy.csv') or t)"
                ".lazy().select('id')",
                AS_TEXT,
            )
        ],
    ),
    Job(
        "write",
        ORDERS,
        "write scratch/copy.csv",
        xsv_and_qsv("fmt -o scratch/copy.csv"),
    ),
    Job(
        "split",
        ORDERS,
        "split 'scratch/{}.csv' --by country",
        xsv_and_qsv("partition country scratch"),
    ),
]
