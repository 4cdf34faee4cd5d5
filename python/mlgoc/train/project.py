"""A project's compile_commands.json, as bitcode that has been through clang's front end alone."""

import json
import re
import shlex
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..build import Error
from ..progress import progress
from .decisions import TARGETS
from .files import digest, replacing, write_text
from .jobs import Failed, Jobs

SOURCE_SUFFIXES = {".c", ".cc", ".cpp", ".cxx", ".c++", ".C", ".i", ".ii"}
LAUNCHERS = {"ccache", "sccache", "distcc", "icecc"}
# Flags that say where output goes, or that load policies: training sets those itself.
DROPPED_WITH_VALUE = {"-o", "-MF", "-MT", "-MQ", "-MJ", "--serialize-diagnostics"}
DROPPED = re.compile(
    r"-c|--|-M[DP]?|-MMD?|-M[FTQJ].+|-o.+|-Wp,-M.*|--?save-temps.*|-f(no-)?lto(=.*)?|-ftime-trace.*"
    r"|-f(no-)?fat-lto-objects"
)
PLUGIN_OPTION = re.compile(r"(-mllvm=|-Xclang=)?-(regalloc-(priority-)?)?mlgo-.*")
# Each function gets a section, so that the linker can drop it, fold it and tell its size.
ADDED = ("-w", "-g0", "-Qunused-arguments", "-ffunction-sections", "-fdata-sections")
# With the order of uses kept, the rest of the compilation goes as it would have.
BITCODE = ("-emit-llvm", "-Xclang=-emit-llvm-uselists")
TRIPLES = {"x86-64": "x86_64", "AArch64": "aarch64|arm64", "Thumb": "thumb", "RISC-V": "riscv"}


@dataclass(frozen=True)
class Unit:
    source: Path
    directory: Path
    flags: tuple[str, ...]
    lto: str  # a key of PHASES

    @property
    def is_for_size(self) -> bool:
        levels = [flag for flag in self.flags if re.fullmatch(r"-O(\d*|[sgz]|fast)", flag)]
        return levels[-1:] in (["-Os"], ["-Oz"])


@dataclass(frozen=True)
class Toolchain:
    clang: Path
    version: str
    folder: Path  # of LLVM's other tools

    @classmethod
    def find(cls, clang: str, jobs: Jobs) -> "Toolchain":
        path = shutil.which(clang)
        if not path:
            raise Error(f"there is no program '{clang}'; install clang 22, or name it with --clang")
        version = jobs.run([path, "-dumpversion"]).strip()
        if not version.startswith("22.1."):
            raise Error(f"training needs clang 22.1, but '{clang}' is {version}; see --clang")
        folder = Path(path).resolve().parent
        for tool in "ld.lld", "llvm-dwarfdump", "llvm-nm", "llvm-size":
            if not (folder / tool).exists():
                raise Error(f"there is no {tool} in {folder}; install lld-22 and llvm-22")
        return cls(Path(path).absolute(), version, folder)


@dataclass(frozen=True)
class Program:
    name: str
    units: tuple[Unit, ...]
    bitcode: tuple[Path, ...]  # for each unit
    roots: tuple[str, ...]  # the symbols that the link keeps
    target: int  # an index into TARGETS
    left_out: tuple[str, ...]  # for each file that does not compile, why

    @property
    def leader(self) -> Unit:
        """The unit whose flags the link takes."""
        return max(self.units, key=lambda unit: (unit.is_for_size, unit.lto != "none"))

    @property
    def lto(self) -> str:
        return self.leader.lto

    def fingerprint(self) -> str:
        return digest(*self.bitcode, [(unit.flags, unit.lto) for unit in self.units], self.roots)


def _is_our_config(flag: str, directory: Path) -> bool:
    path = directory / flag.removeprefix("--config=")
    return flag.startswith("--config=") and path.is_file() and b"mlgo-model=" in path.read_bytes()


def _own_flags(words: Sequence[str], source: Path, directory: Path) -> Iterator[str]:
    kept: list[str] = []
    remaining = iter(words)
    for word in remaining:
        if word == "--config":
            word += f"={next(remaining, '')}"
        if word in DROPPED_WITH_VALUE:
            next(remaining, None)
        elif PLUGIN_OPTION.fullmatch(word):
            while kept[-1:] in (["-mllvm"], ["-Xclang"], ["-Xclang=-mllvm"]):
                kept.pop()
            kept[:] = [flag for flag in kept if not flag.startswith("-fpass-plugin=")]
        elif kept[-1:] in (["-Xclang"], ["-mllvm"]) or not (
            DROPPED.fullmatch(word)
            or _is_our_config(word, directory)
            or (directory / word).resolve() == source
        ):
            kept.append(word)
    return iter(kept)


