"""The manual's chart: one bar a model, from parity with the fastest peer, on a log scale."""

import math
from html import escape

from bench import machine
from bench.report import PAGE, times

FILE = PAGE.with_suffix(".svg")
WIDTH, LABELS, MARGIN, ROW, TOP = 760, 220, 60, 20, 56
FASTER, SLOWER, GRID = "#2a6fb0", "#c4502f", "#d5d9de"


def _text(x: float, y: float, words: str, anchor: str = "start", weight: str = "normal") -> str:
    place = f'x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" font-weight="{weight}"'
    return f"<text {place}>{escape(words)}</text>"


def draw(speedups: dict[str, float]) -> None:
    low = math.floor(math.log2(min(1, *speedups.values())))
    high = math.ceil(math.log2(max(2, *speedups.values())))
    height = TOP + ROW * (len(speedups) + 1)

    def x_of(ratio: float) -> float:
        return LABELS + (math.log2(ratio) - low) / (high - low) * (WIDTH - LABELS - MARGIN)

    shapes = [
        f'<rect width="{WIDTH}" height="{height}" fill="white"/>',
        _text(
            WIDTH / 2,
            20,
            f"Speed of mlgoc over the fastest peer, on {machine.name()}",
            "middle",
            "bold",
        ),
    ]
    for tick in (2.0**power for power in range(low, high + 1)):
        shapes.append(f'<path d="M{x_of(tick):.0f} {TOP - 6}V{height - ROW}" stroke="{GRID}"/>')
        shapes.append(_text(x_of(tick), TOP - 12, f"{tick:g}x", "middle"))
    for row, (name, ratio) in enumerate(speedups.items()):
        y = TOP + row * ROW
        left, right = sorted([x_of(1), x_of(ratio)])
        shapes += [
            _text(LABELS - 10, y + 11, name, "end"),
            f'<rect x="{left:.0f}" y="{y}" width="{right - left:.0f}" height="14" '
            f'fill="{FASTER if ratio >= 1 else SLOWER}"/>',
            _text(right + 5, y + 11, times(ratio)),
        ]
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12">'
    )
    FILE.write_text("\n".join([opening, *shapes, "</svg>\n"]))
