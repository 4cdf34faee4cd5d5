"""`mlgoc check`, `mlgoc time` and `mlgoc self-test`."""

import signal
import statistics
import sys
import tempfile
import zipfile
from argparse import Namespace
from collections.abc import Mapping
from pathlib import Path
from typing import TextIO, cast

import numpy as np

from .arguments import parse_arguments, parse_shape
from .build import Error, Options, is_header, make_header
from .compare import compare
from .convert import convert
from .frameworks import RUNNERS, run_framework
from .model import Model
from .self_test import write_self_test
from .tensors import Array, Arrays, count_rows, random_rows


def _options(arguments: Namespace) -> Options:
    given = {key: getattr(arguments, key) for key in Options.__optional_keys__}
    given["shapes"] = dict(given["shapes"])
    return cast(Options, {key: value for key, value in given.items() if value})


def _load(arguments: Namespace) -> Model:
    options = _options(arguments)
    if is_header(arguments.model) and getattr(arguments, "against", None):
        options.pop("entry", None)  # it chooses the framework's signature
    return Model(make_header(arguments.model, options))


def _read_arrays(path: Path, tensors: Mapping[str, object]) -> Arrays:
    """Those of an .npz that are named after a tensor, or the one of an .npy."""
    try:
        loaded = np.load(path, allow_pickle=False)
        if not isinstance(loaded, np.ndarray):
            with loaded:
                return {name: loaded[name] for name in tensors if name in loaded}
    except (ValueError, EOFError, zipfile.BadZipFile):
        raise Error(f"{path} is not an .npz or .npy file of numbers") from None
    if len(tensors) != 1:
        raise Error(f"{path} holds one array; put {', '.join(tensors)} in an .npz, by name")
    return dict.fromkeys(tensors, loaded)


