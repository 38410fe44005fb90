"""groups.py GENPIPE [SEED]: checks the stages that look keys up against plain dictionaries.

The keys are few, many or nearly all different. So at one budget or another a table stays in the
cache, outgrows it, is passed by and is spilled.
"""

import json
import math
import os
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

ROWS = 60_000
IN_MEMORY = [["--threads", "1"], ["--threads", "3"]]
AT_ANY_BUDGET = [*IN_MEMORY, ["--threads", "2", "--memory", "16M"]]


class Row(NamedTuple):
    k: str
    x: str  # a whole number, or empty
    t: str  # a text, shorter or longer than a state or a length byte holds


Cell = str | float
Table = list[list[Cell]]


def any_rows(rng: random.Random, keys: int) -> list[Row]:
    def any_row() -> Row:
        size = 10 ** rng.randrange(1, 13)
        return Row(
            f"{rng.randrange(keys):k>90}",
            str(rng.randint(-size, size)) if rng.randrange(10) else "",
            "t" * rng.choices([1, 6, 7, 253], [20, 20, 20, 1])[0] + str(rng.randrange(300)),
        )

    rows = [any_row() for _ in range(ROWS)]
    return [rng.choice(rows) if rng.randrange(10) == 0 else row for row in rows]


def any_spelling(rng: random.Random, row: Iterable[str]) -> str:
    return ",".join(cell if rng.randrange(9) else f'"{cell}"' for cell in row) + "\n"


def grouped(rows: Iterable[Row]) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row.k].append(row)
    return groups


def numbers_of(rows: Iterable[Row]) -> list[int]:
    return [int(row.x) for row in rows if row.x]


def total(rows: Iterable[Row]) -> Cell:
    numbers = numbers_of(rows)
    return str(sum(numbers)) if numbers else ""


def mean(rows: Iterable[Row]) -> Cell:
    numbers = numbers_of(rows)
    return sum(numbers) / len(numbers) if numbers else ""


def quantile(rows: Iterable[Row], fraction: Fraction) -> Cell:
    numbers = sorted(numbers_of(rows))
    if not numbers:
        return ""
    rank = fraction * (len(numbers) - 1)
    low, high = numbers[math.floor(rank)], numbers[math.ceil(rank)]
    return float(low + (high - low) * (rank % 1))


def of_all_values(rows: list[Row]) -> list[Cell]:
    texts = [row.t for row in rows]
    quantiles = [quantile(rows, Fraction(eighths, 8)) for eighths in (4, 1, 8)]
    return [*quantiles, str(len(set(texts))), json.dumps(texts, separators=(",", ":"))]


def running(rows: Iterable[Row]) -> Iterator[list[Cell]]:
    so_far = defaultdict(list)
    for row in rows:
        so_far[row.k].append(row)
        last = so_far[row.k][-3:]
        yield [*row, last[0].t if len(last) == 3 else "", mean(last), mean([row])]


def questions(rows: list[Row]) -> Iterator[tuple[list[str], Table, list[list[str]]]]:
    """Each is a stage, what it should yield, and the settings to try."""
    groups = grouped(rows)
    totals = {key: total(members) for key, members in groups.items()}
    answers: list[tuple[list[str], Table]] = [
        (["uniq"], [[*row] for row in dict.fromkeys(rows)]),
        (["uniq", "k"], [[*members[0]] for members in groups.values()]),
        (["aggregate", "s = sum(x)", "--by", "k"], [[*each] for each in totals.items()]),
        (
            ["aggregate", "a = first(t), z = last(t)", "--by", "k"],
            [[key, members[0].t, members[-1].t] for key, members in groups.items()],
        ),
        (["aggregate", "s = sum(x)", "--by", "k", "--keep"], [[*r, totals[r.k]] for r in rows]),
        (
            [
                "aggregate",
                "m = median(x), q = quantile(x, 0.125), top = quantile(x, 1)",
                "d = count_distinct(t), l = list(t)",
                *["--by", "k"],
            ],
            [[key, *of_all_values(members)] for key, members in groups.items()],
        ),
        (["aggregate", "d = count_distinct(x)"], [[str(len(set(numbers_of(rows))))]]),
        (["tail", "700"], [[*row] for row in rows[-700:]]),
    ]
    yield from ((stage, answer, AT_ANY_BUDGET) for stage, answer in answers)
    figures = "b = lag(t, 2), m = moving_mean(x, 3), one = moving_mean(x, 1)"
    yield ["window", figures, "--by", "k"], list(running(rows)), IN_MEMORY


def agrees(line: str, cells: list[Cell]) -> bool:
    texts = line.split("\t")
    return len(texts) == len(cells) and all(
        text == cell if isinstance(cell, str) or not text else math.isclose(float(text), cell)
        for text, cell in zip(texts, cells, strict=True)
    )


def is_right(path: Path, settings: list[str], stage: list[str], answer: Table) -> bool:
    emulator = os.environ.get("EMULATOR", "").split()
    words = [*settings, "read", str(path), "!", *stage, "!", "format", "tsv"]
    output = subprocess.check_output([*emulator, sys.argv[1], *words], text=True)
    lines = output.splitlines()[1:]
    right = len(lines) == len(answer) and all(map(agrees, lines, answer))
    if not right:
        print("FAILED", *words)
    return right


def main() -> int:
    rng = random.Random(int(sys.argv[2]) if len(sys.argv) > 2 else 1)
    verdicts = []
    with tempfile.TemporaryDirectory() as folder:
        for keys in (5, ROWS // 2, 10 * ROWS):
            rows = any_rows(rng, keys)
            path = Path(folder, f"{keys}-keys.csv")
            path.write_text("".join(any_spelling(rng, row) for row in [Row._fields, *rows]))
            for stage, answer, ways in questions(rows):
                verdicts += [is_right(path, settings, stage, answer) for settings in ways]
    print(f"{sum(verdicts)} of {len(verdicts)} runs right")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
