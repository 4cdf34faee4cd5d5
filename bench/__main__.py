"""Races mlgoc against its peers. docs/performance.md has the method and the latest figures."""

import argparse
import os
import re
import subprocess
import sys
from importlib import metadata
from pathlib import Path

from bench import chart, machine, report
from bench.settings import Settings
from bench.suites import (
    builds,
    cortex_m,
    generated,
    memory,
    modelled,
    models,
    policies,
    readers,
    real,
    scale,
    trees,
    wasm,
)
from bench.workspace import ROOT, Failure, version

SUITES = {
    "policies": policies.run,
    "models": models.run,
    "real": real.run,
    "readers": readers.run,
    "unseen": generated.run_unseen,
    "operators": generated.run_operators,
    "trees": trees.run,
    "cortex-m": cortex_m.run,
    "modelled": modelled.run,
    "wasm": wasm.run,
    "scale": scale.run,
    "memory": memory.run,
    "builds": builds.run,
}
CHARTED = "models"
PEERS = ["litert", "iree", "onnxruntime", "openvino", "ncnn", "emx", "xla", "loops", "tflm"]
PEERS += ["tl2cgen", "lleaves"]
COMPILERS = ["gcc", "clang-22"]
PACKAGES = [
    "ai-edge-litert",
    "iree-base-compiler",
    "onnxruntime",
    "openvino",
    "ncnn",
    "emx-onnx-cgen",
    "tflite-micro",
]


def comma_list(text: str) -> list[str]:
    return [] if text == "none" else text.split(",")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    add = parser.add_argument
    add("suites", nargs="*", metavar="SUITE", help=f"{', '.join(SUITES)} (default: all)")
    add("--only", type=comma_list, default=[], metavar="MODEL,...", help="names or glob patterns")
    add("--peers", type=comma_list, default=PEERS, metavar="LIST|none", help=",".join(PEERS))
    add("--cc", type=comma_list, default=COMPILERS, metavar="LIST", help=",".join(COMPILERS))
    add("--native-only", action="store_true", help="skip the tables with a forced instruction set")
    add("--rounds", type=int, default=10, help="turns of 10 ms for each contestant (default: 10)")
    add("--mlgoc", type=Path, help="the compiler to measure (default: build it in build/)")
    add("--corpus", type=Path, default=ROOT.parent / "shared" / "corpus", help="the outside models")
    add("--update-docs", action="store_true", help="write the figures to the manual and README")
    add("-v", "--verbose", action="store_true", help="also print the time of every variant")
    arguments = parser.parse_intermixed_args()
    for kind, given, known in [
        ("suite", arguments.suites, SUITES),
        ("peer", arguments.peers, PEERS),
    ]:
        if unknown := [name for name in given if name not in known]:
            parser.error(f"no {kind} is called {unknown[0]}; there are {', '.join(known)}")
    if not arguments.cc:
        parser.error("--cc needs a compiler")
    narrowed = arguments.only or arguments.native_only or set(arguments.peers) != set(PEERS)
    if arguments.update_docs and (narrowed or arguments.cc != COMPILERS):
        parser.error("--update-docs needs whole suites: no --only, --peers, --cc or --native-only")
    return arguments


def build_mlgoc() -> Path:
    build = ROOT / "build"
    if not (build / "CMakeCache.txt").exists():
        subprocess.run(["cmake", "-S", ROOT, "-B", build, "-GNinja"], stdout=sys.stderr, check=True)
    subprocess.run(["cmake", "--build", build, "--target", "mlgoc"], stdout=sys.stderr, check=True)
    return build / "bin" / "mlgoc"


def describe_setup(compilers: list[str]) -> str:
    tools = [f"{cc} {re.findall(r'[0-9]+[.][0-9]+[.][0-9]+', version(cc))[0]}" for cc in compilers]
    tools += [f"{package} {metadata.version(package)}" for package in PACKAGES]
    return f"Versions: {', '.join(tools)}."


def update_docs(results: report.Results, compilers: list[str]) -> None:
    """Suites may be measured on different processors, so each block names its own."""
    where = f"\n\nMeasured on {machine.name()}." if results.is_timed else ""
    blocks = {name: block + where for name, block in results.blocks.items()}
    report.update_page(report.PAGE, blocks | {"setup": describe_setup(compilers)})
    report.update_page(report.README, results.headlines)


def main() -> int:
    arguments = parse_arguments()
    settings = Settings(
        mlgoc=(arguments.mlgoc or build_mlgoc()).resolve(strict=True),
        corpus=arguments.corpus.resolve(),
        compilers=arguments.cc,
        peers=arguments.peers,
        only=arguments.only,
        forced_isas=not arguments.native_only,
        rounds=arguments.rounds,
        jobs=len(os.sched_getaffinity(0)),
        verbose=arguments.verbose,
    )
    results = {}
    for suite in arguments.suites or SUITES:
        results[suite] = SUITES[suite](settings)
        for name, block in (results[suite].blocks | results[suite].headlines).items():
            print(f"\n## {name}\n\n{block}\n", flush=True)
        if arguments.update_docs:
            update_docs(results[suite], arguments.cc)
    if not any(result.blocks for result in results.values()):
        raise Failure("no model matches --only")
    if arguments.update_docs and CHARTED in results:
        chart.draw(results[CHARTED].speedups)
    if settings.our_failures:
        raise Failure(
            f"mlgoc failed {len(settings.our_failures)} times, first on {settings.our_failures[0]}"
        )
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (Failure, FileNotFoundError, subprocess.CalledProcessError) as error:
        sys.exit(f"bench: {error}")
