"""Reading and writing each format."""

from pathlib import Path

from harness.agree import Agreement, same_objects
from harness.job import Job
from jobs.peers import AS_TEXT, duckdb, polars, tool, xsv_and_qsv

ORDERS = "orders.csv"
EVENTS = "events.jsonl"


def same_but_for(ignored: bytes) -> Agreement:
    """For layouts that each tool pads and rules in its own way."""

    def agree(ours: Path, theirs: Path) -> bool:
        first, second = (path.read_bytes().translate(None, ignored) for path in (ours, theirs))
        return first == second

    return agree


def same_under_their_header(ours: Path, theirs: Path) -> bool:
    return ours.read_bytes() == theirs.read_bytes().partition(b"\n")[2]


JOBS = [
    Job("csv-to-csv", ORDERS, "format csv", [*xsv_and_qsv("fmt"), polars("", AS_TEXT)]),
    Job(
        "csv-to-tsv",
        ORDERS,
        "format tsv",
        [*xsv_and_qsv(r"fmt -t '\t'"), tool("mlr --icsv --otsv cat")],
    ),
    Job(
        "csv-to-semicolons",
        ORDERS,
        "format csv --delimiter ';'",
        xsv_and_qsv("fmt -t ';'"),
    ),
    Job(
        "csv-to-excel",
        ORDERS,
        "format excel",
        xsv_and_qsv("fmt --crlf"),
        agree=same_but_for("\N{BYTE ORDER MARK}".encode()),
    ),
    Job("csv-to-jsonl", ORDERS, "format jsonl", [polars("", sink="sink_ndjson")], same_objects),
    Job(
        "csv-to-json",
        ORDERS,
        "select id,city,qty ! format json",
        [
            polars(".select('id', 'city', 'qty').collect()", sink="write_json"),
            duckdb("SELECT id, city, qty FROM t", output="json, ARRAY true"),
        ],
        agree=same_but_for(b" \t\n"),
    ),
    Job(
        "csv-to-markdown",
        ORDERS,
        "select id,city,price ! format markdown",
        [tool("mlr --icsv --omd cut -f id,city,price")],
        agree=same_but_for(b" -:"),
    ),
    Job(
        "csv-to-table",
        "orders-of10.csv",
        "format table",
        xsv_and_qsv("table"),
        agree=same_but_for(b' "-' + "─│┼".encode() + b"\n"),
    ),
    Job(
        "csv-to-lines",
        ORDERS,
        "select email ! format lines",
        [polars(".select('email')")],
        agree=same_under_their_header,
    ),
    Job(
        "csv-trimmed",
        ORDERS,
        "parse --trim ! select id,city",
        [polars(".select(c('id', 'city').str.strip_chars())", AS_TEXT)],
    ),
    Job(
        "csv-nulls",
        ORDERS,
        "parse --null pending ! select id,status",
        [polars(".select('id', 'status')", f"{AS_TEXT}, null_values='pending'")],
    ),
    Job(
        "csv-latin1",
        "reviews.csv",
        "parse --encoding latin1 ! select id,product",
        [duckdb("SELECT id, product FROM t", "encoding='latin-1'")],
    ),
    Job(
        "tsv-to-csv",
        "orders.tsv",
        "parse tsv ! format csv",
        [*xsv_and_qsv(r"fmt -d '\t'"), polars("", rf"{AS_TEXT}, separator='\t'")],
    ),
    Job(
        "lines-search",
        "orders.txt",
        "parse lines ! search 'Lyon cable' ! format lines",
        xsv_and_qsv("search -n 'Lyon cable'"),
    ),
    Job(
        "jsonl-count",
        EVENTS,
        "count ! format csv",
        [
            duckdb("SELECT count(id) count FROM t", reader="read_json"),
            polars(".select(count=c('id').count())", reader="scan_ndjson"),
        ],
    ),
    Job(
        "jsonl-to-jsonl",
        EVENTS,
        "filter 'qty > 6' ! select id,user,price",
        [
            duckdb(
                'SELECT id, "user", price FROM t WHERE qty > 6', reader="read_json", output="json"
            ),
            tool("jq -c 'select(.qty > 6) | {id, user, price}'"),
        ],
        agree=same_objects,
    ),
    Job(
        "jsonl-aggregate",
        EVENTS,
        "aggregate 'a = sum(qty)' --by product ! sort product ! format csv",
        [duckdb("SELECT product, sum(qty) a FROM t GROUP BY 1 ORDER BY 1", reader="read_json")],
    ),
    Job(
        "json-to-csv",
        "events.json",
        "select id,product,price ! format csv",
        [
            duckdb("SELECT id, product, price FROM t", reader="read_json"),
            tool("mlr --ijson --ocsv cut -f id,product,price"),
        ],
    ),
]
