"""Tables in Markdown, and their places in the manual."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import geometric_mean

from bench.workspace import ROOT

PAGE = ROOT / "docs" / "performance.md"
MISSING = "-"


@dataclass
class Results:
    """What a suite measured."""

    blocks: dict[str, str]  # Markdown, by the name of its place in the page
    speedups: dict[str, float] = field(default_factory=dict)  # over the fastest peer, by model


def figure(value: float | None, unit: str = "") -> str:
    """Three significant digits, and never an exponent."""
    if value is None:
        return MISSING
    return (f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}") + unit


def microseconds(nanoseconds: float | None) -> str:
    return figure(quotient(nanoseconds, 1000))


def seconds(value: float) -> str:
    return f"{value:.2f} s"


def quotient(top: float | None, bottom: float | None) -> float | None:
    return top / bottom if top is not None and bottom else None


def times(ratio: float | None) -> str:
    return figure(ratio, "x")


def percent(share: float | None) -> str:
    return MISSING if share is None else f"{share:.0%}"


def mean(ratios: Iterable[float]) -> float | None:
    values = list(ratios)
    return geometric_mean(values) if values else None


def table(rows: Sequence[dict[str, str]]) -> str:
    """Columns are the rows' keys. One with no figure in it is left out."""
    names = dict.fromkeys(name for row in rows for name in row)
    columns = [[name, *(row.get(name, MISSING) for row in rows)] for name in names]
    padded: list[list[str]] = []
    for column in (column for column in columns if set(column[1:]) != {MISSING}):
        width = max(3, *map(len, column))
        align, rule = (str.rjust, "-" * (width - 1) + ":") if padded else (str.ljust, "-" * width)
        padded.append([align(cell, width) for cell in [column[0], rule, *column[1:]]])
    return "\n".join(f"| {' | '.join(cells)} |" for cells in zip(*padded, strict=True))


def update_page(blocks: dict[str, str]) -> None:
    text = PAGE.read_text()
    for name, block in blocks.items():
        start, end = f"<!-- bench: {name} -->\n", "<!-- end -->"
        place = re.search(f"{re.escape(start)}(.*?){end}", text, re.DOTALL)
        if not place:
            raise SystemExit(f"{PAGE} has no place marked {start}")
        text = f"{text[: place.start(1)]}\n{block}\n\n{text[place.end(1) :]}"
    PAGE.write_text(text)
