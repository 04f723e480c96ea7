"""The last cell of every page that the build executes. This module runs in the page's kernel."""

import json
import sys
from typing import Any

from IPython.display import display

import logreg_core
from logreg_book.exercises import get_exercise
from logreg_tools.source.claims import evaluate_claims


def report_page(namespace: dict[str, Any], exercises: list[str], claims: list[str]) -> None:
    """Check each exercise's answer in `namespace`, then display what the build needs as JSON."""
    for name in exercises:
        exercise = get_exercise(name)
        assert exercise is not None, name
        exec(exercise.answer(name), namespace)
        verdict = exercise.judge(namespace[name])
        if verdict.status != "passed":
            raise AssertionError(f"The answer to {name} fails its own check: {verdict.message}")
    report = {
        "claim_values": evaluate_claims(claims, namespace | {"core": logreg_core}),
        "modules": sorted(name for name in sys.modules if name.startswith("logreg_")),
    }
    # Sent as text, because Jupyter's JSON encoder rejects NaN.
    display({"text/plain": json.dumps(report)}, raw=True)
