"""The same few pieces of work, on input of many shapes."""

from harness.agree import same_last_line, same_objects, same_rows_in_any_order
from harness.job import Job
from jobs.peers import AS_TEXT, duckdb, polars, tool, xsv_and_qsv

# The columns to select, and a numeric one.
CSV_SHAPES = {
    "orders": ("id,city,price", "price"),
    "narrow": ("s0", "s0"),
    "wide": ("s1,s500,s998", "s700"),
    "quoted": ("id,city,price", "price"),
    "crlf": ("id,city,price", "price"),
    "cjk": ("id,text", "likes"),
    "stray": ("id,email,price", "price"),
    "floats": ("id,y,w", "x"),
    "reviews": ("id,text", "stars"),
}
WORK_ON_EVERY_SHAPE = ["count", "select", "sum"]


def count(name: str, file: str, separator: str = ",") -> Job:
    peers = [
        polars(".select(pl.len())", f"separator='{separator}'"),
        *xsv_and_qsv(f"count -d '{separator}'"),
        duckdb("SELECT count(*) FROM t"),
    ]
    if name == "stray":
        del peers[:2]  # Polars and qsv take a stray quote to open a cell, and miscount
    return Job(f"{name}-count", file, "count", peers, same_last_line)


def select(name: str, file: str, columns: str, separator: str = ",") -> Job:
    peers = [
        polars(f".select({columns.split(',')})", f"{AS_TEXT}, separator='{separator}'"),
        *xsv_and_qsv(f"select -d '{separator}' '{columns}'"),
    ]
    return Job(f"{name}-select", file, f"select '{columns}' ! format csv", peers)


def add_up(name: str, file: str, column: str) -> Job:
    peers = [polars(f".select(a=c('{column}').sum())"), duckdb(f"SELECT sum({column}) a FROM t")]
    return Job(f"{name}-sum", file, f"aggregate 'a = sum({column})'", peers)


def by_country(name: str, file: str) -> Job:
    peers = [
        polars(".group_by('country').agg(a=c('qty').sum())"),
        duckdb("SELECT country, sum(qty) a FROM t GROUP BY 1"),
    ]
    return Job(name, file, "aggregate 'a = sum(qty)' --by country", peers, same_rows_in_any_order)


JOBS = [
    *(
        job
        for shape, (columns, number) in CSV_SHAPES.items()
        for job in [
            count(shape, f"{shape}.csv"),
            select(shape, f"{shape}.csv", columns),
            add_up(shape, f"{shape}.csv", number),
        ]
    ),
    Job(
        "floats-map",
        "floats.csv",
        "map 'a = sqrt(x * x + y * y)' ! select id,a",
        [polars(".select('id', a=(c('x') * c('x') + c('y') * c('y')).sqrt())")],
    ),
    Job(
        "floats-filter",
        "floats.csv",
        "filter 'x > y and z > 150' ! select id",
        [polars(".filter((c('x') > c('y')) & (c('z') > 150)).select('id')")],
    ),
    Job(
        "cjk-text",
        "cjk.csv",
        "map 'a = len(text), b = substr(lower(text), 3, 4)' ! select a,b",
        [
            polars(
                ".select(a=c('text').str.len_chars(),"
                " b=c('text').str.to_lowercase().str.slice(3, 4))"
            )
        ],
    ),
    Job(
        "quoted-to-csv",
        "quoted.csv",
        "format csv",
        [*xsv_and_qsv("fmt"), polars("", AS_TEXT)],
    ),
    Job(
        "wide-drop",
        "wide.csv",
        "drop s500",
        [*xsv_and_qsv("select '!s500'"), polars(".drop('s500')", AS_TEXT)],
    ),
    Job(
        "deep-filter",
        "deep.jsonl",
        "filter 'span.in.in.in.in.in.in > 900' ! select id,status",
        [
            duckdb(
                "SELECT id, status FROM t WHERE span.in.in.in.in.in.in > 900",
                reader="read_json",
                output="json",
            ),
            duckdb(
                "SELECT (json->'id')::INT id, json->>'status' status FROM t"
                " WHERE (json->'$.span.in.in.in.in.in.in')::INT > 900",
                reader="read_ndjson_objects",
                output="json",
            ),
            tool("jq -c 'select(.span.in.in.in.in.in.in > 900) | {id, status}'"),
        ],
        agree=same_objects,
    ),
    Job(
        "deep-aggregate",
        "deep.jsonl",
        "aggregate 'a = sum(chair)' --by status ! format csv",
        [
            duckdb("SELECT status, sum(chair) a FROM t GROUP BY 1", reader="read_json"),
            polars(".group_by('status').agg(a=c('chair').sum())", reader="scan_ndjson"),
        ],
        agree=same_rows_in_any_order,
    ),
    by_country("small-files", "orders-by30K.csv"),
    by_country("gzip-files", "orders-by40M.csv.gz"),
]