def _unit(entry: dict[str, str], database: Path) -> Unit:
    directory = (database.parent / entry["directory"]).resolve()
    source = (directory / entry["file"]).resolve()
    words = list(entry["arguments"]) if "arguments" in entry else shlex.split(entry["command"])
    while Path(words[0]).name in LAUNCHERS:
        del words[0]
    # The compiler's name can give the language and the target, as in arm-none-eabi-g++.
    compiler = Path(words[0]).name
    implied = ["--driver-mode=g++"] if "++" in compiler else []
    if match := re.fullmatch(
        r"(\w+-\w[\w-]*)-(gcc|g\+\+|cc|c\+\+|clang|clang\+\+)[-.\d]*", compiler
    ):
        implied.append(f"--target={match[1]}")
    lto = "none"
    for word in words:
        if re.fullmatch(r"-f(no-)?lto(=.*)?", word):
            lto = {"-fno-lto": "none", "-flto=thin": "thin"}.get(word, "full")
    flags = (*implied, *_own_flags(words[1:], source, directory), *ADDED)
    return Unit(source, directory, flags, lto)


def read_units(database: Path, only: re.Pattern[str]) -> list[Unit]:
    """The C and C++ files, each under the first command that compiles it."""
    try:
        units = [_unit(entry, database) for entry in json.loads(database.read_bytes())]
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise Error(f"{database} is not a compilation database: {error!r}") from None
    first = {unit.source: unit for unit in reversed(units)}
    chosen = [
        first[source]
        for source in sorted(first)
        if source.suffix in SOURCE_SUFFIXES and only.search(str(source))
    ]
    if not chosen:
        matching = f" that matches '{only.pattern}'" if only.pattern else ""
        raise Error(f"{database} has no C or C++ file{matching}")
    if not any(unit.is_for_size for unit in chosen):
        raise Error(
            f"no file of {database} is compiled with -Oz or -Os, where size policies decide"
        )
    return chosen


def _stamps(paths: Sequence[str]) -> dict[str, int]:
    return {path: Path(path).stat().st_mtime_ns if Path(path).exists() else 0 for path in paths}


def _prerequisites(rule: str, directory: Path) -> list[str]:
    words = re.findall(r"(?:\\.|[^\s\\])+", rule.replace("\\\n", " "))[1:]
    return [str(directory / re.sub(r"\\([ #])|\$(\$)", r"\1\2", word)) for word in words]


def front_end(unit: Unit, cache: Path, toolchain: Toolchain, jobs: Jobs) -> Path:
    """The unit's bitcode, made again only if a file that it reads has changed."""
    name = digest(str(unit.source), str(unit.directory), unit.flags, toolchain.version)
    bitcode, record = cache / f"{name}.bc", cache / f"{name}.json"
    if record.exists() and (stamps := json.loads(record.read_text())) == _stamps(list(stamps)):
        return bitcode
    with replacing(bitcode) as draft:
        rule = draft.with_suffix(".d")
        command: list[str | Path] = [toolchain.clang, *unit.flags, "-c", unit.source, *BITCODE]
        command.append("-Xclang=-disable-llvm-passes")
        jobs.run([*command, "-MD", "-MT", "bitcode", "-MF", rule, "-o", draft], unit.directory)
        text = rule.read_text(errors="surrogateescape") if rule.exists() else ""
    write_text(
        record, json.dumps(_stamps([str(unit.source), *_prerequisites(text, unit.directory)]))
    )
    return bitcode


def _roots(bitcode: Sequence[Path], toolchain: Toolchain, jobs: Jobs) -> set[str]:
    """`main`, if there is just one. Otherwise all that is exported and that no other file uses."""
    command = [str(toolchain.folder / "llvm-nm"), "--extern-only", "--portability"]
    listing = jobs.run([*command, *(path.name for path in bitcode)], bitcode[0].parent)
    symbols = re.findall(r"^(\S+) (\w) ", listing, re.MULTILINE)
    if symbols.count(("main", "T")) == 1:
        return {"main"}
    used = {name for name, kind in symbols if kind == "U"}
    return {name for name, kind in symbols if kind in "TDRB"} - used


def load_program(
    database: Path,
    only: re.Pattern[str],
    keep: Sequence[str],
    cache: Path,
    toolchain: Toolchain,
    jobs: Jobs,
) -> Program:
    units = read_units(database, only)
    cache.mkdir(parents=True, exist_ok=True)
    with progress(f"reading {database}", len(units)) as bar:

        def attempt(unit: Unit) -> Path | Failed:
            try:
                return front_end(unit, cache, toolchain, jobs)
            except Failed as failure:
                return failure
            finally:
                bar.advance()

        results = dict(zip(units, jobs.map(attempt, units), strict=True))
    made = {unit: result for unit, result in results.items() if isinstance(result, Path)}
    failures = {unit: str(result) for unit, result in results.items() if unit not in made}
    if not any(unit.is_for_size for unit in made):
        raise Error(f"clang cannot compile {database}; {next(iter(failures.values()))}")
    left_out = [
        f"{unit.source.name}: {[*re.findall(r'error: (.*)', text), 'clang failed'][0]}"
        for unit, text in failures.items()
    ]
    first = next(unit for unit in made if unit.is_for_size)
    triple = jobs.run([toolchain.clang, *first.flags, "-print-effective-triple"], first.directory)
    target = next((name for name, start in TRIPLES.items() if re.match(start, triple)), "other")
    bitcode = tuple(made.values())
    roots = sorted(_roots(bitcode, toolchain, jobs) | set(keep))
    name = database.absolute().parent.name if database.stem == "compile_commands" else database.stem
    return Program(name, tuple(made), bitcode, tuple(roots), TARGETS.index(target), tuple(left_out))
