"""The lab's tasks, its notebooks and the worksheet."""

import json
import re

import nbformat
import numpy as np
import pytest
from lab_files import execute_notebook, grade_notebook, write_lab_directory, write_released_lab
from scipy.optimize import approx_fprime
from scipy.special import expit
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.metrics import confusion_matrix, log_loss

from logreg_book import datasets
from logreg_tools.lab.handouts import (
    SOURCE,
    build_instructor_files,
    build_lab_notebook,
    build_student_files,
    read_exercise_texts,
)
from logreg_tools.lab.page import build_lab_page_files
from logreg_tools.lab.tasks import TASKS, build_grading_cases
from logreg_tools.lab.worksheet import build_worksheet
from logreg_tools.notebooks.export import read_runtime_files, write_notebooks
from logreg_tools.source.claims import evaluate_claims, find_claims, verify_claims
from logreg_tools.source.pages import read_blocks

SOLUTIONS = {name: task.solution for name, task in TASKS.items()}
each_seed = pytest.mark.parametrize("seed", range(5))


def build_arguments(name, seed, case_index):
    return TASKS[name].build_cases(seed)[case_index].inputs.values()


@each_seed
def test_loss_and_gradient_agree_with_scikit_learn_and_finite_differences(seed):
    X, y, c, w = build_arguments("weighted_loss", seed, 2)
    total = log_loss(y, expit(X @ w), sample_weight=c, normalize=False)
    assert SOLUTIONS["weighted_loss"](X, y, c, w) == pytest.approx(total / len(y))
    slopes = approx_fprime(w, lambda w: SOLUTIONS["weighted_loss"](X, y, c, w))
    assert SOLUTIONS["weighted_gradient"](X, y, c, w) == pytest.approx(slopes, abs=1e-5)


@each_seed
def test_decaying_sgd_takes_the_same_steps_as_scikit_learn(seed):
    X, y, c, batches, rate, decay = arguments = build_arguments("decaying_sgd", seed, 1)
    model = SGDClassifier("log_loss", penalty=None, fit_intercept=False, learning_rate="constant")
    for t, rows in enumerate(batches):
        model.set_params(eta0=rate / (1 + decay * t))
        model.partial_fit(X[rows], y[rows], classes=[0, 1], sample_weight=c[rows])
    assert SOLUTIONS["decaying_sgd"](*arguments) == pytest.approx(model.coef_[0])


@each_seed
def test_cost_agrees_with_the_confusion_matrix(seed):
    y, p, ratio = build_arguments("cost_per_loan", seed, 2)
    total = (confusion_matrix(y, p >= 0.5) * [[0, 1], [ratio, 0]]).sum()
    assert SOLUTIONS["cost_per_loan"](y, p, ratio) == pytest.approx(total / len(y))


@pytest.mark.parametrize("name", TASKS)
def test_memorised_results_fail_on_the_graders_inputs(name):
    task = TASKS[name]
    for cases, status in [(task.build_cases(), "passed"), (build_grading_cases(name), "wrong")]:
        results = iter([case.expected for case in task.build_cases()] * 2)
        assert task.judge_on_cases(lambda *_, r=results: next(r), cases).status == status


def test_no_student_file_holds_a_solution():
    files = read_runtime_files() | build_lab_page_files(["_static/app/lab.js"])
    texts = [content.decode() for name, content in files.items() if name.endswith((".py", ".html"))]
    texts += [*build_student_files().values(), build_worksheet(with_answers=False)]
    texts = [re.sub(r"</?span[^>]*>", "", text) for text in texts]
    secrets = [text.solution[:25] for text in read_exercise_texts().values()]
    secrets = [secret.removeprefix("**One point**") for secret in secrets]
    for name, task in TASKS.items():
        secrets.append(max(task.answer(name).splitlines()[1:], key=len).strip())
    rubric = build_instructor_files()["rubric.md"]
    for secret in secrets:
        assert secret in rubric
        assert not any(secret in text or json.dumps(secret)[1:-1] in text for text in texts)


def test_the_untouched_lab_runs_and_waits(tmp_path):
    write_lab_directory(tmp_path, build_student_files())
    output = execute_notebook(tmp_path / "lab.ipynb")
    assert output.count("Waiting for your code") == len(TASKS)
    assert output.count("Waiting for these") == 2


