"""Changes one or two things in each generated model. mlgoc must compile it, or refuse it cleanly.

usage: damage.py SCRATCH FIRST_SEED COUNT
"""

import subprocess
import sys
from pathlib import Path

import numpy as np
from compare import CASES, Case, build

NUMBERS = [0, 0, 1, 2, 3, 7, -1, -2, 100, 2**31 - 1, -(2**31)]


def change(rng, model):
    def pick(items):
        return items[rng.integers(len(items))]

    graph = pick([graph for graph in model.subgraphs if graph.operators])
    operator, tensor = pick(graph.operators), pick(graph.tensors)
    options, data = operator.builtinOptions, model.buffers[tensor.buffer].data
    match rng.integers(8):
        case 0 if options:
            name = pick(list(vars(options)))
            if isinstance(getattr(options, name), int | float):
                is_byte = any(word in name.lower() for word in ("activ", "pad", "type", "mode"))
                setattr(options, name, pick(NUMBERS[:9] if is_byte else NUMBERS))
        case 1 if data is not None and data.size >= 4:
            data = model.buffers[tensor.buffer].data = data.copy()
            data[: data.size // 4 * 4].view("<i4")[rng.integers(data.size // 4)] = pick(NUMBERS)
        case 2 if len(tensor.shape):
            tensor.shape = list(tensor.shape)
            tensor.shape[rng.integers(len(tensor.shape))] = pick(NUMBERS)
        case 3:
            tensor.shape = pick([[], [*tensor.shape, 1], list(tensor.shape)[1:], [1] * 8])
        case 4:
            tensor.type = rng.integers(23)
        case 5 if operator.inputs:
            operator.inputs[rng.integers(len(operator.inputs))] = rng.integers(
                -1, len(graph.tensors)
            )
        case 6 if tensor.quantization:
            tensor.quantization.scale = [pick([0, 1e-38, 1e-12, 1e9, 3e38])]
            tensor.quantization.zeroPoint = [pick([0, 0, 100])]
        case _:
            model.operatorCodes[operator.opcodeIndex].deprecatedBuiltinCode = 0
            model.operatorCodes[operator.opcodeIndex].builtinCode = rng.integers(162)
            operator.builtinOptionsType, operator.builtinOptions = 0, None


def is_clean(path):
    command = ["mlgoc", path, "--name", "m", "-o", path.with_name("m.h")]
    try:
        done = subprocess.run(command, capture_output=True, timeout=60, check=False)
    except subprocess.TimeoutExpired:
        return print(f"FAIL {path}: it hangs")
    message = done.stderr.decode(errors="replace")
    if done.returncode not in (0, 1) or any(w in message for w in ("internal", "crash", "tosa.")):
        return print(f"FAIL {path}: exit {done.returncode}: {message[:300]}")
    path.unlink()
    return True


def main(scratch, first, count):
    scratch.mkdir(parents=True, exist_ok=True)
    keys, clean = list(CASES), 0
    for seed in range(first, first + count):
        rng = np.random.default_rng(seed)
        case = Case(*keys[rng.integers(len(keys))], seed)
        model, _ = build([case])
        for _ in range(rng.integers(1, 3)):
            change(rng, model.table)
        path = scratch / f"{case}.tflite"
        try:
            path.write_bytes(model.content())
        except TypeError:  # the value does not fit its field
            count -= 1
            continue
        clean += bool(is_clean(path))
    print(f"{clean} of {count} clean")
    return clean != count


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), *map(int, sys.argv[2:])))
