"""large.py GENPIPE PEAK [WORD]: what is too slow for `make check`.

Each job runs at one size and at ten times that size, and its CPU time and memory must grow no
faster than in proportion. Then counts and offsets are taken past 32 bits. With WORD, only the
checks whose names hold it are run. It needs about 10 GB in $TMPDIR.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

FACTOR = 10
SLACK = 4  # for caches, n log n and spilling; anything quadratic would need 10
LEAST_SECONDS = 0.02  # shorter times are mostly noise
CPU_LIMIT = 20


def write(name: str, lines: Iterable[str]) -> None:
    with Path(name).open("w") as file:
        file.writelines(line + "\n" for line in lines)


def make_rows(count: int) -> None:
    write("t.csv", ["k,g,v", *(f"k{n * 7919 % count},{n % 10},{n}.5" for n in range(count))])
    write("t.jsonl", (f'{{"k":"k{n}","a":[{n},1],"o":{{"v":{n}}}}}' for n in range(count)))


def make_columns(count: int) -> None:
    names = [f"c{n}x" for n in range(count - 1)]
    rows = [",".join([str(row)] * count) for row in range(5)]
    write("t.csv", [",".join(["k", *names]), *rows])
    write("backward.csv", [",".join([*reversed(names), "k"]), *rows])
    write("same.csv", [",".join(["a"] * count), *rows])
    write("half.csv", [",".join(["k", *names[: count // 2 - 1]]), ",".join(["1"] * (count // 2))])
    members = [f'"{name}":1' for name in names]
    forward, backward = ",".join(members), ",".join(reversed(members))
    write("t.jsonl", [f'{{"k":1,{forward}}}', f'{{{backward},"k":2}}'])
    write("nested.jsonl", [f'{{"o":{{{forward}}}}}'] * 2)
    write("names", reversed(names))
    write("capitals", (name.upper() for name in names))
    write("renames", (f"{name}=x{name}" for name in names))
    write("tall.csv", ["g,k,v", *(f"1,{name},1" for name in names)])


def make_cell(size: int) -> None:
    write("t.csv", ["k,v", *(f"{n}," + "ab é " * (size // 6) for n in range(2))])
    write("quoted.csv", ["k,v", '1,"' + 'a,""\n' * (size // 5) + '"'])
    write("digits.csv", ["k,v", *(f"{n},0." + "7" * size for n in range(2))])
    write("t.jsonl", ['{"v":"' + "a\\n\\u00e9 " * (size // 10) + '"}'])
    write("array.json", ['[{"v":[\n' + "[1],\n" * (size // 5) + "2]}]"])


def make_shapes(count: int) -> None:
    write("t.jsonl", (f'{{"k":{n},"s{n}":{{"v":{n}}}}}' for n in range(count)))


def make_files(count: int) -> None:
    for n in range(count):
        write(f"f{n}.csv", ["k,v", f"{n},1"])
        write(f"u{n}.csv", [f"k,v{n % 100}", f"{n},1"])


@dataclass(frozen=True)
class Dimension:
    name: str
    size: int
    make: Callable[[int], None]
    jobs: str  # the command's arguments, a line each, for the shell


FORMATS = ["csv", "tsv", "jsonl", "json", "table", "markdown", "excel"]
EACH_FORMAT = "".join(f"read t.csv ! format {name}\n" for name in FORMATS)
COMMON = """
    read t.csv ! stats
    read t.csv ! sort k:desc
    read t.csv ! uniq
    read t.csv ! tail 1000000
    read t.csv ! search zzz
    read t.csv ! parse --trim
    read t.csv ! parse --comment '#'
    read t.csv ! parse --encoding latin1
    read t.jsonl ! format csv
    read t.jsonl ! flatten
    read t.jsonl ! sort k
