"""Compiles the held-out packages from source, by plain clang -Oz and with the plugin's policy."""

import argparse
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import geometric_mean

from corpus import Package, in_parallel, packages
from text_size import TextSize, text_size

from bench.compile_share import children_seconds
from bench.programs import PLUGIN


@dataclass(frozen=True)
class Result:
    package: Package
    files: int
    sizes: tuple[TextSize, TextSize]  # plain, and with the policy
    seconds: tuple[float, float]

    def ratios(self) -> list[float]:
        plain, advised = self.sizes
        time = self.seconds[1] / self.seconds[0]
        return [advised.objects / plain.objects, advised.merged / plain.merged, time]


def evaluate(flags: list[str], package: Package) -> Result:
    with tempfile.TemporaryDirectory() as scratch:
        plain: list[Path] = []
        advised: list[Path] = []
        plain_seconds = advised_seconds = 0.0
        for index, source in enumerate(package.sources()):
            first, second = Path(scratch, f"{index}.o"), Path(scratch, f"{index}-advised.o")
            start = children_seconds()
            if not package.compile(source, first):
                continue
            middle = children_seconds()
            if not package.compile(source, second, *flags):
                raise SystemExit(f"{source} compiles, but not with {' '.join(flags)}")
            plain_seconds += middle - start
            advised_seconds += children_seconds() - middle
            plain.append(first)
            advised.append(second)
        sizes = text_size(plain), text_size(advised)
    return Result(package, len(plain), sizes, (plain_seconds, advised_seconds))


def print_row(*cells: str, ratios: list[float]) -> None:
    print("|", " | ".join([*cells, *(f"{ratio - 1:+.2%}" for ratio in ratios)]), "|")


def print_mean(title: str, results: list[Result]) -> None:
    means = [geometric_mean(column) for column in zip(*map(Result.ratios, results), strict=True)]
    print_row(f"**{title}**", "", "", "", ratios=means)


def main() -> None:
    parser = argparse.ArgumentParser(prog="models/run evaluate_size", description=__doc__)
    parser.add_argument("--plugin", type=Path, default=PLUGIN, help="default: that of build/")
    parser.add_argument("--inliner", default="size", help="default: %(default)s")
    parser.add_argument("--set", choices=["training", "validation", "held-out"], default="held-out")
    options = parser.parse_args()
    flags = [f"-fpass-plugin={options.plugin.resolve()}", f"-mllvm=-mlgo-model={options.inliner}"]
    results = in_parallel(partial(evaluate, flags), packages(options.set))

    print("| package | files | `-Oz` | with the policy | change | merged | compile time |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for language in "c", "c++":
        group = [result for result in results if result.package.language == language]
        for result in group:
            sizes = (f"{size.objects:,}" for size in result.sizes)
            print_row(result.package.name, str(result.files), *sizes, ratios=result.ratios())
        print_mean(language.upper(), group)
    print_mean("all", results)


if __name__ == "__main__":
    main()
