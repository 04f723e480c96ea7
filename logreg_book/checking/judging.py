"""Compare an attempt's results with the expected values, and with those of known mistakes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from logreg_book.checking.attempts import Inputs, Outcome, Status, ignore_warnings
from logreg_book.checking.mistakes import FLIPPED_SIGN
from logreg_book.checking.values import Value, contains_none, is_close, normalize_value

DEFAULT_TOLERANCE = 1e-8
NOT_YET = "Not yet. Compare the two answers below, or open the hint."

# Feedback for a result that one operation turns into the expected value.
_CORRECTIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "The numbers are right, but not their shape. Return a flat array: try .ravel().": np.ravel,
    "Your table is on its side: its rows should be its columns.": np.transpose,
    FLIPPED_SIGN: lambda actual: -1.0 * actual,
    "Those are several numbers, and the answer is their mean.": np.mean,
    "Those are several numbers, and the answer is their sum.": np.sum,
}


@dataclass(frozen=True)
class Case:
    """One input, with the result of the solution, of each alternative and of each mistake."""

    inputs: Inputs
    expected: Value
    mistakes: dict[str, Value] = field(default_factory=dict)
    alternatives: Sequence[Value] = ()
    tolerance: float = DEFAULT_TOLERANCE


@dataclass(frozen=True)
class Verdict:
    """`case` and `actual` are the example to show. `actual` is `...` if there is no result."""

    status: Status
    message: str
    case: Case | None = None
    actual: object = ...
    missing_package: str | None = None


@ignore_warnings()
def judge_outcome(cases: Sequence[Case], outcome: Outcome) -> Verdict:
    """An alternative passes, and a mistake is named, only if it fits every case."""
    if failure := outcome.failure:
        case = None if failure.input_index is None else cases[failure.input_index]
        return Verdict(failure.status, failure.message, case, ..., failure.missing_package)
    pairs = list(zip(cases, outcome.results, strict=True))

    # The example comes from the convention that the attempt is closest to.
    conventions = zip(*([case.expected, *case.alternatives] for case in cases), strict=True)
    candidates = [
        [
            (Case(case.inputs, expected, tolerance=case.tolerance), actual)
            for (case, actual), expected in zip(pairs, convention, strict=True)
        ]
        for convention in conventions
    ]
    closest = min(candidates, key=lambda candidate: len(_find_mismatches(candidate)))
    if not (mismatches := _find_mismatches(closest)):
        count = f" on all {len(cases)} inputs" if len(cases) > 1 else ""
        return Verdict("passed", f"Correct{count}.", *closest[0])
    message = _find_known_mistake(pairs) or _find_correction(closest)
    return Verdict("wrong", message or _describe_difference(*mismatches[0]), *mismatches[0])


def _find_mismatches(pairs: list[tuple[Case, Value]]) -> list[tuple[Case, Value]]:
    return [(c, actual) for c, actual in pairs if not is_close(actual, c.expected, c.tolerance)]


def _find_known_mistake(pairs: list[tuple[Case, Value]]) -> str | None:
    for message in pairs[0][0].mistakes:
        if all(is_close(a, c.mistakes[message], c.tolerance, equal_nan=True) for c, a in pairs):
            return message
    return None


def _find_correction(pairs: list[tuple[Case, Value]]) -> str | None:
    arrays = [(case, actual) for case, actual in pairs if isinstance(actual, np.ndarray)]
    for message, correct in _CORRECTIONS.items() if len(arrays) == len(pairs) else ():
        if not _find_mismatches([(case, np.asarray(correct(actual))) for case, actual in arrays]):
            return message
    return None


def _describe_difference(case: Case, actual: Value) -> str:
    """State what differs on one input, without guessing at a cause."""
    expected = case.expected
    if actual is None:
        if not case.inputs:
            return "The answer should be made of numbers, but yours is None."
        return "Your function returned nothing. Does it end with `return`?"
    if contains_none(actual):
        return (
            "Your result holds None. Beware that `shuffle` and `sort` change an array in place, "
            "and return None."
        )
    if isinstance(expected, dict) and not isinstance(actual, dict):
        return "Your result does not have the form that the task asks for."
    if isinstance(expected, dict | tuple):
        return "Not yet. Compare the two answers below, part by part."
    if isinstance(actual, tuple):
        actual = normalize_value(list(actual))
    if not isinstance(expected, np.ndarray):
        return NOT_YET
    if not isinstance(actual, np.ndarray):
        return f"The answer should be {_describe_shape(expected)}, and yours is not."
    if actual.shape != expected.shape and not actual.size == expected.size == 1:
        return f"The answer should be {_describe_shape(expected)}, not {_describe_shape(actual)}."
    if np.isfinite(expected).all() and not np.isfinite(actual).all():
        return (
            "Your answer holds infinity or NaN. On this input, look for an overflow in exp, "
            "the log of 0 or of a negative number, or a division by 0."
        )
    return NOT_YET


def _describe_shape(array: np.ndarray) -> str:
    if array.size == 1:
        return "a single number"
    return (
        f"a list of {array.size} numbers" if array.ndim == 1 else f"a table of shape {array.shape}"
    )
