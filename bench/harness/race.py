"""What a race is: commands that do the same work, and targets for the first of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from harness.agree import Agreement, same_table
from harness.process import MIB


@dataclass(frozen=True)
class Entrant:
    """Commands are split as a shell would split them, and run in the folder of the inputs."""

    name: str
    command: str
    baseline: str = ""  # its time is taken off the command's
    feed: str = ""  # its output is piped into the command
    probe: str = ""  # unless it succeeds, the entrant is not installed
    checked: bool = True  # False for a yardstick, which does other work


@dataclass(frozen=True)
class Result:
    seconds: float  # the median, less the baseline's
    peak_bytes: int  # the highest of any run
    added_bytes: int  # the peak, less the baseline's
    runs: int
    output_bytes: int  # 0 for a yardstick


@dataclass(frozen=True)
class Verdict:
    measured: str
    wanted: str
    met: bool


class Target(Protocol):
    def judge(self, ours: Result, results: Mapping[str, Result]) -> Verdict | None:
        """None if the entrants that it needs were skipped."""


@dataclass(frozen=True)
class Faster:
    """At least `factor` times as fast as the fastest of the rivals."""

    factor: float
    rivals: Sequence[str]

    def judge(self, ours: Result, results: Mapping[str, Result]) -> Verdict | None:
        present = [name for name in self.rivals if name in results]
        if not present:
            return None
        best = min(present, key=lambda name: results[name].seconds)
        ratio = results[best].seconds / ours.seconds
        measured = f"{ratio:.2f}x as fast as {best}"
        if absent := [name for name in self.rivals if name not in results]:
            measured += f" (without {', '.join(absent)})"
        return Verdict(measured, f"at least {self.factor:g}x", ratio >= self.factor)


@dataclass(frozen=True)
class Within:
    """At most `factor` times the time of the yardstick."""

    factor: float
    yardstick: str

    def judge(self, ours: Result, results: Mapping[str, Result]) -> Verdict | None:
        if self.yardstick not in results:
            return None
        ratio = ours.seconds / results[self.yardstick].seconds
        measured = f"{ratio:.2f}x the time of {self.yardstick}"
        return Verdict(measured, f"at most {self.factor:g}x", ratio <= self.factor)


@dataclass(frozen=True)
class Size:
    """Output at most `factor` times as large as the rival's."""

    factor: float
    rival: str

    def judge(self, ours: Result, results: Mapping[str, Result]) -> Verdict | None:
        if self.rival not in results:
            return None
        ratio = ours.output_bytes / results[self.rival].output_bytes
        measured = f"{ratio:.3f}x the output of {self.rival}"
        return Verdict(measured, f"at most {self.factor:g}x", ratio <= self.factor)


@dataclass(frozen=True)
class Peak:
    """At most so many MiB of RSS, in the first entrant and in any others named."""

    mib: float
    also: Sequence[str] = ()

    def judge(self, ours: Result, results: Mapping[str, Result]) -> Verdict | None:
        peak = max(result.peak_bytes for result in [ours, *(results[name] for name in self.also)])
        return Verdict(f"{peak / MIB:.1f} MiB", f"at most {self.mib:g} MiB", peak <= self.mib * MIB)


@dataclass(frozen=True)
class Race:
    name: str
    work: str
    entrants: Sequence[Entrant]
    targets: Sequence[Target]
    inputs: Sequence[str] = ()  # named as harness.data says
    agree: Agreement = same_table
    note: Callable[[Result], str] | None = None  # one more figure for each entrant
    timed: bool = True  # False if one run is enough, because only memory counts
