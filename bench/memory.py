"""The memory that generators save. Run it with `make bench`.

One pipeline is run three ways: as a lazy chain, as the same stages with an array collected after
each, and as a libcsv program that loads the file.
"""

import argparse
import shlex
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from harness.agree import same_bytes, same_table
from harness.chart import Point, input_label, memory_chart
from harness.data import parse_size, provide
from harness.process import MIB, BenchError, Usage, measure
from races.tools import MAIN_JOB

LAZY = "lazy chain of generators"
ARRAYS = "an array after each stage"
LIBCSV = "libcsv, file loaded"

STRINGS = 100_000
STRINGS_JOB = """filter 'contains(text, "7")' ! map 'text = concat("processed-", text)'"""

# Bytes pass on one side of these stages, so no array of records can be put there.
SOURCE_STAGES = {"decompress", "parse"}
SINK_STAGES = {"format", "compress"}


@dataclass(frozen=True)
class Job:
    title: str
    file: Path
    stages: str
    libcsv_job: str = ""  # load-libcsv's name for the same work, if it has one


def split_pipeline(job: Job) -> list[str]:
    """The text of the source, of each stage that takes and yields records, and of the sink."""
    words = shlex.split(job.stages)
    source = [shlex.join(["read", str(job.file)])]
    steps: list[str] = []
    sink: list[str] = []
    for is_joint, group in groupby(words, lambda word: word == "!"):
        stage = list(group)
        if is_joint:
            continue
        if stage[0] in {"read", "write"}:
            raise BenchError(f"leave `{stage[0]}` out of PIPELINE: the benchmark supplies it")
        if stage[0] in SOURCE_STAGES and not steps and not sink:
            source.append(shlex.join(stage))
        elif stage[0] in SINK_STAGES or sink:
            sink.append(shlex.join(stage))
        else:
            steps.append(shlex.join(stage))
    return [" ! ".join(source), *steps, " ! ".join([*sink, "write -"])]


def print_usage(way: str, usage: Usage, lazy: Usage) -> None:
    first = usage.first_record_seconds
    first_record = "none" if first is None else f"{first * 1000:,.1f} ms"
    print(
        f"  {way:<27}{usage.peak_bytes / MIB:10,.1f} MiB{usage.peak_bytes / lazy.peak_bytes:8.1f}x"
        f"{usage.seconds:9.3f} s{first_record:>15}",
        flush=True,
    )


def compare_ways(job: Job) -> dict[str, Usage]:
    """Runs and prints each way. Raises BenchError unless their outputs agree."""
    parts = split_pipeline(job)
    print(f"{job.title}: {job.stages or 'read and write'}")
    print(f"  {'':<27}{'peak RSS':>14}{'ratio':>9}{'time':>11}{'first record':>15}")
    here = Path.cwd()
    with tempfile.TemporaryDirectory() as scratch:
        expected, actual = Path(scratch, "expected"), Path(scratch, "actual")
        measure(["cat", str(job.file)], here)  # so that the first way does not pay for the disk
        lazy = measure(["chain", "lazy", *parts], here, expected)
        usages = {LAZY: lazy}
        print_usage(LAZY, lazy, lazy)
        if lazy.first_record_seconds is None:
            raise BenchError("the output has no second line; choose stages that yield more")

        usages[ARRAYS] = measure(["chain", "arrays", *parts], here, actual)
        print_usage(ARRAYS, usages[ARRAYS], lazy)
        if not same_bytes(expected, actual):
            raise BenchError("the arrays and the lazy chain give different output")

        if job.libcsv_job:
            usages[LIBCSV] = measure(["load-libcsv", job.libcsv_job, str(job.file)], here, actual)
            print_usage(LIBCSV, usages[LIBCSV], lazy)
            if not same_table(expected, actual):
                raise BenchError("libcsv and the lazy chain give different output")
        elif job.file.name.lower().endswith((".csv", ".csv.gz")):
            loading = measure(["load-libcsv", "count", str(job.file)], here)
            print_usage("libcsv, only loading", loading, lazy)
    print(f"  The {len(usages)} outputs agree.\n")
    return usages


def run_standard_jobs(data: Path, sizes: list[int], svg: Path) -> None:
    data.mkdir(parents=True, exist_ok=True)
    strings = data / "strings.csv"
    strings.write_text("text\n" + "".join(f"data-{n}\n" for n in range(STRINGS)))
    compare_ways(Job(f"{STRINGS:,} strings", strings, STRINGS_JOB, "strings"))

    series: dict[str, list[Point]] = defaultdict(list)
    for size in sorted(sizes):
        orders = provide(data / str(size) / "orders.csv", size)
        job = Job(f"{input_label(size)} of orders", orders, MAIN_JOB, "orders")
        for way, usage in compare_ways(job).items():
            series[way].append((size, usage.peak_bytes))
    svg.write_text(memory_chart("Peak memory of one pipeline, run three ways", series))
    print(f"The chart is {svg.resolve()}")


def size_list(text: str) -> list[int]:
    return [parse_size(size) for size in text.split(",")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="where inputs are kept")
    parser.add_argument("--svg", type=Path, required=True, help="where the chart goes")
    parser.add_argument("--size", type=size_list, default="10M,100M,1G", help="of the inputs")
    parser.add_argument("--file", type=Path, help="measure this file instead")
    parser.add_argument("--pipeline", default="", help="the stages between read and write")
    arguments = parser.parse_args()
    if arguments.pipeline and not arguments.file:
        parser.error("PIPELINE needs a FILE")
    if arguments.file and not arguments.file.is_file():
        parser.error(f"there is no file {arguments.file.resolve()}")
    try:
        if arguments.file:
            compare_ways(Job(arguments.file.name, arguments.file.resolve(), arguments.pipeline))
        else:
            run_standard_jobs(arguments.data, arguments.size, arguments.svg)
    except (BenchError, ValueError) as error:
        sys.exit(f"bench: {error}")


if __name__ == "__main__":
    main()
