"""Builds contestants, checks their answers, and times them in interleaved rounds."""

import math
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Container, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bench.problem import Array, Problem
from bench.settings import Settings
from bench.workspace import HARNESS, Failure, Word, compile_object, make

# Takes one short turn, and gives the best nanoseconds per row so far, or inf if it is too soon.
Turn = Callable[[], float]
# Entering it starts a contestant, and gives its outputs on every row.
Session = AbstractContextManager[tuple[Array, Turn]]


@dataclass(frozen=True)
class Contestant:
    label: str  # of those that share a label, the fastest counts
    variant: str
    build: Callable[[], Session]
    ours: bool = False


@dataclass(frozen=True)
class Standings:
    """Nanoseconds per row by label, or None where there was no right answer."""

    ours: dict[str, float | None]
    peers: dict[str, float | None]

    def our_slowest(self, prefix: str = "") -> float | None:
        entered = [time for label, time in self.ours.items() if label.startswith(prefix)]
        return None if None in entered else max(filter(None, entered), default=None)

    def fastest_peer(self, but: Container[str] = ()) -> float | None:
        counted = (time for label, time in self.peers.items() if label not in but)
        return min(filter(None, counted), default=None)


def link(problem: Problem, *words: Word, shared: bool = False) -> Path:
    """The harness, a problem and an adapter as one program. Sources among `words` are compiled."""
    flags = ["-O2", "-fPIC"] if shared else ["-O2"]
    objects = [
        compile_object("gcc", *flags, "-iquote", str(HARNESS), part)
        if isinstance(part, Path) and part.suffix == ".c"
        else part
        for part in [HARNESS / "harness.c", problem.c_source(), *words]
    ]
    return make("timed", "g++", "-shared" if shared else "-no-pie", "-o", "timed", *objects)


def shared_library(path: Path) -> list[Word]:
    return [str(path), f"-Wl,-rpath,{path.parent}"]


def _environment(avx2_only: bool) -> dict[str, str]:
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "1", "OPENBLAS_NUM_THREADS": "1"}
    if avx2_only:
        flags = ["-O2", "-shared", "-fPIC", "-Wl,-z,initfirst", "-o", "a.so"]
        environment["LD_PRELOAD"] = str(make("a.so", "gcc", *flags, HARNESS / "avx2_only.c"))
    return environment


@contextmanager
def harness(
    problem: Problem, command: Sequence[Word], *arguments: Word, avx2_only: bool = False
) -> Iterator[tuple[Array, Turn]]:
    """Talks to harness/harness.c. The arguments are for the adapter."""
    with (
        tempfile.NamedTemporaryFile() as outputs,
        tempfile.TemporaryFile("w+") as errors,
        subprocess.Popen(
            [*command, problem.rows_file(), outputs.name, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            bufsize=0,
            env=_environment(avx2_only),
        ) as process,
    ):

        def answer() -> bytes:
            assert process.stdout
            if line := process.stdout.readline():
                return bytes(line)
            status = process.wait()
            errors.seek(0)
            raise Failure.of_process(command[0], status, errors.read())

        def turn() -> float:
            assert process.stdin
            process.stdin.write(b"\n")
            return float(answer())

        answer()
        yield np.fromfile(outputs.name, problem.model.output.dtype), turn


def race(problem: Problem, field: Sequence[Contestant], settings: Settings) -> Standings:
    print(f"{problem.model.name} ...", file=sys.stderr, flush=True)
    with ThreadPoolExecutor(settings.jobs) as pool:
        builds = [pool.submit(contestant.build) for contestant in field]
    with ExitStack() as running:
        turns: dict[Contestant, Turn] = {}
        for contestant, build in zip(field, builds, strict=True):
            try:
                outputs, turn = running.enter_context(build.result())
                problem.check(outputs, contestant.ours)
                turns[contestant] = turn
            except Failure as failure:
                who = f"{problem.model.name}, {contestant.label} ({contestant.variant})"
                settings.note_failure(who, failure, ours=contestant.ours)

        times = dict.fromkeys(turns, math.inf)
        for _ in range(settings.rounds):
            times = {contestant: turn() for contestant, turn in turns.items()}
        while unfinished := [c for c in turns if times[c] == math.inf]:
            times |= {contestant: turns[contestant]() for contestant in unfinished}

    if settings.verbose:
        for entrant, time in times.items():
            print(f"{time / 1e3:12.3f} µs  {entrant.label} ({entrant.variant})", file=sys.stderr)

    def best(label: str) -> float | None:
        return min((time for c, time in times.items() if c.label == label), default=None)

    return Standings(
        ours={c.label: best(c.label) for c in field if c.ours},
        peers={c.label: best(c.label) for c in field if not c.ours},
    )
