"""Run a lab task apart from its judging, with JSON text between the two.

The self-check and the grader both call `encode_inputs`, `run_encoded` and `judge_encoded`, so they
give one verdict. Only `run_encoded` runs in the grader's sandbox.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from logreg_book.checking.attempts import Failure, Outcome, run_attempt
from logreg_book.checking.dependencies import find_dependencies, is_allowed_module
from logreg_book.checking.judging import Case, Verdict, judge_outcome
from logreg_book.checking.values import normalize_value


def encode_cases(cases: Sequence[Case]) -> str:
    return _encode_json([asdict(case) for case in cases])


def decode_cases(text: str) -> list[Case]:
    return [
        Case(
            _decode_inputs(case["inputs"]),
            normalize_value(case["expected"]),
            {message: normalize_value(value) for message, value in case["mistakes"].items()},
            [normalize_value(value) for value in case["alternatives"]],
            case["tolerance"],
        )
        for case in json.loads(text)
    ]


def encode_inputs(cases: Sequence[Case]) -> str:
    return _encode_json([case.inputs for case in cases])


def run_encoded(attempt: Any, encoded_inputs: str, check_imports: bool = True) -> str:
    """Call `attempt` on the output of `encode_inputs`, and return the encoded outcome.

    With `check_imports`, an attempt that uses a package which the sandbox lacks is not called.
    """
    dependencies = find_dependencies(attempt) if check_imports else set()
    if names := sorted(name for name in dependencies if not is_allowed_module(name)):
        package = names[0].partition(".")[0]
        message = (
            f"This answer uses {package}, which the grader does not have. "
            "Use only NumPy, logreg_core and Python's standard library."
        )
        outcome = Outcome(failure=Failure("error", message, missing_package=package))
    else:
        outcome = run_attempt(attempt, [_decode_inputs(i) for i in json.loads(encoded_inputs)])
    return _encode_json(asdict(outcome))


def judge_encoded(cases: Sequence[Case], encoded_outcome: str) -> Verdict:
    """Judge the output of `run_encoded`, which a submission may have forged."""
    try:
        outcome = _decode_outcome(json.loads(encoded_outcome), len(cases))
    except (ValueError, TypeError, KeyError, RecursionError):
        return Verdict("error", "The results of your function could not be read.")
    return judge_outcome(cases, outcome)


def _decode_outcome(fields: dict[str, Any], case_count: int) -> Outcome:
    if fields["failure"] is None:
        if len(fields["results"]) != case_count:
            raise ValueError(f"Expected {case_count} results, got {len(fields['results'])}.")
        return Outcome([normalize_value(result) for result in fields["results"]])
    failure = Failure(**fields["failure"])
    index, package = failure.input_index, failure.missing_package
    is_valid_index = index is None or (type(index) is int and 0 <= index < case_count)
    if failure.status not in ("waiting", "wrong", "error") or not is_valid_index:
        raise ValueError(f"Invalid status {failure.status!r} or input_index {index!r}.")
    package = str(package)[:100] if package else None
    return Outcome(failure=Failure(failure.status, str(failure.message)[:1000], index, package))


def _encode_json(value: Any) -> str:
    return json.dumps(value, default=lambda array: array.tolist())


def _decode_inputs(inputs: dict[str, Any]) -> dict[str, Any]:
    return {name: np.array(v) if isinstance(v, list) else v for name, v in inputs.items()}
