"""The platform's gradebook comes back with only the lab's column changed."""

import csv
from pathlib import Path

import pytest
from grading.mixed_submissions import FLIPPED_GRADIENT, build_lab, read_rows, write_tree

from logreg_tools.grading.rows import QUESTIONS

RIGHT, WRONG = build_lab(), build_lab(weighted_gradient=FLIPPED_GRADIENT)
CANVAS_FILES = {
    "in/leeann_101_1_lab.ipynb": RIGHT,
    "in/leeann_LATE_102_2_lab.ipynb": WRONG,
    "in/díazjosé_103_3_lab.ipynb": RIGHT,
    "in/chenbo_104_text.html": "",
    "in/dropped_999_4_lab.ipynb": RIGHT,
    "in/ed42.ipynb": WRONG,
}
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Lab 10 (7),Lab 1 (8),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,10.00,26.00,(read only)
"Lee, Ann",101,007,al1,A,9.00,,90.00
"Lee, Ann",102,008,leeann,A,8.00,3.00,80.00
"Díaz, José",103,009,jd,A,7.00,EX,70.00
"Chen, Bo",104,010,bc,A,,,
"Fox, Ed",105,011,ed42,A,,,
"Gray, Flo",106,012,fg,A,,,
"""
MOODLE_FILES = {
    "in/Ann Lee_11_assignsubmission_file/lab.ipynb": RIGHT,
    "in/Ann Lee_12_assignsubmission_file/lab.ipynb": WRONG,
    "in/Cy OBrien_13_assignsubmission_file/lab.ipynb": WRONG,
}
WORKSHEET = """\
\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum grade","Grade can be changed",\
"Last modified (grade)","Feedback comments"
"Participant 11","Ann Lee",a@example.org,"Submitted for grading",,100.00,Yes,-,"Two\nlines"
"Participant 12","Ann Lee",b@example.org,"Submitted for grading - 2 hours late",,100.00,Yes,-,
"Participant 13","Cy O'Brien",c@example.org,"Submitted for grading",,100.00,Yes,-,
"Participant 14","Di Fox",d@example.org,"No submission",,100.00,Yes,-,
"""


def read_table(path, delimiter=","):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=delimiter))


def fill_gradebook(grader, files, gradebook, column_index, *options, delimiter=","):
    """Give every written answer 2 points. Return the copy's column, and the command's output."""
    write_tree(Path(), files | {"book.csv": gradebook})
    grader.run("in")
    rows = read_table("grades.csv")
    for row in rows[1:]:
        for name in QUESTIONS:
            row[rows[0].index(name)] = "2"
    with Path("grades.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    output = grader.run("in", "--resume", "--gradebook", "book.csv", *options)
    assert Path("book.csv").read_bytes() == gradebook.encode()
    original, copy = (read_table(name, delimiter) for name in ("book.csv", "grades-gradebook.csv"))
    column = [row.pop(column_index) for row in copy]
    assert copy == [row[:column_index] + row[column_index + 1 :] for row in original]
    return column[1:], output


def test_canvas_is_filled_in_by_id_and_the_rest_are_listed(grader):
    column, output = fill_gradebook(grader, CANVAS_FILES, CANVAS, 6)
    assert column == ["", "26.00", "26", "22", "EX", "", "22", ""]
    for line in [
        "3 filled in under “Lab 1 (8)”, out of 26.",
        "No single match in the gradebook: dropped 999\n",
        "Not filled in, as their total is empty: Chen, Bo 104\n",
        "Left as it was: Díaz, José 103 (EX)\n",
        "Changed: Lee, Ann 102 (3.00 to 22)\n",
        "In the gradebook, with no submission: Gray, Flo\n",
    ]:
        assert line in output
    grader.run("in", "--resume")
    assert ["Díaz, José", "103", "no"] in [row[:3] for row in read_table("grades.csv")]


def test_canvas_with_separate_names_semicolons_and_decimal_commas(grader):
    gradebook = (
        "LastName;FirstName;ID;SIS Login ID;Section;Lab (7)\n"
        "    Points Possible;;;;;10,00\nLee;Ann;102;al;A;\n"
    )
    column, output = fill_gradebook(grader, CANVAS_FILES, gradebook, 5, delimiter=";")
    assert column == ["10,00", "8,46"]
    assert "scaled from 26 to 10" in output


def test_an_ambiguous_column_must_be_named(grader):
    gradebook = CANVAS.replace("26.00", "52.00")
    write_tree(Path(), CANVAS_FILES | {"book.csv": gradebook})
    output = grader.run("in", "--gradebook", "book.csv", exit_code=1)
    assert "--gradebook-column:\n  Lab 10 (7)\n  Lab 1 (8)" in output
    column, _ = fill_gradebook(grader, CANVAS_FILES, gradebook, 6, "--gradebook-column", "lab 1")
    assert column[2:4] == ["52", "44"]


@pytest.mark.parametrize(
    ("options", "expected"),
    [([], ["", "", "", ""]), (["--functions-only"], ["100", "80", "80", ""])],
)
def test_a_total_that_lacks_written_marks_is_never_imported(grader, options, expected):
    write_tree(Path(), MOODLE_FILES | {"book.csv": WORKSHEET})
    grader.run("in", "--gradebook", "book.csv", *options)
    assert [row[4] for row in read_table("grades-gradebook.csv")[1:]] == expected


def test_a_moodle_worksheet_is_scaled_and_supplies_lateness(grader):
    column, output = fill_gradebook(grader, MOODLE_FILES, WORKSHEET, 4)
    assert column == ["100", "84.62", "84.62", ""]
    assert "no submission: Di Fox" in output
    lateness = {row[1]: row[2] for row in read_table("grades.csv")[1:]}
    assert lateness == {"11": "no", "12": "yes", "13": "no"}


def test_a_moodle_group_is_not_the_participant_with_its_id(grader):
    gradebook = """\
