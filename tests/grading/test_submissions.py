"""Exports become one submission for each student. The names follow each platform's source."""

import io
import json
import unicodedata
import zipfile

import pytest
from grading.mixed_submissions import build_lab, create_cell, write_tree

from logreg_tools.grading import archives
from logreg_tools.grading.notebooks import parse_notebook
from logreg_tools.grading.submissions import Student, find_submissions
from logreg_tools.lab.handouts import build_student_files, get_questions
from logreg_tools.notebooks.export import read_runtime_files

LAB, BLANK = build_lab(), build_lab("blank")
CHAPTER = json.dumps({"cells": [create_cell("best_rate = 0.1")]})


def build_zip(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


EXPORTS = {
    "canvas": (
        {
            "leeann_101_9001_lab.ipynb": LAB,
            "leeann_101_9002_plot_1_2_a.png": "",
            "leeann_101_9003_08-sgd.ipynb": CHAPTER,
            "leeann_102_9004_lab_LATE_3_4_x.ipynb": LAB,
            "díazjosé_LATE_103_9005_lab-1.ipynb": LAB,
            "chenbo_104_text.html": "",
            "van_dyke2_LATE_105_link.html": "",
            "शर्माराम_106_9006_lab.zip": build_zip({"lab/lab.ipynb": LAB, "lab/01.ipynb": CHAPTER}),
        },
        {
            Student("leeann", "101", False): 1,
            Student("leeann", "102", False): 1,
            Student("díazjosé", "103", True): 1,
            Student("chenbo", "104", False): 0,
            Student("van_dyke2", "105", True): 0,
            Student("शर्माराम", "106", False): 1,
        },
    ),
    "canvas anonymous": (
        {"anon_a1B2c_9001_lab.ipynb": LAB, "LATE_anon_12345_9002_lab.ipynb": LAB},
        {
            Student("anon_a1B2c", "anon_a1B2c", False): 1,
            Student("anon_12345", "anon_12345", True): 1,
        },
    ),
    "moodle": (
        {
            "Ann Lee_11_assignsubmission_file/lab.ipynb": LAB,
            "Ann Lee_11_assignsubmission_file/old/lab.ipynb": BLANK,
            "Ann Lee_11_assignsubmission_onlinetext/onlinetext.html": "",
            "Ann Lee_12_assignsubmission_file_/lab.ipynb": LAB,
            "José Díaz_13_assignsubmission_file_lab.ipynb": LAB,
            "José Díaz_13_assignsubmission_onlinetext_onlinetext.html": "",
            "Participant_14_assignsubmission_file/lab.pdf": "",
            "Default group_assignsubmission_file/lab.ipynb": LAB,
            "emailed.ipynb": LAB,
        },
        {
            Student("Ann Lee", "11"): 2,
            Student("Ann Lee", "12"): 1,
            Student("José Díaz", "13"): 1,
            Student("Participant", "14"): 0,
            Student("Default group"): 1,
            Student("emailed"): 1,
        },
    ),
    "plain": (
        {
            "ann/lab.ipynb": LAB,
            "ann/.ipynb_checkpoints/lab-checkpoint.ipynb": BLANK,
            "ann.pdf": "",
            "bo/lab.ipynb": LAB,
            "bo/old.ipynb": BLANK,
            "bo/copy.ipynb": LAB,
            "cy/lab.pdf": "",
            "di.ipynb.json": LAB,
            "ed.zip": build_zip({"LAB.IPYNB": LAB}),
            "flo.zip": "damaged",
            "flo/empty.zip": build_zip({}),
            "g.h.ipynb": LAB,
            "__MACOSX/ann/._lab.ipynb": "",
        },
        {
            Student(name): count
            for name, count in {"ann": 1, "bo": 2, "cy": 0, "di": 1, "ed": 1, "flo": 0}.items()
        }
        | {Student("g.h"): 1},
    ),
    "names that resemble Canvas's": (
        {"hw_1_2_ann.ipynb": LAB, "hw_1_2_bo.ipynb": LAB},
        {Student("hw_1_2_ann"): 1, Student("hw_1_2_bo"): 1},
    ),
    "sections": (
        {f"{section}/{name}.ipynb": LAB for section in "ab" for name in "xyz"},
        {Student(f"{section}/{name}"): 1 for section in "ab" for name in "xyz"},
    ),
}


@pytest.mark.parametrize("platform", EXPORTS)
@pytest.mark.parametrize("packaging", ["directory", "zip", "wrapped", "zip in directory", "macOS"])
def test_an_export_gives_one_submission_for_each_student(tmp_path, platform, packaging):
    files, expected = EXPORTS[platform]
    if packaging == "wrapped":
        files = {f"Downloads/export/{name}": content for name, content in files.items()}
    elif packaging == "macOS":
        files = {unicodedata.normalize("NFD", name): content for name, content in files.items()}
    elif "zip" in packaging:
        files = {"export.zip": build_zip(files)}
    write_tree(tmp_path, files)
    submissions = find_submissions(tmp_path / "export.zip" if packaging == "zip" else tmp_path)
    assert {s.student: len(s.notebooks) for s in submissions} == expected
    assert all(s.notebooks or s.problems for s in submissions)


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_a_zip_without_the_unicode_flag_keeps_its_names(tmp_path, encoding):
    name = "José.ipynb".encode(encoding)
    placeholder = "x" * len(name)
    write_tree(
        tmp_path, {"a.zip": build_zip({placeholder: LAB}).replace(placeholder.encode(), name)}
    )
    assert [s.student.name for s in find_submissions(tmp_path / "a.zip")] == ["José"]


@pytest.mark.parametrize("prefix", ["ann/", "ann/lab/"])
def test_a_whole_notebook_directory_is_one_submission(tmp_path, prefix):
    files = (
        build_student_files() | read_runtime_files() | {f"{n}.ipynb": CHAPTER for n in range(17)}
    )
    write_tree(tmp_path, {prefix + name: content for name, content in files.items()})
    (submission,) = find_submissions(tmp_path)
    assert (submission.student.name, submission.path) == ("ann", f"{prefix}lab.ipynb")
    assert submission.problems == []


def test_the_files_beside_the_lab_are_not_students(tmp_path):
    write_tree(tmp_path, build_student_files() | read_runtime_files() | {"out/grades.csv": ""})
    submissions = find_submissions(tmp_path, [tmp_path / "out/grades.csv"])
    assert [s.student.name for s in submissions] == ["lab"]


def test_outputs_and_encodings_change_nothing(tmp_path):
    large = json.loads(LAB)
    large["cells"][1]["outputs"] = [{"output_type": "stream", "text": "x" * 60 * 2**20}]
    files = {f"{code}.ipynb": LAB.encode(code) for code in ("utf-8", "utf-8-sig", "utf-16")}
    submissions = find_submissions(write_tree(tmp_path, files | {"large.ipynb": json.dumps(large)}))
    assert [len(s.notebooks) for s in submissions] == [1, 1, 1, 1]
    assert len({s.digest for s in submissions}) == 1


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("", "is damaged"),
        ("[1]", "not a notebook"),
        (CHAPTER, "is not the lab"),
        (build_lab(last=["#" * 1_000_001]), "1,000,000 characters"),
        (" " * 2**21 + LAB, "over 2 MB"),
    ],
    ids=lambda value: value[:12],
)
def test_an_unreadable_notebook_has_a_reason(tmp_path, monkeypatch, content, reason):
    monkeypatch.setattr(archives, "MAX_FILE_MEGABYTES", 2)
    (submission,) = find_submissions(write_tree(tmp_path, {"ann.ipynb": content}))
    assert not submission.notebooks
    assert reason in submission.problems[0]


