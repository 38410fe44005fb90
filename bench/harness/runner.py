"""Runs a race: once to warm the cache and compare outputs, then in turns against the clock."""

import shlex
import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from harness.agree import Agreement
from harness.process import BenchError, Usage, measure
from harness.race import Entrant, Race, Result

# An entrant that has been timed for this long sits out the remaining turns.
ENOUGH_SECONDS = 4.0

# A folder among the inputs, for entrants that write files.
SCRATCH = "scratch"


@cache
def succeeds(command: str) -> bool:
    return subprocess.run(shlex.split(command), capture_output=True, check=False).returncode == 0


def is_installed(entrant: Entrant) -> bool:
    if not shutil.which(shlex.split(entrant.command)[0]):
        return False
    return not entrant.probe or succeeds(entrant.probe)


def run_once(entrant: Entrant, folder: Path, output: Path | None = None) -> Usage:
    return measure(shlex.split(entrant.command), folder, output, shlex.split(entrant.feed))


def keep_output(entrant: Entrant, folder: Path, output: Path) -> int:
    """What it prints, then the files that it leaves in SCRATCH. Returns the size."""
    shutil.rmtree(folder / SCRATCH, ignore_errors=True)
    (folder / SCRATCH).mkdir()
    run_once(entrant, folder, output)
    with output.open("ab") as sink:
        for file in sorted((folder / SCRATCH).iterdir()):
            sink.write(file.read_bytes())
    return output.stat().st_size


def check_outputs(agree: Agreement, entrants: Sequence[Entrant], folder: Path) -> dict[str, int]:
    """Returns the size of each output that was checked."""
    first, *others = (entrant for entrant in entrants if entrant.checked)
    with tempfile.TemporaryDirectory(dir=folder) as outputs:
        ours, theirs = Path(outputs, "ours"), Path(outputs, "theirs")
        sizes = {first.name: keep_output(first, folder, ours)}
        for other in others:
            sizes[other.name] = keep_output(other, folder, theirs)
            if not agree(ours, theirs):
                raise BenchError(f"{first.name} and {other.name} give different output")
    return sizes


@dataclass
class Samples:
    entrant: Entrant
    output_bytes: int
    runs: list[Usage] = field(default_factory=list)
    baselines: list[Usage] = field(default_factory=list)

    def take_turn(self, folder: Path) -> None:
        if sum(usage.seconds for usage in self.runs) >= ENOUGH_SECONDS:
            return
        self.runs.append(run_once(self.entrant, folder))
        if self.entrant.baseline:
            self.baselines.append(measure(shlex.split(self.entrant.baseline), folder))

    def result(self) -> Result:
        seconds = statistics.median(usage.seconds for usage in self.runs)
        peak = added = max(usage.peak_bytes for usage in self.runs)
        if self.baselines:
            seconds -= statistics.median(usage.seconds for usage in self.baselines)
            added -= max(usage.peak_bytes for usage in self.baselines)
        return Result(seconds, peak, added, len(self.runs), self.output_bytes)


def time_in_turns(everyone: Sequence[Samples], folder: Path, turns: int) -> list[Result]:
    for _ in range(turns):
        for samples in everyone:
            samples.take_turn(folder)
    return [samples.result() for samples in everyone]


def run_race(race: Race, folder: Path, turns: int) -> dict[str, Result]:
    """The results by name, without the peers that are not installed."""
    ours, *peers = race.entrants
    entrants = [ours, *filter(is_installed, peers)]
    sizes = check_outputs(race.agree, entrants, folder)
    everyone = [Samples(entrant, sizes.get(entrant.name, 0)) for entrant in entrants]
    results = time_in_turns(everyone, folder, turns if race.timed else 1)
    return {entrant.name: result for entrant, result in zip(entrants, results, strict=True)}
