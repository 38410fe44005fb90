"""Runs job.sh under Apache Spark: spark-submit --master URL spark.py SHARES INPUT OUTPUT"""

import argparse
import os
import shlex
import subprocess
import sys
from pathlib import Path

from pyspark import SparkContext  # type: ignore[import-not-found, unused-ignore]

JOB = str(Path(__file__).resolve().with_name("job.sh"))


def run_shares(shares: int, source: Path) -> list[str]:
    """Gives the lines of all the partial results, in the order of the shares."""
    parts = [f"{number}/{shares}" for number in range(1, shares + 1)]
    # Only a partition's K/N goes down the pipe: genpipe reads the data itself.
    script = 'read -r part && exec "$1" share "$part" "$2"'
    command = shlex.join(["sh", "-c", script, "sh", JOB, str(source)])
    with SparkContext(appName="genpipe") as spark:
        partitions = spark.parallelize(parts, numSlices=shares)
        # Without checkCode, Spark takes the output of a failed command as complete.
        partials = partitions.pipe(command, env={"PATH": os.environ["PATH"]}, checkCode=True)
        lines: list[str] = partials.collect()
    return lines


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shares", type=int)
    parser.add_argument("input", type=Path)
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    if arguments.shares < 1:
        parser.error("there must be at least one share")

    lines = run_shares(arguments.shares, arguments.input.resolve())
    partials = "".join(f"{line}\n" for line in lines).encode()
    return subprocess.run([JOB, "merge", arguments.output.absolute()], input=partials).returncode


if __name__ == "__main__":
    sys.exit(main())
