"""Checks real models against their frameworks, on plausible inputs and on made-up ones.

usage: check.py DIRECTORY [PATTERN...]
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import models


def passes(*words):
    return subprocess.run(["mlgoc", *words], check=False).returncode == 0


def is_right(file, options, header):
    check = "check", header, "--against", file, *options
    return (
        passes(file, *options, "-o", header)
        and passes(*check, "--inputs", f"{file}.npz")
        and passes(*check)
    )


def main(directory, *patterns):
    wanted = models.make(Path(directory), patterns)
    with tempfile.TemporaryDirectory() as scratch:
        wrong = [
            model.file
            for model in wanted
            if not is_right(Path(directory, model.file), model.options, Path(scratch, "model.h"))
        ]
    print(f"{len(wanted) - len(wrong)} of {len(wanted)} models agree with their frameworks")
    return f"refused or wrong: {', '.join(wrong)}" if wrong else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
