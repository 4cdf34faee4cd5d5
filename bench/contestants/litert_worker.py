"""usage: litert_worker.py HARNESS.so MODEL.tflite RESOLVER ROWS OUTPUTS

Sets up LiteRT's interpreter and hands it to the C harness, which writes straight to its tensors.
"""

import sys

from ai_edge_litert.interpreter import Interpreter, OpResolverType

from bench.contestants.python_harness import run_harness


def main(library: str, model: str, resolver: str, *arguments: str) -> int:
    interpreter = Interpreter(
        model, num_threads=1, experimental_op_resolver_type=OpResolverType[resolver]
    )
    interpreter.allocate_tensors()
    interpreter.invoke()
    interpreter.reset_all_variables()

    def address(details: dict[str, int]) -> int:
        return int(interpreter.tensor(details["index"])().ctypes.data)

    inputs = [address(details) for details in interpreter.get_input_details()]
    invoke = interpreter._interpreter.Invoke  # without the checks in Python
    return run_harness(
        library, invoke, inputs, address(interpreter.get_output_details()[0]), arguments
    )


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
