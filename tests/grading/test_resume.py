"""The grades file keeps the instructor's work, and never keeps a stale score."""

import csv
import io
import shutil
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from grading.mixed_submissions import (
    FLIPPED_GRADIENT,
    RELEASE_1_0,
    build_lab,
    read_rows,
    read_tree,
    write_tree,
)
from hypothesis import given, settings
from hypothesis import strategies as st

from logreg_tools.grading.rows import QUESTIONS, STATE_COLUMN
from logreg_tools.grading.tables import escape_formula

RIGHT, WRONG = build_lab(), build_lab(weighted_gradient=FLIPPED_GRADIENT)
GRADES = Path("grades.csv")
CLASS = {"007.ipynb": RIGHT, "José.ipynb": WRONG, "ann.ipynb": WRONG, "Анна.ipynb": RIGHT}


def edit_grades(edits, encoding="utf-8-sig", transform=lambda rows: rows, **dialect):
    """Save the grades file as a spreadsheet would, with `edits` by student and column."""
    rows = [row | edits.get(name, {}) for name, row in read_rows(GRADES).items()]
    columns = list(dict.fromkeys(column for row in rows for column in row))
    text = io.StringIO()
    table = [columns, *([row.get(column, "") for column in columns] for row in rows)]
    csv.writer(text, **dialect).writerows(transform(table))
    GRADES.write_bytes(text.getvalue().encode(encoding, errors="replace"))


def read_column(column, delimiter=","):
    return {name: row[column] for name, row in read_rows(GRADES, delimiter).items()}


@pytest.fixture
def graded(grader, tmp_path):
    write_tree(tmp_path / "in", CLASS)
    grader.run("in")
    return grader


def test_the_same_export_under_another_name_changes_nothing(graded, tmp_path):
    shutil.rmtree("in")
    write_tree(tmp_path / "again/wrapper", CLASS)
    before = read_tree(tmp_path)
    graded.run("again", "--resume")
    assert (graded.marked_names, read_tree(tmp_path)) == ([], before)


def test_a_resubmission_is_regraded_and_reported(graded, tmp_path):
    write_tree(tmp_path, {"in/ann.ipynb": RIGHT, "grades-feedback/ann.txt": "My comments"})
    output = graded.run("in", "--resume")
    assert graded.marked_names == ["ann"]
    assert "ann: resubmitted and regraded, from 16 to 20." in output
    row = read_rows(GRADES)["ann"]
    assert (row["score"], row["weighted_gradient"], row["notes"]) == ("20", "4", "")
    assert "earned 20" in Path("grades-feedback", row["feedback"]).read_text(encoding="utf-8")
    assert Path("grades-feedback/ann.txt").read_bytes() == b"My comments"


def test_a_resubmission_keeps_edits_and_lists_them(graded, tmp_path):
    edit_grades({"ann": {"score": "17", "notes": "Met on Monday", QUESTIONS[0]: "2"}})
    write_tree(tmp_path, {"in/ann.ipynb": RIGHT})
    assert f"kept: score 17, {QUESTIONS[0]} 2." in graded.run("in", "--resume")
    row = read_rows(GRADES)["ann"]
    assert (row["score"], row["weighted_gradient"], row[QUESTIONS[0]]) == ("17", "4", "2")
    assert row["notes"] == "Met on Monday | Regraded: no faults."


def test_a_late_resubmission_on_canvas_stays_one_row(grader, tmp_path):
    grader.run(str(write_tree(tmp_path / "a", {"leeann_1_5_lab.ipynb": WRONG})))
    grader.run(str(write_tree(tmp_path / "b", {"leeann_LATE_1_6_x.ipynb": RIGHT})), "--resume")
    (row,) = read_rows(GRADES).values()
    assert [row[column] for column in ("id", "late", "score")] == ["1", "yes", "20"]


def convert_numbers(rows):
    return [[f"{int(cell)}.00" if cell.isdigit() else cell for cell in row] for row in rows]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"encoding": "cp1252", "delimiter": ";"},
        {"encoding": "utf-16", "delimiter": "\t"},
        {"encoding": "utf-8", "lineterminator": "\r", "quoting": csv.QUOTE_ALL},
        {"transform": lambda rows: [row[::-1] for row in [rows[0], *rows[:0:-1]]]},
        {"transform": lambda rows: [*convert_numbers(rows), [], [""] * 30]},
    ],
)
def test_edits_and_added_columns_survive_any_spreadsheet(graded, tmp_path, options):
    delimiter = options.get("delimiter", ",")
    half = "1,5" if delimiter == ";" else "1.5"
    comment = 'Très bien; "café", déjà vu\nline two'
    edits = {"weighted_gradient": "2", "comment": comment, **dict.fromkeys(QUESTIONS, half)}
    edit_grades({"José": edits}, **options)
    write_tree(tmp_path, {"in/bo.ipynb": RIGHT, "in/ann.ipynb": RIGHT})
    saved = GRADES.read_bytes()
    graded.run("in", "--resume")
    if options.get("encoding") == "cp1252":
        assert Path("grades.csv.bak").read_bytes() == saved
    assert graded.marked_names == ["ann", "bo"]
    scores = {name: float(score) for name, score in read_column("score", delimiter).items()}
    assert scores == {"007": 20, "ann": 20, "bo": 20, "José": 18, "Анна": 20}
    row = read_rows(GRADES, delimiter)["José"]
    assert (row["comment"], row["total"]) == (comment, "22" + half[1:])


