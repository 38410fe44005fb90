"""The jobs of `make bench-all`. Each module has a list of them, called JOBS."""

from jobs import codecs, formats, functions, records, shapes, whole_stream

ALL_JOBS = [
    *records.JOBS,
    *whole_stream.JOBS,
    *functions.JOBS,
    *formats.JOBS,
    *codecs.JOBS,
    *shapes.JOBS,
]
