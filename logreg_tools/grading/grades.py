"""The grades file. Each save merges this run's results into what is on disk at that moment."""

import shutil
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from logreg_tools.errors import UserError
from logreg_tools.grading.feedback import format_notes, write_feedback
from logreg_tools.grading.marking import MAX_SCORE, Marks
from logreg_tools.grading.rows import COLUMNS, QUESTIONS, STATE_COLUMN, Row, normalize_cell
from logreg_tools.grading.submissions import Submission, parse_platform_path
from logreg_tools.grading.tables import Table, parse_number, parse_table
from logreg_tools.lab.tasks import POINTS

_SETTLE_SECONDS = 0.25  # for a spreadsheet to finish writing the file


class GradesFile:
    def __init__(self, path: Path, feedback_directory: Path, submissions: Sequence[Submission]):
        self.path, self.feedback_directory = path, feedback_directory
        self.submissions = {submission.student.key: submission for submission in submissions}
        self.reports: dict[str, str] = {}  # what this run changed, by student key or topic
        self._results: dict[str, Marks] = {}
        self._content = self._read_bytes()
        self._load_table()

    def list_pending(self) -> list[Submission]:
        """Return the submissions that are new or changed, or that a worker left unmarked."""
        return [
            submission
            for key, submission in self.submissions.items()
            if not (rows := self._rows_by_key[key])
            or rows[0].digest != submission.digest
            or (submission.notebooks and not rows[0]["score"])
        ]

    def add_result(self, submission: Submission, marks: Marks) -> None:
        self._results[submission.student.key] = marks

    def save(self) -> None:
        """All results are merged each time, since a spreadsheet may have saved a stale copy."""
        self.feedback_directory.mkdir(parents=True, exist_ok=True)
        while True:
            while (content := self._read_bytes()) != self._content:
                self._content = content
                time.sleep(_SETTLE_SECONDS)
            self._load_table()
            self._merge_results()
            # Without the byte-order mark, Excel garbles every name that is not ASCII.
            merged = self._table.encode("utf-8-sig")
            if merged == content:
                return
            draft = self.feedback_directory / ".grades.part"
            draft.write_bytes(merged)
            if self._read_bytes() == content:
                if content is not None:
                    draft.chmod(self.path.stat().st_mode)
                    self._back_up_legacy_encoding()
                draft.replace(self.path)
                self._content = merged
                return

    def list_warnings(self) -> list[str]:
        """Describe the cells and rows that only the instructor can put right."""
        warnings = []
        for row in filter(lambda row: row[STATE_COLUMN], self.rows):
            for column in ["score", *POINTS, *QUESTIONS, "total"]:
                if row[column] and row.get_mark(column) is None:
                    warnings.append(f"{row['student']}: {column} is {row[column]!r}, not a mark.")
        for first, *others in filter(None, self._rows_by_key.values()):
            if others:
                warnings.append(f"{first['student']} has {len(others) + 1} rows. Keep only one.")
        matched = {row for rows in self._rows_by_key.values() for row in rows}
        if absent := [row["student"] for row in self.rows if row["file"] and row not in matched]:
            warnings.append(f"Kept, though not among these submissions: {'; '.join(absent)}.")
        return warnings

    def _back_up_legacy_encoding(self) -> None:
        """Such an encoding is a guess, and a wrong guess would damage the instructor's text."""
        if not (encoding := self._table.source_encoding).startswith("utf"):
            backup = shutil.copy(self.path, self.path.with_suffix(".csv.bak"))
            self.reports["encoding"] = f"Converted from {encoding} to UTF-8. Your file is {backup}."

    def _read_bytes(self) -> bytes | None:
        try:
            return self.path.read_bytes()
        except FileNotFoundError:
            return None

    def _load_table(self) -> None:
        table = (
            Table([[*COLUMNS]]) if self._content is None else parse_table(self._content, self.path)
        )
        self._table = table
        header_index = _add_missing_columns(table, self.path)
        header = _normalize_header(table.rows[header_index])
        self._column_indices = {column: header.index(column) for column in COLUMNS}
        rows = [Row(cells, self._column_indices) for cells in table.rows[header_index + 1 :]]
        self.rows = [row for row in rows if row["student"] or row[STATE_COLUMN]]
        self._rows_by_key: dict[str, list[Row]] = defaultdict(list)
        for row in self.rows:
            if row["file"] and not row[STATE_COLUMN]:
                row.recover_state(self.feedback_directory)
            if (key := row.student_key or self._infer_student_key(row)) in self.submissions:
                self._rows_by_key[key].append(row)
        for rows in self._rows_by_key.values():
            rows.sort(key=lambda r: (not r.digest, not r.is_edited("score"), not r["score"]))

    def _infer_student_key(self, row: Row) -> str:
        """For a row from release 1.0, which had one for each file, or a row added by hand."""
        student = parse_platform_path(PurePosixPath(row["file"].lstrip("'")))
        if student and student.key in self.submissions:
            return student.key
        students = [submission.student for submission in self.submissions.values()]
        name = row["student"].removeprefix("'")
        for matches in (
            [s for s in students if s.id and s.id == row["id"]],
            [s for s in students if f"{name}/".startswith(f"{s.name}/")],
            [s for s in students if normalize_cell(s.name) == normalize_cell(name)],
        ):
            if len(matches) == 1 and not (row["id"] and matches[0].id not in ("", row["id"])):
                return matches[0].key
        return ""

    def _merge_results(self) -> None:
        use_decimal_comma = self._table.delimiter == ";"
        for key, submission in self.submissions.items():
            rows = self._rows_by_key[key]
            if key in self._results and not rows:
                rows.append(self._insert_row(submission.student.name))
            if not rows:
                continue
            rows[0].update_student(submission.student)
            if key in self._results:
                self._merge_marks(rows[0], submission, self._results[key], use_decimal_comma)
            for row in rows[1:]:
                if not row.digest and not row.has_instructor_content():
                    rows.remove(row)
                    self.rows.remove(row)
                    self._table.rows[:] = [c for c in self._table.rows if c is not row.cells]
        for row in self.rows:
            if (
                row["file"]
                or row[STATE_COLUMN]
                or all(row.get_mark(q) is not None for q in QUESTIONS)
            ):
                row.update_sums(use_decimal_comma)
                row.store_state()

    def _merge_marks(
        self, row: Row, submission: Submission, marks: Marks, use_decimal_comma: bool
    ) -> None:
        previous_score, previous_digest = row["score"] or "no score", row.digest
        is_legacy = bool(row["file"]) and not previous_digest
        row.digest = submission.digest
        has_same_points = all(parse_number(row[name]) == marks.points.get(name) for name in POINTS)
        if has_same_points and is_legacy:
            for name, points in marks.points.items():
                row.update(name, str(points))
            return
        if is_legacy and marks.score is None:
            report = f"keeps its {previous_score}, but cannot be regraded. {format_notes(marks)}"
        else:
            if has_same_points and previous_digest == row.digest and row["notes"]:
                return
            for name in POINTS:
                row.update(name, str(marks.points.get(name, "")))
            if marks.score is None:
                row.update("score", "")
            row.update_notes(format_notes(marks))
            row.update_sums(use_decimal_comma)
            row["out of"], row["file"] = str(MAX_SCORE), marks.path
            row["feedback"] = write_feedback(self.feedback_directory, submission.student, marks)
            if not is_legacy and previous_digest in ("", row.digest):
                return
            report = _describe_regrade(row, previous_score, marks, is_legacy)
        self.reports.setdefault(submission.student.key, f"{row['student']}: {report}")

    def _insert_row(self, name: str) -> Row:
        """Alphabetically, without disturbing any order that the instructor chose."""
        row = Row([""] * len(self._table.rows[0]), self._column_indices)
        later = (r for r in self.rows if r["file"] and r["student"].casefold() > name.casefold())
        if successor := next(later, None):
            self._table.rows.insert(self._table.rows.index(successor.cells), row.cells)
        else:
            self._table.rows.append(row.cells)
        self.rows.insert(self.rows.index(successor) if successor else len(self.rows), row)
        return row


