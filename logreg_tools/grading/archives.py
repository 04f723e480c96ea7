"""List the files of a directory or a zip archive alike. Nothing is extracted to disk."""

import contextlib
import os
import re
import unicodedata
import zipfile
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from io import BytesIO, FileIO
from pathlib import Path, PurePosixPath
from typing import IO

from logreg_tools.errors import UserError
from logreg_tools.grading.notebooks import UnreadableNotebookError

MAX_FILE_MEGABYTES = 250
_IGNORED_NAMES = {
    *("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"),
    *("lab_cases.json", "lab_checks.py", "lab_plots.py", "logreg_book", "logreg_core.py"),
}


@dataclass(frozen=True)
class SubmittedFile:
    path: PurePosixPath  # inside the export, and safe to print
    size: int = 0
    open_stream: Callable[[], IO[bytes]] = BytesIO  # empty for a directory or a broken link

    def read_bytes(self) -> bytes:
        if self.size > MAX_FILE_MEGABYTES * 2**20:
            raise UnreadableNotebookError(f"is over {MAX_FILE_MEGABYTES} MB: clear its outputs")
        try:
            with self.open_stream() as stream:
                return stream.read(self.size)  # bounds the memory even if an archive lies
        except Exception as error:  # each decompressor has its own exception
            raise UnreadableNotebookError(f"cannot be opened ({error})") from None


def iterate_files(source: Path, excluded: Collection[Path]) -> Iterator[SubmittedFile]:
    """Zip archives count as directories. Each file is readable until the next is requested."""
    if source.is_dir():
        yield from _walk_directory(source, PurePosixPath(), excluded)
    elif archive := _open_archive(source):
        yield from _walk_archive(archive, PurePosixPath(), is_nested=False)
    else:
        raise UserError(f"{source} is not a directory or a zip archive, or it is damaged.")


def _walk_directory(
    directory: Path, prefix: PurePosixPath, excluded: Collection[Path]
) -> Iterator[SubmittedFile]:
    for entry in directory.iterdir():
        if entry in excluded or _is_ignored_name(entry.name):
            continue
        path = prefix / _escape_name(os.fsencode(entry.name).decode(errors="backslashreplace"))
        if entry.is_file():
            if path.suffix.lower() == ".zip" and (archive := _open_archive(entry)):
                members = _walk_archive(archive, path, is_nested=False)
                yield from _ensure_nonempty(members, SubmittedFile(path))
            else:
                yield SubmittedFile(path, entry.stat().st_size, partial(FileIO, entry))
        elif entry.is_dir() and not entry.is_symlink():
            files = _walk_directory(entry, path, excluded)
            holds_output = any(output.is_relative_to(entry) for output in excluded)
            yield from files if holds_output else _ensure_nonempty(files, SubmittedFile(path))
        else:
            yield SubmittedFile(path)


def _walk_archive(
    archive: zipfile.ZipFile, prefix: PurePosixPath, is_nested: bool
) -> Iterator[SubmittedFile]:
    with archive:
        for member in archive.infolist():
            parts = [part for part in re.split(r"[/\\]", member.filename) if part not in ("", ".")]
            if not parts or member.is_dir() or any(map(_is_ignored_name, parts)):
                continue
            path = prefix.joinpath(*map(_escape_name, parts))
            file = SubmittedFile(path, member.file_size, partial(archive.open, member))
            if path.suffix.lower() == ".zip" and not is_nested and (inner := _open_archive(file)):
                yield from _ensure_nonempty(_walk_archive(inner, path, is_nested=True), file)
            else:
                yield file


def _open_archive(source: Path | SubmittedFile) -> zipfile.ZipFile | None:
    try:
        stream = source if isinstance(source, Path) else BytesIO(source.read_bytes())
        with contextlib.suppress(UnicodeDecodeError):  # macOS writes UTF-8 names without the flag
            return zipfile.ZipFile(stream, metadata_encoding="utf-8")
        return zipfile.ZipFile(stream)
    except (UnreadableNotebookError, zipfile.BadZipFile, NotImplementedError, OSError, ValueError):
        return None


def _ensure_nonempty(
    files: Iterator[SubmittedFile], default: SubmittedFile
) -> Iterator[SubmittedFile]:
    """A student who hands in an empty directory or archive still gets a row."""
    yield next(files, default)
    yield from files


def _is_ignored_name(name: str) -> bool:
    return name.startswith(".") or name in _IGNORED_NAMES


def _escape_name(name: str) -> str:
    """Compose accents, which macOS decomposes, and spell out control characters."""
    name = unicodedata.normalize("NFC", name)
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda match: f"\\x{ord(match[0]):02x}", name)
