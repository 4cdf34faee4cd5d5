"""Python's side of harness/python.c."""

import ctypes
import os
from collections.abc import Callable, Sequence


def run_harness(
    library: str,
    run: Callable[[], object],
    inputs: Sequence[int],
    output: int,
    arguments: Sequence[str],
    fetch: Callable[[], object] = lambda: None,
) -> int:
    """Inputs and output are addresses. `fetch` brings a result to the latter, and is not timed."""
    harness = ctypes.PyDLL(library)
    addresses = (ctypes.c_void_p * len(inputs))(*inputs)
    callables = map(ctypes.py_object, (run, fetch))
    harness.bind_python(*callables, addresses, ctypes.c_void_p(output))
    words = [os.fsencode(word) for word in (library, *arguments)]
    return int(harness.main(len(words), (ctypes.c_char_p * (len(words) + 1))(*words)))