def _describe_regrade(row: Row, previous_score: str, marks: Marks, is_legacy: bool) -> str:
    cause = "regraded by this release" if is_legacy else "resubmitted and regraded"
    score = "no score" if marks.score is None else marks.score
    report = f"{cause}, from {previous_score} to {score}."
    columns = [name for name in ["score", *POINTS, "total"] if row.is_edited(name)]
    if kept := [f"{name} {row[name]}" for name in [*columns, *QUESTIONS] if row[name]]:
        report += f" Check your entries, which were kept: {', '.join(kept)}."
    return report


def _normalize_header(cells: list[str]) -> list[str]:
    """Map each spelling of a grader's column, such as "Row weights", to its name."""
    columns = {column.replace("_", " "): column for column in COLUMNS}
    return [columns.get(cell.strip().casefold().replace("_", " "), "") for cell in cells]


def _add_missing_columns(table: Table, path: Path) -> int:
    """Insert each missing column after its predecessor. Return the index of the header row."""
    headers = map(_normalize_header, table.rows)
    index = next((i for i, names in enumerate(headers) if {"student", "score"} <= {*names}), None)
    if index is None:
        raise UserError(
            f"{path} cannot be resumed: it has no columns named student and score. "
            "It is unchanged. Restore those names, or choose another file with --out."
        )
    column_index = 0
    for column in COLUMNS:
        header = _normalize_header(table.rows[index])
        if column not in header:
            for cells in table.rows:
                cells.insert(len(cells) if column == STATE_COLUMN else column_index, "")
            table.rows[index][-1 if column == STATE_COLUMN else column_index] = column
        column_index = _normalize_header(table.rows[index]).index(column) + 1
    return index
