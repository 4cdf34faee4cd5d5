"""Checks the numbers in the reader's source against LiteRT's schema. Prints how many it checked.

usage: schema.py SOURCE_DIRECTORY
"""

import re
import sys
from pathlib import Path
from unittest.mock import Mock

from ai_edge_litert import schema_py_generated as schema

SLOTS = {"I1": "Bool", "I8": "Int8", "I32": "Int32", "F32": "Float32", "U32": "UOffsetTRelative"}
FUNCTIONS = {name.lower(): function for name, function in vars(schema).items()}


def slot(table, field):
    """How the schema's writer adds a field: its type, its number and its default."""
    builder = Mock()
    FUNCTIONS[f"{table}add{field}".replace("_", "").lower()](builder, 0)
    [(method, (number, _, default), _)] = builder.method_calls
    return method.removeprefix("Prepend").removesuffix("Slot"), number, default


def field_numbers(text):
    tables = {re.sub(r"(?<=.)(?=[A-Z])", "_", name).upper() for name in vars(schema)}
    for body in re.findall(r"enum \{(.*?)\}", text, re.S):
        number = -1
        for name, given in re.findall(r"(\w+)(?: = (\d+))?", body):
            number = int(given) if given else number + 1
            table = max(
                (t for t in tables if name.startswith(f"{t}_") and "OPTIONS" not in t), key=len
            )
            yield name, number, slot(table, name.removeprefix(table))[1]


def options(text):
    for second, code, name, body in re.findall(
        r'\{(\w+ \+ )?(\d+),\s*"(\w+)",(.*?)\}\}\}', text, re.S
    ):
        yield (
            name,
            int(code),
            getattr(schema.BuiltinOptions2 if second else schema.BuiltinOptions, name),
        )
        fields = re.findall(r'\{(?:0|"(\w+)", (\w+), (\d+))', body)
        for number, (field, element, default) in enumerate(fields):
            if field:
                yield f"{name}.{field}", (SLOTS[element], number, int(default)), slot(name, field)


def operators(text):
    codes = {name: int(code) for code, name in re.findall(r'\{(\d+),\s*"(\w+)"', text)}
    for name, code in vars(schema.BuiltinOperator).items():
        if name.isupper() and name not in ("CUSTOM", "PLACEHOLDER_FOR_GREATER_OP_CODES"):
            yield name, codes.get(name), code


def types(text):
    for code, name in enumerate(re.findall(r'\{"([A-Z]\w+)", \w+\}', text)):
        yield name, code, getattr(schema.TensorType, name)


if __name__ == "__main__":
    checks = {
        "tables.h": field_numbers,
        "options.c": options,
        "operators.c": operators,
        "tensors.c": types,
    }
    for file, check in checks.items():
        found = list(check(Path(sys.argv[1], file).read_text()))
        for name, ours, theirs in found:
            assert ours == theirs, f"{file}: {name} is {ours}, and in the schema {theirs}"
        print(f"{file}: {len(found)}")
