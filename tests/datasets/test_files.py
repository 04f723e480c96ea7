"""Files as people save them give the clean result, or a message that names the cause."""

import csv
import datetime
import gzip
import io
import re
import subprocess
import sys
import zipfile

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from logreg_book.datasets import from_file, penguins_file
from logreg_book.own_data import read

CLEAN = """\
âge,dose,ville,y
31,1.5,Sète,yes
45,2.25,Orléans,no
52,0.5,Sète,no
28,1200.75,Orléans,yes
60,3,Sète,yes
"""
ROWS = [line.split(",") for line in CLEAN.splitlines()]
TYPED = [ROWS[0]] + [[int(age), float(dose), *rest] for age, dose, *rest in ROWS[1:]]
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


def build_workbook(*sheets, cells=None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for number, rows in enumerate(sheets, 1):
        sheet = book.create_sheet(f"page {number}")
        for row in rows:
            sheet.append(row)
    for address, value in (cells or {}).items():
        sheet[address] = value
        sheet[address].number_format = "0.00"
    book.save(content := io.BytesIO())
    return content.getvalue()


SAVED_FORMS = {
    "clean": CLEAN,
    "spaces as delimiters": CLEAN.replace(",", "  "),
    "utf-32": CLEAN.encode("utf-32"),
    "semicolons and decimal commas": SEMICOLONS,
    "thousands points": SEMICOLONS.replace("1200", "1.200"),
    "thousands spaces": SEMICOLONS.replace("1200", "1\u202f200"),
    "thousands commas": CLEAN.replace("1200.75", '"1,200.75"'),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": SEMICOLONS.replace(";", "\t"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows": SEMICOLONS.replace("\n", "\r\n").encode("cp1252"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "decomposed accent": CLEAN.replace("è", "e\u0300", 1),
    "title": "Trial of 2024\n\n" + CLEAN,
    "padded title": "Trial, second wave;;;\n;;;\n" + SEMICOLONS,
    "export details": "Exported by,Ann\nOutcome,y\n\n" + CLEAN,
    "sep line": "sep=;\n" + SEMICOLONS,
    "units row": CLEAN.replace("y\n", "y\nyears,mg,,\n", 1),
    "empty rows": "\n\n" + CLEAN.replace("no\n", "no\n\n,,,\n  \n") + ",,,\n" * 3,
    "a long gap": CLEAN.replace("no\n", "no\n" + "\n" * 5000, 1),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "tabs after an empty column": "".join("\t" + "\t".join(row) + "\n" for row in ROWS),
    "spaces": CLEAN.replace(",", " ,\u00a0 "),
    "quotes after spaces": "\n".join(", ".join(f'"{cell}"' for cell in row) for row in ROWS),
    "letter case": CLEAN.replace("3,Sète,yes", "3,SÈTE,Yes"),
    "total": CLEAN + "Total,1208,,yes\n",
    "footnote": CLEAN + "\nSource: the clinic\n",
    "row index": "".join(f"{i or ''},{line}\n" for i, line in enumerate(CLEAN.splitlines())),
    "workbook": build_workbook(TYPED),
    "workbook of text": build_workbook([line.split(";") for line in SEMICOLONS.splitlines()]),
    "workbook with a title": build_workbook([["Trial"], [], *[[None, *row] for row in TYPED]]),
    "workbook with a cover page": build_workbook([], [["Trial"], ["By Ann"]], TYPED),
    "workbook with a far formatted cell": build_workbook(TYPED, cells={"XFD90000": None}),
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_every_form_gives_the_clean_result(read_content, form):
    data = read_content(SAVED_FORMS[form])
    assert data.feature_names == ["âge", "dose", "ville = Sète"]
    assert data.X.T.tolist() == [
        [31, 45, 52, 28, 60],
        [1.5, 2.25, 0.5, 1200.75, 3],
        [1, 0, 1, 0, 1],
    ]
    assert (data.y.tolist(), data.class_names) == ([1, 0, 0, 1, 1], ("no", "yes"))


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("cp1251", "возраст пациента"), ("cp932", "患者の年齢"), ("cp1252", "año")],
)
def test_a_guessed_encoding_gets_a_note(read_content, encoding, name):
    data = read_content(f"{name},y\n1,no\n5,yes\n".encode(encoding))
    assert data.feature_names == [name]
    assert any(name.split()[0] in note and "encoding=" in note for note in data.notes)


def test_the_reader_can_settle_the_encoding(read_content):
    content = "wiek,płeć\n1,k\n5,m\n".encode("cp1250")
    assert read_content(content, -1, encoding="cp1252").arguments["target"] == "p³eæ"
    assert read_content(content, "płeć", encoding="cp1250").y.tolist() == [0, 1]


def test_header_counts_the_rows_above_the_names(read_content):
    data = read_content("y,z,t\n\n2019,2020,y\n1,7,0\n5,3,1\n", header=2)
    assert (data.feature_names, data.X.tolist()) == (["2019", "2020"], [[1, 7], [5, 3]])


@pytest.mark.parametrize(
    ("first_row", "target", "row_count"),
    [
        ("about 5,b,no", -1, 7),
        ("n/a,b,no", -1, 7),
        ("400.5,401.5,class", "class", 6),
        ("2019,2020,class", -1, 6),
        ("0,1,2", -1, 6),
    ],
)
def test_the_first_row_is_judged_by_all_its_cells(first_row, target, row_count):
    content = first_row + "\n1.5,a,no\n2.5,b,yes" * 3
    table = read.read_table(content.encode(), {"target": target}, read.Budget())
    assert len(table.get_cells(table.find_column(target))) == row_count


def test_a_sheet_can_be_chosen(read_content):
    content = build_workbook(TYPED, [["x", "y"], [1.234, True], [2.345, False]])
    assert any("'page 1'" in note and "sheet=" in note for note in read_content(content).notes)
    data = read_content(content, sheet="page 2", decimal=",")
    assert (data.X.tolist(), data.class_names) == ([[1.234], [2.345]], ("FALSE", "TRUE"))


DATES = [["seen", "y"], [datetime.date(2024, 1, 5), 0], [datetime.date(2024, 2, 5), 1]]
REJECTED_FILES = {
    "empty": ("", {}, "empty"),
    "names only": ("x,y\n", {}, "no rows of data"),
    "no names": ("1.5,2,0\n3,4,1\n", {}, "No column 'y'.*Row 1 holds data"),
    "one column": ("x:y\n1:0\n", {}, "only one column.*delimiter="),
    "same name twice": ("x,x,y\n1,2,0\n", {}, "named 'x'. Rename"),
    "blank name": ("x,,y\n1,2,0\n3,4,1\n", {}, r"drop=\['column 2'\]"),
    "unquoted comma": (CLEAN.replace("1200", "1,200"), {}, "not 3 .*row 5"),
    "extra cell": ("y,x\n0,1\n1,2,5\n", {}, "'5' in row 3.*separator"),
    "late extra cell": ("y,x\n" + "0,1\n1,2\n" * 200 + "1,2,5\n", {}, "row 402"),
    "late extra cells": ("y,x\n" + "0,1\n1,2\n" * 200 + "1,2,5,6\n", {}, "row 402"),
    "extra cells starting a block": ("y,x\n" + "0,1\n" * 1999 + "1,2,5,6\n1,3", {}, "2001"),
    "unclosed quote": ('x,y\n"1,0\n2,1\n', {}, "quotation mark"),
    "binary": (bytes(range(256)), {}, "CSV UTF-8"),
    "damaged .xls": (b"\xd0\xcf\x11\xe0" + bytes(99), {}, "not a readable"),
    "gzip": (gzip.compress(CLEAN.encode()), {}, "gzip format"),
    "parquet": (b"PAR1" + bytes(range(256)), {}, "Parquet format"),
    "runaway quote": ('x,y\n"1,0\n' + "2,1\n" * 50_000, {}, "not closed.*quotes=False"),
    "damaged workbook": (build_workbook(TYPED)[:900], {}, "not a readable"),
    "unknown sheet": (build_workbook(TYPED), {"sheet": "Data"}, "sheet=.*page 1"),
    "wrong encoding": (CLEAN, {"encoding": "ascii"}, "'ascii'.*encoding="),
    "unknown encoding": (CLEAN, {"encoding": "klingon"}, "klingon.*encoding="),
    "header too far": (CLEAN, {"header": 40}, "Row 41.*header="),
    "long delimiter": (CLEAN, {"delimiter": "tab"}, "one character"),
    "too wide": ("x," * 1001 + "y\n", {}, "1,000 columns"),
    "too long": ("x," * 99 + "y\n" + "1\n" * 100_100, {}, "10,000,000 cells"),
    "sparse but huge": (build_workbook(TYPED, cells={"ALL90000": 1}), {}, "10,000,000 cells"),
}


@pytest.mark.parametrize("case", REJECTED_FILES)
def test_the_error_names_the_cause(read_content, case):
    content, arguments, message = REJECTED_FILES[case]
    with pytest.raises(ValueError, match=message):
        read_content(content, **arguments)


def test_a_cell_of_several_lines_is_not_a_stray_quote(read_content):
    assert len(read_content('x,note,y\n1,"a, b\nc",0\n2,d,1\n', drop="note").y) == 2
    content = 'x,note,y\n1,"a, b,\nc",0\n2,d,1\n'
    with pytest.raises(ValueError, match=r"row 2 would lose the next 1 rows.*quotes=True"):
        read_content(content, drop="note")
    assert len(read_content(content, drop="note", quotes=True).y) == 2


def test_a_workbooks_dates_are_left_out_and_its_zero_rows_kept(read_content):
    assert read_content(build_workbook([["x", "y"], [0, 0], [2, 1]])).X.tolist() == [[0], [2]]
    rows = [[*row, x] for row, x in zip(DATES, ["x", 1, 2], strict=True)]
    assert read_content(build_workbook(rows)).feature_names == ["x"]


def test_the_sheet_with_the_target_is_read(read_content):
    assert len(read_content(build_workbook([["a", "b"], *[[1, 2]] * 9], TYPED)).y) == 5


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
@pytest.mark.parametrize("word", ["très déjà", "José Núñez", "São", "Größe"])
def test_numbers_do_not_swamp_the_encoding(encoding, word):
    text = "town,score\n" + "Leeds,17.5\n" * 30_000 + f"{word},3"
    assert read.decode_text(text.encode(encoding))[0] == text


def test_the_header_does_not_count_towards_the_limit():
    """200,000 rows by 50 columns is read in the benchmark; this is the same boundary."""
    read.Budget().check_shape(200_001, 50)
    content = b"x,y\n" + b"1,0\n" * 500
    assert len(read.read_table(content, {}, read.Budget(1000)).get_cells("x")) == 500
    with pytest.raises(ValueError, match="1,000 cells"):
        read.read_table(content + b"1,0\n" * 51, {}, read.Budget(1000))


def test_the_work_is_linear_in_the_columns(read_content, monkeypatch):
    calls, get_column = [], read.Table.get_column
    monkeypatch.setattr(
        read.Table, "get_column", lambda *args: calls.append(1) or get_column(*args)
    )
    rows = [[f"c{j}" for j in range(200)] + ["x", "y"], ["NA"] * 201 + ["0"]]
    rows += [["ab"[i % 2]] * 200 + [str(i), str(i % 3 % 2)] for i in range(60)]
    assert len(read_content("\n".join(map(",".join, rows))).y) == 60
    assert len(calls) < 4 * 202


def test_only_a_long_read_prints_progress(read_content, capsys):
    read_content(CLEAN)
    assert capsys.readouterr().err == ""
    read_content("x,note,y\n" + f"1,{'a' * 5000},0\n2,b,1\n" * 2001, drop="note")
    assert re.fullmatch(r"(\rReading: \d+%){2,}\rReading: 100%\n", capsys.readouterr().err)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"nothing\.csv"):
        from_file(tmp_path / "nothing.csv", target="y")


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(251_000_000)
    with pytest.raises(ValueError, match="250 MB"):
        from_file(tmp_path / "huge.csv", target="y")


