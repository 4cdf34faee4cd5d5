"""A test for each held-out program. It returns what must be the same however that was built."""

import os
import shutil
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.workspace import ROOT


@dataclass(frozen=True)
class Trial:
    command: Sequence[str | Path]
    tree: Path  # the package's sources
    folder: Path  # empty

    def run(self, *arguments: str | Path) -> bytes:
        # LevelDB's test would keep its database in /tmp.
        environment = os.environ | {"TEST_TMPDIR": str(self.folder)}
        command = [*self.command, *arguments]
        done = subprocess.run(command, cwd=self.folder, env=environment, capture_output=True)
        require(done.returncode == 0, done.stderr.decode(errors="replace"))
        return done.stdout


def require(condition: bool, message: str) -> None:
    if not condition:
        raise SystemExit(f"a held-out program failed its test: {message}")


def bzip2(trial: Trial) -> bytes:
    """As its `make test`."""
    for level in "123":
        plain, packed = (trial.tree / f"sample{level}.{suffix}" for suffix in ("ref", "bz2"))
        require(trial.run(f"-{level}c", plain) == packed.read_bytes(), plain.name)
        require(trial.run("-dc", packed) == plain.read_bytes(), packed.name)
    return b""


def libyaml(trial: Trial) -> bytes:
    output = trial.run(*sorted(trial.tree.glob("examples/*.yaml")))
    require(b"PASSED" in output and b"FAILED" not in output, output.decode())
    return output


def sqlite(trial: Trial) -> bytes:
    output = trial.run("--verify", "--size", "5", "--memdb")
    return output[output.index(b"Verification Hash") :]


def jsoncpp(trial: Trial) -> bytes:
    """A tenth of the cases of its runjsontests.py."""
    for expected in sorted(trial.tree.glob("test/data/*.expected"))[::10]:
        case = Path(shutil.copy(expected.with_suffix(".json"), trial.folder))
        trial.run(case)
        for suffix in ".actual", ".actual-rewrite":
            found = case.with_suffix(suffix).read_bytes()
            require(found.split() == expected.read_bytes().split(), case.name)
    return b""


def ninja(trial: Trial) -> bytes:
    """Its own tests are another program, so this builds a small project twice."""
    rules = "rule join\n  command = (echo $out; cat /dev/null $in) > $out\nbuild 0: join\n"
    steps = (f"build {step}: join {step // 2} {step // 3}\n" for step in range(1, 20))
    (trial.folder / "build.ninja").write_text(rules + "".join(steps))
    trial.run()
    require(b"no work to do" in trial.run(), "ninja built twice")
    return (trial.folder / "19").read_bytes() + trial.run("-t", "commands")


TESTS: dict[str, Callable[[Trial], bytes]] = {
    "bzip2": bzip2,
    "libyaml": libyaml,
    # Lua's releases hold no tests.
    "lua5.4": lambda trial: trial.run(ROOT / "bench" / "workout.lua"),
    "sqlite3": sqlite,
    "libjsoncpp": jsoncpp,
    "ninja-build": ninja,
    # These programs are tests, and abort if they fail.
    "zlib": Trial.run,
    "leveldb": Trial.run,
    "pugixml": Trial.run,
}
