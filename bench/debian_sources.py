"""Fetches Debian source packages from the mirror that apt already uses. Needs no root."""

import os
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "mlgoc" / "debian"


@cache
def _apt_get() -> list[str]:
    """An apt-get that knows the sources of this system's Debian suites, with state of its own."""
    line = "deb-src $(REPO_URI) $(RELEASE) main"
    query = ["apt-get", "indextargets", "--format", line, "Origin: Debian", "Component: main"]
    sources = sorted(set(subprocess.check_output(query, text=True).splitlines()))
    if not sources:
        raise SystemExit("apt knows no Debian mirror: this needs Debian, after `apt-get update`")

    state = CACHE / ".apt"
    (state / "lists" / "partial").mkdir(parents=True, exist_ok=True)
    (state / "sources.list").write_text("\n".join(sources) + "\n")
    options = {
        "Dir::Etc::SourceList": state / "sources.list",
        "Dir::Etc::SourceParts": "-",
        "Dir::State::Lists": state / "lists",
        "Dir::Cache": state,
    }
    command = ["apt-get", "-qq", *(f"-o{name}={value}" for name, value in options.items())]
    subprocess.run([*command, "update"], check=True)
    return command


def fetch(package: str) -> Path:
    """The package's source tree, with Debian's patches. It is cached, so build in a copy."""
    tree = CACHE / package
    if not tree.is_dir():
        command = [*_apt_get(), "source", "--only-source", package]
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            subprocess.run(command, cwd=scratch, check=True, stdout=subprocess.DEVNULL)
            shutil.move(next(path for path in Path(scratch).iterdir() if path.is_dir()), tree)
    return tree