def read_answers(text):
    answers = parse_notebook("lab.ipynb", text.encode()).answers
    return [answers.get(name) for name in get_questions()]


def test_written_answers_are_found_wherever_students_type_them():
    placeholder = "*Double-click here and answer in two to four sentences.*"
    written = [f"{placeholder}\nA rate of 1,\n\nwhere it is flat.", "", "### My view\nNo."]
    notebook = json.loads(build_lab("blank", written=written, last=["print(1 / 11)"]))
    (heading,) = [cell for cell in notebook["cells"] if cell["source"].startswith("### 8.")]
    heading["source"] += "\nThe weighted one."
    assert read_answers(json.dumps(notebook)) == [
        "A rate of 1,\n\nwhere it is flat.",
        "The weighted one.",
        "### My view\nNo.\n\nprint(1 / 11)",
    ]
    notebook["cells"].remove(heading)
    assert read_answers(json.dumps(notebook))[1] is None
    assert read_answers(BLANK) == ["", "", ""]


def test_written_answers_are_found_in_a_lab_from_release_1_0():
    notebook = json.loads(build_lab("1.0"))
    for cell in notebook["cells"]:
        if cell["source"].startswith("**Solution.**"):
            cell["source"] = "Mine."
    assert read_answers(json.dumps(notebook)) == ["Mine."] * 3
