"""Reading and writing each codec, beside its own tool, which is the floor."""

from harness.agree import same_unpacked
from harness.job import AT_THE_FLOOR, Job
from jobs.peers import tool


def reads(codec: str, file: str, command: str) -> Job:
    return Job(f"read-{codec}", file, "format csv", [tool(command)], goal=AT_THE_FLOOR)


def writes(codec: str, file: str, command: str, options: str = "") -> Job:
    stages = f"compress {codec} {options}"
    return Job(f"write-{codec}", file, stages, [tool(command)], same_unpacked(codec), AT_THE_FLOOR)


# The slow codecs get a part of the input.
JOBS = [
    reads("gzip", "orders.csv.gz", "igzip -dc"),
    reads("bgzf", "orders.csv.bgz", "bgzip -dc -@2"),
    reads("zstd", "orders.csv.zst", "zstd -dc"),
    reads("xz", "orders-of10.csv.xz", "xz -dc"),
    reads("bzip2", "orders-of10.csv.bz2", "bzip2 -dc"),
    writes("gzip", "orders-of3.csv", "pigz -c"),
    writes("zstd", "orders.csv", "zstd -T0 -c"),
    writes("xz", "orders-of10.csv", "xz -1 -T0 -c", "--level 1"),
    writes("bzip2", "orders-of30.csv", "bzip2 -c"),
]
