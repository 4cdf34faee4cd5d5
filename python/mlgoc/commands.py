"""`mlgoc check`, `mlgoc time` and `mlgoc self-test`."""

import signal
import statistics
import sys
import tempfile
from argparse import Namespace
from collections.abc import Mapping
from pathlib import Path
from typing import cast

import numpy as np

from .arguments import parse_arguments
from .build import Error, Options, extension, is_header, make_header
from .check import Evidence, agrees, ask_framework
from .convert import convert
from .frameworks import OPENERS, Framework
from .model import Model
from .rows import random_rows
from .self_test import write_self_test
from .tensors import Arrays, count_rows
from .train.command import main as train_main
from .trial import Trial, fresh_outputs, given_trial, made_up_trial, rows_within

# For a header, these options describe the source that it is compared with.
SOURCE_OPTIONS = ("entry", "shapes", "max_rows", "output_tensors", "state", "input_values")


def _options(arguments: Namespace) -> Options:
    given = {key: getattr(arguments, key) for key in Options.__optional_keys__}
    given |= {key: dict(given[key]) for key in ("shapes", "state", "input_values")}
    return cast(Options, {key: value for key, value in given.items() if value})


def _load(arguments: Namespace) -> Model:
    options = _options(arguments)
    if is_header(arguments.model) and getattr(arguments, "against", None):
        options = cast(Options, {k: v for k, v in options.items() if k not in SOURCE_OPTIONS})
    return Model(make_header(arguments.model, options))


def _read_arrays(path: Path, tensors: Mapping[str, object]) -> Arrays:
    """Those of an .npz that are named after a tensor, or the one of an .npy."""
    with path.open("rb") as file:
        try:
            loaded = np.load(file, allow_pickle=False)
            if not isinstance(loaded, np.ndarray):
                return {name: np.asarray(loaded[name]) for name in tensors if name in loaded}
        except Exception:  # zipfile, zlib and NumPy each have several for a damaged file
            raise Error(f"{path} is not an .npz or .npy file of numbers, or is damaged") from None
    if len(tensors) != 1:
        raise Error(f"{path} holds one array; put {', '.join(tensors)} in an .npz, by name")
    return dict.fromkeys(tensors, loaded)


def _few_rows(arguments: Namespace, model: Model) -> int:
    """A self-test must fit its target, and timed rows the cache."""
    return arguments.rows or rows_within(model, 1 << 14, 4, 32)


def _read_inputs(arguments: Namespace, model: Model, path: Path) -> Arrays:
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
    reference: Path | None = arguments.against or (model if extension(model) in OPENERS else None)
    if reference and extension(reference) not in (".npz", ".npy", *OPENERS):
        raise Error(f"--against takes an .npz, .npy, {', '.join(OPENERS)} file, not {reference}")
    if reference and extension(reference) == ".npy" and not arguments.inputs:
        raise Error(f"{reference} holds only the outputs; pass their inputs with --inputs")
    return reference


def _trial(arguments: Namespace, model: Model, count: int, framework: Framework | None) -> Trial:
    if arguments.inputs:
        return given_trial(_read_inputs(arguments, model, arguments.inputs))
    return made_up_trial(model, count, arguments.seed, framework)


def _evidence(arguments: Namespace, model: Model, reference: Path, count: int) -> Evidence:
    if extension(reference) in OPENERS:
        framework = Framework(reference, model, _options(arguments))
        return ask_framework(framework, model, _trial(arguments, model, count, framework))
    inputs = _read_inputs(arguments, model, arguments.inputs or reference)
    if not arguments.inputs and (shared := model.inputs.keys() & model.outputs.keys()):
        raise Error(f"'{min(shared)}' is an input and an output; pass --inputs another file")
    if not (expected := _read_arrays(reference, model.outputs)):
        raise Error(f"{reference} has none of the outputs: {', '.join(model.outputs)}")
    return Evidence("the recorded outputs", given_trial(inputs), expected)


def check(arguments: Namespace) -> int:
    reference = _reference(arguments)
    if not reference:
        raise Error(f"pass --against with the expected outputs, or the source of {arguments.model}")
    model = _load(arguments)
    count = arguments.rows or rows_within(model, 1 << 20, 10, 400)
    evidence = _evidence(arguments, model, reference, count)
    return 0 if agrees(model, evidence, arguments.tolerance, sys.stdout) else 1


def _microseconds(seconds: float) -> str:
    return f"{seconds * 1e6:,.{3 if seconds < 1e-5 else 1}f}"


def time(arguments: Namespace) -> int:
    model = _load(arguments)
    if arguments.inputs:
        rows = _read_inputs(arguments, model, arguments.inputs)
    else:
        rows = random_rows(model.inputs, _few_rows(arguments, model), arguments.seed)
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
    count, origins = _few_rows(arguments, model), []
    if reference:
        evidence = _evidence(arguments, model, reference, count)
        if not agrees(model, evidence, arguments.tolerance, sys.stderr):
            raise Error(f"{reference} does not vouch for the model, so no self-test was written")
        origins.append(evidence.origin)
    inputs = (evidence.trial if reference else _trial(arguments, model, count, None)).inputs
    outputs = fresh_outputs(model, inputs)
    if not is_header(source):
        unrewritten = make_header(source, _options(arguments) | Options(disable=["all"]))
        plain = Model(unrewritten, "-O0", "-UMLGO_ISA", "-DMLGO_ISA=MLGO_ISA_PLAIN").batch(inputs)
        if any(plain[name].tobytes() != rows.tobytes() for name, rows in outputs.items()):
            raise Error("the model's bits change with --disable=all; mlgoc or $CC has a bug")
        origins.append("the model in portable C, with no rewrites and no optimisation")

    header = arguments.header or (source.name if is_header(source) else f"{model.name}.h")
    header = header if arguments.header or extension(source) != ".c" else f"{source.stem}.h"
    text = write_self_test(model, header, inputs, outputs, ", and with\n   ".join(origins))
    if str(output) == "-":
        sys.stdout.write(text)
    else:
        _replace(output, text)
    return 0


def _convert(path: str, output: str) -> int:
    """Not for users: the program calls this for a .pt2 file, and shows what it says."""
    try:
        Path(output).write_bytes(convert(Path(path)))
    except Exception as error:  # PyTorch's share no base class, and its exporter wraps the cause
        while error.__cause__ and isinstance(error.__cause__, Exception):
            error = error.__cause__
        print(error if isinstance(error, Error) else repr(error), file=sys.stderr)
        return 1
    return 0


def main() -> int:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    words = sys.argv[1:]
    if words[:1] == ["convert"] and len(words) == 4:
        return _convert(words[1], output=words[3])
    try:
        if words[:1] in (["train"], ["plugin"]):
            return train_main(words)
        arguments = parse_arguments(words)
        return {"check": check, "time": time, "self-test": self_test}[arguments.command](arguments)
    except (Error, OSError) as error:
        print(error if ": error: " in str(error) else f"mlgoc: error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
