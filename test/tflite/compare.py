"""Makes small .tflite models, and compares mlgoc's results with LiteRT's reference kernels.

A case is named by its operator, its kind and its seed. Each is run three times on one instance.
"""

import argparse
import re
import sys
import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import elementwise  # noqa: F401  (these register their cases)
import layers  # noqa: F401
import layout  # noqa: F401
import litert
import numpy as np
import reductions  # noqa: F401
import state  # noqa: F401
from ai_edge_litert.interpreter import OpResolverType
from batches import count_failures
from harness import Program, ToolError, lower
from model import CASES, Graph, Model
from targets import TCC

BATCH = 24
TABLE = re.compile(r"(<!-- operators -->\n).*?(<!-- end -->)", re.S)


@dataclass
class Case:
    operator: str
    kind: str
    seed: int
    expected: list = None
    tolerance: float = 0

    def __str__(self):
        return f"{self.operator}-{self.kind}-{self.seed}"


def build(cases):
    """One model of all the cases, which saves starting mlgoc for each, and its runs' inputs."""
    graph = Graph(Model())
    for case in cases:
        graph.model.rng = np.random.default_rng(zlib.crc32(str(case).encode()))
        graph.model.has_round_scales = case.seed % 2 == 1
        graph.give(CASES[case.operator, case.kind](graph, case.operator, case.kind))
    return graph.model, [[draws[run] for draws in graph.draws] for run in range(3)]


def judge(case):
    """Keeps what LiteRT computes, or gives its complaint."""
    model, runs = build([case])
    result = litert.run_apart(model.content(), runs, model.resolver)
    if isinstance(result, str) and "Didn't find op" in result:  # it has no reference kernel
        plain = OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
        result = litert.run_apart(model.content(), runs, plain)
    if isinstance(result, str):
        return result
    case.expected, case.tolerance = result, model.tolerance
    return None


def check(cases, scratch, mode):
    model, runs = build(cases)
    path = scratch / f"{cases[0] if len(cases) == 1 else 'batch'}.tflite"
    path.write_bytes(model.content())
    try:
        [results] = Program([lower(path, scratch / "m.h", f"--optimize={mode}")], TCC).run([runs])
    except ToolError as error:
        raise ToolError(f"{cases[0]}: {str(error).split(chr(10), 1)[1].strip()}") from None
    remaining, complaints = [iter(outputs) for outputs in results], []
    for case in cases:
        ours = [list(islice(outputs, len(case.expected[0]))) for outputs in remaining]
        if found := litert.differences(ours, case.expected, case.tolerance):
            complaints.append(f"{case}: {found[0]}")
    return complaints


def write_table(path, cases):
    kinds = defaultdict(dict)
    for case in cases:
        kinds[case.operator][case.kind] = None
    operators = defaultdict(list)
    for operator in sorted(kinds.keys() - {"network"}):
        operators[", ".join(sorted(kinds[operator]))].append(f"`{operator}`")
    rows = "".join(f"| {', '.join(names)} | {text} |\n" for text, names in operators.items())
    table = f"| Operators | Forms |\n|---|---|\n{rows}\nAll {len(cases):,} cases agree.\n"
    path.write_text(TABLE.sub(lambda match: match[1] + table + match[2], path.read_text()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=1, help="seeds for each operator and kind")
    parser.add_argument("--only", default="", metavar="REGEX", help="of OPERATOR-KIND")
    parser.add_argument("--optimize", choices=["speed", "size"], default="speed")
    parser.add_argument("--table", type=Path, help="if all agree, rewrite the table in this page")
    options = parser.parse_args()
    options.scratch.mkdir(parents=True, exist_ok=True)

    seeds = range(options.seed, options.seed + options.count)
    chosen = [key for key in CASES if re.search(options.only, "-".join(key))]
    cases, unjudged = [], Counter()
    for case in (Case(*key, seed) for key in chosen for seed in seeds):
        if complaint := judge(case):
            unjudged[f"{case.operator}-{case.kind}: {complaint[:200]}"] += 1
        else:
            cases.append(case)
    for complaint, count in unjudged.items():
        print(f"LiteRT cannot run {count} of {complaint}")
    failures = count_failures(
        lambda batch: check(batch, options.scratch, options.optimize), cases, BATCH
    )
    print(f"{len(cases) - failures} of {len(cases)} cases agree")
    if options.table and not failures:
        write_table(options.table, cases)
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