def test_a_title_and_a_summary_row_are_kept(graded):
    edit_grades({}, transform=lambda rows: [["Autumn lab"], [], *rows, ["Mean", "", "", "18"]])
    graded.run("in", "--resume")
    lines = [line.rstrip(",") for line in GRADES.read_text(encoding="utf-8-sig").splitlines()]
    assert (graded.marked_names, len(lines)) == ([], 8)
    assert (lines[0], lines[-1]) == ("Autumn lab", "Mean,,,18")


def test_renamed_and_deleted_columns_cost_no_score(graded):
    def rename_and_delete(rows):
        rows[0] = [name.replace("_", " ").title() for name in rows[0]]
        return [row[:5] + row[7:] for row in rows]

    edit_grades({"ann": dict.fromkeys(QUESTIONS, "1")}, transform=rename_and_delete)
    graded.run("in", "--resume")
    text = GRADES.read_text(encoding="utf-8-sig")
    (row,) = [row for row in csv.DictReader(io.StringIO(text)) if row["Student"] == "ann"]
    assert (row["Score"], row["Total"]) == ("16", "19")


def test_a_damaged_resubmission_does_not_keep_the_old_score(graded, tmp_path):
    write_tree(tmp_path, {"in/ann.ipynb": "damaged"})
    assert "from 16 to no score" in graded.run("in", "--resume")
    assert read_column("score")["ann"] == ""


def test_a_total_follows_its_marks_unless_it_was_edited(graded):
    marks = dict.fromkeys(QUESTIONS, "2")
    edit_grades(
        {"ann": marks, "José": marks | {"total": "11"}, "007": marks | {QUESTIONS[0]: "22"}}
    )
    assert f"007: {QUESTIONS[0]} is '22', not a mark." in graded.run("in", "--resume")
    assert read_column("total") == {"007": "", "ann": "22", "José": "11", "Анна": ""}
    edit_grades({name: {QUESTIONS[0]: "0"} for name in ("007", "ann", "José")})
    graded.run("in", "--resume")
    assert read_column("total") == {"007": "24", "ann": "20", "José": "11", "Анна": ""}


def test_a_deleted_row_or_state_column_is_regraded(graded):
    edit_grades({"ann": {"score": "19"}}, transform=lambda rows: [r[:-1] for r in rows[:-1]])
    graded.run("in", "--resume")
    assert read_column("score") == {"007": "20", "ann": "19", "José": "16", "Анна": "20"}
    assert len(list(Path("grades-feedback").glob("*.txt"))) == 4


def test_a_stale_copy_saved_during_the_run_loses_neither_side(grader, tmp_path):
    opened = []

    def act_as_instructor(name):
        if name == "ann":
            opened.append(GRADES.read_bytes())
        elif name == "Анна":
            GRADES.write_bytes(opened[0])
            edit_grades({"007": {"score": "5", "comment": "copied"}})

    grader.on_mark = act_as_instructor
    grader.run(str(write_tree(tmp_path / "in", CLASS)))
    assert read_column("score") == {"007": "5", "ann": "16", "José": "16", "Анна": "20"}
    assert read_column("comment")["007"] == "copied"


def test_a_file_that_is_locked_for_a_while_loses_no_row(grader, tmp_path, monkeypatch):
    def deny_access(*arguments):
        raise PermissionError

    replace = Path.replace
    grader.on_mark = lambda name: monkeypatch.setattr(
        Path, "replace", replace if name == "Анна" else deny_access
    )
    grader.run(str(write_tree(tmp_path / "in", CLASS)))
    assert len(read_rows(GRADES)) == 4


@pytest.fixture
def legacy_class(tmp_path):
    """The submissions from which release 1.0 wrote its grades file."""
    shutil.copytree(RELEASE_1_0, tmp_path, dirs_exist_ok=True)
    wrong = build_lab("1.0", weighted_gradient=FLIPPED_GRADIENT)
    files = {
        "Ann Lee_11_assignsubmission_file/lab.ipynb": build_lab("1.0"),
        "Ann Lee_11_assignsubmission_onlinetext/onlinetext.html": "<p>Done</p>",
        "Bo Chen_12_assignsubmission_file/lab.ipynb": wrong,
        "Bo Chen_12_assignsubmission_file/08-sgd.ipynb": '{"cells": []}',
        "José Díaz.ipynb": wrong,
        "di/lab.ipynb": wrong,
    }
    return write_tree(tmp_path / "in", files)


