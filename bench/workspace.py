"""Paths, commands, and the cache of build products. No timing is ever cached."""

import hashlib
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = ROOT / "build" / "bench-cache"
HARNESS = ROOT / "bench" / "harness"
REFUSAL = "refusal.txt"
# A converter gets ten minutes of processor time.
TIME_LIMIT = ["prlimit", "--cpu=600", "--core=0"]

# In a command, a Path is an input, known by its content; a str is known by its text.
Word = str | Path

_locks: dict[Path, threading.Lock] = {}
_failures: dict[Path, Exception] = {}  # of this run only: several peers may need one product


class Failure(Exception):
    """A contestant could not be built, could not run, or gave wrong answers."""

    @classmethod
    def of_process(cls, program: Word, status: int, errors: str) -> "Failure":
        lines = errors.strip().splitlines()
        telling = [line for line in lines if "error" in line.lower()][:1] or lines[-1:]
        return cls(f"{Path(program).name} exited with {status}: {''.join(telling)[:400]}")


def run(
    *command: Word, directory: Path | None = None, under: Sequence[Word] = ()
) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(
        [*under, *command],
        cwd=directory,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    if done.returncode:
        raise Failure.of_process(command[0], done.returncode, done.stderr or done.stdout)
    return done


@dataclass(frozen=True)
class Cost:
    seconds: float  # of processor time, which other work on the machine disturbs least
    peak_bytes: int


def cost(*command: Word, directory: Path, repeats: int = 1) -> Cost:
    """The least that a command took, children included."""
    report = directory / "cost"
    costs = []
    for _ in range(repeats):
        run(*command, directory=directory, under=["time", "--format=%U %S %M", "-o", report])
        user, system, kibibytes = report.read_text().split()
        costs.append(Cost(float(user) + float(system), int(kibibytes) * 1024))
    return min(costs, key=lambda each: each.seconds)


@cache
def digest(word: Word) -> bytes:
    if isinstance(word, str):
        return hashlib.sha256(word.encode()).digest()
    if word.is_dir():
        return hashlib.sha256(b"".join(map(digest, sorted(word.iterdir())))).digest()
    return hashlib.sha256(word.read_bytes()).digest()


def cached(key: Iterable[Word], fill: Callable[[Path], object]) -> Path:
    """A directory that `fill` has filled, now or in an earlier run with the same key."""
    directory = CACHE / hashlib.sha256(b"".join(map(digest, key))).hexdigest()[:20]
    with _locks.setdefault(directory, threading.Lock()):
        if directory in _failures:
            raise _failures[directory]
        if not directory.exists():
            CACHE.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=CACHE) as draft:
                try:
                    fill(Path(draft))
                except Failure as failure:
                    _failures[directory] = failure
                    raise
                Path(draft).rename(directory)
    return directory


def converted(key: Iterable[Word], convert: Callable[[Path], object]) -> Path:
    """As `cached`, for a peer's converter. Its refusal is kept too, since one may take minutes."""

    def fill(directory: Path) -> None:
        try:
            convert(directory)
        except Failure as failure:
            (directory / REFUSAL).write_text(str(failure))

    directory = cached(key, fill)
    if (directory / REFUSAL).exists():
        raise Failure((directory / REFUSAL).read_text())
    return directory


def make(product: str, *command: Word, needs: Sequence[Word] = ()) -> Path:
    """The file that a command writes to its working directory."""
    return cached([*command, *needs], lambda at: run(*command, directory=at)) / product


def file_of(name: str, content: str | bytes) -> Path:
    data = content.encode() if isinstance(content, str) else content
    key = [name, hashlib.sha256(data).hexdigest()]
    return cached(key, lambda at: (at / name).write_bytes(data)) / name


@cache
def version(program: str) -> str:
    return run(program, "--version").stdout.splitlines()[0]


def compile_object(compiler: str, *words: Word) -> Path:
    needs: list[Word] = [version(compiler), HARNESS / "contestant.h"]
    return make("a.o", compiler, "-c", "-o", "a.o", *words, needs=needs)


@cache
def llvm_tool(name: str) -> str:
    return f"{run('llvm-config-22', '--bindir').stdout.strip()}/{name}"


@dataclass(frozen=True)
class Venv:
    """A Python environment, installed on first use."""

    name: str

    @property
    def pins(self) -> Path:
        return ROOT / "requirements" / f"{self.name}.txt"

    def tool(self, name: str) -> str:
        return str(_install(self.name) / "bin" / name)

    def package(self, name: str) -> Path:
        return next(_install(self.name).glob(f"lib/python*/site-packages/{name}"))

    def make(self, product: str, tool: str, *arguments: Word) -> Path:
        command = [self.tool(tool), *arguments]
        key = [self.pins, tool, *arguments]
        return cached(key, lambda at: run(*command, directory=at)) / product

    def convert(self, product: str, tool: str, *arguments: Word) -> Path:
        command = [self.tool(tool), *arguments]
        key = [self.pins, tool, *arguments]
        return converted(key, lambda at: run(*command, directory=at, under=TIME_LIMIT)) / product


@cache
def _install(name: str) -> Path:
    return Path(run(ROOT / "scripts" / "venv", name).stdout.strip()).resolve()


PEERS = Venv("bench")
TENSORFLOW = Venv("bench-tensorflow")
OLD_TENSORFLOW = Venv("bench-xla")
