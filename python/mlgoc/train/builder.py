"""Compiles a program from its bitcode under some policies, links it, and measures it."""

import shlex
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from .channel import Advisor, run_advised
from .files import digest, write_text
from .jobs import Command, Jobs
from .plugin import Entry, Kit, build_plugin, compile_flags, link_flags, options_of
from .project import Program, Toolchain
from .sizes import Sizes, measure
from .tosa_writer import Array

# The link has no libraries, whose size no policy changes, and its result is never run.
LINK = (
    "-fuse-ld=lld",
    "-nostdlib",
    "-Wl,--gc-sections,--icf=all,--threads=1,--thinlto-jobs=1,--no-demangle",
    "-Wl,--unresolved-symbols=ignore-all,--allow-multiple-definition,--noinhibit-exec",
)


@dataclass(frozen=True)
class Setup:
    """How to compile, beyond the project's own flags."""

    plugin: Path | None = None
    options: tuple[str, ...] = ()  # of the plugin, or of LLVM
    advise: Advisor | None = None

    def plus(self, *options: str) -> "Setup":
        return replace(self, options=(*self.options, *options))


@dataclass
class Product:
    path: Path
    queries: list[Array]  # of each module, if the setup has an advisor


@dataclass(frozen=True)
class Builder:
    toolchain: Toolchain
    kit: Kit
    jobs: Jobs
    work: Path

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(prefix="mlgoc-") as directory:
            yield Path(directory)

    def setup(self, entries: Sequence[Entry]) -> Setup:
        """Builds a plugin of these policies, unless an earlier run did."""
        parts = [part for entry in entries for part in (entry.path, entry.flag, entry.is_for_size)]
        plugin = self.work / f"{digest(self.kit.archive, *parts)}.so"
        if not plugin.exists():
            build_plugin(self.kit, entries, plugin)
        return Setup(plugin, tuple(options_of(entries)))

    def _run(
        self,
        command: Command,
        directory: Path,
        setup: Setup,
        flags_of: Callable[[Path, Sequence[str]], list[str]],
    ) -> list[Array]:
        def whole(more: Sequence[str]) -> Command:
            flags = flags_of(setup.plugin, [*setup.options, *more]) if setup.plugin else []
            return [self.toolchain.clang, *command, *flags]

        if setup.advise:
            return run_advised(whole, directory, setup.advise, self.jobs)
        self.jobs.run(whole([]), directory)
        return []

    def compile(
        self, program: Program, index: int, setup: Setup, folder: Path, *flags: str
    ) -> Product:
        unit, output = program.units[index], folder / f"{index}.o"
        lto = [] if unit.lto == "none" else [f"-flto={unit.lto}"]
        command: Command = [*unit.flags, *lto, *flags, "-c", "-xir", program.bitcode[index]]
        queries = self._run([*command, "-o", output], unit.directory, setup, compile_flags)
        return Product(output, queries)

    def compile_all(
        self, program: Program, setup: Setup, folder: Path, *flags: str
    ) -> list[Product]:
        indices = range(len(program.units))
        return self.jobs.map(lambda i: self.compile(program, i, setup, folder, *flags), indices)

    def link(
        self, program: Program, objects: Sequence[Product], setup: Setup, folder: Path
    ) -> tuple[Sizes, list[Array]]:
        """Returns the queries of the objects too."""
        output, link_map, inputs = folder / "program", folder / "map", folder / "inputs"
        words = [*(f"--undefined={root}" for root in program.roots), f"-Map={link_map}"]
        words = [each for word in words for each in ("-Xlinker", word)]
        inputs.write_text(
            shlex.join([*words, "-xnone", *(str(each.path) for each in objects)]),
            errors="surrogateescape",
        )
        unit = program.leader
        command: Command = [*unit.flags, *LINK, f"@{inputs}", "-o", output]
        if all(each.lto == "none" for each in program.units):
            setup = Setup()
        else:
            command = [*command, "-flto=thin" if unit.lto == "thin" else "-flto"]
        queries = self._run(command, unit.directory, setup, link_flags)
        sizes = measure(output, link_map, self.toolchain, self.jobs)
        return sizes, [module for each in objects for module in each.queries] + queries

    def size(self, program: Program, setup: Setup) -> int:
        """Remembers its results, since a large program takes long."""
        key = digest(program.fingerprint(), setup.plugin, setup.options, self.toolchain.version)
        record = self.work / f"{key}.size"
        if not record.exists():
            with self.scratch() as folder:
                objects = self.compile_all(program, setup, folder)
                write_text(record, str(self.link(program, objects, setup, folder)[0].total))
        return int(record.read_text())
