"""The packages of packages.txt: their source files, and their bitcode before inlining."""

import os
import random
import subprocess
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from bench import debian_sources
from bench.programs import CLANG, sqlite_amalgamation

WORK = debian_sources.CACHE.parent / "size-policy"
JOBS = int(os.environ.get("JOBS", "2"))
# The most files that training takes from one package, so that no package dominates.
MOST_FILES = {"c": 16, "c++": 8}
# Starting clang costs more than a smaller file teaches.
FEWEST_BYTES = 4000

In = TypeVar("In")
Out = TypeVar("Out")


def in_parallel(function: Callable[[In], Out], items: Iterable[In]) -> list[Out]:
    with ProcessPoolExecutor(JOBS) as pool:
        return list(pool.map(function, items))


def empty_headers() -> Path:
    """Stands in for what configuring would write: most files compile with no option set."""
    directory = WORK / "include"
    directory.mkdir(parents=True, exist_ok=True)
    for name in "config.h", "lua5.4-deb-multiarch.h":
        (directory / name).touch()
    return directory


@dataclass(frozen=True)
class Package:
    split: str
    language: str
    name: str
    words: tuple[str, ...]

    @cached_property
    def tree(self) -> Path:
        if self.name == "sqlite3":
            sqlite_amalgamation()
        return debian_sources.fetch(self.name)

    @cached_property
    def flags(self) -> list[str]:
        folders = {folder for path in self.tree.glob("[!.]*/**/*.h") for folder in path.parents[:2]}
        return [
            *(word for word in self.words if word.startswith("-")),
            *(f"-idirafter{folder}" for folder in [*sorted(folders), self.tree, empty_headers()]),
        ]

    def sources(self) -> list[Path]:
        """The files that are not tests, in a fixed random order."""
        patterns = [word for word in self.words if not word.startswith("-")]
        paths = sorted({path for pattern in patterns for path in self.tree.glob(pattern)})
        paths = [path for path in paths if "test" not in path.name and "bench." not in path.name]
        random.Random(self.name).shuffle(paths)
        return paths

    def compile(self, source: Path, output: Path, *options: str) -> bool:
        """Whether the file compiles. Some need another system, or a generated header."""
        command = [CLANG, "-x", self.language, "-Oz", "-Wno-everything", *self.flags, *options]
        command += ["-c", str(source.relative_to(self.tree)), "-o", str(output)]
        done = subprocess.run(command, cwd=self.tree, capture_output=True, check=False)
        return done.returncode == 0

    def bitcode(self) -> list[Path]:
        directory = WORK / "bitcode" / self.name
        if not directory.is_dir():
            draft = directory.with_name(f"{self.name}.draft")
            draft.mkdir(parents=True, exist_ok=True)
            count = 0
            for source in self.sources():
                if source.stat().st_size < FEWEST_BYTES:
                    continue
                output = draft / f"{source.parent.name}-{source.stem}.bc"
                count += self.compile(source, output, "-emit-llvm", "-Xclang=-disable-llvm-passes")
                if count == MOST_FILES[self.language]:
                    break
            draft.rename(directory)
        return sorted(directory.glob("*.bc"))


def packages(split: str) -> list[Package]:
    lines = Path(__file__).with_name("packages.txt").read_text().splitlines()
    rows = [line.split() for line in lines if line.startswith(f"{split} ")]
    return [Package(split, language, name, tuple(words)) for _, language, name, *words in rows]