@pytest.mark.parametrize(("megabytes", "message"), [(1, "once unzipped"), (600, "cells")])
def test_a_small_zip_of_a_huge_sheet_is_refused_unparsed(
    read_content, monkeypatch, megabytes, message
):
    monkeypatch.setattr(read, "MAX_UNZIPPED_MEGABYTES", megabytes)
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", '<c r="AX201000"></c>' * 60_000)
    with pytest.raises(ValueError, match=message):
        read_content(content.getvalue())


def test_the_penguins_need_no_optional_library():
    code = (
        "import sys; names = 'chardet python_calamine pandas matplotlib ipywidgets'.split()\n"
        "sys.modules.update(dict.fromkeys(names)); import logreg_book.own_data.page\n"
        "from logreg_book.datasets import *; print(from_file(penguins_file(), 'sex').X.shape)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "(333, 6)"


@pytest.mark.parametrize(
    ("package", "form"), [("chardet", "windows"), ("python-calamine", "workbook")]
)
def test_an_absent_library_is_named(read_content, monkeypatch, package, form):
    monkeypatch.setitem(sys.modules, package.replace("-", "_"), None)
    with pytest.raises(ValueError, match=f"pip install {package}"):
        read_content(SAVED_FORMS[form])


def test_penguins_with_no_recorded_sex_are_counted():
    notes = from_file(penguins_file(), target="sex").notes
    assert "Dropped 11 of 344 rows for missing values (11 in 'sex')." in notes


def is_not_missing_code(hundredths):
    return not set(str(abs(hundredths))[:1]) & set("789")


@settings(
    derandomize=True,
    max_examples=150,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    numbers=st.lists(
        st.tuples(*[st.integers(-(10**7), 10**7).filter(is_not_missing_code)] * 2), max_size=30
    ),
    names=st.permutations(["a", "weight, kg", 'b "c"', "<b>", "d;e", "prix $", "été"]),
    delimiter=st.sampled_from(",;\t"),
    marks=st.sampled_from([".,", ",.", ", ", ".'"]),
    grouping=st.sampled_from(["", ","]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    title=st.sampled_from(["", "Survey\r\n", "Survey, 2024; draft\r\n\r\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_any_table_survives_being_saved(
    read_content, numbers, names, delimiter, marks, grouping, encoding, title, quoting
):
    X = [[1.5, -2.0], [7.0, 3.25]] + [[a / 100, b / 100] for a, b in numbers]
    y = [i % 2 for i in range(len(X))]
    writer = csv.writer(text := io.StringIO(), delimiter=delimiter, quoting=quoting)
    writer.writerow([*names[:2], "y"])
    for row, label in zip(X, y, strict=True):
        formatted = [f"{x:{grouping}.2f}".translate(str.maketrans(".,", marks)) for x in row]
        writer.writerow([*formatted, ["no", "yes"][label]])
    data = read_content((title + text.getvalue()).encode(encoding))
    assert (data.X.tolist(), data.y.tolist(), data.feature_names) == (X, y, list(names[:2]))
