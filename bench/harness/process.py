"""Runs one command and measures it from outside."""

import re
import shlex
import subprocess
import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO

MIB = 1 << 20

# A command whose start-up is not to count prints this, and the monotonic clock, to stderr.
READY = "ready at"


class BenchError(Exception):
    """A command failed or gave a wrong answer, so its figures would mean nothing."""


@dataclass(frozen=True)
class Usage:
    seconds: float
    peak_bytes: int
    first_record_seconds: float | None


def copy_output(source: IO[bytes], target: Path) -> float | None:
    """Returns the moment at which the first line after the header was complete."""
    first_record_at = None
    with target.open("wb") as sink:
        header, record = source.readline(), source.readline()
        if record:
            first_record_at = time.monotonic()
        sink.write(header + record)
        while chunk := source.read(MIB):
            sink.write(chunk)
    return first_record_at


def measure(
    command: Sequence[str], folder: Path, output: Path | None = None, feed: Sequence[str] = ()
) -> Usage:
    """Runs the command in the folder, with the output of `feed` piped into it.

    Its own output is discarded unless `output` names a file for it.
    """
    with ExitStack() as stack:
        report = stack.enter_context(tempfile.NamedTemporaryFile("r"))
        errors = stack.enter_context(tempfile.TemporaryFile("w+", errors="replace"))
        stdin: IO[bytes] | int | None = subprocess.DEVNULL
        started = time.monotonic()
        if feed:
            feeder = subprocess.Popen(feed, cwd=folder, stdout=subprocess.PIPE)
            stdin = stack.enter_context(feeder).stdout
        first_record_at = None
        with subprocess.Popen(
            ["peak", report.name, *command],
            cwd=folder,
            stdin=stdin,
            stdout=subprocess.PIPE if output else subprocess.DEVNULL,
            stderr=errors,
        ) as child:
            if output and child.stdout:
                first_record_at = copy_output(child.stdout, output)
        ended = time.monotonic()
        errors.seek(0)
        said = errors.read()
        if child.returncode != 0:
            raise BenchError(f"status {child.returncode}: {shlex.join(command)}\n{said}")
        if ready := re.match(rf"{READY} (\S+)", said):
            started = float(ready[1])
        first_record = None if first_record_at is None else first_record_at - started
        return Usage(ended - started, int(report.read()) * 1024, first_record)
