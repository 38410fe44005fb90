"""oracle.py GENPIPE COUNT [SEED]: checks the command's numbers against Python's.

COUNT pairs of numbers, most of them near an edge, go through each operation. The right answers
come from decimal, float, repr and statistics.
"""

import decimal
import math
import operator
import os
import random
import statistics
import struct
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction

DIGITS = 38
BATCH = 10_000
ERROR = ""  # what try() leaves of a record error
LENGTHS = [1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 18, 18, 19, 19, 20, 36, 37, 38, 38, 39, 40]
BOUNDS = [2**31, 2**32, 2**53, 2**63, 2**64, 2**126, 2**127, 10**18, 10**19, 10**37, 10**38]

Row = Sequence[str]
Verdict = tuple[object, object, object]  # the question, the answer, and the right answer

# ---- Numbers to ask about ----


def any_coefficient(rng: random.Random) -> int:
    length = rng.choice(LENGTHS)
    kind = rng.randrange(6)
    if kind == 0:
        return rng.choice(BOUNDS) // rng.choice([1, 1, 10, 1000]) + rng.randint(-2, 2)
    if kind == 1:
        return max(int(10**length) + rng.randint(-11, 1), 0)
    if kind == 2:  # halfway, if it is rounded at the right place
        zeros = rng.randrange(length)
        return int((rng.randrange(10 ** (length - zeros - 1)) * 10 + 5) * 10**zeros)
    return rng.randrange(10**length)


def any_decimal(rng: random.Random) -> str:
    digits = str(any_coefficient(rng))
    places = rng.choice([0, 0, 0, 1, 1, 2, 2, 3, 17, 18, 19, 37, 38, 39, rng.randrange(40)])
    digits = digits.zfill(places + 1)
    text = f"{digits[:-places]}.{digits[-places:]}" if places else digits
    if rng.randrange(8) == 0:
        text += rng.choice("eE") + str(rng.randint(-45, 45))
    return rng.choice(["", "", "", "-", "-", "-", "+", "00"]) + text


def any_double(rng: random.Random) -> float:
    exponent = rng.choice([0, 1, 2045, rng.randrange(2046), *(rng.randint(980, 1100),) * 4])
    fraction = rng.choice([0, 1, 2**52 - 1, rng.getrandbits(8), *(rng.getrandbits(52),) * 4])
    bits = rng.getrandbits(1) << 63 | exponent << 52 | fraction
    return float(struct.unpack("d", struct.pack("Q", bits))[0])


def any_float_text(rng: random.Random) -> str:
    real = any_double(rng)
    kind = rng.randrange(6)
    if kind == 0:  # halfway between two doubles, or a hair to one side
        middle = (Decimal(real) + Decimal(math.nextafter(real, 0))) / 2
        return str(middle + middle.scaleb(-rng.choice([17, 19, 40, 900])) * rng.randint(-1, 1))
    if kind == 1:
        return f"{rng.randrange(10 ** rng.randint(1, 19))}e{rng.randint(-345, 310)}"
    return f"{real:.{rng.randint(14, 20)}e}" if kind == 2 else repr(real)


def any_pair(rng: random.Random) -> tuple[str, str]:
    first = any_float_text(rng) if rng.randrange(8) == 0 else any_decimal(rng)
    if rng.randrange(6) > 0:
        return first, any_decimal(rng)
    step = Decimal(rng.randint(-1, 1)).scaleb(exponent_of(Decimal(first)) - rng.randrange(2))
    return first, str((Decimal(first) + step) * rng.choice([1, -1]))


# ---- The right answers ----


def exponent_of(number: Decimal) -> int:
    return int(number.as_tuple().exponent)


def places_of(number: Decimal) -> int:
    return max(-exponent_of(number), 0)


def fits(number: Decimal) -> bool:
    places = places_of(number)
    return places <= DIGITS and abs(number.scaleb(places)) < 10**DIGITS


def is_whole(text: str) -> bool:
    """Written so, or short enough to be read as a 64-bit integer."""
    number = Decimal(text)
    return text.lstrip("+-").isdigit() or (places_of(number) == 0 and -(2**63) <= number < 2**63)


def read(text: str) -> Decimal:
    number = Decimal(text)
    return number.quantize(1) if exponent_of(number) > 0 else number


def spell(number: Decimal) -> str:
    return f"{number if number else abs(number):f}"


