"""The command lines of `mlgoc train` and `mlgoc plugin`."""

import math
import os
import re
import signal
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain, count
from pathlib import Path

from ..build import Error
from .builder import Builder
from .decisions import DECISIONS
from .files import write_text
from .jobs import Jobs
from .plugin import Entry, Kit, build_plugin, read_entry, write_configs
from .project import Program, Toolchain, load_program
from .report import setting_of, write_report
from .session import Session


def _at_least(least: float, parse: Callable[[str], float]) -> Callable[[str], float]:
    def number(text: str) -> float:
        value = parse(text)
        if not least <= value < math.inf:
            raise ArgumentTypeError(f"expected a number of at least {least}, not '{text}'")
        return value

    return number


def _pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise ArgumentTypeError(f"'{text}' is not a regular expression: {error}") from None


def _add_train_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "databases",
        nargs="+",
        type=Path,
        metavar="compile_commands.json",
        help="one for each program",
    )
    add(
        "-o",
        dest="output",
        type=Path,
        required=True,
        metavar="POLICY.mlir",
        help="the policy to write; its report goes to POLICY.report.md",
    )
    add("--decision", choices=DECISIONS, default="inlining", help="default: %(default)s")
    budget = parser.add_mutually_exclusive_group().add_argument
    budget(
        "--cpu-minutes",
        type=_at_least(0.001, float),
        default=20,
        metavar="N",
        help="start no round after this much processor time, over all cores (default: %(default)s)",
    )
    budget(
        "--rounds", type=_at_least(1, int), metavar="N", help="train for exactly this many rounds"
    )
    add("--seed", type=_at_least(0, int), default=0, metavar="N", help="default: %(default)s")
    add(
        "-j",
        "--jobs",
        type=_at_least(1, int),
        default=len(os.sched_getaffinity(0)),
        metavar="N",
        help="programs to run at once (default: one for each core)",
    )
    add(
        "--from",
        dest="starting",
        action="append",
        default=[],
        metavar="POLICY",
        help="start from this policy in place of the one that ships, for whichever decision it "
        "takes; 'llvm' starts from LLVM's heuristics for all the rest",
    )
    add(
        "--general",
        action="store_true",
        help="train for other code too: remember no function by name",
    )
    add(
        "--only",
        type=_pattern,
        default="",
        metavar="REGEX",
        help="take only the files whose paths match",
    )
    add(
        "--keep",
        action="append",
        default=[],
        metavar="SYMBOL",
        help="a symbol that is used from outside, such as a vector table",
    )
    add("--clang", default="clang-22", metavar="PROGRAM", help="default: %(default)s")
    add(
        "--work",
        type=Path,
        metavar="DIR",
        help="for bitcode and checkpoints (default: mlgoc-train beside the policy)",
    )


def _add_plugin_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("policies", nargs="+", metavar="POLICY", help="a model's file, or flag,path,type[:size]")
    add(
        "-o",
        dest="output",
        type=Path,
        required=True,
        metavar="NAME.so",
        help="the plugin to write; NAME.cfg and NAME-lld.cfg go beside it",
    )
    add(
        "--no-shipped",
        action="store_true",
        help="leave the other decisions to LLVM, and not to the policies that ship",
    )


def _with_shipped(entries: Sequence[Entry], kit: Kit) -> list[Entry]:
    taken = {entry.decision for entry in entries}
    return [*entries, *(kit.shipped(each) for each in DECISIONS.values() if each not in taken)]


def _check_output(output: Path, suffix: str) -> None:
    if output.suffix != suffix:
        raise Error(f"the output's name must end in {suffix}, which '{output}' does not")
    if not output.parent.is_dir() or output.is_dir():
        raise Error(f"cannot write '{output}': it is a folder, or its folder does not exist")


def _starting(words: Sequence[str], kit: Kit) -> list[Entry]:
    entries = [read_entry(word) for word in words if word != "llvm"]
    for decision, named in Counter(entry.decision for entry in entries).items():
        if named > 1:
            raise Error(f"--from names {named} policies for {decision.name}")
    entries = entries if "llvm" in words else _with_shipped(entries, kit)
    # The same order and flags give the same plugin, which is then built once.
    entries = [replace(entry, flag=entry.decision.shipped) for entry in entries]
    return sorted(entries, key=lambda entry: entry.decision.name)


def _programs(arguments: Namespace, builder: Builder) -> list[Program]:
    programs: dict[str, Program] = {}
    for database in arguments.databases:
        cache, tools = builder.work / "bitcode", (builder.toolchain, builder.jobs)
        program = load_program(database, arguments.only, arguments.keep, cache, *tools)
        for reason in program.left_out:
            print(f"mlgoc: warning: left out {reason}", file=sys.stderr)
        numbered = (f"{program.name} ({number})" for number in count(2))
        name = next(each for each in chain([program.name], numbered) if each not in programs)
        programs[name] = replace(program, name=name)
    settings = sorted({setting_of(program) for program in programs.values()})
    if len(settings) > 1 and not arguments.general:
        raise Error(
            f"the programs are built for {' and for '.join(settings)}; that needs --general"
        )
    return list(programs.values())


def _train(arguments: Namespace, kit: Kit) -> None:
    output: Path = arguments.output
    _check_output(output, ".mlir")
    jobs = Jobs(arguments.jobs)
    work = (arguments.work or output.parent / "mlgoc-train").absolute()
    builder = Builder(Toolchain.find(arguments.clang, jobs), kit, jobs, work)
    starting = _starting(arguments.starting, kit)
    decision, programs = DECISIONS[arguments.decision], _programs(arguments, builder)
    session = Session(builder, decision, programs, starting, arguments.general, arguments.seed)
    policy, effort = session.train(60 * arguments.cpu_minutes, arguments.rounds)
    policy, rows, notes = session.judge(policy)
    names = [entry.path.name for entry in starting]
    report = write_report(
        decision, rows, notes, names, effort, arguments.seed, builder.toolchain.version
    )
    write_text(output, session.text(policy))
    write_text(output.with_suffix(".report.md"), report)
    print(f"\n{report}", end="")


def _plugin(arguments: Namespace, kit: Kit) -> None:
    _check_output(arguments.output, ".so")
    entries = [read_entry(word) for word in arguments.policies]
    entries = entries if arguments.no_shipped else _with_shipped(entries, kit)
    build_plugin(kit, entries, arguments.output)
    plain, for_lld = (path.absolute() for path in write_configs(arguments.output, entries))
    print(f"Give clang --config={plain}, or for LTO with lld --config={for_lld}")


COMMANDS = {
    "train": (_train, _add_train_arguments, "Trains a policy that makes a project smaller."),
    "plugin": (_plugin, _add_plugin_arguments, "Builds a plugin for clang and lld from policies."),
}


def main(words: Sequence[str]) -> int:
    run, add_arguments, description = COMMANDS[words[0]]
    parser = ArgumentParser(f"mlgoc {words[0]}", description=description, allow_abbrev=False)
    add_arguments(parser)
    parser.add_argument(
        "--prefix",
        type=Path,
        metavar="DIR",
        help="where mlgoc's plugins are installed (default: with mlgoc, or in /usr/local or /usr)",
    )
    arguments = parser.parse_intermixed_args(words[1:])
    # Scratch files are removed on the way out.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    run(arguments, Kit.find(arguments.prefix))
    return 0
