"""The lab's self-checks, which compare your results with the values in `lab_cases.json`."""

import json
from pathlib import Path
from typing import Any

from logreg_book.checking.judging import Verdict
from logreg_book.checking.report import format_unknown_name, format_verdict
from logreg_book.checking.transport import decode_cases, encode_inputs, judge_encoded, run_encoded

verdicts: dict[str, Verdict] = {}  # the latest for each task


def check(name: str, attempt: Any) -> None:
    """Print how `attempt` does on the task called `name`."""
    print(format_verdict(judge_task(name, attempt)))


def judge_task(name: str, attempt: Any) -> Verdict:
    encoded_cases = json.loads(Path(__file__).with_name("lab_cases.json").read_bytes())
    if name not in encoded_cases:
        return Verdict("error", format_unknown_name(name))
    cases = decode_cases(encoded_cases[name])
    verdicts[name] = judge_encoded(cases, run_encoded(attempt, encode_inputs(cases)))
    return verdicts[name]


def ready(*names: str) -> bool:
    """Whether these tasks passed their latest checks. If not, print those that did not."""
    missing = [name for name in names if name not in verdicts or verdicts[name].status != "passed"]
    if missing:
        print(f"… Waiting for these to pass their checks: {', '.join(missing)}.")
    return not missing