def spell_double(real: float) -> str:
    if not math.isfinite(real):
        return ERROR
    shortest = Decimal(repr(real)).normalize()
    return spell(shortest) if real == 0 or 1e-6 <= abs(real) < 1e21 else f"{shortest:e}"


def to_double(text: str) -> float:
    """Not a number, if it is beyond the range of doubles."""
    real = float(text)
    return math.nan if math.isinf(real) or (real == 0 and Decimal(text) != 0) else real


def floor_divide(a: Decimal, b: Decimal) -> Decimal:
    quotient, remainder = divmod(a, b)
    return quotient - 1 if remainder and (remainder < 0) != (b < 0) else quotient


def modulo(a: Decimal, b: Decimal) -> Decimal:
    return a - b * floor_divide(a, b)


OPERATIONS: dict[str, tuple[Callable[..., Decimal], Callable[..., float]]] = {
    "+": (operator.add, operator.add),
    "-": (operator.sub, operator.sub),
    "*": (operator.mul, operator.mul),
    "//": (floor_divide, operator.floordiv),
    "%": (modulo, operator.mod),
}


def calculated(sign: str, left: str, right: str, answer: str) -> str:
    """The right answer, which is the one given where several would do."""
    exactly, roughly = OPERATIONS[sign]
    a, b = read(left), read(right)
    if sign in ("//", "%") and b == 0:
        return ERROR
    exact = exactly(a, b)
    if fits(a) and fits(b) and fits(exact):
        return spell(exact)
    if sign == "*" and all(len(n.normalize().as_tuple().digits) <= DIGITS for n in (a, b)):
        trimmed = read(str(exact.normalize()))
        if fits(trimmed):
            return spell(trimmed)
    x, y = to_double(left), to_double(right)
    if (is_whole(left) and is_whole(right)) or math.isnan(x + y):
        return ERROR
    real = roughly(x, y)
    if (
        sign == "//"
        and answer
        and abs(real) > 2**50
        and math.isclose(float(answer), real, rel_tol=1e-15)
    ):
        return answer  # Python's own is rounded twice here
    return spell_double(real)


def rounded(text: str, places: int, rounding: str) -> str:
    number = read(text)
    if places < places_of(number):
        number = read(str(number.quantize(Decimal(1).scaleb(-places), rounding)))
    return spell(number) if fits(number) else ERROR


# ---- The checks ----


def run(header: str, rows: Iterable[Row], *stages: str) -> list[list[str]]:
    text = "\n".join([header, *(",".join(row) for row in rows), ""])
    emulator = os.environ.get("EMULATOR", "").split()
    command = [*emulator, sys.argv[1], "parse", "csv", "!", *stages]
    result = subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True)
    return [line.split(",") for line in result.stdout.splitlines()[1:]]


def evaluate(header: str, rows: Sequence[Row], expressions: Iterable[str]) -> list[list[str]]:
    """Each row, with the value of each expression after it."""
    sets = ", ".join(f"r{n} = try({each})" for n, each in enumerate(expressions))
    answers = run(header, rows, "map", sets)
    assert len(answers) == len(rows)
    return answers


def check_arithmetic(rng: random.Random, count: int) -> Iterator[Verdict]:
    pairs = [any_pair(rng) for _ in range(count)]
    expressions = ["a < b", "a == b", *(f"a {sign} b" for sign in OPERATIONS)]
    for a, b, less, equal, *answers in evaluate("a,b", pairs, expressions):
        yield (a, "<", b), less, str(Decimal(a) < Decimal(b)).lower()
        yield (a, "==", b), equal, str(Decimal(a) == Decimal(b)).lower()
        for sign, answer in zip(OPERATIONS, answers, strict=True):
            yield (a, sign, b), answer, calculated(sign, a, b, answer)


def check_rounding(rng: random.Random, count: int) -> Iterator[Verdict]:
    rows = []
    for text in (any_decimal(rng) for _ in range(count)):
        if fits(read(text)):
            last_digit = -exponent_of(Decimal(text).normalize())
            places = rng.choice([last_digit - 1, last_digit - 1, 2, rng.randint(-DIGITS, DIGITS)])
            rows.append((text, str(max(places, -DIGITS))))
    for a, p, near, down, up in evaluate("a,p", rows, ["round(a, p)", "floor(a)", "ceil(a)"]):
        yield ("round", a, p), near, rounded(a, int(p), decimal.ROUND_HALF_UP)
        yield ("floor", a), down, rounded(a, 0, decimal.ROUND_FLOOR)
        yield ("ceil", a), up, rounded(a, 0, decimal.ROUND_CEILING)


