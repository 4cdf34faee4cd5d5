"""LiteRT's reference kernels, as the judge of what a .tflite computes."""

import os
import pickle
import signal

import numpy as np
from ai_edge_litert.interpreter import Interpreter, OpResolverType


def run(content, runs, resolver=OpResolverType.BUILTIN_REF):
    """The outputs of each run of one instance. A run is a list of the inputs, in order."""
    interpreter = Interpreter(model_content=content, experimental_op_resolver_type=resolver)
    inputs, outputs = interpreter.get_input_details(), interpreter.get_output_details()
    for tensor, values in zip(inputs, runs[0], strict=True):
        if tuple(tensor["shape"]) != values.shape:
            interpreter.resize_tensor_input(tensor["index"], values.shape)
    interpreter.allocate_tensors()
    results = []
    for arrays in runs:
        for tensor, values in zip(inputs, arrays, strict=True):
            interpreter.set_tensor(tensor["index"], values)
        interpreter.invoke()
        results.append([interpreter.get_tensor(tensor["index"]) for tensor in outputs])
    return results


def run_apart(*arguments):
    """As `run`, in a process of its own, since LiteRT aborts on much that it does not support.
    Gives a text if it fails."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        signal.alarm(20)
        try:
            result = run(*arguments)
        except (RuntimeError, ValueError) as error:
            result = " ".join(str(error).split())
        with os.fdopen(writing, "wb") as pipe:
            pickle.dump(result, pipe)
        os._exit(0)
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        reply = pipe.read()
    return "it crashed" if os.waitpid(child, 0)[1] else pickle.loads(reply)


def difference(ours, theirs, tolerance):
    """Describes where two outputs differ. Integers must be equal, unless `tolerance` is a whole
    step. A float may be off by that share of its own size, or of the output's typical one."""
    if (ours.shape, ours.dtype) != (theirs.shape, theirs.dtype):
        return f"{ours.dtype}{list(ours.shape)}, not {theirs.dtype}{list(theirs.shape)}"
    wrong = ours != theirs
    if ours.dtype.kind == "i" and tolerance >= 1:
        wrong = np.abs(ours.astype(int) - theirs) > tolerance
    if ours.dtype.kind not in "biu":
        a, b = ours.astype(float), theirs.astype(float)
        sizes = np.abs(b[np.isfinite(b)])
        typical = min(sizes.max(), max(1, 4 * np.median(sizes))) if sizes.size else 0
        with np.errstate(invalid="ignore"):
            is_near = np.abs(a - b) <= tolerance * np.maximum(np.abs(b), typical) + 1e-37
        wrong &= ~(is_near & np.isfinite(b)) & ~(np.isnan(a) & np.isnan(b))
    if not wrong.any():
        return None
    at = np.flatnonzero(wrong)[0]
    return f"{wrong.sum()} of {wrong.size} differ; [{at}] is {ours.flat[at]}, not {theirs.flat[at]}"


def differences(our_runs, their_runs, tolerance):
    return [
        f"run {run}, output {index}: {found}"
        for run, outputs in enumerate(zip(our_runs, their_runs, strict=True))
        for index, pair in enumerate(zip(*outputs, strict=True))
        if (found := difference(*pair, tolerance))
    ]