Identifier,Full name,Status,Group,Grade,Maximum grade,Last modified (grade)
Participant 5,Ann Lee,No submission,Red,,26.00,-
Participant 6,Bo Chen,Submitted for grading,Blue,,26.00,-
Participant 7,Cy Fox,Submitted for grading,Blue,,26.00,-
"""
    files = {"in/Blue_5_assignsubmission_file/lab.ipynb": RIGHT}
    assert fill_gradebook(grader, files, gradebook, 4)[0] == ["", "26", "26"]


def test_a_moodle_worksheet_in_another_language(grader):
    gradebook = 'ID,Name,Stand,Bewertung,Bestwertung,Zeit\nTeilnehmer/in12,Ann Lee,-,,"13,00",-\n'
    column, _ = fill_gradebook(grader, MOODLE_FILES, gradebook, 3, "--gradebook-column=Bewertung")
    assert column == ["11"]


def test_a_moodle_grade_export_matches_only_unique_names(grader):
    gradebook = """\
"First name","Last name","Email address","Assignment: Lab (Real)","Course total (Real)"
Ann,Lee,a@example.org,-,-
Ann,Lee,b@example.org,-,-
Cy,O'Brien,c@example.org,-,-
"""
    column, output = fill_gradebook(grader, MOODLE_FILES, gradebook, 3)
    assert column == ["-", "-", "22"]
    assert "No single match in the gradebook: Ann Lee 11; Ann Lee 12" in output


def test_an_id_typed_into_the_grades_file_settles_a_match(grader):
    write_tree(Path(), {"in/emailed.ipynb": RIGHT, "book.csv": WORKSHEET})
    grader.run("in")
    path = Path("grades.csv")
    path.write_bytes(path.read_bytes().replace(b"emailed,,", b"emailed,14,"))
    grader.run("in", "--resume", "--gradebook", "book.csv", "--functions-only")
    assert read_rows(path)["emailed"]["id"] == "14"
    assert read_table("grades-gradebook.csv")[-1][4] == "100"
