"""The converter that production models go through."""

import sys
from pathlib import Path

from harness import call


def convert(tflite, output):
    form = "--bytecode" if output.suffix == ".mlirbc" else "--text"
    call(Path(sys.executable).with_name("tosa-converter-for-tflite"), tflite, form, "-o", output)
    return output
