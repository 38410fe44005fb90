"""Races genpipe against the peers that are on PATH. Run it with `make bench-speed`.

A missed target is reported. Only a failed command or a wrong output makes the run fail.
"""

import argparse
import re
import sys
from pathlib import Path

from harness.data import parse_size, provide, size_of
from harness.process import MIB, BenchError
from harness.race import Race, Result
from harness.runner import run_race
from races import ALL_RACES


def print_results(race: Race, results: dict[str, Result]) -> None:
    for entrant in race.entrants:
        if (result := results.get(entrant.name)) is None:
            print(f"  {entrant.name:<14} skipped: not installed")
            continue
        note = f"  {race.note(result)}" if race.note else ""
        print(
            f"  {entrant.name:<14} {result.seconds:7.3f} s {result.peak_bytes / MIB:8.1f} MiB"
            f"  runs: {result.runs}{note}"
        )


def judge(race: Race, results: dict[str, Result]) -> list[str]:
    """A line of the summary for each target."""
    lines = []
    for target in race.targets:
        verdict = target.judge(results[race.entrants[0].name], results)
        if verdict is None:
            lines.append(f"{'skipped':<8}{race.name:<16} its peer is not installed")
        else:
            word = "met" if verdict.met else "MISSED"
            lines.append(f"{word:<8}{race.name:<16} {verdict.measured:<38} {verdict.wanted}")
    return lines


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="where inputs are kept")
    parser.add_argument("--only", default="", help="a regular expression for names of races")
    parser.add_argument("--size", type=parse_size, default="300M", help="of each input")
    parser.add_argument("--runs", type=int, default=7, help="of each entrant, at most")
    arguments = parser.parse_args()
    if arguments.runs < 1:
        parser.error("--runs must be at least 1")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    races = [race for race in ALL_RACES if re.search(arguments.only, race.name)]
    if not races:
        sys.exit(f"no such race; there are: {', '.join(race.name for race in ALL_RACES)}")
    folder = arguments.data.resolve() / str(arguments.size)
    folder.mkdir(parents=True, exist_ok=True)
    summary = []
    status = 0
    for race in races:
        files = [provide(folder / name, arguments.size) for name in race.inputs]
        sizes = "".join(f", {file.name} ({size_of(file) / 1e6:.0f} MB)" for file in files)
        print(f"{race.name}: {race.work}{sizes}", flush=True)
        try:
            results = run_race(race, folder, arguments.runs)
        except BenchError as error:
            print(f"  {error}")
            summary.append(f"{'FAILED':<8}{race.name}")
            status = 1
        else:
            print_results(race, results)
            summary += judge(race, results)
        print()
    print("\n".join(summary))
    return status


if __name__ == "__main__":
    sys.exit(main())
