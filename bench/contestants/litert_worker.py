"""usage: litert_worker.py HARNESS.so MODEL.tflite RESOLVER ROWS OUTPUTS

Sets up LiteRT's interpreter and hands it to the C harness, which writes straight to its tensors.
"""

import ctypes
import os
import sys

from ai_edge_litert.interpreter import Interpreter, OpResolverType


def main(library: str, model: str, resolver: str, *arguments: str) -> int:
    interpreter = Interpreter(
        model, num_threads=1, experimental_op_resolver_type=OpResolverType[resolver]
    )
    interpreter.allocate_tensors()
    interpreter.invoke()

    def address(details: dict[str, int]) -> ctypes.c_void_p:
        return ctypes.c_void_p(interpreter.tensor(details["index"])().ctypes.data)

    addresses = [address(details) for details in interpreter.get_input_details()]
    inputs = (ctypes.c_void_p * len(addresses))(*addresses)
    invoke = ctypes.py_object(interpreter._interpreter.Invoke)  # without the checks in Python
    harness = ctypes.PyDLL(library)
    harness.bind_python(invoke, inputs, address(interpreter.get_output_details()[0]))
    words = [os.fsencode(word) for word in (library, *arguments)]
    return int(harness.main(len(words), (ctypes.c_char_p * (len(words) + 1))(*words)))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
