"""Has Arm's verifier judge Winograd's method, on the specification's data sets for dot products."""

import argparse
import multiprocessing
import re
import tempfile
from collections import defaultdict
from pathlib import Path

import cases
import reference
from conformance import verify
from harness import Program, lower
from targets import TCC

# The fewest channels have the tightest bounds. The generator draws the output's from a range.
SHAPES = {"1,18,18,8": "40,48", "1,5,5,64": "112,120", "1,14,13,32": "16,24"}
LARGE_SHAPES = {"1,42,41,32": "32,34"}
CASES = r"_3x3_.*_f32xf32_.*_lclbnd0_s\d"


def draw(directory, shapes, seed, count):
    options = "--conv-kernel 3,3 --max-conv-stride 1 --max-conv-dilation 1 --max-conv-padding 1"
    jobs = []
    for index, (shape, channels) in enumerate(shapes.items()):
        words = f"{options} --target-shape {shape} --tensor-dim-range {channels}"
        setting = cases.Round(f"shape{index}", words, special=False, names=CASES)
        jobs.append((setting, directory, seed, count, "conv2d"))
    with multiprocessing.Pool(1, maxtasksperchild=1) as pool:
        return [case for drawn in pool.starmap(cases.draw_round, jobs, 1) for case in drawn]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--count", type=int, default=14, help="cases of each shape")
    parser.add_argument("--large", action="store_true", help="images for the largest squares")
    options = parser.parse_args()
    shapes = LARGE_SHAPES if options.large else SHAPES
    passed = defaultdict(set)
    with tempfile.TemporaryDirectory() as scratch:
        for case in draw(Path(scratch), shapes, options.seed, options.count):
            model = reference.deserialize(case.directory / "test.tosa")
            header = lower(model, case.directory / "m.h")
            inputs = [reference.load(case.directory / f) for f in case.description()["ifm_file"]]
            [[outputs]] = Program([header], TCC).run([[inputs]])
            verify(case, outputs)
            method = re.search(r"step\d+_(winograd_by_\d|tiled_conv)", header.read_text())[1]
            passed[method].add(case.directory.name[-1])
    for method, data_sets in sorted(passed.items()):
        print(method, "passes on data sets", *sorted(data_sets))


if __name__ == "__main__":
    main()
