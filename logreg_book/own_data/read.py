"""Step 1: read a text file or a workbook, and find the table in it, without titles or totals."""

import csv
import importlib
import io
import re
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count, islice, zip_longest
from pathlib import Path
from typing import Any

from logreg_book.own_data.arguments import Arguments, Finding, QuestionError, format_values
from logreg_book.own_data.numerals import detect_mark, get_valid_marks

MAX_CELLS, MAX_COLUMNS, MAX_MEGABYTES, MAX_UNZIPPED_MEGABYTES = 10_000_000, 1_000, 250, 600
MISSING_WORDS = {"", "n/a", "n.a.", "nan", "null", "<na>", "?", ".", "--", "–", "—"}
MISSING_WORDS |= {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
AMBIGUOUS_WORDS = {"na", "-"}  # missing among numbers, but also North America and rhesus negative
_HEAD_ROW_COUNT = 50  # searched for the column names, and not counted towards MAX_CELLS
_SAVE_AS = 'Save it as "CSV UTF-8" or as .xlsx.'
_OTHER_FORMATS = {b"\x1f\x8b": "gzip", b"PAR1": "Parquet", b"%PDF": "PDF", b"$FL2": "SPSS"}
_TOTAL = re.compile(r"(grand |sub-?)?(totals?|sum|summe|gesamt|average|mean|итого)\b", re.I)
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))


@dataclass(frozen=True)
class Budget:
    """The size limit of a read, and the receiver of its progress from 0 to 1."""

    max_cells: int = MAX_CELLS
    on_progress: Callable[[float], None] = lambda fraction: None

    def check_shape(self, row_count: int, width: int) -> None:
        check_limit(width, MAX_COLUMNS, "columns")
        check_limit((row_count - _HEAD_ROW_COUNT) * width, self.max_cells, "cells")


