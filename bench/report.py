"""Tables in Markdown, and their places in the manual."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean, median

from bench.workspace import ROOT

PAGE = ROOT / "docs" / "performance.md"
README = ROOT / "README.md"
MISSING = "-"
LONGEST_OPEN_TABLE = 12


@dataclass
class Results:
    """What a suite measured."""

    blocks: dict[str, str]  # Markdown, by the name of its place in the page
    speedups: dict[str, float] = field(default_factory=dict)  # over the fastest peer, by model
    headlines: dict[str, str] = field(default_factory=dict)  # blocks for the README
    is_timed: bool = True  # or else this processor plays no part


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


def averages(speedups: dict[str, float]) -> str:
    middle = median(speedups.values())
    return f"geometric mean **{times(mean(speedups.values()))}**, median **{times(middle)}**"


def slower(speedups: dict[str, float]) -> list[str]:
    return [name for name, speedup in speedups.items() if speedup < 1]


def summary(speedups: dict[str, float]) -> str:
    return (
        f"Of {len(speedups)}: {averages(speedups)}; mlgoc is the slower on {len(slower(speedups))}."
    )


def bullet(text: str) -> str:
    return textwrap.fill(text, 100, subsequent_indent="  ", break_on_hyphens=False)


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


def folded(block: str) -> str:
    """A long table goes behind the words that sum it up."""
    rows, _, words = block.partition("\n\n")
    if not rows.startswith("|") or rows.count("\n") <= LONGEST_OPEN_TABLE:
        return block
    return f"{words}\n\n<details><summary>The table</summary>\n\n{rows}\n\n</details>".lstrip()


def update_page(page: Path, blocks: dict[str, str]) -> None:
    text = page.read_text()
    for name, block in blocks.items():
        start, end = f"<!-- bench: {name} -->\n", "<!-- end -->"
        place = re.search(f"{re.escape(start)}(.*?){end}", text, re.DOTALL)
        if not place:
            raise SystemExit(f"{page} has no place marked {start}")
        text = f"{text[: place.start(1)]}\n{folded(block)}\n\n{text[place.end(1) :]}"
    page.write_text(text)
