"""Builds a plugin for clang and lld from policies, as mlgo_add_advisors does in CMake."""

import json
import os
import re
import shlex
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..build import Error, Options, header_name, is_header, make_header, run_tool
from .decisions import DECISIONS, Decision
from .files import replacing, write_text

# Starts each policy that `mlgoc train` writes.
TRAINED = "Trained for size by mlgoc train"


@dataclass(frozen=True)
class Entry:
    flag: str
    path: Path
    decision: Decision
    is_for_size: bool


@dataclass(frozen=True)
class Kit:
    """What an installation holds for making plugins."""

    archive: Path
    sources: Path

    @classmethod
    def find(cls, prefix: Path | None) -> "Kit":
        program = shutil.which(os.environ.get("MLGOC", "mlgoc"))
        ours = [Path(program).resolve().parents[1]] if program else []
        prefixes = [prefix.absolute()] if prefix else [*ours, Path("/usr/local"), Path("/usr")]
        for each in prefixes:
            for folder in *sorted(each.glob("lib*")), *sorted(each.glob("lib/*-linux-*")):
                if (folder / "libmlgo_advisors.a").is_file():
                    return cls(folder / "libmlgo_advisors.a", each / "share/mlgoc/advisors")
        raise Error(
            f"there is no lib/libmlgo_advisors.a in {' or '.join(map(str, prefixes))}; "
            "install the package mlgoc-plugins, or give its place with --prefix"
        )

    def shipped(self, decision: Decision) -> Entry:
        return Entry(decision.shipped, self.sources / f"{decision.shipped}.mlir", decision, True)


def _header(path: Path, name: str) -> bytes:
    return make_header(path, Options() if is_header(path) else Options(name=name))


def read_entry(word: str) -> Entry:
    """Takes a policy's path, or `flag,path,type[:size]`."""
    types = {decision.entry_type: decision for decision in DECISIONS.values()}
    if not Path(word).exists() and (match := re.fullmatch(r"([^,]+),(.+),(\w+)(:size)?", word)):
        if match[3] not in types:
            raise Error(f"{word}: LLVM has no advisor of type '{match[3]}'; use {', '.join(types)}")
        return Entry(match[1], Path(match[2]), types[match[3]], bool(match[4]))
    path = Path(word)
    outputs = _header(path, "policy").partition(b"} in;")[2].partition(b"} out;")[0]
    for decision in DECISIONS.values():
        if f" {decision.result}[".encode() in outputs:
            is_trained = path.read_bytes().startswith(f"// {TRAINED}".encode())
            return Entry(path.stem, path, decision, is_trained)
    raise Error(
        f"the output of {path} is not named {', '.join(d.result for d in DECISIONS.values())}; "
        f"say what it decides, as in {path.stem},{path},inliner"
    )


def _write_registry(folder: Path, decision: Decision, entries: Sequence[Entry]) -> str:
    """Writes the files that MLGOAdvisors.c includes for one advisor, and returns its scopes."""
    kind, headers, rows = decision.entry_type, [], list[str]()
    flags = ["default"]
    for entry in entries:
        if entry.flag in flags or not re.fullmatch(r"[\w.+-]+", entry.flag, re.ASCII):
            raise Error(
                f"{entry.path}: the flag '{entry.flag}' is taken, or has more than letters, digits "
                f"and _.+- in it; choose another, as in mine,{entry.path},{kind}"
            )
        flags.append(entry.flag)
        headers.append(_header(entry.path, f"{kind}_Model{len(rows)}"))
        rows.append(f"MLGO_MODEL({header_name(headers[-1])}, {json.dumps(entry.flag)})\n")
    (folder / f"{kind}.h").write_bytes(b"".join(headers))
    (folder / f"{kind}.def").write_text("".join(rows) + "#undef MLGO_MODEL\n")
    scopes = "".join(f"{entry.is_for_size:d}, " for entry in entries)
    return f"static const bool {kind}_for_size[] = {{{scopes}0}};\n"


def build_plugin(kit: Kit, entries: Sequence[Entry], output: Path) -> None:
    with tempfile.TemporaryDirectory(prefix="mlgoc-") as scratch, replacing(output) as draft:
        folder = Path(scratch, "models")
        folder.mkdir()
        scopes = [
            _write_registry(folder, decision, [e for e in entries if e.decision == decision])
            for decision in DECISIONS.values()
        ]
        (folder / "for_size.h").write_text("".join(scopes))
        # The program that loads the plugin has LLVM and the C++ library, so neither is linked.
        command = [
            *shlex.split(os.environ.get("CC") or "cc"),
            *("-O2", *shlex.split(os.environ.get("CFLAGS", ""))),
            *("-shared", "-fPIC", "-fvisibility=hidden", f"-I{scratch}", f"-I{kit.sources}"),
            *(str(kit.sources / "MLGOAdvisors.c"), "-Wl,--undefined=llvmGetPassPluginInfo"),
            *(str(kit.archive), "-o", str(draft.absolute())),
        ]
        run_tool(command, "install a C compiler, or set CC to one")


def options_of(entries: Sequence[Entry]) -> list[str]:
    """The plugin's options that choose the first policy for each decision."""
    first = {entry.decision.option: entry.flag for entry in reversed(entries)}
    return [f"{option}={flag}" for option, flag in sorted(first.items())]


def compile_flags(plugin: Path | str, options: Sequence[str]) -> list[str]:
    """-Xclang keeps the options from the assembler, which loads no plugin."""
    passed = [word for option in options for word in ("-Xclang=-mllvm", f"-Xclang={option}")]
    return [f"-fpass-plugin={plugin}", *passed]


def link_flags(plugin: Path | str, options: Sequence[str]) -> list[str]:
    """lld reads options before it loads pass plugins, so it needs -load as well."""
    words = [f"--load-pass-plugin={plugin}"]
    words += [f"-mllvm={option}" for option in (f"-load={plugin}", *options)]
    return [each for word in words for each in ("-Xlinker", word)]


def write_configs(plugin: Path, entries: Sequence[Entry]) -> tuple[Path, Path]:
    """Files for `clang --config`, beside the plugin: one for any link, and one for LTO with lld."""
    place, options = f"<CFGDIR>/{plugin.name}", options_of(entries)
    compiling = compile_flags(place, options)
    # A $ marks what is only for a link.
    linking = [*compiling, "-fuse-ld=lld", *(f"${flag}" for flag in link_flags(place, options))]
    paths = plugin.with_suffix(".cfg"), plugin.with_name(f"{plugin.stem}-lld.cfg")
    for path, flags in zip(paths, (compiling, linking), strict=True):
        words = (re.sub(r"""([\s\\'"#])""", r"\\\1", flag) for flag in flags)
        write_text(path, "".join(f"{word}\n" for word in words))
    return paths