def check_doubles(rng: random.Random, count: int) -> Iterator[Verdict]:
    rows = [(any_float_text(rng) if n % 4 else any_decimal(rng),) for n in range(2 * count)]
    for text, answer in evaluate("a", rows, ["a / 1"]):
        yield ("as a double", text), answer, spell_double(to_double(text))


def check_literals(rng: random.Random, count: int) -> Iterator[Verdict]:
    """A number in an expression is the same number as in a cell."""
    texts = (any_pair(rng)[0].lstrip("+") for _ in range(count // 40))
    usable = [t for t in texts if fits(read(t)) or not (is_whole(t) or math.isnan(to_double(t)))]
    usable = [text for text in usable if len(text) < 100]
    (answers,) = evaluate("a", [("0",)], usable)
    for text, answer in zip(usable, answers[1:], strict=True):
        yield ("literal", text), Decimal(answer), Decimal(text)


def check_order(rng: random.Random, count: int) -> Iterator[Verdict]:
    texts = [text for _ in range(count // 2) for text in any_pair(rng)]
    for key, reverse in [("a", False), ("a:desc", True)]:
        answers = run("a", ((text,) for text in texts), "sort", key)
        for (answer,), text in zip(
            answers, sorted(texts, key=Decimal, reverse=reverse), strict=True
        ):
            yield ("sort", key), answer, text


def any_group(rng: random.Random) -> list[str]:
    """Numbers that lie close together, or else anywhere."""
    size = rng.randint(2, 6)
    if rng.randrange(2):
        return [any_decimal(rng) for _ in range(size)]
    middle = read(any_decimal(rng))
    unit = Decimal(1).scaleb(exponent_of(middle))
    return [spell(middle + unit * rng.randint(-9, 9)) for _ in range(size)]


def near(answer: str, right: float, scale: float) -> str:
    """The answer, if it is right but for the last digits."""
    return answer if abs(float(answer) - right) <= scale * 1e-14 else repr(right)


def check_aggregates(rng: random.Random, count: int) -> Iterator[Verdict]:
    groups = [any_group(rng) for _ in range(count // 4)]
    groups = [each for each in groups if fits(sum((abs(read(t)) for t in each), Decimal(0)))]
    rows = [(str(key), text) for key, group in enumerate(groups) for text in group]
    rng.shuffle(rows)
    measures = "s = sum(a), lo = min(a), hi = max(a), m = mean(a), q = median(a), d = stddev(a)"
    answers = run("k,a", rows, "aggregate", measures, "--by", "k")
    assert len(answers) == len(groups)
    for key, total, least, most, mean, median, stddev in answers:
        group = groups[int(key)]
        numbers = [read(text) for text in group]
        ratios = [Fraction(number) for number in numbers]
        average, deviation = float(statistics.mean(ratios)), float(statistics.stdev(ratios))
        largest = float(max(map(abs, numbers)))
        yield ("sum", group), total, spell(sum(numbers, Decimal(0)))
        yield ("min", group), Decimal(least), min(numbers)
        yield ("max", group), Decimal(most), max(numbers)
        yield ("mean", group), mean, near(mean, average, abs(average))
        yield ("median", group), median, near(median, float(statistics.median(ratios)), largest)
        yield ("stddev", group), stddev, near(stddev, deviation, deviation)


CHECKS = [
    check_arithmetic,
    check_rounding,
    check_doubles,
    check_literals,
    check_order,
    check_aggregates,
]


def main() -> int:
    count = int(sys.argv[2])
    rng = random.Random(int(sys.argv[3]) if len(sys.argv) > 3 else 1)
    decimal.setcontext(decimal.Context(prec=5000))  # so that nothing here is ever rounded
    checked = wrong = 0
    for done in range(0, count, BATCH):
        for check in CHECKS:
            for question, answer, right in check(rng, min(BATCH, count - done)):
                checked += 1
                wrong += answer != right
                if answer != right and wrong <= 20:
                    print(f"FAILED {question}: {answer!r}, not {right!r}")
    print(f"{checked - wrong} numbers right, {wrong} wrong")
    return 0 if checked > 0 and wrong == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
