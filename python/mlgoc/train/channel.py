"""Answers the inliner from Python, through the plugin's -mlgo-channel."""

import json
import os
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ..build import Error
from .jobs import Command, Jobs
from .network import FEATURES
from .tosa_writer import Array

# A record of a query: its FEATURES, what the policy made of it, and what LLVM was told.
QUERY = np.dtype([("features", np.int64, len(FEATURES)), ("score", np.float32), ("answer", bool)])
# Takes a query's FEATURES. Returns the policy's score, and the answer.
Advisor = Callable[[Array], tuple[float, bool]]
ANSWERS = np.int64(0).tobytes(), np.int64(1).tobytes()


def _converse(incoming: BinaryIO, outgoing: BinaryIO, advise: Advisor) -> list[Array]:
    modules: list[list[tuple[Array, float, bool]]] = []
    size, columns = 0, np.zeros(0, int)
    for line in incoming:
        if line.startswith(b'{"observation"'):
            data = incoming.read(size + 1)
            if len(data) <= size:
                break
            features = np.frombuffer(data, np.int64, size // 8)[columns]
            score, answer = advise(features)
            outgoing.write(ANSWERS[answer])
            modules[-1].append((features, score, answer))
        elif line.startswith(b'{"features"'):
            names = [spec["name"] for spec in json.loads(line)["features"]]
            if missing := set(FEATURES) - set(names):
                raise Error(f"the plugin lacks '{min(missing)}': it is of another version of mlgoc")
            size, columns = 8 * len(names), np.array([names.index(name) for name in FEATURES])
            modules.append([])
    return [np.array(queries, QUERY) for queries in modules]


def run_advised(
    command: Callable[[Sequence[str]], Command], directory: Path, advise: Advisor, jobs: Jobs
) -> list[Array]:
    """Runs `command(the plugin's options)`, and returns the queries of each module."""
    with tempfile.TemporaryDirectory(prefix="mlgoc-") as scratch, ExitStack() as stack:
        # Unlike named pipes, these end when the program does, even if it never opened them.
        ends = zip((*os.pipe(), *os.pipe()), ("rb", "wb", "rb", "wb"), (-1, 0, 0, 0), strict=True)
        incoming, their_out, their_in, outgoing = (
            stack.enter_context(open(end, mode, buffering)) for end, mode, buffering in ends
        )
        theirs = their_out.fileno(), their_in.fileno()
        for suffix, descriptor in zip(("out", "in"), theirs, strict=True):
            Path(scratch, f"channel.{suffix}").symlink_to(f"/dev/fd/{descriptor}")
        options = [f"-mlgo-channel={scratch}/channel"]
        with jobs.running(command(options), directory, theirs), incoming, outgoing:
            their_out.close()
            return _converse(incoming, outgoing, advise)  # type: ignore[arg-type]