def test_a_grades_file_from_release_1_0_resumes(grader, legacy_class, tmp_path):
    edit_grades({"José Díaz": {"weighted_gradient": "4", "score": "20", "notes": "Appeal"}})
    write_tree(legacy_class, {"di/lab.ipynb": RIGHT, "ed.ipynb": WRONG})
    assert "di: regraded by this release, from 16 to 20." in grader.run("in", "--resume")
    expected = {"Ann Lee": "20", "Bo Chen": "16", "di": "20", "ed": "16", "José Díaz": "20"}
    assert read_column("score") == expected
    assert read_column("id")["Bo Chen"] == "12"
    assert read_column("notes")["José Díaz"].startswith("Appeal")
    before = read_tree(tmp_path)
    grader.run("in", "--resume")
    assert (grader.marked_names, read_tree(tmp_path)) == ([], before)


def test_without_its_feedback_an_old_row_is_kept_and_reported(grader, legacy_class):
    shutil.rmtree("grades-feedback")
    write_tree(legacy_class, {"di/lab.ipynb": RIGHT})
    assert "from 16 to 20. Check your entries" in grader.run("in", "--resume")
    assert read_column("score")["di"] == "16"


def test_the_answers_page_keeps_text_as_text_and_earlier_students(grader, tmp_path):
    written = ["<script>alert(1)</script> {{ 7 * 7 }} ![a](b)", "x < y & *z*", "=1+1"]
    grader.run(
        str(write_tree(tmp_path / "a", {"<b>ann.ipynb": build_lab("blank", written=written)}))
    )
    write_tree(tmp_path / "late", {"bo.ipynb": build_lab("blank"), "cy.pdf": ""})
    assert "not among these submissions: <b>ann" in grader.run("late", "--resume")
    page = BeautifulSoup(Path("grades-answers.html").read_bytes(), "html.parser")
    assert not page.select("script, img, b")
    for name, answer in zip(QUESTIONS, written, strict=True):
        texts = [paragraph.text for paragraph in page.select(f"#{name} article p")]
        assert texts == [answer, "No answer.", "No readable notebook."]
    assert "One point" in page.select_one(".rubric").text


def test_a_spreadsheet_reads_names_as_text(grader, tmp_path):
    grader.run(str(write_tree(tmp_path / "in", {"=1+1.ipynb": RIGHT})))
    grader.run("in", "--resume")
    assert GRADES.read_bytes().startswith(b"\xef\xbb\xbf")
    assert read_column("score") == {"'=1+1": "20"}


@settings(derandomize=True)
@given(st.text("=+-@;,' a\""), st.text("=+-@;,' a\""), st.sampled_from(",;"))
def test_no_cell_is_a_formula_and_no_two_names_merge(first, second, delimiter):
    parts = escape_formula(first).split(delimiter)
    assert not any(part.strip(' "').startswith((*"=+-@",)) for part in parts)
    assert (escape_formula(first) == escape_formula(second)) == (first == second)


@pytest.mark.parametrize(
    ("existing", "arguments", "message"),
    [
        ({"grades.csv": "mine"}, "in", "already exists"),
        ({"grades-feedback/a.txt": "mine"}, "in", "already exists"),
        ({"grades-answers.html": "mine"}, "in", "already exists"),
        ({"grades.csv": "name,mark\na,1"}, "in --resume", "cannot be resumed"),
        ({"grades.csv": 'student,score\n"a,1\nb,2'}, "in --resume", "cannot be read"),
        ({"grades.csv": "PK\x03\x04"}, "in --resume", "workbook"),
        ({"grades.csv": f"student,score,{STATE_COLUMN}\na,1,v2-a"}, "in --resume", "newer"),
        ({}, "in --out in/a.ipynb", "must end in .csv"),
        ({}, "missing", "does not exist"),
        ({}, "in/a.ipynb", "not a directory or a zip"),
        ({"none/.DS_Store": ""}, "none", "no submissions"),
        ({}, "in --timeout 0", "--timeout must be from 1"),
        ({}, "in --functions-only", "need --gradebook"),
        ({}, "in --gradebook grades-gradebook.csv", "which the grader writes"),
        ({"b.csv": "a,b,c\nd,e,f"}, "in --gradebook b.csv", "not a Canvas gradebook"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(grader, tmp_path, existing, arguments, message):
    before = read_tree(write_tree(tmp_path, {"in/a.ipynb": RIGHT, **existing}))
    assert message in grader.run(*arguments.split(), exit_code=1)
    assert read_tree(tmp_path) == before
