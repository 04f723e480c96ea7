"""What every chapter must have, read from its source. The build checks what needs a kernel."""

import ast
import itertools
import subprocess
import symtable
import sys
from collections import Counter

import pytest

from logreg_book.checking.exercise import ByHandExercise
from logreg_book.exercises import get_exercises
from logreg_tools.source.claims import strip_claims
from logreg_tools.source.pages import ROOT, list_chapters, list_pages, read_blocks
from logreg_tools.source.quiz import parse_quiz

NUMBERED_CHAPTERS = [page for page in list_chapters() if page.stem[0].isdigit()]
each_chapter = pytest.mark.parametrize("page", list_chapters(), ids=lambda page: page.stem)
each_numbered = pytest.mark.parametrize("page", NUMBERED_CHAPTERS, ids=lambda page: page.stem)


def get_blocks(page, kind):
    return [block for block in read_blocks(page) if block.kind == kind]


def get_code(page):
    return "\n".join(block.text for block in get_blocks(page, "code-cell"))


def test_every_page_is_in_the_contents():
    assert set(list_pages()) == set((ROOT / "book").glob("*.md"))
    numbers = [int(page.stem[:2]) for page in NUMBERED_CHAPTERS]
    assert numbers == list(range(1, len(numbers) + 1))


def test_every_numbered_chapter_has_an_explorer():
    assert [page.stem for page in NUMBERED_CHAPTERS if "Explorer(" not in get_code(page)] == []


@each_chapter
def test_it_imports_the_core(page):
    assert "from logreg_core import" in get_code(page)


@each_chapter
def test_each_explorer_follows_a_prediction(page):
    blocks = read_blocks(page)
    for before, block in itertools.pairwise(blocks):
        if "Explorer(" in block.text:
            assert before.text.split("\n\n")[-1].startswith("> **Predict.**")


@each_numbered
def test_it_has_quizzes_and_both_kinds_of_exercise(page):
    exercises = [get_exercises()[block.argument] for block in get_blocks(page, "exercise")]
    assert len(get_blocks(page, "quiz")) >= 3
    assert len(exercises) >= 3
    assert {isinstance(exercise, ByHandExercise) for exercise in exercises} == {True, False}


def test_each_exercise_is_set_exactly_once():
    names = [block.argument for page in list_chapters() for block in get_blocks(page, "exercise")]
    assert sorted(names) == sorted(get_exercises())


@each_chapter
def test_no_function_reads_a_name_that_is_bound_twice(page):
    """A slider calls `update` long after later cells, and the learner's answers, have run."""
    stubs = [get_exercises()[b.argument].stub(b.argument) for b in get_blocks(page, "exercise")]
    code = "\n".join([get_code(page), *stubs])
    binding_counts = Counter()
    for statement in ast.parse(code).body:
        table = symtable.symtable(ast.unparse(statement), "cell", "exec")
        binding_counts.update(s.get_name() for s in table.get_symbols() if s.is_assigned())

    def list_globals_read(table):
        for child in table.get_children():
            yield from (s.get_name() for s in child.get_symbols() if s.is_global())
            yield from list_globals_read(child)

    read = set(list_globals_read(symtable.symtable(code, "chapter", "exec")))
    assert [name for name in read if binding_counts[name] > 1] == []


def test_the_code_and_the_solutions_pass_ruff(tmp_path):
    for page in list_chapters():
        names = [block.argument for block in get_blocks(page, "exercise")]
        answers = [f'{get_exercises()[n].answer(n)}\ncheck("{n}", {n})' for n in names]
        (tmp_path / f"{page.stem}.py").write_text("\n".join([get_code(page), *answers]), "utf-8")
    # A chapter imports a name where it is taught, and ends a cell with what it wants to show.
    rules = ["--select=B,E,F", "--ignore=E402,F811,B018,B905", "--line-length=100"]
    command = [sys.executable, "-m", "ruff", "check", "--isolated", "--output-format=concise"]
    result = subprocess.run([*command, *rules, tmp_path], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize("source", ["Why?\n- [ ] So\n  No.", "Why?\n- [x] So\n- [ ] Not\n  No."])
def test_a_quiz_needs_a_correct_option_and_every_explanation(source):
    with pytest.raises(ValueError, match="A quiz needs one"):
        parse_quiz(source)


def test_the_right_option_cannot_be_guessed_from_its_position_or_length():
    texts = [block.text for page in list_chapters() for block in get_blocks(page, "quiz")]
    quizzes = [parse_quiz(strip_claims(text)) for text in texts]
    strategies = {
        "first": lambda options: options[0],
        "second": lambda options: options[1],
        "last": lambda options: options[-1],
        "longest": lambda options: max(options, key=lambda option: len(option.text)),
        "shortest": lambda options: min(options, key=lambda option: len(option.text)),
    }
    scores = {
        name: sum(guess(quiz.options).is_correct for quiz in quizzes) / len(quizzes)
        for name, guess in strategies.items()
    }
    assert all(0.18 < score < 0.45 for score in scores.values()), scores
