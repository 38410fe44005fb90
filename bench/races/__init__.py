"""The races of `make bench-speed`. Each module has a list of them, called RACES."""

from races import codecs, csv_files, footprint, generators, json, search

ALL_RACES = [
    *csv_files.RACES,
    *search.RACES,
    *json.RACES,
    *codecs.RACES,
    *footprint.RACES,
    *generators.RACES,
]
