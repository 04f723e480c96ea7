"""Each attempt in `attempts.txt` gets its verdict, on the learner's inputs and on others."""

import math
import re
import textwrap
from pathlib import Path

import numpy as np
import pytest
from scipy import special
from sklearn import metrics

import logreg_core
from logreg_book.checking.transport import encode_inputs, judge_encoded, run_encoded
from logreg_book.exercises import get_exercises
from logreg_book.page.execution import evaluate_source
from logreg_tools.lab.tasks import TASKS, build_grading_cases

EXERCISES = get_exercises() | TASKS
CORPUS = Path(__file__).with_name("attempts.txt").read_text(encoding="utf-8")
ATTEMPTS = re.findall(r"^>>> (\w+) (\w+)(?:: (.+))?\n((?:[^>\n].*\n)+)", CORPUS, re.MULTILINE)


def define_attempt(name, body):
    libraries = vars(special) | vars(metrics) | vars(logreg_core)
    namespace = {key: value for key, value in libraries.items() if not key.startswith("_")}
    namespace |= {"np": np, "math": math, "core": logreg_core}
    header = EXERCISES[name].stub(name).splitlines()[0]
    evaluate_source(f"{header}\n{textwrap.indent(body, '    ')}", namespace)
    return namespace[name]


def test_the_whole_corpus_is_parsed():
    assert len(ATTEMPTS) == CORPUS.count("\n>>> ") > 100


@pytest.mark.parametrize(
    ("name", "status", "feedback", "body"), ATTEMPTS, ids=[f"{a[0]}-{a[1]}" for a in ATTEMPTS]
)
def test_attempt_gets_its_verdict(name, status, feedback, body):
    attempt = define_attempt(name, body)
    if name in TASKS:
        verdicts = [
            judge_encoded(cases, run_encoded(attempt, encode_inputs(cases)))
            for cases in (TASKS[name].build_cases(), build_grading_cases(name))
        ]
    else:
        verdicts = [EXERCISES[name].judge(attempt, seed) for seed in range(3)]
    for verdict in verdicts:
        assert verdict.status == status, verdict.message
        assert feedback in verdict.message
