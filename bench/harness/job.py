"""What a job is: one piece of work, as genpipe and its peers would each be asked for it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.agree import Agreement, same_table
from harness.race import Entrant


@dataclass(frozen=True)
class Source:
    """An input, by paths relative to the folder of the inputs."""

    name: str  # of a file, or of a folder of files
    files: Sequence[str]
    piped: bool = False

    @property
    def pattern(self) -> str:
        """For a peer that expands globs itself."""
        if self.piped:
            return "/dev/stdin"
        return self.name if self.files == [self.name] else f"{self.name}/*"

    @property
    def arguments(self) -> Sequence[str]:
        return [] if self.piped else self.files


Peer = Callable[[Source], Entrant]

TWICE_AS_FAST = 2.0
AT_THE_FLOOR = 1 / 1.15  # beside a codec's own tool


@dataclass(frozen=True)
class Job:
    name: str
    input: str  # named as harness.data says
    stages: str  # those after `read`
    peers: Sequence[Peer]  # the likely winner first, which saves time
    agree: Agreement = same_table
    goal: float = TWICE_AS_FAST
    also_reads: Sequence[str] = ()
    prepare: Callable[[Path, int], None] | None = None  # makes an input that harness.data cannot
