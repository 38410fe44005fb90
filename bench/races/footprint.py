"""Peak RSS of the main job, which must not depend on the size of the input."""

from harness.agree import same_bytes
from harness.race import Peak, Race
from races.tools import MAIN_JOB, genpipe

MIB_BY_THREADS = {1: 5, 2: 8}
FILES = {
    "small": "orders-1M.csv",
    "medium": "orders.csv",
    "gzip": "orders.csv.gz",
    "large": "orders-x10.csv",
}

RACES = [
    Race(
        f"peak-{label}-{threads}",
        f"Peak RSS of the main job with --threads {threads}",
        inputs=[file],
        entrants=[
            genpipe(f"--threads {threads} read {file} ! {MAIN_JOB}", "file"),
            genpipe(f"--threads {threads} read - ! {MAIN_JOB}", "pipe", feed=f"cat {file}"),
        ],
        agree=same_bytes,
        targets=[Peak(mib, also=["pipe"])],
        timed=False,
    )
    for label, file in FILES.items()
    for threads, mib in MIB_BY_THREADS.items()
]
