"""Fill in a copy of a gradebook that Canvas or Moodle exported.

The layouts follow Canvas's lib/gradebook_exporter.rb and Moodle's mod/assign/gradingtable.php.
"""

import codecs
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import dropwhile
from pathlib import Path

from logreg_tools.errors import UserError
from logreg_tools.files import write_file_atomically
from logreg_tools.grading.rows import MAX_TOTAL, Row
from logreg_tools.grading.submissions import Student
from logreg_tools.grading.tables import Table, format_number, parse_number, parse_table


@dataclass(frozen=True, eq=False)
class Entry:
    """One student's row in the gradebook."""

    cells: list[str]
    student: Student
    maximum: str = ""  # the assignment's points, if the file gives them
    aliases: Sequence[str] = ()  # a login, an email address or, in Moodle, a group


class Gradebook:
    def __init__(self, path: Path, column_name: str | None) -> None:
        self.path = path
        self._has_groups = False
        content = path.read_bytes()
        self._encoding = "utf-8-sig" if content.startswith(codecs.BOM_UTF8) else "utf-8"
        table = parse_table(content, path)
        rows = [cells for cells in table.rows if any(map(str.strip, cells))]
        rows = list(dropwhile(lambda cells: sum(map(bool, cells)) < 3, rows))  # a title, or "sep=;"
        if len(rows) < 2:
            raise UserError(f"{path} lists no students. Give the CSV that the platform exported.")
        self._header = [cell.strip() for cell in rows[0]]
        self._table = Table(rows)  # with commas, which is all that older Moodles import
        if self._header[:2] in (["Student", "ID"], ["LastName", "FirstName"]):
            self._table.delimiter = ";" if table.delimiter == ";" else ","
            self._read_canvas(rows[1:], column_name)
        elif self._header[0] == "First name":
            self._read_moodle_grades(rows[1:], column_name)
        elif all(re.fullmatch(r"\D+\d+\s*", cells[0]) for cells in rows[1:]):
            self._read_moodle_worksheet(rows[1:], column_name)
        else:
            raise UserError(
                f"{path} is not a Canvas gradebook, a Moodle grading worksheet or a Moodle grade "
                f"export: its first columns are {', '.join(self._header[:3])}."
            )

    def complete_student(self, student: Student) -> Student:
        """Add what file names lack: Canvas's full name, and Moodle's lateness."""
        for entry in self._find_entries(student.name, student.id)[:1]:
            if student.is_late is None:
                return replace(student, is_late=entry.student.is_late)
            return replace(student, name=entry.student.name)
        return student

    def write_copy(self, path: Path, rows: Sequence[Row], column: str, maximum: int) -> list[str]:
        """Fill in `column` of `rows`, which is out of `maximum`. Return the lines to report."""
        matches = {row: self._find_entries(row["student"], row["id"]) for row in rows}
        match_counts = Counter(entry for entries in matches.values() for entry in entries)
        names_by_issue: dict[str, list[str]] = {}
        filled_count = 0

        def report(issue: str, name: str) -> None:
            names_by_issue.setdefault(issue, []).append(name)

        for row, entries in matches.items():
            label, mark = f"{row['student']} {row['id']}".strip(), row.get_mark(column)
            if not entries or any(match_counts[entry] > 1 for entry in entries):
                report("No single match in the gradebook", label)
            elif mark is None:
                report(f"Not filled in, as their {column} is empty", label)
            else:
                for entry in entries:
                    scale = (parse_number(entry.maximum) or maximum) / maximum
                    old = entry.cells[self._column_index].strip(" -")
                    new = format_number(mark * scale, use_decimal_comma="," in entry.maximum)
                    if old and parse_number(old) is None:  # such as Canvas's EX, for excused
                        report("Left as it was", f"{label} ({old})")
                        continue
                    if old and parse_number(old) != parse_number(new):
                        report("Changed", f"{label} ({old} to {new})")
                    entry.cells[self._column_index] = new
                    filled_count += 1
        for entry in self._entries:
            if entry not in match_counts:
                report("In the gradebook, with no submission", entry.student.name)
        write_file_atomically(path, self._table.encode(self._encoding))
        target = parse_number(self._entries[0].maximum) or maximum
        scaling = (
            f"out of {maximum}" if target == maximum else f"scaled from {maximum} to {target:g}"
        )
        heading = self._header[self._column_index]
        return [
            f"{path}: {filled_count} filled in under “{heading}”, {scaling}.",
            *(f"  {issue}: {'; '.join(names)}" for issue, names in names_by_issue.items()),
        ]

    def _read_canvas(self, rows: list[list[str]], column_name: str | None) -> None:
        id_index = 1 if self._header[0] == "Student" else 2
        points_rows = (cells for cells in rows if "Points Possible" in cells[0])
        points = next(points_rows, [""] * len(self._header))
        indices = [i for i, name in enumerate(self._header) if re.search(r" \(\d+\)$", name)]
        likely = [index for index in indices if parse_number(points[index]) == MAX_TOTAL]
        self._select_column(indices, column_name, likely)
        alias_indices = [i for i, name in enumerate(self._header) if name.startswith("SIS ")]
        self._entries = [
            Entry(
                cells,
                Student(
                    ", ".join(cells[:id_index]).strip(), re.sub(r"[.,]0+$|\s", "", cells[id_index])
                ),
                points[self._column_index],
                [cells[index] for index in alias_indices],
            )
            for cells in rows
            if cells[id_index].strip()
        ]
        if not self._entries:
            raise UserError(f"{self.path} lists no students.")

    def _read_moodle_worksheet(self, rows: list[list[str]], column_name: str | None) -> None:
        indices = list(range(1, len(self._header) - 1))
        self._select_column(
            indices, column_name, [i for i in indices if self._header[i] == "Grade"]
        )
        index = self._column_index
        if parse_number(rows[0][index + 1]) is None:
            raise UserError(
                f"In {self.path}, “{self._header[index]}” is not followed by a maximum grade. "
                "Set the assignment's grade type to Point, and download the worksheet again."
            )
        self._entries, self._has_groups = [], True
        for cells in rows:
            fields = dict(zip(self._header, cells, strict=True))
            is_late = bool(re.search(r" late\b", fields["Status"])) if "Status" in fields else None
            name = cells[0] if self._header[1] == "Status" else cells[1]  # anonymous submissions
            student = Student(name, re.sub(r"\D", "", cells[0]), is_late)
            self._entries.append(Entry(cells, student, cells[index + 1], cells[2:index]))

    def _read_moodle_grades(self, rows: list[list[str]], column_name: str | None) -> None:
        indices = [i for i, name in enumerate(self._header) if re.match(r".+: .+\(Real\)$", name)]
        self._select_column(indices, column_name, [])
        self._entries = [
            Entry(cells, Student(" ".join(cells[:2])), aliases=cells[2 : indices[0]])
            for cells in rows
        ]

    def _select_column(self, indices: list[int], name: str | None, likely: list[int]) -> None:
        matches = likely or indices
        if name:
            titles = {i: re.sub(r" \(\w+\)$", "", self._header[i]).casefold() for i in indices}
            matches = [i for i in indices if titles[i] == name.casefold()] or [
                i for i in indices if name.casefold() in self._header[i].casefold()
            ]
        if len(matches) != 1:
            choices = "".join(f"\n  {self._header[index]}" for index in indices)
            raise UserError(
                f"Which column of {self.path} is the lab's? Name one with --gradebook-column:"
                + (choices or " it has no assignment. Create one, and export the file again.")
            )
        self._column_index = matches[0]

    def _find_entries(self, name: str, student_id: str) -> list[Entry]:
        """Return one entry, or a Moodle group's members, or none if the match is ambiguous."""
        words = _split_name(name)
        by_alias = [e for e in self._entries if words and words in map(_split_name, e.aliases)]
        by_name = [entry for entry in self._entries if _split_name(entry.student.name) == words]
        if self._has_groups and by_alias and not by_name:
            return by_alias  # a group's id may equal that of an unrelated participant
        if student_id and self._entries[0].student.id:
            return [entry for entry in self._entries if entry.student.id == student_id]
        matches = list({*by_name, *by_alias})
        return matches if len(matches) == 1 else []


@cache
def _split_name(name: str) -> list[str]:
    """The words of `name`, whatever their order, case and punctuation."""
    # Moodle drops these characters from its file names.
    name = re.sub(r"""['’"`&<>|:/\\]""", "", unicodedata.normalize("NFC", name).casefold())
    return sorted(re.findall(r"[^\s,._-]+", name))
