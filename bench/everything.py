"""Times every stage, family of functions, format, codec and shape. Run it with `make bench-all`.

A missed goal is reported. Only a failed command or a wrong output makes the run fail.
"""

import argparse
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from harness.arguments import timing_parser
from harness.process import BenchError
from harness.survey import WAYS, Finding, survey
from jobs import ALL_JOBS
from jobs.real import jobs_on_files_in
from jobs.shapes import CSV_SHAPES, WORK_ON_EVERY_SHAPE

HEADER = (
    "| Job | genpipe (s) | Fastest peer (s) | File | C | Pipe | One core | Goal | Small (ms) |\n"
    "|---|--:|---|--:|--:|--:|--:|---|--:|"
)


def row(finding: Finding) -> str:
    timings = finding.timings
    ratios = [f"{timings[way].ratio:.1f}x" if way in timings else "" for way in WAYS[:-1]]
    small = timings.get("small")
    cells = [
        f"`{finding.job.name}`",
        f"{timings['file'].ours:.3f}",
        f"{finding.peer} {timings['file'].theirs:.3f}",
        *ratios,
        f"{finding.job.goal:.2g}x" + (": missed" if finding.share_of_goal < 1 else ""),
        f"{(small.ours - small.theirs) * 1000:.1f}" if small else "",
    ]
    return f"| {' | '.join(cells)} |"


def print_pace_of_shapes(findings: Sequence[Finding]) -> None:
    pace = {
        finding.job.name: finding.input_bytes / finding.timings["core"].ours
        for finding in findings
        if "core" in finding.timings
    }
    for work in WORK_ON_EVERY_SHAPE:
        if usual := pace.get(f"orders-{work}"):
            shares = [
                f"{shape} {pace[name] / usual:.2f}"
                for shape in CSV_SHAPES
                if (name := f"{shape}-{work}") in pace
            ]
            print(f"\nBytes a second of {work} on one core, where 1 is {usual / 1e9:.1f} GB/s:")
            print(f"{', '.join(shares)}. The goal is at least 0.33.")


def parse_arguments() -> argparse.Namespace:
    parser = timing_parser(__doc__, runs=3)
    parser.add_argument("--ways", default=",".join(WAYS), help="those to time, besides file")
    parser.add_argument("--real", type=Path, help="a folder of CSV and JSON Lines files to add")
    arguments = parser.parse_args()
    arguments.ways = arguments.ways.split(",")
    if not set(arguments.ways) <= set(WAYS):
        parser.error(f"the ways are {', '.join(WAYS)}")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    known = [*ALL_JOBS, *(jobs_on_files_in(arguments.real) if arguments.real else [])]
    jobs = [job for job in known if re.search(arguments.only, job.name)]
    if not jobs:
        sys.exit(f"no such job; there are: {', '.join(job.name for job in known)}")
    data = arguments.data.resolve()
    findings = []
    status = 0
    for job in jobs:
        try:
            finding = survey(job, data, arguments.size, arguments.ways, arguments.runs)
        except BenchError as error:
            print(f"FAILED {job.name}: {error}", file=sys.stderr)
            status = 1
            continue
        print(row(finding) if finding else f"skipped {job.name}: no peer", file=sys.stderr)
        if finding:
            findings.append(finding)
    print(HEADER)
    for finding in sorted(findings, key=lambda finding: finding.share_of_goal):
        print(row(finding))
    print_pace_of_shapes(findings)
    return status


if __name__ == "__main__":
    sys.exit(main())
