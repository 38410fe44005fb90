"""The races of `make bench-speed`. Each module has a list of them, called RACES."""

from races import (
    budget,
    codecs,
    csv_files,
    footprint,
    generators,
    json,
    search,
    whole_stream,
    writing,
)

ALL_RACES = [
    *csv_files.RACES,
    *json.RACES,
    *writing.RACES,
    *codecs.RACES,
    *search.RACES,
    *whole_stream.RACES,
    *budget.RACES,
    *footprint.RACES,
    *generators.RACES,
]
