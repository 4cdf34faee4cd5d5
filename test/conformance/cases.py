"""Draws test cases for every operator and type of TOSA 1.0 from Arm's test generator."""

import itertools
import json
import multiprocessing
import random
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from reference import PACKAGE
from tosa_tools.conformance.tosa_cts_versions import get_matching_schema_version
from tosa_tools.generator.tosa_test_gen import TosaTestGen, logger
from tosa_tools.generator.tosa_test_select import TosaTestSelect
from tosa_tools.generator.tosa_utils import dtypeStr
from tosa_tools.generator.tosa_verif_build_tests import parseArgs
from tosa_tools.tosa_serializer import DType

VERSION = "1.0.2"
PROFILES = ["tosa-pro-int", "tosa-pro-fp"]
EXTENSIONS = [
    f"tosa-ext-{name}"
    for name in ("bf16", "controlflow", "doubleround", "fft", "inexactround", "int16", "int4")
]


@dataclass(frozen=True)
class Round:
    """One setting of the generator."""

    name: str
    options: str
    special: bool  # also take cases with infinities, NaNs, extremes or every value of a type
    names: str = ""  # take only cases whose names have this pattern
    constants: bool = False  # make some operands constants


ROUNDS = [
    Round(
        "small",
        "--tensor-dim-range 1,5 --target-rank 0 1 2 3 4 5 6 --fp-values-range=-4.0,4.0 "
        "--num-rand-permutations 2",
        special=False,
        constants=True,
    ),
    # The specification judges a float dot product on 1,000 results or more.
    Round(
        "medium",
        "--tensor-dim-range 9,20 --fp-values-range=-max,max --num-rand-permutations 2 "
        "--conv-kernel 1,1 3,3 2,5 2,1,3 --max-resize-output-dim 64",
        special=True,
    ),
    Round("whole", "--target-shape 256,256", special=True, names="_full"),
]


@dataclass(frozen=True)
class Case:
    directory: Path
    operator: str
    types: str  # such as "i8 x i4 -> i32"

    def description(self):
        return json.loads((self.directory / "desc.json").read_text())


def operators_of_version_1_0():
    """Their entries in the conformance suite's configuration, by name."""
    suite = json.loads((PACKAGE / "conformance" / "cts-config_v1.0.json").read_text())
    return {
        name: entry
        for name, entry in suite.items()
        if isinstance(entry, dict) and not entry.get("from_version", "").startswith("1.1")
    }


def type_name(dtype):
    name = dtypeStr(dtype)
    return "i1" if name == "b" else name


def describe_types(test):
    """The types that tell one row of the specification's tables from another."""
    operands = test.dtypeOrListOnCreation
    operands = operands[:2] if isinstance(operands, list | tuple) else [operands]
    text = " x ".join(dict.fromkeys(type_name(t) for t in operands if t != DType.SHAPE))
    for key in ("out_type", "output_dtype", "acc_type"):
        if key in test.argsDict and type_name(test.argsDict[key]) != text:
            return f"{text} -> {type_name(test.argsDict[key])}"
    return text


def draw_round(setting, directory, seed, count, pattern):
    library = PACKAGE / "tosa_reference_model" / "libtosa_reference_generate_lib.so"
    options = parseArgs(
        [
            *("-o", str(directory / setting.name), "--seed", str(seed)),
            *("--generate-lib-path", str(library), "--tosa-version", VERSION),
            *("--profile", *PROFILES, "--extension", *EXTENSIONS),
            *setting.options.split(),
        ]
    )
    generator = TosaTestGen(options, get_matching_schema_version(VERSION, logger).version)
    operators = operators_of_version_1_0()
    groups = defaultdict(list)
    for entry in generator.TOSA_OP_LIST:
        operator = generator.getOperatorNameStr(entry)
        if operator not in operators or not re.fullmatch(pattern, operator):
            continue
        for test in generator.genOpTestList(entry, options.target_shapes, options.target_ranks):
            candidate = TosaTestSelect(test)
            is_special = candidate.isSpecialTest()
            if not re.search(setting.names, test.name()):
                continue
            if candidate.isSupported(PROFILES, EXTENSIONS) and (setting.special or not is_special):
                groups[operator, describe_types(test), is_special].append(test)

    cases = []
    for (operator, types, is_special), tests in groups.items():
        rng = random.Random(f"{seed} {operator} {types} {is_special}")
        allows_constants = "random_const_inputs" in operators[operator].get("support_for", [])
        options.random_const_inputs = setting.constants and allows_constants
        for test in rng.sample(tests, min(count, len(tests))):
            assert generator.serializeTest(test), test.name()
            cases.append(Case(Path(generator.basePath, generator.testPath), operator, types))
    return cases


def draw(directory, seed, count, pattern):
    """Up to `count` cases of each operator that matches, for each of its types, in each round."""
    # A generator changes its class's tables, so each needs a process of its own.
    with multiprocessing.Pool(1, maxtasksperchild=1) as pool:
        jobs = [(setting, directory, seed, count, pattern) for setting in ROUNDS]
        return list(itertools.chain.from_iterable(pool.starmap(draw_round, jobs, chunksize=1)))
