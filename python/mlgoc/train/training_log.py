"""Reads LLVM's training-log format, as the plugin and LLVM's interactive channel write it."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .tosa_writer import Array


@dataclass
class Log:
    observations: Array  # one record for each query, with a field for each tensor
    contexts: list[str]  # the function or module of each query

    def features(self) -> dict[str, Array]:
        """Each tensor, the decision included, as a matrix with a row for each query."""
        return {name: self.observations[name] for name in self.observations.dtype.names or ()}


def read(path: Path) -> Log:
    with path.open("rb") as file:
        types = {"float": "float32", "double": "float64"}
        record = np.dtype(
            [
                (
                    spec["name"],
                    types.get(spec["type"], spec["type"].removesuffix("_t")),
                    (int(np.prod(spec["shape"])),),
                )
                for spec in json.loads(file.readline())["features"]
            ]
        )
        contexts: list[str] = []
        context, data = "", bytearray()
        for line in file:
            event = json.loads(line)
            if "context" in event:
                context = event["context"]
                continue
            data += file.read(record.itemsize)
            if "observation" not in event or file.read(1) != b"\n":
                raise ValueError(f"{path}: query {len(contexts)} is cut short or malformed")
            contexts.append(context)
    return Log(np.frombuffer(data, record), contexts)
