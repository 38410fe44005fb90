"""Runs a race: once to warm the cache and compare outputs, then in turns against the clock."""

import shlex
import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from harness.process import BenchError, Usage, measure
from harness.race import Entrant, Race, Result

# An entrant that has been timed for this long sits out the remaining turns.
ENOUGH_SECONDS = 4.0


def is_installed(entrant: Entrant) -> bool:
    if not shutil.which(shlex.split(entrant.command)[0]):
        return False
    if not entrant.probe:
        return True
    probe = subprocess.run(shlex.split(entrant.probe), capture_output=True, check=False)
    return probe.returncode == 0


def run_once(entrant: Entrant, folder: Path, output: Path | None = None) -> Usage:
    return measure(shlex.split(entrant.command), folder, output, shlex.split(entrant.feed))


def check_outputs(race: Race, entrants: Sequence[Entrant], folder: Path) -> dict[str, int]:
    """Returns the size of each output that was checked."""
    first, *others = (entrant for entrant in entrants if entrant.checked)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        ours, theirs = Path(scratch, "ours"), Path(scratch, "theirs")
        run_once(first, folder, ours)
        sizes = {first.name: ours.stat().st_size}
        for other in others:
            run_once(other, folder, theirs)
            sizes[other.name] = theirs.stat().st_size
            if not race.agree(ours, theirs):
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


def run_race(race: Race, folder: Path, turns: int) -> dict[str, Result]:
    """The results by name, without the peers that are not installed."""
    ours, *peers = race.entrants
    entrants = [ours, *filter(is_installed, peers)]
    sizes = check_outputs(race, entrants, folder)
    everyone = [Samples(entrant, sizes.get(entrant.name, 0)) for entrant in entrants]
    for _ in range(turns if race.timed else 1):
        for samples in everyone:
            samples.take_turn(folder)
    return {samples.entrant.name: samples.result() for samples in everyone}
