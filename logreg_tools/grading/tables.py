"""Read and write CSV files that a spreadsheet may have saved."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from logreg_book.own_data.read import decode_text, detect_delimiter
from logreg_tools.errors import UserError


@dataclass
class Table:
    rows: list[list[str]]  # all of one length
    delimiter: str = ","
    source_encoding: str = "utf-8"

    def encode(self, encoding: str) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self.delimiter).writerows(self.rows)
        return text.getvalue().encode(encoding, errors="replace")


def parse_table(content: bytes, path: Path) -> Table:
    """Every cell keeps its text, untrimmed and unconverted."""
    try:
        if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise ValueError("it is a workbook")
        text, encoding = decode_text(content)
        delimiter = detect_delimiter(text).strip(" ") or ","
        csv.field_size_limit(max(csv.field_size_limit(), len(text)))  # Moodle's online text
        lines = io.StringIO(text.rstrip("\x1a"), newline="")
        rows = list(csv.reader(lines, delimiter=delimiter, strict=True))
    except (ValueError, csv.Error) as error:
        raise UserError(f"{path} cannot be read: {error}. Save it as CSV UTF-8.") from None
    column_count = max(map(len, rows), default=0)
    return Table([row + [""] * (column_count - len(row)) for row in rows], delimiter, encoding)


def parse_number(cell: str) -> float | None:
    """No mark reaches a thousand, so a comma is always a decimal separator."""
    text = unicodedata.normalize("NFKC", cell).strip().lstrip("'").replace(",", ".")
    return float(text) if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)", text) else None


def format_number(value: float | None, use_decimal_comma: bool = False) -> str:
    text = "" if value is None else f"{round(value, 2):g}"
    return text.replace(".", ",") if use_decimal_comma else text


def escape_formula(cell: str) -> str:
    """Keep `cell` as text, even in a spreadsheet that splits the file at the other delimiter."""
    return re.sub(r"(^|[;,])(?=[\s\"]*[=+\-@'])", r"\1'", cell)
