"""Group the files of a Canvas export, a Moodle export or a plain directory by student."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from logreg_tools.grading.archives import SubmittedFile, iterate_files
from logreg_tools.grading.notebooks import Notebook, UnreadableNotebookError, parse_notebook

# Canvas, lib/content_zipper.rb: name[_LATE]_userid, then _fileid_file, _text.html or _link.html.
_CANVAS_NAME = re.compile(
    r"(?:(?!LATE_)(?P<name>[^\sA-Z.-]*?)_)??(?P<late>LATE_)?"
    r"(?P<id>(?(name)[1-9]\d*|(?!))|anon_[a-zA-Z0-9]+)"
    r"_(?:(?P<file_id>[1-9]\d*)_.+|text\.html|link\.html)"
)
# Moodle, mod/assign/classes/downloader.php: a directory's name, or a prefix of a file's name.
_MOODLE_NAME = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_.*)?")
_NOTEBOOK_SUFFIX = re.compile(r"\.ipynb(\.json|\.txt)?$", re.IGNORECASE)  # as browsers save it


@dataclass(frozen=True)
class Student:
    name: str
    id: str = ""
    is_late: bool | None = None  # None if the export does not say

    @property
    def key(self) -> str:
        return _compute_digest(("id", self.id) if self.id else ("name", self.name))


@dataclass(frozen=True)
class Submission:
    student: Student
    path: str  # of the first notebook, or else of the first file
    digest: str  # of the notebooks' sources, without their outputs and paths
    notebooks: list[Notebook]  # the distinct copies of the lab, most written answers first
    problems: list[str]  # why other files were not read


def find_submissions(source: Path, excluded: Collection[Path] = ()) -> list[Submission]:
    """Return one submission for each student in `source`, a directory or a zip archive."""
    unsorted = {file.path: _read_notebook(file) for file in iterate_files(source, excluded)}
    contents = {path: unsorted[path] for path in sorted(unsorted)}
    groups: dict[str, tuple[Student, list[PurePosixPath]]] = {}
    for student, path in _assign_students(contents):
        known, paths = groups.get(student.key, (student, []))
        groups[student.key] = (student if student.is_late else known, [*paths, path])
    submissions = [
        _build_submission(student, {path: contents[path] for path in paths})
        for student, paths in groups.values()
    ]
    return sorted(submissions, key=lambda submission: submission.student.name.casefold())


def parse_platform_path(path: PurePosixPath) -> Student | None:
    """Return the student that Canvas or Moodle named in any part of `path`."""
    for part in path.parts:
        if match := _MOODLE_NAME.fullmatch(part):
            return Student(match["name"], match["id"] or "")
        if match := _CANVAS_NAME.fullmatch(part):
            return Student(match["name"] or match["id"], match["id"], bool(match["late"]))
    return None


type _Contents = dict[PurePosixPath, Notebook | str | None]  # the lab, a problem, or an attachment


def _read_notebook(file: SubmittedFile) -> Notebook | str | None:
    if not _NOTEBOOK_SUFFIX.search(file.path.name):
        return None
    try:
        return parse_notebook(str(file.path), file.read_bytes())
    except UnreadableNotebookError as error:
        return f"{file.path.name} {error}."


def _assign_students(contents: _Contents) -> Iterator[tuple[Student, PurePosixPath]]:
    lookalikes = _find_canvas_lookalikes(contents)
    students = {
        path: None if lookalikes.intersection(path.parts) else parse_platform_path(path)
        for path in contents
    }
    yield from ((student, path) for path, student in students.items() if student)
    yield from _assign_by_directory(contents, {path for path in contents if not students[path]})


def _find_canvas_lookalikes(paths: Collection[PurePosixPath]) -> set[str]:
    """Names such as hw_1_2_ann.ipynb beside hw_1_2_bo.ipynb: Canvas gives each file its own id."""
    names = defaultdict(set)
    for part in {part for path in paths for part in path.parts}:
        if (match := _CANVAS_NAME.fullmatch(part)) and match["file_id"]:
            names[match["id"], match["file_id"]].add(part)
    return {
        name
        for group in names.values()
        if len({re.sub(r"( \(\d+\))?\.[.\w]+$", "", name) for name in group}) > 1
        for name in group
    }


def _assign_by_directory(
    contents: _Contents, unassigned: set[PurePosixPath], depth: int = 0, prefix: str = ""
) -> Iterator[tuple[Student, PurePosixPath]]:
    """Each entry at `depth` is one student, unless it is a directory that holds a class."""
    entries: dict[str, _Contents] = defaultdict(dict)
    for path, content in contents.items():
        entries[path.parts[depth]][path] = content
    for entry, files in entries.items():
        is_directory = all(len(path.parts) > depth + 1 for path in files)
        name = re.sub(r"(?i)\.zip$", "", entry)
        if is_directory and not unassigned.issuperset(files):  # it wraps a platform's export
            yield from _assign_by_directory(files, unassigned, depth + 1, prefix)
        elif is_directory and _holds_class(files, depth + 1, is_only_entry=len(entries) == 1):
            section = prefix if len(entries) == 1 else f"{prefix}{name}/"
            yield from _assign_by_directory(files, unassigned, depth + 1, section)
        else:
            if not is_directory:
                name = PurePosixPath(_NOTEBOOK_SUFFIX.sub(".ipynb", entry)).stem
            yield from ((Student(prefix + name), path) for path in files if path in unassigned)


def _holds_class(files: _Contents, depth: int, is_only_entry: bool) -> bool:
    notebooks = [path for path, content in files.items() if content is not None]
    if any(path.parts[depth].lower() in ("lab", "lab.ipynb") for path in notebooks):
        return False
    if is_only_entry:
        return len(notebooks) > 1 or any(len(path.parts) > depth + 1 for path in notebooks)
    return len({path.parts[depth] for path in notebooks if isinstance(files[path], Notebook)}) > 2


def _build_submission(student: Student, contents: _Contents) -> Submission:
    copies = [content for content in contents.values() if isinstance(content, Notebook)]
    distinct: dict[object, Notebook] = {}
    for notebook in sorted(copies, key=_rank_notebook):
        distinct.setdefault(notebook.cells, notebook)
    notebooks = list(distinct.values())
    problems = [content for content in contents.values() if isinstance(content, str)]
    if notebooks:
        problems = [problem for problem in problems if "is not the lab" not in problem]
    elif not problems:
        names = ", ".join(path.name for path in contents)
        problems = [f"No notebook (.ipynb) was handed in, only {names[:200]}."]
    path = notebooks[0].path if notebooks else str(next(iter(contents)))
    sources = sorted(json.dumps([(c.cell_type, c.source) for c in n.cells]) for n in notebooks)
    return Submission(student, path, _compute_digest(sources or problems), notebooks, problems)


def _rank_notebook(notebook: Notebook) -> tuple[int, int, bool]:
    stub_count = sum("raise NotImplementedError" in cell.source for cell in notebook.cells)
    answer_count = sum(map(bool, notebook.answers.values()))
    return -answer_count, stub_count, not notebook.path.lower().endswith("lab.ipynb")


def _compute_digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:12]
