"""What the command line asked for, and what went wrong since."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")


@dataclass
class Settings:
    mlgoc: Path
    corpus: Path
    compilers: list[str]
    peers: list[str]
    only: list[str]
    forced_isas: bool
    rounds: int
    jobs: int
    verbose: bool
    our_failures: list[str] = field(default_factory=list)

    def wants(self, model: str) -> bool:
        return not self.only or any(fnmatchcase(model, pattern) for pattern in self.only)

    def entered(self, peers: dict[str, Callable[[], list[T]]]) -> list[T]:
        """The entries of those peers that the command line asked for."""
        return [entry for name, enter in peers.items() if name in self.peers for entry in enter()]

    def corpus_files(self, pattern: str) -> list[Path]:
        if found := sorted(self.corpus.glob(pattern)):
            return found
        raise FileNotFoundError(f"{self.corpus} has no {pattern}; name the corpus with --corpus")

    def note_failure(self, who: str, failure: Exception, *, ours: bool) -> None:
        print(f"  {who}: {failure}", file=sys.stderr, flush=True)
        if ours:
            self.our_failures.append(who)
