"""Arm's TOSA reference model and its tools, from the environment of `scripts/venv oracle`."""

import json
import os
import re
import sys
from pathlib import Path

import numpy as np
from elements import DTYPES
from harness import ToolError, call

# The programs themselves: their console scripts would start Python for each call.
[PACKAGE] = Path(sys.prefix).with_name("oracle").glob("lib/python*/site-packages/tosa_tools")
os.environ["OMP_NUM_THREADS"] = "1"


# What the reference model says when TOSA gives a graph no answer. Anything else is a failure.
NO_ANSWER = {
    "outside the profiles": "Unsupported operation type or rank",
    "unpredictable": "REQUIRE() fails",
}


class NoAnswer(ToolError):
    pass


def tool(name, *arguments, stdin=b""):
    return call(PACKAGE / "bin" / name, *arguments, stdin=stdin)


def deserialize(flatbuffer):
    """In the generic form, of the tools' later MLIR."""
    path = flatbuffer.with_suffix(".mlir")
    tool("tosa-translate", "--deserialize", "--mlir-print-op-generic", flatbuffer, "-o", path)
    return path.read_text()


def load(path):
    array = np.load(path)
    return array.view(DTYPES["bf16"]) if array.dtype.kind == "V" else array


def return_copies(match):
    """A flatbuffer names its outputs after their values, so each must be a value of its own."""
    values, types = match[1].split(", "), match[2].split(", ")
    names = [f"%copy{index}" for index in range(len(values))]
    copies = map('{0} = "tosa.identity"({1}) : ({2}) -> {2}\n'.format, names, values, types)
    return f'{"".join(copies)}"func.return"({", ".join(names)}) : ({match[2]})'


def with_tosa_constants(generic):
    """The tools do not have arith's constant."""
    return generic.replace('"arith.constant"() <{value', '"tosa.const"() <{values')


def serialize(model):
    """Writes the flatbuffer of an MLIR file beside it. Dynamic dimensions become 1."""
    text = call("mlir-opt", "--mlir-print-op-generic", "--mlir-print-local-scope", model).decode()
    text = with_tosa_constants(text)
    if "<?x" in text:
        text = re.sub(r'(?<="tosa.const_shape"\(\) <{values = dense<\[)-1', "1", text)
        text = text.replace("<?x", "<1x")
    text = re.sub(r'"func.return"\((.*?)\) : \((.*?)\)', return_copies, text)
    flatbuffer = model.with_suffix(".tosa")
    tool("tosa-translate", "--serialize", "-o", flatbuffer, stdin=text.encode())
    return flatbuffer


def run(flatbuffer, inputs, output_count):
    """Raises NoAnswer if the graph is outside the profiles or its result is unpredictable."""
    directory = flatbuffer.parent
    input_files = [f"{flatbuffer.stem}-in{index}.npy" for index in range(len(inputs))]
    output_files = [f"{flatbuffer.stem}-out{index}.npy" for index in range(output_count)]
    for file, array in zip(input_files, inputs, strict=True):
        np.save(directory / file, array)
    description = flatbuffer.with_suffix(".json")
    fields = {
        "tosa_file": flatbuffer.name,
        "ifm_name": [f"TosaInput_{index}" for index in range(len(inputs))],
        "ifm_file": input_files,
        "ofm_name": [f"TosaOutput_{index}" for index in range(output_count)],
        "ofm_file": output_files,
    }
    description.write_text(json.dumps(fields))
    try:
        tool("tosa_reference_model", "--test_desc", description, "--tosa_level=NONE")
    except ToolError as error:
        for reason, words in NO_ANSWER.items():
            if words in str(error):
                raise NoAnswer(reason) from error
        raise
    return [load(directory / file) for file in output_files]


def distance(actual, expected):
    """The largest difference: in steps for integers, and for floats as a share of the largest
    expected value. Infinite if the NaNs and infinities are not the same."""
    if expected.dtype.kind in "biu":
        steps = actual.astype(expected.dtype).astype(object) - expected.astype(object)
        return int(np.max(np.abs(steps), initial=0))
    actual, expected = actual.astype(np.float64), expected.astype(np.float64)
    finite = np.isfinite(actual) & np.isfinite(expected)
    if not np.array_equal(actual[~finite], expected[~finite], equal_nan=True):
        return np.inf
    largest = np.max(np.abs(expected[finite]), initial=np.finfo(np.float32).tiny)
    return float(np.max(np.abs(actual[finite] - expected[finite]), initial=0) / largest)


def agrees(actual, expected):
    """For whole graphs, to which the specification gives no tolerance: a few roundings."""
    tolerances = {"float32": 1e-4, "float16": 4e-3, "bfloat16": 3e-2}
    return distance(actual, expected) <= tolerances.get(expected.dtype.name, 0)
