"""Runs programs, a limited number at a time."""

import resource
import shlex
import subprocess
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import TypeVar

from ..build import Error

In = TypeVar("In")
Out = TypeVar("Out")
Command = Sequence[str | Path]


class Failed(Error):
    """A program ran, and ended with an error."""


def cpu_seconds() -> float:
    """Of this process and the programs that it has run."""
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


class Jobs:
    def __init__(self, count: int) -> None:
        self._count = count
        self._slots = threading.Semaphore(count)
        self._stopped = False

    def map(self, function: Callable[[In], Out], items: Iterable[In]) -> list[Out]:
        """May be nested. After an interrupt, no further program starts."""
        with ThreadPoolExecutor(self._count) as pool:
            try:
                return list(pool.map(function, items))
            except KeyboardInterrupt:
                self._stopped = True
                raise

    @contextmanager
    def running(
        self, command: Command, directory: Path | None = None, descriptors: Sequence[int] = ()
    ) -> Iterator[subprocess.Popen[bytes]]:
        """Starts a program, whose output the body must read, and waits for it to succeed."""
        with self._slots, TemporaryFile() as messages:
            if self._stopped:
                raise KeyboardInterrupt
            try:
                process = subprocess.Popen(
                    command,
                    cwd=directory,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=messages,
                    pass_fds=descriptors,
                )
            except OSError as error:
                raise Error(f"cannot run '{command[0]}': {error}") from None
            with process:
                yield process
            if process.returncode:
                messages.seek(0)
                text = messages.read().decode(errors="replace").strip()
                raise Failed(f"this command failed: {shlex.join(map(str, command))}\n{text}")

    def run(self, command: Command, directory: Path | None = None) -> str:
        with self.running(command, directory) as process:
            return process.communicate()[0].decode(errors="surrogateescape")
