"""No variant of a solution passes its check, unless the exercise declares it equivalent."""

import copy
from dataclasses import replace

import numpy as np
import pytest
from mutation import generate_mutants, limit_lines

from logreg_book.checking.exercise import ByHandExercise, CodingExercise
from logreg_book.exercises import get_exercises
from logreg_tools.lab.tasks import TASKS

EXERCISES = get_exercises() | TASKS


def list_names(exercise_type):
    return [name for name, exercise in EXERCISES.items() if isinstance(exercise, exercise_type)]


def ignore_argument(function, index, value):
    return lambda *args: function(*args[:index], copy.deepcopy(value), *args[index + 1 :])


def find_survivors(name, exercise):
    cases, mutants = exercise.build_cases(), []
    for line, source in generate_mutants(exercise.answer(name)):
        namespace = dict(exercise.solution.__globals__)
        exec(compile(source, "<mutant>", "exec"), namespace)
        mutants.append((line, namespace[name]))
    for index, parameter in enumerate(exercise.parameters):
        for case in cases:
            mutant = ignore_argument(exercise.solution, index, case.inputs[parameter])
            mutants.append((f"ignored: {parameter}", mutant))
    survivors = set()
    for line, mutant in mutants:
        with limit_lines("<mutant>"):
            if exercise.judge_on_cases(mutant, cases).status == "passed":
                survivors.add(line)
    return survivors


@pytest.mark.parametrize("name", list_names(CodingExercise))
def test_only_equivalent_mutants_pass(name):
    exercise = EXERCISES[name]
    assert sorted(find_survivors(name, exercise)) == sorted(exercise.equivalent_mutants)
    assert all(exercise.equivalent_mutants.values())


@pytest.mark.parametrize("name", list_names(ByHandExercise))
def test_a_mutated_number_fails(name):
    exercise = EXERCISES[name]
    for index, value in enumerate(np.ravel(exercise.solution)):
        for new_value in {value + 1, value - 0.1, -value, 1.1 * value, 0.9 * value} - {value}:
            mutant = np.array(exercise.solution, dtype=float)
            mutant.flat[index] = new_value
            assert exercise.judge(mutant).status == "wrong", mutant


def test_weak_inputs_leave_survivors():
    def build_weak_inputs(rng):
        return [(np.array([0, 1, 1, 0]), np.append(rng.random(3), 0.9), 0.5) for _ in range(9)]

    exercise = replace(EXERCISES["precision_and_recall"], inputs=build_weak_inputs)
    survivors = find_survivors("precision_and_recall", exercise)
    assert {"flagged = p > threshold", "ignored: threshold"} <= survivors


def test_an_endless_mutant_is_interrupted():
    with pytest.raises(TimeoutError), limit_lines("<mutant>", 100):
        exec(compile("while True:\n    x = 1", "<mutant>", "exec"))
