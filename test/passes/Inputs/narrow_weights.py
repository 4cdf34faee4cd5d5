"""Checks the bytes of constants that a dense layer takes for each weight, and its results."""

import re
from pathlib import Path

import numpy as np
from graph import Graph
from harness import UNFUSED, UNOPTIMISED, Program, differences, lower
from targets import TCC, find_path

rng = np.random.default_rng(0)


def check(weights, element, bytes_each, isas, *options):
    g, (channels, depth) = Graph(), weights.shape
    bias = g.const(np.zeros(channels), "f32" if element == "f32" else "i32")
    x = g.input((1, 1, 1, depth), element)
    model = g.mlir(g.conv2d(x, g.const(weights[:, None, None], element), bias))
    runs = [[[rng.integers(-128, 128, x.shape).astype("f4" if element == "f32" else "i1")]]]
    [expected] = Program([lower(model, Path("wide.h"), UNFUSED, UNOPTIMISED)], TCC).run(runs)
    for target in map(find_path, isas):
        header = lower(model, Path("narrow.h"), UNFUSED, *options, *target.options)
        size = int(re.search(r"constants: (\d+) bytes", header.read_text())[1])
        assert size < 1.1 * bytes_each * weights.size, size
        [actual] = Program([header], target.flags("-O1")).run(runs)
        assert not list(differences(actual, expected)), target


check(rng.integers(-8, 8, (21, 2051)), "i8", 0.5, ["DSP", "HELIUM", "AVX2"], "--optimize=size")
check(np.float16(rng.normal(size=(144, 99))), "f32", 2, ["SSE2", "AVX2", "AVX512", "NEON"])
scales = np.float32(rng.uniform(0.01, 0.1, (1024, 1)))
check(np.float32(rng.integers(-127, 128, (1024, 1024))) * scales, "f32", 1, ["AVX2"])
