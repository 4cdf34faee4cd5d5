"""Compiles one module while Python answers the inliner, through the plugin's channel.

That way a policy can change without a rebuild, and stray on chosen calls.
"""

import json
import os
import re
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from make_untrained import INLINER_FEATURES
from policy import Policy
from tosa_writer import Array

from bench.programs import CLANG, PLUGIN

LINKAGE = ["is_callee_local", "is_callee_link_once"]
FEATURES = [*INLINER_FEATURES, *LINKAGE, "inlining_default"]
COLUMN = {name: index for index, name in enumerate(FEATURES)}
REMARK = re.compile(r"^Function: +'?(.*?)'?\nArgs:\n  - Callee: +'?(.*?)'?$", re.MULTILINE)

# Takes one query's features. Above zero means inline; the further from zero, the surer.
Advisor = Callable[[Array], float]


def heuristic(query: Array) -> float:
    return 1.0 if query[COLUMN["inlining_default"]] else -1.0


def advisor_of(policy: Policy | None) -> Advisor:
    """`Policy.scores` for a single query, in a tenth of the time. None is LLVM's heuristic."""
    if policy is None:
        return heuristic
    columns = np.array([COLUMN[name] for name in policy.boundaries])[:, None]
    boundaries = np.stack(list(policy.boundaries.values()))
    ranks = np.arange(boundaries.shape[1] + 1, dtype=np.float32) / boundaries.shape[1]
    encodings = np.stack([ranks, ranks * ranks], axis=1)

    def advise(query: Array) -> float:
        no, yes = policy.network(encodings[(query[columns] >= boundaries).sum(axis=1)].ravel())
        return float(yes - no)

    return advise


def function_sizes(path: Path) -> dict[str, int]:
    command = ["nm", "--defined-only", "--portability", "--radix=d", str(path)]
    rows = map(str.split, subprocess.check_output(command, text=True).splitlines())
    return {row[0]: int(row[3]) for row in rows if len(row) == 4 and row[1] in "tTW"}


@dataclass
class Rollout:
    queries: Array  # a row of FEATURES for each
    advice: list[float]
    calls: list[tuple[str, str]]  # each query's caller and callee; empty if they are not known
    sizes: dict[str, int]  # of the functions in the object


def _converse(requests: int, replies: int, advise: Advisor) -> tuple[Array, list[float]]:
    queries, advice = [], []
    with open(requests, "rb") as incoming, open(replies, "wb", buffering=0) as outgoing:
        for line in incoming:
            if line.startswith(b'{"observation"'):
                queries.append(np.frombuffer(incoming.read(8 * len(FEATURES) + 1)[:-1], np.int64))
                advice.append(advise(queries[-1]))
                outgoing.write(np.int64(advice[-1] > 0).tobytes())
            elif line.startswith(b'{"features"'):
                names = [spec["name"] for spec in json.loads(line)["features"]]
                if names != FEATURES:
                    raise SystemExit(f"{PLUGIN} has other features than rollout.py lists")
    return np.array(queries, np.int64).reshape(-1, len(FEATURES)), advice


def roll_out(bitcode: Path, advise: Advisor, output: Path | None = None) -> Rollout:
    with tempfile.TemporaryDirectory() as scratch:
        channel, remarks = Path(scratch, "channel"), Path(scratch, "remarks")
        output = output or Path(scratch, "module.o")
        # Unlike a named pipe, these end when clang does, even if it never opened them.
        (requests, their_requests), (their_replies, replies) = os.pipe(), os.pipe()
        channel.with_suffix(".out").symlink_to(f"/dev/fd/{their_requests}")
        channel.with_suffix(".in").symlink_to(f"/dev/fd/{their_replies}")
        command = [
            *(CLANG, "-Oz", "-w", "-c", str(bitcode), "-o", str(output)),
            *(f"-fpass-plugin={PLUGIN}", f"-mllvm=-mlgo-channel={channel}"),
            *(f"-foptimization-record-file={remarks}", "-foptimization-record-passes=inline-ml"),
        ]
        with subprocess.Popen(command, pass_fds=[their_requests, their_replies]) as clang:
            os.close(their_requests)
            os.close(their_replies)
            try:
                queries, advice = _converse(requests, replies, advise)
            except BaseException:
                clang.kill()  # It would wait for ever for an answer.
                raise
        if clang.returncode:
            raise subprocess.CalledProcessError(clang.returncode, command)
        # A mandatory inlining leaves a remark without a query, and then the two cannot be paired.
        calls = REMARK.findall(remarks.read_text())
        return Rollout(
            queries, advice, calls if len(calls) == len(advice) else [], function_sizes(output)
        )
