"""Built libraries, kept on disk under a digest of all that went into them."""

import hashlib
import os
import shutil
import stat
import tempfile
from contextlib import suppress
from pathlib import Path

MOST_BYTES = 2 << 30
SUFFIX = ".mlgoc-so"


def _directory() -> Path | None:
    """None if the cache is off, cannot be made, or could hold code from another user."""
    chosen = os.environ.get("MLGOC_CACHE")
    if chosen == "off":
        return None
    try:
        usual = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "mlgoc")
        directory = Path(chosen or usual).absolute()
        directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        status = directory.stat()
    except (OSError, RuntimeError):
        return None
    is_open = status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
    return None if os.name == "posix" and (is_open or status.st_uid != os.geteuid()) else directory


class Entry:
    """A cache only saves time, so none of its failures is an error."""

    def __init__(self, *ingredients: bytes) -> None:
        digests = b"".join(hashlib.sha256(each).digest() for each in ingredients)
        self._key = hashlib.sha256(digests).hexdigest()
        self._directory = _directory()

    def find(self) -> Path | None:
        for path in self._directory.glob(f"{self._key}-*{SUFFIX}") if self._directory else ():
            with suppress(OSError):
                if path.name == self._name_for(path):
                    with suppress(OSError):
                        os.utime(path)
                    return path
        return None

    def keep(self, file: Path) -> None:
        if not self._directory:
            return
        with suppress(OSError), tempfile.TemporaryDirectory(dir=self._directory) as scratch:
            Path(shutil.copy(file, scratch)).replace(self._directory / self._name_for(file))
            _trim(self._directory)

    def _name_for(self, file: Path) -> str:
        """It vouches for the contents too, since loading a damaged library can crash."""
        with file.open("rb") as contents:
            return f"{self._key}-{hashlib.file_digest(contents, 'sha256').hexdigest()[:16]}{SUFFIX}"


def _trim(directory: Path) -> None:
    """Removes what was used longest ago."""
    files = [(path.stat(), path) for path in directory.glob(f"*{SUFFIX}")]
    total = 0
    for status, path in sorted(files, key=lambda file: -file[0].st_mtime_ns):
        total += status.st_size
        if total > MOST_BYTES:
            path.unlink(missing_ok=True)
