"""What must hold for every exercise and lab task, and how the checker reports."""

import json
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import logreg_core
from logreg_book.checking.exercise import ByHandExercise, CodingExercise
from logreg_book.checking.report import format_verdict
from logreg_book.checking.transport import encode_inputs, judge_encoded, run_encoded
from logreg_book.exercises import get_exercise, get_exercises
from logreg_book.page.execution import evaluate_source
from logreg_book.practice import check
from logreg_tools.lab.tasks import GRADING_SEED, TASKS

EXERCISES = get_exercises() | TASKS
BY_HAND = [name for name, exercise in EXERCISES.items() if isinstance(exercise, ByHandExercise)]
SEEDS = [0, 1, 2, 3, GRADING_SEED]


def define(source, name, **namespace):
    evaluate_source(source, namespace)
    return namespace[name]


@pytest.mark.parametrize("name", EXERCISES)
def test_the_printed_solution_and_its_alternatives_pass(name):
    exercise = EXERCISES[name]
    libraries = getattr(exercise.solution, "__globals__", {}) | vars(logreg_core)
    printed_solution = define(exercise.answer(name), name, **libraries)
    for attempt in [printed_solution, *getattr(exercise, "alternatives", ())]:
        assert {exercise.judge(attempt, seed).status for seed in SEEDS} == {"passed"}


@pytest.mark.parametrize("name", EXERCISES)
def test_the_stub_is_waiting(name):
    verdict = EXERCISES[name].judge(define(EXERCISES[name].stub(name), name))
    assert format_verdict(verdict).startswith("… Waiting for your")


@pytest.mark.parametrize("name", EXERCISES)
def test_a_constant_or_nonsense_fails_without_blaming_the_code(name):
    exercise, cyclic_list = EXERCISES[name], []
    cyclic_list.append(cyclic_list)
    values = [None, 0, 0.123, "text", [], [[1], [2, 3]], (1, 2), {"a": 1}, np.nan, len, 10**400]
    values += [(None, None), (), 1j, np.zeros((200, 200)), iter([]), cyclic_list, np.array(["a"])]
    cases = exercise.build_cases() if isinstance(exercise, CodingExercise) else None
    for value in values:
        if cases:
            verdict = exercise.judge_on_cases(lambda *_, value=value: value, cases)
        else:
            verdict = exercise.judge(value)
        assert verdict.status == "wrong"
        assert format_verdict(verdict).startswith("✗")


@pytest.mark.parametrize("name", EXERCISES)
def test_each_mistake_gets_its_own_message(name):
    exercise = EXERCISES[name]
    for message, mistake in exercise.mistakes.items():
        for seed in (0, GRADING_SEED):
            verdict = exercise.judge(mistake, seed)
            assert (verdict.status, verdict.message) == ("wrong", message)


@pytest.mark.parametrize("name", BY_HAND)
def test_the_pages_comparison_agrees_with_the_notebook(name):
    exercise = EXERCISES[name]
    comparison = json.loads(json.dumps(exercise.get_comparison(), allow_nan=False))
    assert exercise.judge(comparison["expected"]).status == "passed"
    for mistake in comparison["mistakes"]:
        first_match = next(
            other
            for other in comparison["mistakes"]
            if np.allclose(other["values"], mistake["values"], 0, comparison["tolerance"])
        )
        assert exercise.judge(mistake["values"]).message == first_match["message"]


def test_each_exercise_is_found_alone():
    assert all(get_exercise(name) is exercise for name, exercise in get_exercises().items())
    assert not set(TASKS) & set(get_exercises())


@pytest.mark.parametrize("answer", [0.5, [0.5], np.array([[0.5]]), Fraction(1, 2), np.float32(0.5)])
def test_a_number_passes_in_any_type(answer):
    assert EXERCISES["chance_after_tripling"].judge(answer).status == "passed"


def test_a_solution_of_nan_does_not_pass_against_itself():
    exercise = replace(EXERCISES["my_sigmoid"], solution=lambda z: z * np.nan)
    assert exercise.judge(exercise.solution).status == "wrong"


def test_an_error_in_the_checker_is_not_blamed_on_the_learner():
    exercise = replace(EXERCISES["my_sigmoid"], mistakes={"Broken.": lambda z: 1 / 0})
    assert exercise.judge(exercise.solution).message.startswith("The check itself failed")


def test_a_wrong_answer_shows_the_input_and_both_results(capsys):
    check("my_sigmoid", lambda z: z / 8)
    assert [line.split() for line in capsys.readouterr().out.splitlines()[1:]] == [
        ["input", "z:", "2"],
        ["expected:", "0.880797"],
        ["yours:", "0.25"],
    ]


def test_an_unknown_name_is_reported(capsys):
    check("sigmoid", len)
    assert "no exercise called 'sigmoid'" in capsys.readouterr().out


def test_an_exception_is_shown_with_its_line_in_a_helper_from_another_cell():
    namespace = {}
    evaluate_source("def helper(z):\n    return sigmod(z)", namespace, "<cell 1>")
    attempt = evaluate_source("lambda z: helper(z)", namespace, "<cell 2>")
    message = EXERCISES["my_sigmoid"].judge(attempt).message
    assert "NameError" in message
    assert message.endswith("line 2: return sigmod(z)")


@pytest.mark.parametrize(
    ("source", "feedback"),
    [
        ("f = 0.5", "not a function"),
        ("def f(): pass", "must take these arguments: z"),
        ("def g(): raise NotImplementedError\ndef f(z): return g()", "Waiting for `g`"),
        ("def f(z): raise SystemExit", "SystemExit"),
    ],
)
def test_an_attempt_that_cannot_run_is_told_why(source, feedback):
    assert feedback in EXERCISES["my_sigmoid"].judge(define(source, "f")).message


def test_an_attempt_cannot_change_the_inputs_that_are_shown():
    def attempt(w, amount):
        w[1:] = np.sign(w[1:]) * np.maximum(np.abs(w[1:]) - amount, 0)
        return w

    verdict = EXERCISES["soft_threshold"].judge(attempt)
    assert (verdict.status, verdict.case.inputs["w"][1]) == ("passed", 2)


@pytest.mark.parametrize(
    "outcome",
    [
        "",
        "[]",
        "[" * 100_000,
        '{"results": [], "failure": null}',
        '{"results": 3, "failure": null}',
        '{"failure": {"status": "passed", "message": "Correct."}}',
        '{"failure": {"status": "error", "message": "", "input_index": 99}}',
    ],
    ids=range(7),
)
def test_a_malformed_outcome_is_an_error(outcome):
    verdict = judge_encoded(TASKS["best_rate"].build_cases(), outcome)
    assert verdict.message == "The results of your function could not be read."


@pytest.mark.parametrize(
    ("source", "package"),
    [
        ("import pandas as pd\ndef f(a, b): return a[pd.Series(b).idxmin()]", "pandas"),
        ("from scipy.special import expit\ng = lambda: expit\ndef f(a, b): return g()", "scipy"),
        ("def f(a, b): return __import__('no_such_package')", "no_such_package"),
        ("def f(a, b): from numpy import no_such_name", None),
        ("import pandas as T, statistics\ndef f(a, b): return statistics.mean(a.T)", None),
    ],
)
def test_only_a_package_that_an_answer_uses_is_reported(source, package):
    cases = TASKS["best_rate"].build_cases()
    outcome = run_encoded(define(source, "f"), encode_inputs(cases))
    assert judge_encoded(cases, outcome).missing_package == package
