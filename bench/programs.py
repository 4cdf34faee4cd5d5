"""Builds Debian's Lua, zlib and SQLite with the plugin's policies, and checks the results.

Each is built three times: once by plain clang, and twice with the policies. The policies must
change the objects, give the same ones both times, and leave the tests' output as it was.
"""

import argparse
import os
import shlex
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from bench import debian_sources
from bench.workspace import ROOT, Failure, llvm_tool, run

CLANG = "clang-22"
PLUGIN = Path(os.environ.get("MLGO_PLUGIN") or ROOT / "build" / "lib" / "MLGOAdvisors.so")


def add_policy_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--plugin", type=Path, default=PLUGIN, help="default: that of build/")
    parser.add_argument("--inliner", default="size", help="default: %(default)s")
    parser.add_argument("--eviction", default="evict", help="default: %(default)s")
    parser.add_argument("--priority", default="priority", help="default: %(default)s")
    parser.add_argument("--level", default="z", help="as in clang's -O; default: %(default)s")


def policy_flags(options: argparse.Namespace) -> list[str]:
    return [
        f"-fpass-plugin={options.plugin.resolve()}",
        *("-mllvm", f"-mlgo-model={options.inliner}"),
        *("-mllvm", f"-regalloc-mlgo-model={options.eviction}"),
        *("-mllvm", f"-regalloc-priority-mlgo-model={options.priority}"),
    ]


def sqlite_amalgamation() -> Path:
    """sqlite3.c, which SQLite's own build puts together. sqlite3.h lies beside it."""
    source = debian_sources.fetch("sqlite3")
    directory = source / "amalgamation"
    if not directory.is_dir():
        with tempfile.TemporaryDirectory(dir=source) as scratch:
            run(source / "configure", "--disable-tcl", directory=Path(scratch))
            run("make", "sqlite3.c", directory=Path(scratch))
            Path(scratch).rename(directory)
    return directory / "sqlite3.c"


# Each of these builds a program in `directory`, tests it, and returns what must not vary.


def lua(directory: Path, flags: list[str]) -> str:
    """Lua's releases hold no test but `lua -v`, so this also runs a script of ours."""
    shutil.copytree(debian_sources.fetch("lua5.4") / "src", directory, dirs_exist_ok=True)
    # Debian's rules generate this header, to name a folder of modules.
    (directory / "lua5.4-deb-multiarch.h").write_text('#define DEB_HOST_MULTIARCH ""\n')
    sources = sorted(path.name for path in directory.glob("*.c"))
    run(CLANG, *flags, "-DLUA_USE_POSIX", "-c", *sources, directory=directory)
    for program, other in ("lua", "luac"), ("luac", "lua"):
        objects = [name.removesuffix(".c") + ".o" for name in sources if name != f"{other}.c"]
        run(CLANG, *objects, "-lm", "-o", program, directory=directory)
    run("./luac", "-o", "workout.luac", ROOT / "bench" / "workout.lua", directory=directory)
    return run("./lua", "-v", "workout.luac", directory=directory).stdout


def zlib(directory: Path, flags: list[str]) -> str:
    shutil.copytree(debian_sources.fetch("zlib"), directory, dirs_exist_ok=True)
    # zlib's scripts split CFLAGS at spaces, so the flags go in a file.
    (directory / "flags").write_text("\n".join(map(shlex.quote, flags)))
    run("env", f"CC={CLANG}", "CFLAGS=@flags", "./configure", "--static", directory=directory)
    run("make", "all", "infcover", directory=directory)
    tests = run("make", "--silent", "test", directory=directory).stdout
    return tests + run("./infcover", directory=directory).stderr


def sqlite(directory: Path, flags: list[str]) -> str:
    """speedtest1 --verify hashes every result; SQLite has it to detect miscompilation."""
    source = sqlite_amalgamation()
    test = debian_sources.fetch("sqlite3") / "test" / "speedtest1.c"
    run(CLANG, *flags, f"-I{source.parent}", "-c", source, test, directory=directory)
    run(CLANG, "sqlite3.o", "speedtest1.o", "-lm", "-o", "speedtest1", directory=directory)
    hashes = []
    for suite in "main", "cte", "orm", "fp":
        output = run(
            "./speedtest1", "--verify", "--size", "5", "--testset", suite, directory=directory
        ).stdout
        hashes.append(output[output.index("Verification Hash") :])
    return "".join(hashes)


Program = Callable[[Path, list[str]], str]
PROGRAMS: dict[str, Program] = {"lua": lua, "zlib": zlib, "sqlite": sqlite}


def build(program: Program, flags: list[str]) -> tuple[dict[str, bytes], str, int]:
    """The program's objects, its tests' output, and the size of its code."""
    with tempfile.TemporaryDirectory() as scratch:
        directory = Path(scratch)
        output = program(directory, flags)
        objects = {path.name: path.read_bytes() for path in directory.glob("*.o")}
        sections = map(
            str.split,
            run(llvm_tool("llvm-size"), "-A", *objects, directory=directory).stdout.splitlines(),
        )
        text = sum(int(row[1]) for row in sections if row and row[0].startswith(".text"))
        return objects, output, text


def check(name: str, options: argparse.Namespace) -> None:
    plain = [f"-O{options.level}"]
    stock_objects, expected, stock_text = build(PROGRAMS[name], plain)
    objects, output, text = build(PROGRAMS[name], plain + policy_flags(options))
    if output != expected:
        raise Failure(f"the tests printed\n{output}\ninstead of\n{expected}")
    if objects == stock_objects:
        raise Failure("the policies changed nothing")
    if objects != build(PROGRAMS[name], plain + policy_flags(options))[0]:
        raise Failure("two builds with the policies differ")
    print(
        f"{name}: tests pass, {len(objects)} objects are identical in two builds, "
        f".text is {text:,} bytes against {stock_text:,} ({text / stock_text - 1:+.1%})",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m bench.programs", description=__doc__)
    parser.add_argument("--only", choices=PROGRAMS, action="append", help="default: all")
    add_policy_options(parser)
    options = parser.parse_args()
    for name in options.only or PROGRAMS:
        try:
            check(name, options)
        except Failure as failure:
            raise SystemExit(f"{name}: {failure}") from None


if __name__ == "__main__":
    main()
