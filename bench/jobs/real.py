"""Jobs on the user's own files, each repeated to the size of the run."""

import csv
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from harness.agree import same_objects, same_rows_in_any_order
from harness.job import Job
from jobs.peers import AS_TEXT, duckdb, polars, tool
from jobs.shapes import count, select

TOP_LINES = 20
FILLED_CELL = rb'(?:"[^"]*"|[^,;\t|"\r])+'


def header_and_body(file: Path) -> tuple[bytes, bytes]:
    """A title is left out: the header is the first of the top lines with the most cells filled."""
    lines = file.read_bytes().removesuffix(b"\n").split(b"\n")
    if file.suffix != ".csv":
        return b"", b"\n".join(lines) + b"\n"
    header = max(lines[:TOP_LINES], key=lambda line: len(re.findall(FILLED_CELL, line)))
    return header + b"\n", b"\n".join(lines[lines.index(header) + 1 :]) + b"\n"


def repeat(header: bytes, body: bytes, target: Path, size: int) -> None:
    """Ends at the first line end past the size, so no record may hold one."""
    text = body * (size // len(body) + 1)
    target.write_bytes(header + text[: text.index(b"\n", size) + 1])


def on_csv(name: str, file: str, header: str) -> list[Job]:
    separator = max(",;\t|", key=header.count)
    columns = next(csv.reader([header], delimiter=separator))
    key = columns[1]
    counted = polars(
        f".group_by('{key}').agg(count=pl.len())", f"{AS_TEXT}, separator='{separator}'"
    )
    return [
        count(name, file, separator),
        select(name, file, ",".join([columns[0], key, columns[-1]]), separator),
        Job(f"{name}-freq", file, f"freq '{key}' ! format csv", [counted], same_rows_in_any_order),
    ]


def on_json(name: str, file: str, first_record: bytes) -> list[Job]:
    *_, key = json.loads(first_record)
    peers = [
        duckdb(f'SELECT "{key}" FROM t', reader="read_json", output="json"),
        polars(f".select('{key}')", reader="scan_ndjson", sink="sink_ndjson"),
        tool(f"""jq -c '{{"{key}"}}'"""),
    ]
    return [Job(f"{name}-select", file, f"select '{key}'", peers, same_objects)]


def jobs_on_files_in(folder: Path) -> Iterator[Job]:
    for file in sorted([*folder.glob("*.csv"), *folder.glob("*.jsonl")]):
        header, body = header_and_body(file)
        name, repeated = f"real-{file.stem}", f"real_{file.name}"
        if header:
            jobs = on_csv(name, repeated, header.decode("utf-8-sig").rstrip("\r\n"))
        else:
            jobs = on_json(name, repeated, body.partition(b"\n")[0])
        yield from (replace(job, prepare=partial(repeat, header, body)) for job in jobs)
