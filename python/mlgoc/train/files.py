"""Files that are whole or absent, whenever the process is stopped."""

import hashlib
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a path to write, which takes the place of `path` if all goes well."""
    with tempfile.TemporaryDirectory(prefix=".mlgoc-", dir=path.parent) as directory:
        yield Path(directory, path.name)
        Path(directory, path.name).replace(path)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, errors="surrogateescape")


def digest(*parts: object) -> str:
    """A name for what depends on `parts`. A path stands for its file's contents."""
    total = hashlib.sha256()
    for part in parts:
        data = part.read_bytes() if isinstance(part, Path) else repr(part).encode()
        total.update(hashlib.sha256(data).digest())
    return total.hexdigest()[:24]
