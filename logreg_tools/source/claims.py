"""Verify the numbers in the prose.

A claim is a comment after a number that says how to compute it: `0.633<!--= losses[-1] -->`. The
build evaluates it in the chapter's kernel and fails unless the value rounds to the printed number.
A list verifies that many preceding numbers; a condition must be true. Any other number must be
verified elsewhere in the chapter, or be an input to a calculation.
"""

import re
from typing import Any

import numpy as np

_CLAIM = re.compile(r"<!--=(.*?)-->", re.DOTALL)
# Subscripts and exponents, as in w_1 or x^2, are names and not numbers.
_NUMBER = re.compile(r"(?<![\w.^])(?<![_^]\{)([-−])?(\d+(?:(?:,|\{,\})\d{3})*(?:\.\d+)?)(\\?%)?")
_NOT_PROSE = re.compile(r"```.*?```|`[^`]*`|\]\([^)]*\)", re.DOTALL)
# Small counts, chapter numbers, years and one half.
_EXEMPT_NUMBERS = {*range(21), *range(1900, 2031), 100, 0.5}


def strip_claims(text: str) -> str:
    return _CLAIM.sub("", text)


def find_claims(prose: list[str]) -> list[str]:
    """Return the expression of each claim."""
    return [_get_expression(claim) for text in prose for claim in _CLAIM.finditer(text)]


def evaluate_claims(expressions: list[str], namespace: dict[str, Any]) -> dict[str, Any]:
    """Return JSON-compatible values. Only this step needs a kernel, so rewording runs nothing."""
    values = {}
    for expression in expressions:
        try:
            values[expression] = np.asarray(eval(expression, namespace)).tolist()
        except Exception as error:
            error.add_note(f"in the claim <!--= {expression} -->")
            raise
    return values


def verify_claims(prose: list[str], code: str, values: dict[str, Any]) -> None:
    """Raise `ValueError` unless each number in `prose` is in `values` or a literal in `code`."""
    errors, verified = [], set(_EXEMPT_NUMBERS)
    for text in prose:
        for claim in _CLAIM.finditer(text):
            expression = _get_expression(claim)
            value = np.asarray(values[expression])
            prefix = _strip_markup(text[: claim.start()])
            numbers = [] if value.dtype == bool else list(_NUMBER.finditer(prefix))[-value.size :]
            if not _rounds_to(value, numbers):
                errors.append(f"“…{prefix[-70:]}”, but {expression} is {value}")
            verified.update(map(_parse_magnitude, numbers))
            code += f"\n{expression}"
    for literal in re.findall(r"(?<![\w.])\d[\d_]*(?:\.\d+)?", code):
        verified.update([float(literal), float(f"{literal}e-2")])  # 15 may stand for 15%
    for text in map(_strip_markup, prose):
        for number in _NUMBER.finditer(text):
            if _parse_magnitude(number) not in verified:
                errors.append(f"“…{text[: number.end()][-70:]}”: nothing checks this number")
    if errors:
        raise ValueError("The prose disagrees with the computation:\n" + "\n".join(errors))


def _strip_markup(text: str) -> str:
    return _NOT_PROSE.sub("", strip_claims(text))


def _get_expression(claim: re.Match[str]) -> str:
    return " ".join(claim[1].split())


def _parse_magnitude(number: re.Match[str]) -> float:
    """Return the absolute value: 0.05 for −5%."""
    return float(re.sub(r"[{},]", "", number[2]) + ("e-2" if number[3] else ""))


def _rounds_to(value: np.ndarray, numbers: list[re.Match[str]]) -> bool:
    if value.size == 0 or value.dtype == bool:
        return value.size > 0 and bool(value.all())
    if len(numbers) != value.size:
        return False
    for number, computed in zip(numbers, value.flat, strict=True):
        decimal_count = len(number[2].partition(".")[2]) + (2 if number[3] else 0)
        error = _parse_magnitude(number) * (-1 if number[1] else 1) - computed
        if not abs(error) <= 0.5 * 10.0**-decimal_count * (1 + 1e-9):
            return False
    return True
