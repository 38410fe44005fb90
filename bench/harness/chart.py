"""Draws peak memory against input size as an SVG, with both axes logarithmic.

It has no background, and its colours are mid-tones that can be read on white and on near-black.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape

from harness.process import MIB

WIDTH, HEIGHT = 760, 400
LEFT, RIGHT, TOP, BOTTOM = 84, 520, 56, 344
LABEL_HEIGHT = 38
INK = "#767d86"
COLOURS = ["#1f9254", "#d4591c", "#3b7ddd"]

Point = tuple[int, int]  # bytes of input, bytes of memory


@dataclass(frozen=True)
class Axis:
    """Puts `low` at the pixel `start`, and `high` at `end`."""

    low: float
    high: float
    start: int
    end: int

    def place(self, value: float) -> float:
        share = math.log(value / self.low) / math.log(self.high / self.low)
        return round(self.start + share * (self.end - self.start), 1)


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" {style}>{escape(words)}</text>'


def input_label(size: int) -> str:
    return f"{size / 1e9:.3g} GB" if size >= 10**9 else f"{size / 1e6:.3g} MB"


def memory_label(size: int) -> str:
    return f"{size / MIB:.1f} MiB" if size < 100 * MIB else f"{size / MIB:,.0f} MiB"


def draw_axes(x: Axis, y: Axis, sizes: Sequence[int]) -> Iterator[str]:
    mib = 1
    while mib * MIB <= y.high:
        level = y.place(mib * MIB)
        yield f'<path d="M{LEFT} {level}H{RIGHT}" stroke="{INK}" stroke-opacity="0.3"/>'
        yield text(LEFT - 8, level + 4, f"{mib:,} MiB", 'text-anchor="end"')
        mib *= 10
    for size in sizes:
        yield text(x.place(size), BOTTOM + 20, input_label(size), 'text-anchor="middle"')
    caption = "Input size (both axes are logarithmic)"
    yield text((LEFT + RIGHT) / 2, BOTTOM + 44, caption, 'text-anchor="middle"')


def draw_line(x: Axis, y: Axis, points: Sequence[Point], colour: str) -> Iterator[str]:
    pixels = [(x.place(size), y.place(memory)) for size, memory in points]
    path = " ".join(f"{across},{down}" for across, down in pixels)
    yield f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2.5"/>'
    for across, down in pixels:
        yield f'<circle cx="{across}" cy="{down}" r="4" fill="{colour}"/>'


def draw_labels(y: Axis, series: Mapping[str, Sequence[Point]]) -> Iterator[str]:
    """Names each line at its end, moving labels down where they would overlap."""
    ends = [
        (points[-1][1], name, colour)
        for (name, points), colour in zip(series.items(), COLOURS, strict=False)
    ]
    level = -math.inf
    for memory, name, colour in sorted(ends, reverse=True):
        level = max(y.place(memory) - 10, level + LABEL_HEIGHT)
        yield text(RIGHT + 12, level, memory_label(memory), f'fill="{colour}" font-weight="bold"')
        yield text(RIGHT + 12, level + 16, name, f'fill="{colour}"')


def memory_chart(title: str, series: Mapping[str, Sequence[Point]]) -> str:
    """One line for each of up to three series, whose points are in order of size."""
    sizes = sorted({size for points in series.values() for size, _ in points})
    most = max(memory for points in series.values() for _, memory in points)
    x = Axis(sizes[0] / 1.3, sizes[-1] * 1.05, LEFT, RIGHT)
    y = Axis(MIB, MIB * 10 ** math.ceil(math.log10(most / MIB)), BOTTOM, TOP)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}"'
        f' viewBox="0 0 {WIDTH} {HEIGHT}" role="img" font-family="sans-serif" font-size="13"'
        f' fill="{INK}">',
        f"<title>{escape(title)}</title>",
        text(LEFT, 28, title, 'font-size="16" font-weight="bold"'),
        *draw_axes(x, y, sizes),
    ]
    for points, colour in zip(series.values(), COLOURS, strict=False):
        parts += draw_line(x, y, points, colour)
    return "\n".join([*parts, *draw_labels(y, series), "</svg>\n"])
