"""Measures a job: finds its fastest peer, compares their outputs, and times both in each way."""

import shlex
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness.data import files_of, provide, size_of
from harness.job import Job, Peer, Source
from harness.process import BenchError
from harness.race import Entrant
from harness.runner import SCRATCH, Samples, check_outputs, is_installed, run_once, time_in_turns

WAYS = ["file", "c", "pipe", "core", "small"]
SMALL_SIZE = 100_000  # 1,000 orders
SMALL_RUNS = 31
LONGEST_HEAT = 120.0
LONGEST_START_UP = 0.3


@dataclass(frozen=True)
class Timing:
    ours: float
    theirs: float

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours


@dataclass(frozen=True)
class Finding:
    job: Job
    peer: str
    input_bytes: int
    timings: dict[str, Timing]  # by way; on small input, theirs is the empty program's

    @property
    def share_of_goal(self) -> float:
        """In the way in which genpipe does worst."""
        ratios = [timing.ratio for way, timing in self.timings.items() if way != "small"]
        return min(ratios) / self.job.goal


def source_of(job: Job, data: Path, size: int) -> tuple[Path, Source]:
    """Returns the folder of the inputs too."""
    folder = data / str(size)
    (folder / SCRATCH).mkdir(parents=True, exist_ok=True)
    if job.prepare and not (folder / job.input).exists():
        job.prepare(folder / job.input, size)
    for name in [job.input, *job.also_reads]:
        provide(folder / name, size)
    files = [str(file.relative_to(folder)) for file in files_of(folder / job.input)]
    return folder, Source(job.input, files)


def command_line(job: Job, source: Source) -> Entrant:
    return Entrant("genpipe", f"genpipe read {shlex.join(source.arguments)} ! {job.stages}")


def from_c(job: Job, source: Source) -> Entrant:
    return Entrant("C", shlex.join(["composed", job.stages, *source.files]))


def on_one_core(entrant: Entrant) -> Entrant:
    return replace(entrant, command=f"taskset -c 0 {entrant.command}")


def fastest_peer(peers: Sequence[Peer], source: Source, folder: Path) -> Peer | None:
    """Runs each once, for little longer than the best so far took. One that fails is out."""
    if len(peers) == 1 and is_installed(peers[0](source)):
        return peers[0]
    winner, best = None, LONGEST_HEAT
    for peer in peers:
        entrant = peer(source)
        if not is_installed(entrant):
            continue
        limited = f"timeout -s KILL {best + LONGEST_START_UP:.3f} {entrant.command}"
        try:
            seconds = run_once(replace(entrant, command=limited), folder).seconds
        except BenchError:
            continue
        if seconds < best:
            winner, best = peer, seconds
    return winner


def can_run(entrant: Entrant, folder: Path) -> bool:
    try:
        run_once(entrant, folder)
    except BenchError:
        return False
    return True


def time_small(job: Job, data: Path) -> Timing:
    folder, source = source_of(job, data, SMALL_SIZE)
    entrants = [command_line(job, source), Entrant("empty", "empty")]
    turns = [[run_once(each, folder).seconds for each in entrants] for _ in range(SMALL_RUNS)]
    return Timing(*map(statistics.median, zip(*turns, strict=True)))


def survey(job: Job, data: Path, size: int, ways: Sequence[str], turns: int) -> Finding | None:
    """None if no peer that is installed can do the job."""
    folder, source = source_of(job, data, size)
    run_once(command_line(job, source), folder)  # or the first peer would meet a cold cache
    peer = fastest_peer(job.peers, source, folder)
    if peer is None:
        return None
    ours, theirs, composed = command_line(job, source), peer(source), from_c(job, source)
    check_outputs(job.agree, [ours, theirs], folder)

    pairs = {"file": (ours, theirs)}
    if "c" in ways:
        pairs["c"] = (composed, theirs)
    if "pipe" in ways and len(source.files) == 1:
        piped, feed = replace(source, piped=True), shlex.join(["cat", *source.files])
        peer_on_pipe = replace(peer(piped), feed=feed)
        if can_run(peer_on_pipe, folder):
            pairs["pipe"] = (replace(command_line(job, piped), feed=feed), peer_on_pipe)
    if "core" in ways:
        pairs["core"] = (on_one_core(ours), on_one_core(theirs))

    entrants = list(dict.fromkeys(entrant for pair in pairs.values() for entrant in pair))
    everyone = [Samples(entrant, output_bytes=0) for entrant in entrants]
    results = dict(zip(entrants, time_in_turns(everyone, folder, turns), strict=True))
    timings = {way: Timing(results[a].seconds, results[b].seconds) for way, (a, b) in pairs.items()}
    if "small" in ways:
        timings["small"] = time_small(job, data)
    return Finding(job, theirs.name, size_of(folder / job.input), timings)