def test_the_solution_passes_its_checks_and_runs_its_experiments(tmp_path):
    write_lab_directory(tmp_path, build_instructor_files())
    output = execute_notebook(tmp_path / "lab-solution.ipynb")
    assert output.count("✓") == len(TASKS)
    assert "image/svg+xml" in output
    assert "test loans went bad" in output


@pytest.fixture(scope="module")
def support_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("lab")
    for name, text in build_student_files().items():
        (directory / name).write_text(text, encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(directory)
        yield directory


def list_solved_cells():
    return [c.source for c in build_lab_notebook(solved=True).cells if c.cell_type == "code"]


def test_every_number_in_the_labs_prose_is_right(support_directory):
    code, namespace = "\n".join(list_solved_cells()), {"datasets": datasets}
    exec(code, namespace)
    prose = [block.text for block in read_blocks(SOURCE) if block.kind != "code-cell"]
    verify_claims(prose, code, evaluate_claims(find_claims(prose), namespace))

    X, y = namespace["lab_train"]
    model = LogisticRegression(alpha=0, class_weight={0: 1, 1: 10}).fit(X[:, 1:], y)
    expected = [*model.intercept_, *model.coef_[0]]
    assert namespace["lab_fit"](1, 0.02, 10) == pytest.approx(expected, abs=0.05)


def test_experiments_take_any_result_that_passes_and_bind_only_their_own_names(
    support_directory, capsys
):
    imports, *cells = list_solved_cells()
    namespace = {}
    exec(imports, namespace)
    imported_names = set(namespace)
    for source in cells:  # each answer returns a list, of one element in place of a number
        if "check(" in source:
            source = re.sub(r"return (.+)", r"return np.ravel(\1).tolist()", source)
        exec(source, namespace)
    output = capsys.readouterr().out
    assert output.count("✓") == len(TASKS)
    assert re.search(r"weighted +84\.6% +40 +0\.403", output)
    assert all(name.startswith("lab_") for name in set(namespace) - imported_names - set(TASKS))


def test_a_lab_from_release_1_0_runs_after_each_refresh_and_is_graded(tmp_path):
    directory = tmp_path / "lab"
    write_released_lab(directory)
    notebook = nbformat.read(directory / "lab.ipynb", as_version=4)
    for cell in notebook.cells:
        if match := re.search(r'check\("(\w+)".*', cell.source):
            cell.source = f"{TASKS[match[1]].answer(match[1])}\n{match[0]}"
    nbformat.write(notebook, directory / "lab.ipynb")

    write_notebooks(directory)  # refreshes the runtime, but not lab_checks.py
    assert execute_notebook(directory / "lab.ipynb").count("✓") == len(TASKS)
    assert write_lab_directory(directory, build_student_files()).kept == ["lab.ipynb"]
    output = execute_notebook(directory / "lab.ipynb")
    assert output.count("✓") == len(TASKS)
    assert "test loans went bad" in output
    assert grade_notebook(directory / "lab.ipynb", tmp_path) == "20"


def test_the_worksheet_leaves_room_where_the_answers_have_their_working():
    questions, answers = build_worksheet(with_answers=False), build_worksheet(with_answers=True)
    assert questions.count('class="room"') == answers.count("*Answer.*") == 8
    assert not re.search(r"Answer|{{", questions)
    # Worked separately, with a calculator.
    for result in [
        "= -1.39",
        "p = 0.73",
        "mean is 1.00",
        "(0.12, 0.60)",
        "(-2.06, 0.70)",
        "3/5",
        "TP = 3, FP = 2 and FN = 0",
    ]:
        assert result in answers
        assert result not in questions


def test_the_worksheets_verdicts_in_words_match_its_numbers():
    answers = build_worksheet(with_answers=True)
    before, after = re.search(r"from ([\d.]+) to ([\d.]+), so it helped", answers).groups()
    assert float(after) < float(before)
    a, b, c = (np.array(r.split("|"), float) for r in re.findall(r"run . \|(.*)\|", answers))
    assert np.diff(a).max() > 0 > np.diff(a).min()
    assert -0.01 < np.diff(b).min() <= np.diff(b).max() < 0
    assert c[-1] - float(re.search(r"possible loss, (\d\.\d+)", answers)[1]) < 0.005