class Table:
    """The non-blank rows, by column. `indices` maps names to columns; `rows` selects the data."""

    def __init__(self, rows: Iterator[Any], total: int, budget: Budget, delimiter: str) -> None:
        self.delimiter, self.sheet, self.rows = delimiter, "", slice(0)
        self.row_numbers, self.row_count, self.width = list[int](), 0, 0
        self.findings: list[Finding] = []
        self.indices: dict[str, int] = {}
        self.unnamed: set[str] = set()
        self._blocks: list[tuple[int, list[Any]]] = []
        head = tail = list[Any]()
        pack = "\0".join if delimiter else tuple  # joined text takes a sixth of the memory
        while block := list(islice(rows, 10_000 // (self.width or 200) + 20)):  # fits the cache
            is_filled = [any(row) or row.count("") < len(row) for row in block]
            self.row_numbers += compress(count(self.row_count + 1), is_filled)
            self.row_count, block = self.row_count + len(block), list(compress(block, is_filled))
            head, tail = (head + block)[:_HEAD_ROW_COUNT], (tail + block)[-20:]
            self.width = max([self.width, *map(len, block)])
            budget.check_shape(total, self.width)
            self._blocks.append((len(block), list(map(pack, zip_longest(*block, fillvalue="")))))
            budget.on_progress(min(self.row_count / total, 1))
        self.head, self.tail = ([[*map(format_cell, row)] for row in end] for end in (head, tail))

    def get_column(self, index: int) -> list[Any]:
        cells: list[Any] = []
        for row_count, columns in self._blocks:
            part = columns[index] if index < len(columns) else [""] * row_count
            cells += part.split("\0") if isinstance(part, str) else part
        return cells

    def get_cells(self, name: str) -> list[Any]:
        return self.get_column(self.indices[name])[self.rows]

    def find_column(self, key: str | int, wildcard: str | None = None) -> str:
        """The name of the column with this name or, failing that, this index."""
        names = [format_cell(key)] if format_cell(key) in self.indices else list(self.indices)
        if len(matches := [name for name in names if fold_cell(name) == fold_cell(key)]) == 1:
            return matches[0]
        if key == wildcard or (isinstance(key, int) and -len(names) <= key < len(names)):
            return names[key] if isinstance(key, int) else key
        advice = " ".join(["Or set header=, encoding= or delimiter=.", *map(str, self.findings)])
        raise ValueError(f"No column {key!r}. Choose from {format_values(names, 60)}. {advice}")

    @cached_property
    def conventions(self) -> set[str | None]:
        """The decimal marks and the ambiguous words that occur in the numeric columns."""
        found: set[str | None] = set()
        for cells in map(self.get_cells, self.indices):
            if _is_numeric(list(map(format_cell, set(cells[:50])))):
                texts = [cell.strip().lower() for cell in cells if isinstance(cell, str)]
                found |= {detect_mark(texts), *AMBIGUOUS_WORDS.intersection(texts)}
        return found


def format_cell(cell: Any) -> str:
    """The cell as it looks: one form of each accent, single spaces, nothing invisible."""
    if not isinstance(cell, str):
        return str(cell).upper() if isinstance(cell, bool) else str(cell).removesuffix(".0")
    text = cell if cell.isascii() else unicodedata.normalize("NFC", cell).translate(_INVISIBLE)
    return " ".join(text.split())


def fold_cell(cell: Any) -> str:
    return unicodedata.normalize("NFKC", format_cell(cell)).casefold()


def check_limit(amount: float, limit: int, unit: str) -> None:
    if amount > limit:
        raise ValueError(f"Too large: the limit is {limit:,} {unit}. Use fewer columns or rows.")


def read_bytes(path: str | Path) -> bytes:
    check_limit((path := Path(path).expanduser()).stat().st_size / 1e6, MAX_MEGABYTES, "MB")
    return path.read_bytes()


def read_table(content: bytes, arguments: Arguments, budget: Budget) -> Table:
    """Of several sheets, the first with a plausible target column, or else the longest."""
    if name := _OTHER_FORMATS.get(content[:4]) or _OTHER_FORMATS.get(content[:2]):
        raise ValueError(f"The file is in {name} format, which is not supported. {_SAVE_AS}")
    if not content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _find_data(_read_text(content, arguments, budget), arguments)
    tables, error = [], ValueError("The workbook has no visible sheet. Set sheet=.")
    for table in _read_sheets(content, arguments.get("sheet"), budget):
        try:
            tables.append(_find_data(table, arguments))
            cells = table.get_cells(table.find_column(arguments.get("target", "")))
            if len(set(cells)) < len(cells):  # a codebook's columns seldom repeat a value
                return table
        except ValueError as caught:
            error = caught
    if not tables:
        raise error
    return max(tables, key=lambda table: table.row_count)


def _import_library(name: str) -> Any:
    try:
        return importlib.import_module(name.replace("-", "_"))
    except ImportError:
        raise ValueError(f"This file needs the package {name}: run %pip install {name}") from None


def decode_text(content: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text, without a byte-order mark, and its encoding."""
    if not encoding and not content.isascii():
        # Numbers swamp chardet, so it gets the distinct words. Colab's chardet 5 needs more text.
        start = max(next(re.finditer(rb"[\x80-\xff]", content)).start() - 1000, 0)
        sample = content[start : max(content.find(b"\n", start + 20_000), 0) or None]
        words = list(dict.fromkeys(re.findall(rb"[@-\xff]{2,}|[\x80-\xff]", sample)))
        era = getattr(chardet := _import_library("chardet"), "EncodingEra", None)
        options = {"encoding_era": era.MODERN_WEB, "prefer_superset": True} if era else {}
        sample = content[:1000] if b"\0" in sample else b" ".join(words * (1 if era else 8))
        encoding = chardet.detect(sample, **options)["encoding"]
    try:
        return content.decode(encoding or "utf-8").lstrip("\ufeff"), (encoding or "utf-8").lower()
    except (LookupError, UnicodeError) as error:
        raise ValueError(f"Cannot decode the file: {error}. Set encoding=. {_SAVE_AS}") from None


def detect_delimiter(text: str) -> str:
    """The delimiter that splits most of the first lines, and most evenly. Spaces come last."""
    lines, scores = [line for line in text[:100_000].splitlines() if line.strip()][:100], {}
    for delimiter in "\t;|, ":
        rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        counts = Counter(len(row) for row in rows if len(row) > 1 and ';"' not in row[0]).values()
        scores[delimiter] = (sum(counts) + max(counts, default=0)) / (3 if delimiter == " " else 1)
    return max(scores, key=scores.__getitem__)


def _read_text(content: bytes, arguments: Arguments, budget: Budget) -> Table:
    text, encoding = decode_text(content, arguments.get("encoding"))
    if "\0" in text:
        raise ValueError(f"The file holds NUL characters, so it is not plain text. {_SAVE_AS}")
    delimiter = arguments.get("delimiter") or detect_delimiter(text)
    text, quotes = text.rstrip(delimiter + "\r\n \x1a"), arguments.get("quotes")
    line_count = (text.count("\n") or text.count("\r")) + 1
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8")  # any line ending becomes \n
    quote = None if quotes is False else '"'
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, quotechar=quote)
    remedies = {"read quotation marks as ordinary text": {"quotes": False}}
    try:
        table = Table(reader, line_count, budget, delimiter)
    except csv.Error:
        problem = f"A quotation mark above line {reader.line_num:,} is not closed."
        raise QuestionError(Finding(problem, remedies, is_question=True)) from None
    for index in range(table.width if quotes is None and line_count > table.row_count else 0):
        for number, cell in zip(table.row_numbers, table.get_column(index), strict=True):
            lost = len(re.findall(r"\n.", cell))
            if lost and cell.count(delimiter) >= 0.9 * lost * (table.width - 1):
                problem = f"A quotation mark in row {number:,} would lose the next {lost:,} rows."
                remedies["read those lines as one cell"] = {"quotes": True}
                raise QuestionError(Finding(problem, remedies, is_question=True))
    if "encoding" not in arguments and not encoding.startswith("utf"):
        word = re.findall(r"\w{0,20}[^\0-\x7f]\w{0,20}|$", text[:100_000])[0] or "a word"
        note = f"Guessed that the encoding is {encoding}. If {word!r} looks wrong, set encoding=."
        table.findings.append(Finding(note))
    return table


def _read_sheets(content: bytes, sheet: str | None, budget: Budget) -> Iterator[Table]:
    calamine = _import_library("python-calamine")
    try:
        if content.startswith(b"PK"):
            _check_archive(zipfile.ZipFile(io.BytesIO(content)), budget)
        workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        names, visible = workbook.sheet_names, calamine.SheetVisibleEnum.Visible
        if sheet is not None and sheet not in names:
            raise ValueError(f"There is no sheet {sheet!r}. Choose sheet= from {names}.")
        eligible = [entry.name for entry in workbook.sheets_metadata if entry.visible == visible]
        for name in [sheet] if sheet else eligible:
            budget.on_progress(0)
            cells = workbook.get_sheet_by_name(name, load_merged_cells=False)
            budget.check_shape(cells.height, cells.width)
            rows = cells.to_python(skip_empty_area=False)
            table = Table(iter(rows), len(rows), budget, "")
            if len(names) > 1:
                note = f"Read the sheet {name!r}. For another of {names}, set sheet=."
                table.sheet, table.findings = name, [Finding(note)]
            yield table
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise ValueError(f"This is not a readable workbook ({error}). {_SAVE_AS}") from None


def _check_archive(archive: zipfile.ZipFile, budget: Budget) -> None:
    """Bound each sheet by the last cells in each chunk of XML, before calamine allocates it."""
    size = sum(member.file_size for member in archive.infolist())
    check_limit(size / 1e6, MAX_UNZIPPED_MEGABYTES, "MB once unzipped")
    for member in (archive.open(name) for name in archive.namelist() if "worksheets/" in name):
        while chunk := member.read(1 << 20):
            for letters, row in re.findall(rb'<c r="([A-Z]+)(\d+)"[^>/]*>', chunk[-5_000:]):
                width = sum((code - 64) * 26**i for i, code in enumerate(reversed(letters)))
                budget.check_shape(int(row), width)


def _find_data(table: Table, arguments: Arguments) -> Table:
    """Set `table.indices` and `table.rows`."""
    header, numbers, notes = arguments.get("header"), table.row_numbers, []
    target = str(arguments.get("target"))
    if not any(map(any, table.head)):
        raise ValueError("The file is empty. It needs a row of column names, then rows of data.")
    if isinstance(header, int) and header + 1 not in numbers:
        raise ValueError(f"Row {header + 1} is blank. Set header= to the rows above the names.")
    if isinstance(header, int):
        start = numbers.index(header + 1)
        names = [format_cell(table.get_column(j)[start]) for j in range(table.width)]
    else:
        start = _find_first_row(table.head, target)
        names = table.head[start] + [""] * (table.width - len(table.head[start]))
        notes += [f"Skipped the rows above row {numbers[start]}."] if start else []
    if is_data := header == "none" or (header is None and _is_data_row(table, start, target)):
        notes.append(f"Row {numbers[start]} holds data. If it holds the names, set header=.")
        names = [""] * table.width
    table.rows = rows = slice(start + (not is_data), _find_footer(table, start + 2))
    notes += [f"Skipped a total or a footnote in row {number}." for number in numbers[rows.stop :]]
    table.findings += map(Finding, notes)
    used = [j for j, name in enumerate(names) if name or set(table.get_column(j)[rows]) - {""}]
    labels = [names[j] or f"column {j + 1}" for j in used]
    if len(labels) < 2:
        raise ValueError(f"Found only one column, {format_values(labels)}. Set delimiter=.")
    if rows.start >= rows.stop:
        raise ValueError(f"There are no rows of data below the names in row {numbers[start]}.")
    if duplicates := [name for name, total in Counter(labels).items() if total > 1]:
        raise ValueError(f"Two columns are named {duplicates[0]!r}. Rename one, or set header=.")
    table.indices = dict(zip(labels, used, strict=True))
    table.unnamed = set() if is_data else set(labels) - set(names)
    return table


def _is_word(text: str) -> bool:
    return text.lower() not in MISSING_WORDS | AMBIGUOUS_WORDS and not get_valid_marks(text)


def _is_numeric(texts: list[str]) -> bool:
    return sum(map(bool, map(get_valid_marks, texts))) > sum(map(_is_word, texts))


def _find_first_row(head: list[list[str]], target: str) -> int:
    """The row that names the target; failing that, the wordiest down to the first full row."""
    widths = [sum(map(bool, row)) for row in head]
    usual = max(widths, key=lambda width: (width > 1, width > 0, widths.count(width), width))
    first_full = next(i for i, width in enumerate(widths) if width >= usual)
    wide, key = [i for i, width in enumerate(widths) if 2 * width > usual], fold_cell(target)
    naming = [i for i in wide[:-1] if _is_word(key) and key in map(str.casefold, head[i])]
    if len(naming) == 1 and sum(map(_is_word, head[naming[0]])) > 1:
        return naming[0]
    return max((i for i in wide if i <= first_full), key=lambda i: sum(map(_is_word, head[i])))


def _is_data_row(table: Table, index: int, target: str) -> bool:
    """Whether the row resembles those below it more than it resembles column names."""
    row, votes = table.head[index], 0.0
    for j, (cell, *below) in enumerate(zip_longest(*table.head[index:], fillvalue="")):
        if not _is_word(cell):  # a number may also be a name, such as a year
            votes += bool(cell) and (1 if cell in below else 1e-6)
        elif cell in below or table.get_column(j).count(cell) > 1:
            votes += 1
        elif votes < -2 or fold_cell(cell) == fold_cell(target):
            return False
        else:
            votes -= _is_numeric(below) or len(set(below)) < len(below)
    return votes > 0 and not (len(row) > 2 and row == list(map(str, range(len(row)))))  # pandas


def _find_footer(table: Table, minimum: int) -> int:
    """The index of the last rows that start with a unique label: "Total", or a lone remark."""
    stop, width = len(table.row_numbers), max(sum(map(bool, row)) for row in table.tail)
    for row in reversed(table.tail):
        label, *others = [cell for cell in row if cell] or [""]
        # "Total sales" may also be a name in the data, but then its row has no gaps.
        match_total = _TOTAL.match if len(others) + 1 < width else _TOTAL.fullmatch
        is_footer = match_total(label.rstrip(":.")) or not (others or get_valid_marks(label))
        if stop <= minimum or not is_footer or table.get_column(row.index(label)).count(label) > 1:
            break
        stop -= 1
    return stop
