"""Write files into a user's directory without overwriting their edits.

The directory's `.logreg-book.json` maps each file's name to the SHA-256 of what was last written
there. A file that still matches is unmodified, and may be replaced or removed. During a write, an
entry is a list of the old and the new hash, so that an interruption leaves the record true.
"""

import hashlib
import json
import os
import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from logreg_tools.errors import UserError

RECORD_FILE = ".logreg-book.json"


@dataclass
class WriteResult:
    directory: Path
    written: list[str] = field(default_factory=list)
    current: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)

    def summary(self) -> str:
        counts = f"{len(self.written)} written, {len(self.current)} up to date"
        removed = f", {len(self.removed)} obsolete and removed" if self.removed else ""
        lines = [f"{self.directory}: {counts}{removed}."]
        if self.kept:
            lines.append("Kept, because you have changed them:")
            lines += [f"  {name}" for name in self.kept]
            lines.append("For a fresh copy of one, rename it and run this command again.")
        return "\n".join(lines)


def write_files(
    directory: Path, files: Mapping[str, bytes], prune: Callable[[str], bool] = lambda name: False
) -> WriteResult:
    """Write `files`, which maps names such as "data/loans.csv" to their contents.

    An unmodified file of an earlier call that `files` lacks is removed if `prune(name)` is true.
    """
    if directory.exists() and not directory.is_dir():
        raise UserError(f"{directory} is a file. Name a new or existing directory.")
    record, result = _read_record(directory), WriteResult(directory)
    new_hashes, pending = {name: _hash_content(content) for name, content in files.items()}, {}
    for name, new_hash in new_hashes.items():
        path = directory / name
        if (old_hash := _hash_file(path)) == new_hash:
            result.current.append(name)
        elif _is_unmodified(path, record.get(name)) or not os.path.lexists(path):
            result.written.append(name)
            pending[name] = [old_hash, new_hash]
        else:
            result.kept.append(name)
    _write_record(directory, record | pending)

    for name in [name for name in record if name not in files and prune(name)]:
        path = directory / name
        is_inside = path.resolve().is_relative_to(directory.resolve())
        if is_inside and _is_unmodified(path, record[name]):
            path.unlink()
            result.removed.append(name)
            del record[name]
            with suppress(OSError):  # raised unless the directory is now empty
                os.removedirs(path.parent)
    for name in result.written:
        write_file_atomically(directory / name, files[name])
    _write_record(directory, record | {n: new_hashes[n] for n in result.written + result.current})
    return result


def write_file_atomically(path: Path, content: bytes) -> None:
    """A partial file would be mistaken for a user's edit, or for a complete cache entry."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = path.with_name(f".{path.name}.{uuid.uuid4().hex}.part")
    try:
        temporary_path.write_bytes(content)
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)


def _is_unmodified(path: Path, entry: Any) -> bool:
    hashes = entry if isinstance(entry, list) else [entry]
    return path.is_file() and not path.is_symlink() and _hash_file(path) in hashes


def _read_record(directory: Path) -> dict[str, Any]:
    try:
        record = json.loads((directory / RECORD_FILE).read_bytes())
    except (FileNotFoundError, ValueError):
        return {}
    return record if isinstance(record, dict) else {}


def _write_record(directory: Path, record: dict[str, Any]) -> None:
    content = json.dumps(record, indent=1, sort_keys=True)
    write_file_atomically(directory / RECORD_FILE, content.encode())


def _hash_file(path: Path) -> str | None:
    return _hash_content(path.read_bytes()) if path.is_file() else None


def _hash_content(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
