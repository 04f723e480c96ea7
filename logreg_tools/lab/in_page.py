"""The functions that the lab's page calls. The page writes this file beside `lab_checks.py`."""

from functools import partial

import lab_checks

from logreg_book.page.chapter import EarlierCode, Result, check_source, run_cell


def check_task(name: str, source: str, earlier: list[EarlierCode]) -> Result:
    return check_source(name, source, earlier, partial(lab_checks.judge_task, name))


def run_experiment(source: str, earlier: list[EarlierCode], task_names: list[str]) -> Result:
    """Check again each task that `source` names, so that its `ready` sees the current answers."""
    lab_checks.verdicts.clear()
    for name in task_names:
        if name in source:
            check_task(name, name, earlier)
    return run_cell(source, earlier)