def _default_rows(model: Model) -> int:
    """A small input needs many rows to reach every weight, and a self-test must fit its target."""
    tensors = [*model.inputs.values(), *model.outputs.values()]
    row_bytes = sum(tensor.size * tensor.dtype.itemsize for tensor in tensors)
    return min(max(16384 // max(row_bytes, 1), 4), 32)


def _input_rows(arguments: Namespace, model: Model, fallback: Path | None = None) -> Arrays:
    path = arguments.inputs or fallback
    if not path:
        return random_rows(model.inputs, arguments.rows or _default_rows(model), arguments.seed)
    given = _read_arrays(path, model.inputs)
    missing = [name for name in model.inputs if name not in given]
    if missing and not (arguments.zero_missing and given):
        hint = "; --zero-missing leaves them zero" if given else ""
        raise Error(f"{path} lacks the inputs {', '.join(missing)}{hint}")
    try:
        rows = {name: model.inputs[name].as_rows(a) for name, a in (model.zeros() | given).items()}
        if count_rows(rows) == 0:
            raise ValueError("there are no rows")
    except (TypeError, ValueError) as error:
        raise Error(f"{path}: {error}") from None
    return rows


def _reference(arguments: Namespace) -> Path | None:
    model: Path = arguments.model
    reference: Path | None = arguments.against or (model if model.suffix in RUNNERS else None)
    if reference and reference.suffix not in (".npz", ".npy", *RUNNERS):
        raise Error(f"--against takes an .npz, .npy, {', '.join(RUNNERS)} file, not {reference}")
    if reference and reference.suffix == ".npy" and not arguments.inputs:
        raise Error(f"{reference} holds only the outputs; pass their inputs with --inputs")
    return reference


def _checked_run(
    arguments: Namespace, model: Model, reference: Path, report: TextIO
) -> tuple[Arrays, Arrays, str | None]:
    """The inputs, the outputs, and what they agree with, if they do."""
    if reference.suffix in RUNNERS:
        inputs = _input_rows(arguments, model)
        origin, expected = run_framework(reference, arguments.entry, model, inputs)
    else:
        inputs = _input_rows(arguments, model, reference)
        origin, expected = "the recorded outputs", _read_arrays(reference, model.outputs)
        if not arguments.inputs and (shared := model.inputs.keys() & model.outputs.keys()):
            raise Error(f"'{min(shared)}' is an input and an output; pass --inputs another file")
    if not expected:
        raise Error(f"{reference} has none of the outputs: {', '.join(model.outputs)}")

    outputs = model.batch(inputs)
    print(f"{model.name} against {origin}, on {count_rows(inputs)} rows", file=report)
    agrees = True
    for name, tensor in model.outputs.items():
        if name not in expected:
            print(f"  {name}: not compared, as {reference} lacks it", file=report)
            continue
        comparison = compare(tensor, outputs[name], expected[name], arguments.tolerance)
        print(f"  {comparison.summary}", file=report)
        if not comparison.agrees and tensor.dtype.itemsize <= 2 and not tensor.is_float:
            print(f"    {_quantized_hint(outputs[name], expected[name])}", file=report)
        agrees &= comparison.agrees
    return inputs, outputs, origin if agrees else None


def _quantized_hint(actual: Array, expected: Array) -> str:
    ours, theirs = (rows.reshape(len(actual), -1).argmax(axis=1) for rows in (actual, expected))
    return (
        f"the argmax agrees in {(ours == theirs).sum()} of {len(actual)} rows; quantized "
        "frameworks round differently, and --tolerance N allows N steps"
    )


def check(arguments: Namespace) -> int:
    reference = _reference(arguments)
    if not reference:
        raise Error(f"pass --against with the expected outputs, or the source of {arguments.model}")
    return 0 if _checked_run(arguments, _load(arguments), reference, sys.stdout)[2] else 1


def _microseconds(seconds: float) -> str:
    return f"{seconds * 1e6:,.{3 if seconds < 1e-5 else 1}f}"


def time(arguments: Namespace) -> int:
    model = _load(arguments)
    rows = _input_rows(arguments, model)
    rounds = model.time(rows, arguments.seconds)
    print(
        f"{model.name}: {_microseconds(min(rounds))} us a run at best, "
        f"{_microseconds(statistics.median(rounds))} us in the median of {len(rounds)} rounds"
    )
    if arguments.steps:
        steps = model.time_steps(rows, arguments.seconds)
        total = sum(step.seconds for step in steps) or 1
        print(f"\nstep {'us':>11} share  what")
        for step in steps:
            share = step.seconds / total
            print(f"{step.step:4} {_microseconds(step.seconds):>11} {share:5.0%}  {step.label}")
    return 0


def _replace(path: Path, text: str) -> None:
    if path.exists() and not path.is_file():
        path.write_text(text)
        return
    path = path.resolve()
    with tempfile.TemporaryDirectory(prefix=".mlgoc-", dir=path.parent) as directory:
        Path(directory, path.name).write_text(text)
        Path(directory, path.name).replace(path)


def self_test(arguments: Namespace) -> int:
    reference, source, output = _reference(arguments), arguments.model, arguments.output
    if is_header(source) and not reference:
        raise Error(f"a header cannot vouch for itself; pass --against, or the source of {source}")
    for read in filter(None, (source, reference, arguments.inputs)):
        if output.exists() and output.samefile(read):
            raise Error(f"the output '{output}' is also an input")

    model = _load(arguments)
    origins = []
    if reference:
        inputs, outputs, origin = _checked_run(arguments, model, reference, sys.stderr)
        if not origin:
            raise Error(f"the model disagrees with {reference}, so no self-test was written")
        origins.append(origin)
    else:
        inputs = _input_rows(arguments, model)
        outputs = model.batch(inputs)
    if not is_header(source):
        unrewritten = make_header(source, _options(arguments) | Options(disable=["all"]))
        plain = Model(unrewritten, "-O0", "-UMLGO_ISA", "-DMLGO_ISA=MLGO_ISA_PLAIN").batch(inputs)
        if any(plain[name].tobytes() != rows.tobytes() for name, rows in outputs.items()):
            raise Error("the model's bits change with --disable=all; mlgoc or $CC has a bug")
        origins.append("the model in portable C, with no rewrites and no optimisation")

    header = arguments.header or (source.name if is_header(source) else f"{model.name}.h")
    text = write_self_test(model, header, inputs, outputs, ", and with\n   ".join(origins))
    if str(output) == "-":
        sys.stdout.write(text)
    else:
        _replace(output, text)
    return 0


def _convert(path: str, pins: str, output: str) -> int:
    """Not for users: the program calls this for .onnx and .pt2 files, and shows what it says."""
    try:
        text = convert(Path(path), dict(map(parse_shape, filter(None, pins.split("\n")))))
    except Exception as error:  # the converters share no base class
        print(error if isinstance(error, Error) else repr(error), file=sys.stderr)
        return 1
    Path(output).write_bytes(text.encode())
    return 0


def main() -> int:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    words = sys.argv[1:]
    if words[:1] == ["convert"] and len(words) == 5:
        return _convert(words[1], words[2], output=words[4])
    arguments = parse_arguments(words)
    try:
        return {"check": check, "time": time, "self-test": self_test}[arguments.command](arguments)
    except (Error, OSError) as error:
        print(error if ": error: " in str(error) else f"mlgoc: error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
