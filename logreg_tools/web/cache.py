"""A per-user cache of immutable directories, which concurrent builds can share."""

import hashlib
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

import platformdirs


def hash_contents(contents: Iterable[bytes]) -> str:
    digests = b"".join(hashlib.sha256(content).digest() for content in contents)
    return hashlib.sha256(digests).hexdigest()[:16]


def ensure_cached(name: str, inputs: Iterable[bytes], build: Callable[[Path], object]) -> Path:
    """Return the directory that `build` fills, calling it only for new `inputs`."""
    root = platformdirs.user_cache_path("logreg-book", ensure_exists=True)
    entry = root / f"{name}-{hash_contents(inputs)}"
    if entry.is_dir():
        return entry
    with tempfile.TemporaryDirectory(dir=root) as temporary_directory:
        output_directory = Path(temporary_directory, name)
        output_directory.mkdir()
        build(output_directory)
        try:
            output_directory.rename(entry)  # atomic, so an interrupted build leaves no entry
        except OSError:
            if not entry.is_dir():  # otherwise a concurrent build made the same entry first
                raise
    return entry


def read_directory(directory: Path) -> dict[str, bytes]:
    """Every file under `directory`, by its relative POSIX path, in sorted order."""
    paths = {path.relative_to(directory).as_posix(): path for path in directory.rglob("*")}
    return {name: paths[name].read_bytes() for name in sorted(paths) if paths[name].is_file()}