"""

DIMENSIONS = [
    Dimension(
        "rows and keys",
        100_000,
        make_rows,
        EACH_FORMAT
        + COMMON
        + """
        read t.csv ! filter 'v > 5' ! map 'w = v * g' ! fill g ! unpivot v,w
        read t.csv ! aggregate 's = sum(v), m = median(v)' --by k
        read t.csv ! aggregate 'd = count_distinct(k), l = list(v)' --by g
        read t.csv ! aggregate 's = sum(v)' --by k --keep
        read t.csv ! freq k
        read t.csv ! top 1 v --by k
        read t.csv ! sample 1000000
        read t.csv ! window 's = sum(v), l = lag(v)' --by k
        read t.csv ! pivot g 'sum(v)' --by k
        read t.csv ! join t.csv --on k
        --memory 16M read t.csv ! join t.csv --on k --kind full
        --memory 16M read t.csv ! sort v:desc
        --memory 16M read t.csv ! freq k
        read t.jsonl ! explode a
        read t.csv ! compress gzip
        """,
    ),
    Dimension(
        "columns",
        10_000,
        make_columns,
        EACH_FORMAT
        + COMMON
        + """
        read t.csv ! select $(<names)
        read t.csv ! select $(<capitals)
        read t.csv ! drop $(<names)
        read t.csv ! rename $(<renames)
        read t.jsonl ! select $(<names)
        read t.jsonl ! drop $(<names)
        read t.jsonl ! rename $(<renames)
        read t.jsonl ! fill '*'
        read same.csv ! fill '*'
        read same.csv <(echo a,a,a) ! parse --union
        read t.csv ! select 'c*,*'
        read t.csv ! drop 'c*'
        read t.csv ! rename --each 'upper(_)'
        read t.csv ! map --each '*' '_ + 1'
        read t.csv ! unpivot 'c*'
        read t.csv ! fill '*'
        read t.csv ! columns
        read t.csv ! uniq '*'
        read t.csv ! aggregate 'n = count()' --by 'c*'
        read t.csv ! format jsonl --strings '*'
        read half.csv ! join half.csv --on k
        read half.csv ! join half.csv --on '*'
        read t.csv backward.csv
        read half.csv backward.csv ! parse --union
        read same.csv ! format jsonl
        read same.csv ! stats
        read t.jsonl ! stats
        read t.jsonl ! select 'c*'
        read t.jsonl ! map --each '*' '_ + 1'
        read nested.jsonl ! format csv
        read nested.jsonl ! explode o
        read tall.csv ! pivot k 'sum(v)' --by g
        """,
    ),
    Dimension(
        "cell size",
        1_000_000,
        make_cell,
        EACH_FORMAT
        + COMMON
        + """
        read t.csv ! map 'v = len(upper(nfc(trim(v))))'
        read t.csv ! map 'v = replace(v, "b", "cc")'
        read t.csv ! map 'v = sub(v, "b", "cc")'
        read t.csv ! map 'v = join(extract_all(v, "b"), "")'
        read t.csv ! map 'v = split(v, " ")'
        read t.csv ! select v ! explode v --on ' '
        read t.csv ! freq v
        read quoted.csv ! format jsonl
        read quoted.csv ! parse --trim
        read digits.csv ! map 'w = v * 2' ! sort v
        read array.json ! explode v
        read array.json ! format csv
        read <(cat quoted.csv) ! count
        read <(cat array.json) ! count
        """,
    ),
    Dimension(
        "shapes",
        9_000,
        make_shapes,
        """
        read t.jsonl ! filter 'k >= 0' ! map 'w = k + 1' ! drop k
        read t.jsonl ! flatten
        read t.jsonl ! stats
        read t.jsonl ! columns
        read t.jsonl ! sort k:desc
        read t.jsonl ! uniq
        read t.jsonl ! tail 1000000
        read t.jsonl ! unpivot 's*'
        read t.jsonl ! fill 's*'
        read t.jsonl ! rename --each 'upper(_)'
        read t.jsonl ! join t.jsonl --on k
        read t.jsonl ! aggregate 'n = count()' --by k --keep
        """,
    ),
    Dimension(
        "files",
        1_000,
        make_files,
        """
        read f*.csv ! count
        read f*.csv ! map 'f = file()' ! sort f
        read u*.csv ! parse --union ! format jsonl
        read f*.csv ! split 'by/{}.csv' --by k
        read f*.csv ! split 'every/{}.csv' --every 1
        """,
    ),
]

# A name, a script, and all that it prints. A line of `lines` is 1,000 bytes long.
PRELUDE = 'lines() { echo v; yes "$(printf "x%0998d" 0)" | head -n 4400000; echo last; }\n'
CROSSINGS = [
    (
        "4 GiB: a file",
        """lines > t.csv; genpipe read t.csv ! count
        genpipe read t.csv ! tail 1""",
        "count\n4400001\nv\nlast\n",
    ),
    (
        "4 GiB: one gzip member, read",
        "lines | gzip -1 | genpipe map 'n = line()' ! tail 1",
        "v,n\nlast,4400002\n",
    ),
    (
        "4 GiB: gzip, written",
        "lines | genpipe compress gzip --level 1 | gzip -dc | wc -c",
        "4400000007\n",
    ),
    (
        "4 GiB: a spill file",
        """cmp <(lines | genpipe map 'n = row()' ! sort n:desc ! select n) \\
            <(echo n; seq 4400001 -1 1) && echo same""",
        "same\n",
    ),
    (
        "2^32 records: count",
        "yes a | head -n 4294967300 | genpipe count",
        "count\n4294967299\n",
    ),
    (
        "2^32 records: row(), and the line of an error",
        """{ yes a | head -n 4294967300; echo a,b; } |
            genpipe filter 'row() > 4294967298' ! map 'n = line()' ! filter 'n / 0 > 1' 2>&1 |
            cut -d ' ' -f 2-3""",
        "stdin:4294967300: filter:\n",
    ),
]


def measure(job: str, folder: Path) -> tuple[float, int] | str:
    """CPU seconds and peak KiB, or why the job failed."""
    # The room for arguments is a quarter of the stack.
    script = f"ulimit -t {CPU_LIMIT} -s 32768; exec peak peak.txt genpipe --threads 2 {job}"
    with subprocess.Popen(
        ["bash", "-c", script], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as process:
        assert process.stderr
        errors = process.stderr.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        return f"status {os.waitstatus_to_exitcode(status)} {errors.strip()}"
    return usage.ru_utime + usage.ru_stime, int((folder / "peak.txt").read_text())


def grows_in_proportion(job: str, folders: list[Path]) -> bool:
    small, large = (measure(job, folder) for folder in folders)
    if isinstance(small, str) or isinstance(large, str):
        print(f"FAILED {job}: {small if isinstance(small, str) else large}")
        return False
    most_growth = FACTOR * SLACK
    good = large[0] <= max(small[0], LEAST_SECONDS) * most_growth
    good = good and large[1] <= small[1] * most_growth / 2
    print(
        f"{'ok' if good else 'FAILED':6} {small[0]:5.2f} ->{large[0]:6.2f} s "
        f"{small[1] // 1024:4} ->{large[1] // 1024:4} MiB  {job}"
    )
    return good


def check_dimension(dimension: Dimension, word: str) -> list[bool]:
    lines = (line.strip() for line in dimension.jobs.splitlines())
    jobs = [job for job in lines if job and word in f"{dimension.name}: {job}"]
    if not jobs:
        return []
    sizes = [dimension.size, dimension.size * FACTOR]
    print(f"{dimension.name}: {sizes[0]:,} -> {sizes[1]:,}")
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(size)) for size in sizes]
        for size, folder in zip(sizes, folders, strict=True):
            folder.mkdir()
            os.chdir(folder)
            dimension.make(size)
        os.chdir("/")
        return [grows_in_proportion(job, folders) for job in jobs]


def check_crossing(name: str, script: str, wanted: str) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        command = ["bash", "-c", PRELUDE + script]
        result = subprocess.run(command, cwd=scratch, capture_output=True, text=True, check=False)
    printed = result.stdout + result.stderr
    print(f"ok     {name}" if printed == wanted else f"FAILED {name}: {printed!r}")
    return printed == wanted


def main() -> int:
    folders = [str(Path(program).resolve().parent) for program in sys.argv[1:3]]
    os.environ["PATH"] = os.pathsep.join([*folders, os.environ["PATH"]])
    word = sys.argv[3] if len(sys.argv) > 3 else ""
    verdicts = [each for dimension in DIMENSIONS for each in check_dimension(dimension, word)]
    verdicts += [check_crossing(*crossing) for crossing in CROSSINGS if word in crossing[0]]
    print(f"{sum(verdicts)} passed, {verdicts.count(False)} failed")
    return 0 if verdicts and all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
