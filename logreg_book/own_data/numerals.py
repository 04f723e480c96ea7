"""Numbers as spreadsheets write them: 1,234.5 or 1.234,5 or 1 234,5, with $ or % beside them."""

import re
from itertools import islice

import numpy as np

UNITS = "%$€£¥₹₽₩₺"
_SEPARATORS = ", \u00a0\u202f\u2009'’"
_GROUPED = rf"[1-9]\d{{0,2}}(?:[{_SEPARATORS}]\d{{2,3}})*[{_SEPARATORS}]\d{{3}}"
_DIGITS = rf"(?:(?:\d+|{_GROUPED})(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_PREFIX = rf"(?:[-+−]?[{UNITS}]\s?|[{UNITS}]\s?[-+−])"
_NUMBER = re.compile(rf"\s*(?:[-+−]?{_DIGITS}(?:\s?[{UNITS}])?|{_PREFIX}{_DIGITS})\s*")
_TO_PLAIN = str.maketrans("−", "-", _SEPARATORS + UNITS)
_TO_POINT = {".": str.maketrans("_", "?"), ",": str.maketrans(".,_", ",.?")}  # `float` accepts 1_0


def get_valid_marks(text: str) -> list[str]:
    """The decimal marks with which `text` is a number."""
    return [mark for mark in ".," if _NUMBER.fullmatch(text.translate(_TO_POINT[mark]))]


def detect_mark(texts: list[str]) -> str | None:
    """The decimal mark of most of the first unambiguous numbers, if there are any."""
    candidates = (get_valid_marks(text) for text in texts if "." in text or "," in text)
    votes = list(islice((marks[0] for marks in candidates if len(marks) == 1), 3))
    return max(votes, key=votes.count, default=None)


def parse_numbers(texts: list[str], mark: str, has_underscore: bool = False) -> np.ndarray:
    """The numbers, with NaN for each text that is not one."""
    if texts and (mark == "," or has_underscore):
        texts = "\0".join(texts).translate(_TO_POINT[mark]).split("\0")
    numbers: list[float] = []
    remaining = map(float, texts)
    while len(numbers) < len(texts):
        try:
            numbers.extend(remaining)  # runs at C speed, and resumes after a failure
        except ValueError:
            text = texts[len(numbers)]
            numbers.append(float(text.translate(_TO_PLAIN)) if _NUMBER.fullmatch(text) else np.nan)
    return np.fromiter(numbers, float, len(numbers))
