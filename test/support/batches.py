"""Many small models as one: starting mlgoc and compiling kernels cost more than such a model."""

import re
from itertools import islice

from harness import ToolError

SIGNATURE = re.compile(r"(?:@main|function_type = )\((.*?)\) -> (.*?)(?: {$|, \w+ = )", re.M)


def signature_types(model):
    """The types of the inputs and of the results of @main, in the custom or the generic form."""
    return [re.findall(r"tensor<[^>]*>", part) for part in SIGNATURE.search(model).groups()]


def as_private(model, name):
    if model.startswith('"builtin.module"'):
        function = "\n".join(model.strip().splitlines()[1:-1])
        return function.replace('"main"', f'"{name}", sym_visibility = "private"', 1)
    return model.replace("@main", f"private @{name}", 1)


def merge(models):
    """One model that calls each of the given ones, with all their inputs and all their results."""
    if len(models) == 1:
        return models[0]
    functions, calls, arguments, results = [], [], {}, {}
    for index, model in enumerate(models):
        functions.append(as_private(model, f"part{index}"))
        takes, gives = signature_types(model)
        inputs = {f"%in{index}_{i}": text for i, text in enumerate(takes)}
        outputs = {f"%out{index}_{i}": text for i, text in enumerate(gives)}
        call = f"call @part{index}({', '.join(inputs)})"
        calls.append(
            f"  {', '.join(outputs)} = {call} : ({', '.join(takes)}) -> ({', '.join(gives)})"
        )
        arguments |= inputs
        results |= outputs
    parameters = ", ".join(f"{name}: {text}" for name, text in arguments.items())
    types = ", ".join(results.values())
    head = f"func.func @main({parameters}) -> ({types}) {{"
    return "\n".join([*functions, head, *calls, f"  return {', '.join(results)} : {types}", "}\n"])


def split_outputs(models, outputs):
    """The outputs of a run of merge(models), model by model."""
    outputs = iter(outputs)
    return [list(islice(outputs, len(signature_types(model)[1]))) for model in models]


def failures(check, batch):
    """Calls check(batch), which returns complaints or raises ToolError. In that case, narrows the
    batch down to the members at fault."""
    try:
        return check(batch)
    except ToolError as error:
        halves = (batch[: len(batch) // 2], batch[len(batch) // 2 :]) if len(batch) > 1 else ()
        return [found for half in halves for found in failures(check, half)] or [str(error)]


def count_failures(check, items, batch_size):
    """Checks the items a batch at a time, and prints each complaint."""
    count = 0
    for start in range(0, len(items), batch_size):
        for complaint in failures(check, items[start : start + batch_size]):
            print("FAIL", complaint, flush=True)
            count += 1
    return count
