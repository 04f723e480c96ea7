"""One row of the grades file, which can tell the grader's values from the instructor's edits.

The last column holds `v1-STUDENT-CONTENT-CHECKSUMS`: digests of the student and of the graded
notebooks, then a checksum of what the grader last wrote in each tracked column. It is ASCII, and it
travels with its row through any spreadsheet's sorting, re-encoding and stale saves.
"""

import re
import zlib
from pathlib import Path

from logreg_tools.errors import UserError
from logreg_tools.grading.feedback import read_feedback
from logreg_tools.grading.marking import MAX_SCORE
from logreg_tools.grading.submissions import Student
from logreg_tools.grading.tables import escape_formula, format_number, parse_number
from logreg_tools.lab.handouts import get_questions
from logreg_tools.lab.tasks import POINTS, POINTS_PER_QUESTION

QUESTIONS = list(get_questions())
MAX_TOTAL = MAX_SCORE + POINTS_PER_QUESTION * len(QUESTIONS)
STATE_COLUMN = "grader state"
COLUMNS = [
    *("student", "id", "late", "score", "out of", *POINTS, *QUESTIONS, "total"),
    *("notes", "file", "feedback", STATE_COLUMN),
]
_TRACKED_COLUMNS = ["student", "id", "late", "score", "total", "notes", *POINTS]
_UNKNOWN_CHECKSUM = "xxxx"


class Row:
    """A view of `cells`, whose other columns are the instructor's."""

    def __init__(self, cells: list[str], column_indices: dict[str, int]) -> None:
        self.cells, self._column_indices = cells, column_indices
        state = self[STATE_COLUMN]
        if re.match(r"v(?!1-)\d+-", state):
            raise UserError(
                f"The row of {self['student']} is from a newer grader. Upgrade this one."
            )
        match = re.fullmatch(r"v1-(\w*)-(\w*)-(\w*)", state)
        self.student_key, self.digest, checksums = match.groups() if match else ("", "", "")
        self._checksums = dict(zip(_TRACKED_COLUMNS, re.findall("....", checksums), strict=False))

    def __getitem__(self, column: str) -> str:
        return self.cells[self._column_indices[column]].strip()

    def __setitem__(self, column: str, value: str) -> None:
        self.cells[self._column_indices[column]] = escape_formula(value)

    def is_edited(self, column: str) -> bool:
        return bool(self[column]) and _compute_checksum(self[column]) != self._checksums.get(column)

    def has_instructor_content(self) -> bool:
        grader_indices = {self._column_indices[name] for name in COLUMNS if name not in QUESTIONS}
        added_cells = [cell for index, cell in enumerate(self.cells) if index not in grader_indices]
        return any(added_cells) or any(map(self.is_edited, _TRACKED_COLUMNS[1:]))

    def update(self, column: str, value: str) -> None:
        """Write `value`, unless the instructor has edited the cell."""
        is_edited = self.is_edited(column)
        self._checksums[column] = _compute_checksum(escape_formula(value))
        if not is_edited or not self.is_edited(column):
            self[column] = value

    def update_student(self, student: Student) -> None:
        self.student_key = student.key
        # Canvas's file names have "leeann" where its gradebook has "Lee, Ann".
        if re.sub(r"\W", "", self["student"]).lower() != student.name or not self.digest:
            self.update("student", student.name)
        if re.fullmatch(r"\d[.,]\d+E\+\d+", self["id"]):  # a spreadsheet has rounded it
            self["id"] = ""
        self.update("id", student.id)
        if student.is_late is not None:
            self.update("late", "yes" if student.is_late else "no")

    def update_notes(self, notes: str) -> None:
        if self.is_edited("notes") and _compute_checksum(notes) != self._checksums.get("notes"):
            self["notes"] = f"{self['notes']} | Regraded: {notes or 'no faults.'}"
        self.update("notes", notes)

    def update_sums(self, use_decimal_comma: bool) -> None:
        """A sum is empty until all its terms are valid numbers."""
        for column, terms in [("score", list(POINTS)), ("total", ["score", *QUESTIONS])]:
            if column == "score" and not all(self[term] for term in terms):
                continue  # the instructor may have deleted those columns
            numbers = [self.get_mark(term) for term in terms]
            value = None if None in numbers else sum(filter(None, numbers))
            self.update(column, format_number(value, use_decimal_comma))

    def get_mark(self, column: str) -> float | None:
        """Return None if the cell is empty, not a number, or out of range."""
        value = parse_number(self[column])
        limits = {**POINTS, **dict.fromkeys(QUESTIONS, POINTS_PER_QUESTION)}
        is_valid = value is not None and 0 <= value <= limits.get(column, value)
        return value if is_valid else None

    def recover_state(self, feedback_directory: Path) -> None:
        """For a row with no state, as release 1.0 wrote, take the baseline from its feedback."""
        self._checksums = {"student": _compute_checksum(self["student"])}
        if feedback := read_feedback(feedback_directory / Path(self["feedback"].lstrip("'")).name):
            points, text = feedback
            values = {**points, "score": sum(points.values())} if points else {}
            self._checksums |= {name: _compute_checksum(str(v)) for name, v in values.items()}
            if self["notes"] in text:
                self._checksums["notes"] = _compute_checksum(self["notes"])

    def store_state(self) -> None:
        checksums = "".join(self._checksums.get(c, _UNKNOWN_CHECKSUM) for c in _TRACKED_COLUMNS)
        self[STATE_COLUMN] = f"v1-{self.student_key}-{self.digest}-{checksums}"


def normalize_cell(cell: str) -> str:
    """Erase what saving in a spreadsheet changes: number formats, and characters beyond ASCII."""
    if (number := parse_number(cell)) is not None:
        return str(number)
    return " ".join(cell.lstrip("'").encode("ascii", "replace").decode().split())


def _compute_checksum(cell: str) -> str:
    return f"{zlib.crc32(normalize_cell(cell).encode()) & 0xFFFF:04x}"
