"""Put a submission's marks into words: a feedback file, and one line of notes."""

import itertools
import re
from pathlib import Path

from logreg_book.checking.report import format_verdict
from logreg_tools.grading.marking import MAX_SCORE, Marks
from logreg_tools.grading.submissions import Student
from logreg_tools.lab.tasks import POINTS


def format_notes(marks: Marks) -> str:
    summaries = {"waiting": "no answer", "wrong": "wrong answer"}
    names_by_reason: dict[str, list[str]] = {}
    for name, verdict in marks.verdicts.items():
        if verdict.status != "passed":
            reason = summaries.get(verdict.status, verdict.message.rstrip("."))
            names_by_reason.setdefault(reason, []).append(name)
    parts = [f"{', '.join(names)}: {reason}." for reason, names in names_by_reason.items()]
    line = " ".join([*(parts if marks.verdicts else ["Not marked."]), *marks.problems])
    return " ".join("".join(c if c.isprintable() else " " for c in line[:1000]).split())


def write_feedback(directory: Path, student: Student, marks: Marks) -> str:
    """Return the file's name. A file with other contents is never replaced."""
    stem = re.sub(r'[\\/:*?"<>|]', "_", f"{student.name} {student.id}".strip())
    stem = stem.encode()[:200].decode(errors="ignore")
    content = _format_feedback(marks).encode(errors="replace")
    paths = (directory / f"{stem}{f' ({n})' if n > 1 else ''}.txt" for n in itertools.count(1))
    path = next(path for path in paths if not path.exists() or path.read_bytes() == content)
    path.write_bytes(content)
    return path.name


def read_feedback(path: Path) -> tuple[dict[str, int], str] | None:
    """Return the points in a feedback file and its text on one line, or None if it is gone."""
    try:
        text = path.read_text(encoding="utf-8", errors="replace")
    except (OSError, ValueError):
        return None
    pairs = re.findall(r"^(\w+): (\d+) of \d+$", text, re.MULTILINE)
    return {name: int(points) for name, points in pairs if name in POINTS}, " ".join(text.split())


def _format_feedback(marks: Marks) -> str:
    parts = [f"Feedback on {marks.path}"]
    if marks.score is None:
        parts.append("Not marked.")
    else:
        parts.append(f"Your functions earned {marks.score} of {MAX_SCORE} points.")
    for name, verdict in marks.verdicts.items():
        text = f"✓ {verdict.message}" if verdict.status == "passed" else format_verdict(verdict)
        parts.append(f"{name}: {marks.points[name]} of {POINTS[name]}\n{text}")
    if marks.verdicts and marks.problems:
        parts.append(
            "What follows costs nothing unless one of your functions needed that code.\n"
            "The experiments of Part 2 are not run, so a cell that uses their results fails too."
        )
    return "\n\n".join([*parts, *marks.problems]) + "\n"
