"""Runs the examples of a page of the manual, in the current directory.

usage: manual.py PAGE [HEADING]

A `console` block is commands after `$ ` and their output, and a `pycon` block is a doctest; `...`
matches anything. A block whose first line is a comment that names a file is saved as that file.
Others are not run. With HEADING, only that section runs; without, all but those that need PyTorch.
"""

import doctest
import re
import subprocess
import sys
from pathlib import Path

FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
NEEDS_PYTORCH = "PyTorch"


def without_figures(text):
    """Times, sizes and rounding errors are only illustrations."""
    return re.sub(r"[\d,.]+(?= us| bytes| +\d+%)|\d+%|(?<=difference )[\d.e-]+", "#", text)


def run_console(block):
    for command, wanted in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
        shell = ["bash", "-o", "pipefail", "-c", command]
        done = subprocess.run(shell, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        wanted, got = without_figures(wanted), without_figures(done.stdout)
        should_fail = "error:" in wanted or "DIFFERS" in wanted
        if bool(done.returncode) != should_fail or not doctest.OutputChecker().check_output(
            wanted, got, FLAGS
        ):
            sys.exit(f"$ {command}\nexited with {done.returncode}, and printed:\n{done.stdout}")


def main(page, heading=None):
    for folder in ("examples", "test"):
        Path(folder).symlink_to(Path(page).parents[1] / folder)
    names, count = {}, 0
    for section in re.split(r"^## ", Path(page).read_text(), flags=re.M):
        title = section.partition("\n")[0]
        if title != heading if heading else title == NEEDS_PYTORCH:
            continue
        for language, block in re.findall(r"^```(\w+)\n(.*?)^```", section, re.M | re.S):
            if file := re.match(r"(?:#|/\*|//) ([\w/]+\.\w+)(?: \*/)?\n", block):
                Path(file[1]).write_text(block)
            elif language == "console":
                run_console(block)
            elif language == "pycon":
                test = doctest.DocTestParser().get_doctest(block, names, title, page, 0)
                if doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed:
                    sys.exit(1)
                names = test.globs
            count += language in ("console", "pycon")
    return 0 if count else f"{page} has no examples to run"


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
