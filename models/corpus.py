"""The packages of packages.txt, as compilation databases."""

import json
import random
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from mlgoc.train.builder import Builder
from mlgoc.train.jobs import Jobs
from mlgoc.train.plugin import Kit
from mlgoc.train.project import Program, Toolchain, load_program

from bench import debian_sources
from bench.programs import CLANG, sqlite_amalgamation

WORK = debian_sources.CACHE.parent / "size-policy"
TARGETS = {
    "x86-64": ["--target=x86_64-linux-gnu"],
    "aarch64": ["--target=aarch64-linux-gnu"],
    "thumb": ["--target=arm-linux-gnueabihf", "-mthumb", "-march=armv7-a"],
}
# The most files and bytes that training takes from one package, so that none dominates.
LIMITS = {"c": (14, 350_000), "c++": (8, 150_000)}
# Without LTO, the worth of a C++ inline function depends on how many other files have it too.
WIDE_LIMITS = LIMITS | {"c++": (24, 300_000)}
# Starting clang costs more than a smaller file teaches.
FEWEST_BYTES = 3000
# These stand in for what configuring would write: most files compile with no option set.
HEADERS = {"config.h": "", "lua5.4-deb-multiarch.h": '#define DEB_HOST_MULTIARCH ""\n'}


def configured_headers() -> Path:
    directory = WORK / "include"
    directory.mkdir(parents=True, exist_ok=True)
    for name, text in HEADERS.items():
        if not (directory / name).exists():
            (directory / name).write_text(text)
    return directory


@dataclass(frozen=True)
class Package:
    uses: tuple[str, ...]
    language: str
    name: str
    words: tuple[str, ...]

    @cached_property
    def tree(self) -> Path:
        if self.name == "sqlite3":
            sqlite_amalgamation()
        return debian_sources.fetch(self.name)

    def _flags(self, target: str) -> list[str]:
        folders = {folder for path in self.tree.glob("[!.]*/**/*.h") for folder in path.parents[:2]}
        folders = {folder for folder in folders if self.tree in folder.parents}
        names = [*sorted(folder.relative_to(self.tree) for folder in folders), "."]
        words = (word.removeprefix(f"{target}:") for word in self.words)
        return [
            *(word for word in words if word.startswith("-")),
            *(f"-idirafter{name}" for name in [*names, configured_headers()]),
        ]

    def sources(self, most_files: int, room: int) -> list[Path]:
        """A pattern matches no tests. One that starts with ! takes files away."""
        paths: set[Path] = set()
        for word in self.words:
            if word.startswith("!"):
                paths -= set(self.tree.glob(word[1:]))
            elif not word.rpartition(":")[2].startswith("-"):
                paths |= {
                    p for p in self.tree.glob(word) if "*" not in word or "test" not in p.name
                }
        if "held-out" in self.uses:
            return sorted(paths)
        large = sorted(path for path in paths if path.stat().st_size >= FEWEST_BYTES)
        random.Random(self.name).shuffle(large)
        chosen: list[Path] = []
        for path in large:
            if not chosen or path.stat().st_size <= room:
                chosen.append(path)
                room -= path.stat().st_size
        return chosen[:most_files]

    def database(self, target: str, lto: bool, is_wide: bool = False) -> Path:
        flags = [CLANG, "-Oz", *TARGETS[target], *["-flto"] * lto, *self._flags(target), "-c"]
        # Training takes only some of the files, of which `main` would reach too little.
        flags += [] if "held-out" in self.uses else ["-Dmain=package_main"]
        limits = (WIDE_LIMITS if is_wide else LIMITS)[self.language]
        names = [str(source.relative_to(self.tree)) for source in self.sources(*limits)]
        entries = [
            {"directory": str(self.tree), "file": name, "arguments": [*flags, name]}
            for name in names
        ]
        kind = "lto" if lto else "wide" if is_wide else "plain"
        path = WORK / target / kind / f"{self.name}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(entries))
        return path

    def program(self, builder: Builder, target: str, lto: bool, is_wide: bool = False) -> Program:
        database, tools = self.database(target, lto, is_wide), (builder.toolchain, builder.jobs)
        return load_program(database, re.compile(""), [], WORK / "bitcode", *tools)


def new_builder() -> Builder:
    jobs = Jobs(1)
    return Builder(Toolchain.find(CLANG, jobs), Kit.find(None), jobs, WORK)


def packages(use: str) -> list[Package]:
    lines = Path(__file__).with_name("packages.txt").read_text().splitlines()
    rows = [line.split() for line in lines if use in line.partition(" ")[0].split(",")]
    return [
        Package(tuple(uses.split(",")), language, name, tuple(words))
        for uses, language, name, *words in rows
    ]
