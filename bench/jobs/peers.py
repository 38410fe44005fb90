"""How to ask each peer for a job, whatever its input and however that arrives."""

import shlex

from harness.job import Peer, Source
from harness.race import Entrant
from races import tools

AS_TEXT = "infer_schema=False"  # the quickest way for Polars to pass cells on


def polars(steps: str, options: str = "", reader: str = "scan_csv", sink: str = "sink_csv") -> Peer:
    """`steps` are methods of a LazyFrame. In them, c is pl.col."""

    def entrant(source: Source) -> Entrant:
        argument = "sys.stdin.buffer.read()" if source.piped else repr(source.pattern)
        return tools.polars(f"pl.{reader}({argument}, {options}){steps}", sink)

    return entrant


def duckdb(query: str, options: str = "", reader: str = "read_csv", output: str = "csv") -> Peer:
    """The query reads from t."""

    def entrant(source: Source) -> Entrant:
        arguments = ", ".join(filter(None, [f"'{source.pattern}'", options]))
        return tools.duckdb(f"WITH t AS (FROM {reader}({arguments})) {query}", f"FORMAT {output}")

    return entrant


def tool(command: str) -> Peer:
    """One that takes its files last, and reads stdin without any."""
    program = command.split()[0]
    name = "Miller" if program == "mlr" else program
    return lambda source: Entrant(name, f"{command} {shlex.join(source.arguments)}")


def xsv_and_qsv(arguments: str) -> list[Peer]:
    return [tool(f"qsv {arguments}"), tool(f"xsv {arguments}")]


def miller(verbs: str) -> Peer:
    return tool(f"mlr --csv {verbs}")
