"""Races genpipe against the peers that are on PATH. Run it with `make bench-speed`.

A missed target is reported. Only a failed command or a wrong output makes the run fail.
"""

import re
import sys

from harness.arguments import timing_parser
from harness.data import provide, size_of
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


def main() -> int:
    arguments = timing_parser(__doc__, runs=7).parse_args()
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
