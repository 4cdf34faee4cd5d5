"""One line on a terminal that shows how long work is going."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

QUIET_SECONDS = 1.0
SECONDS_BETWEEN_LINES = 0.2
BAR_WIDTH = 20


def _clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


class Progress:
    """Any thread may use it."""

    def __init__(self, label: str, total: int | None) -> None:
        self.label, self.total, self.done = label, total, 0
        self._start = time.monotonic()

    def advance(self, count: int = 1) -> None:
        with _line.lock:
            self.done += count

    def print(self, text: str) -> None:
        """Writes to standard output, above the line."""
        with _line.lock:
            _line.show("")
            print(text, flush=True)

    def __str__(self) -> str:
        spent = time.monotonic() - self._start
        if not self.total:
            return f"{self.label}  {_clock(spent)}"
        bar = "#" * (BAR_WIDTH * min(self.done, self.total) // self.total)
        text = f"{self.label}  [{bar:{BAR_WIDTH}}] {self.done:,}/{self.total:,}  {_clock(spent)}"
        left = spent * (self.total - self.done) / self.done if self.done else 0
        return f"{text}, {_clock(left)} left" if left >= 1 else text


class _Line:
    """Shows the newest piece of work that has gone on for a while."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.work: list[Progress] = []
        self._shown = ""

    def show(self, text: str) -> None:
        if text:
            columns = os.get_terminal_size(sys.stderr.fileno()).columns or 80
            text = "".join(filter(str.isprintable, text))[: columns - 1]
        if text != self._shown:
            print(f"\r{' ' * len(self._shown)}\r{text}", end="", file=sys.stderr, flush=True)
        self._shown = text

    def follow(self, work: Progress, finished: threading.Event) -> None:
        if finished.wait(QUIET_SECONDS):
            return
        self.work.append(work)
        while not finished.is_set():
            with self.lock:
                self.show(str(self.work[-1]))
            finished.wait(SECONDS_BETWEEN_LINES)
        with self.lock:
            self.work.remove(work)
            self.show("")


_line = _Line()


@contextmanager
def progress(label: str, total: int | None = None) -> Iterator[Progress]:
    """Shows nothing for the first second, or if standard error is not a terminal."""
    work = Progress(label, total)
    if not (sys.stderr and sys.stderr.isatty()) or os.environ.get("TERM") == "dumb":
        yield work
        return
    finished = threading.Event()
    follower = threading.Thread(target=_line.follow, args=(work, finished), daemon=True)
    follower.start()
    try:
        yield work
    finally:
        finished.set()
        follower.join()
