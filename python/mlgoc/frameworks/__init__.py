"""Runs a model in the framework that it came from."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from ..build import Error, Options, extension, largest_shapes
from ..model import Model
from ..progress import progress
from ..tensors import Arrays, count_rows
from .litert import open_litert
from .onnx_runtime import open_onnx_runtime
from .pytorch import open_pytorch
from .runner import Run, Runner

OPENERS: dict[str, Callable[[Path, Options], Runner]] = {
    ".tflite": open_litert,
    ".onnx": open_onnx_runtime,
    ".pt2": open_pytorch,
}


class RejectedRow(Error):
    """The framework failed on a row, as it does on an index out of range."""

    def __init__(self, path: Path, row: int, cause: Exception) -> None:
        super().__init__(f"{path} fails in its own framework on row {row}: {str(cause).strip()}")
        self.row = row


def _pair(ours: list[str], theirs: list[str]) -> dict[str, str]:
    """Our name for each of theirs. A model converted by hand may have lost its names."""
    if len(ours) != len(theirs):
        raise Error(f"the model has {', '.join(ours)} where its source has {', '.join(theirs)}")
    return dict(zip(theirs, theirs if set(ours) == set(theirs) else ours, strict=True))


class Framework:
    """A source file, behind the interface that `options` gave to `model`."""

    def __init__(self, path: Path, model: Model, options: Options) -> None:
        self.path = path
        with self._opening():
            self.runner = runner = OPENERS[extension(path)](path, options)
        self._state = options.get("state", {})
        self._fixed = self._fixed_inputs(options)
        self.inputs = _pair(list(model.inputs), [n for n in runner.inputs if n not in self._fixed])
        for theirs, ours in self.inputs.items():
            if (dtype := model.inputs[ours].dtype.name) != runner.inputs[theirs].dtype:
                raise Error(f"'{ours}' is {dtype}, but {runner.inputs[theirs].dtype} in {path}")
        kept = options.get("output_tensors") or [n for n in runner.outputs if n not in self._state]
        if unknown := {*kept, *self._state} - set(runner.outputs):
            raise Error(f"{path} has no output '{min(unknown)}'")
        is_subset = model.outputs.keys() <= set(kept)
        self._outputs = _pair(list(model.outputs), list(model.outputs if is_subset else kept))

    def run(self, rows: Arrays, start: Callable[[], Run] | None = None) -> Arrays:
        """The outputs of a new instance on each row in turn, under the model's names."""
        with self._opening():
            run = (start or self.runner.start)()
        fixed, results = dict(self._fixed), []
        with progress(f"running {self.runner.framework}", count_rows(rows)) as shown:
            for n in range(count_rows(rows)):
                row = {
                    key: rows[name][n % len(rows[name]), ...] for key, name in self.inputs.items()
                }
                try:
                    results.append(dict(zip(self.runner.outputs, run(fixed | row), strict=True)))
                except Exception as error:
                    raise RejectedRow(self.path, n, error) from error
                for output, name in self._state.items():
                    fixed[name] = results[-1][output].reshape(fixed[name].shape)
                shown.advance()
        with self._opening():
            return {
                ours: np.stack([r[key] for r in results]) for key, ours in self._outputs.items()
            }

    def _fixed_inputs(self, options: Options) -> Arrays:
        """Those that left the interface, as they are before the first run."""
        values = dict.fromkeys(self._state.values(), 0) | dict(options.get("input_values", {}))
        fixed = {}
        for name, value in values.items():
            if name not in self.runner.inputs:
                raise Error(f"{self.path} has no input '{name}'")
            dtype, declared = self.runner.inputs[name]
            shape = largest_shapes(options).get(name, declared)
            fixed[name] = np.full(shape, value, dtype)
        return fixed

    @contextmanager
    def _opening(self) -> Iterator[None]:
        try:
            yield
        except (Error, OSError):
            raise
        except Exception as error:  # the frameworks share no base class
            message = f"{self.path} does not run in its own framework: {str(error).strip()}"
            raise Error(message) from error
