"""The work of generators.c, with the same arguments."""

import sys
from collections.abc import Iterator


def counter(stop: int) -> Iterator[int]:
    value = 0
    while value < stop:
        yield value
        value += 1


def nest(stop: int, levels: int) -> Iterator[int]:
    yield from nested_counter(stop, levels - 1)


def nested_counter(stop: int, levels: int) -> Iterator[int]:
    return nest(stop, levels) if levels > 0 else counter(stop)


def add_up(items: int, levels: int) -> int:
    total = 0
    for item in nested_counter(items, levels):
        total += item
    return total


def hold(count: int, slots: int) -> int:
    held: list[Iterator[int] | None] = [None] * slots
    suspended = 0
    for i in range(count):
        held[i] = generator = counter(2)
        suspended += next(generator) == 0
    return suspended


if __name__ == "__main__":
    work = {"sum": add_up, "hold": hold}[sys.argv[1]]
    print(work(int(sys.argv[2]), int(sys.argv[3])))
