"""What becomes of the outcome and of each kind of column."""

import numpy as np
import pytest


def format_table(*cells, name="x", delimiter=";"):
    """The column under test, beside a number and an alternating outcome."""
    rows = [(name, "size", "y")] + [(cell, i * i, i % 2) for i, cell in enumerate(cells)]
    return "\n".join(delimiter.join(map(str, row)) for row in rows)


def format_outcomes(*labels):
    return "x;y\n" + "".join(f"{i * i};{label}\n" for i, label in enumerate(labels))


@pytest.mark.parametrize(
    ("negative", "positive"),
    [
        *[("0", "1"), ("-1", "1"), ("2", "10"), ("No", "Yes"), ("FALSE", "TRUE"), ("-", "+")],
        *[("nein", "ja"), ("no default", "default"), ("None", "Cancer"), ("cat", "dog")],
        *[("not_fraud", "fraud"), ("NoChurn", "Churn"), ("nonfraud", "fraud")],
    ],
)
def test_any_two_outcomes_work_and_can_be_swapped(read_content, negative, positive):
    content = format_outcomes(positive, negative, negative)
    data = read_content(content)
    assert (data.class_names, data.y.tolist()) == ((negative, positive), [1, 0, 0])
    assert f"Took {positive!r} in 'y' as positive (1 of the rows)" in data.notes[0]
    swapped = read_content(content, positive=negative)
    assert (swapped.class_names, swapped.y.tolist()) == ((positive, negative), [0, 1, 1])


@pytest.mark.parametrize(
    ("labels", "positive"),
    [(["0.0", "1", "0"], 0), (["0", "1", "0"], False), (["No", "yes", "no "], "NO")],
)
def test_positive_may_be_spelt_another_way(read_content, labels, positive):
    assert read_content(format_outcomes(*labels), positive=positive).y.tolist() == [1, 0, 1]


@pytest.mark.parametrize(
    ("cells", "arguments", "numbers"),
    [
        (["$1,200.50", "-$3", "7"], {}, [1200.5, -3, 7]),
        (["1 200,50 €", "−3 €"], {}, [1200.5, -3]),
        (["12%", "0", "7.5 %"], {}, [12, 0, 7.5]),
        (["1e3", "+.5", "2E-2"], {}, [1000, 0.5, 0.02]),
        (["1,234", "0,125"], {}, [1.234, 0.125]),
        (["1,234", "1,000,000"], {}, [1234, 1e6]),
        (["1,234", "950"], {"decimal": "."}, [1234, 950]),
        (["1,234", "950"], {"decimal": ","}, [1.234, 950]),
        (["1", "NA", "n/a", "#DIV/0!", "-", "", *"234567"], {}, [1, 2, 3, 4, 5, 6, 7]),
        (["1", "2", "Unknown", "-999.0", "4"], {"missing": ["unknown", -999]}, [1, 2, 4]),
    ],
)
def test_numbers(read_content, cells, arguments, numbers):
    assert read_content(format_table(*cells), **arguments).X[:, 0].tolist() == numbers


def test_other_columns_settle_the_decimal_mark(read_content):
    data = read_content("pay;height;y\n1.234;1,8;0\n950;1,65;1\n")
    assert data.X.tolist() == [[1234, 1.8], [950, 1.65]]
    assert any("'1.234' follows the decimal mark" in note for note in data.notes)


def test_a_point_in_a_comma_separated_file_is_decimal(read_content):
    assert read_content(format_table("1.234", "2.500", delimiter=",")).X[:, 0].tolist() == [
        1.234,
        2.5,
    ]


@pytest.mark.parametrize(
    ("cells", "arguments", "indicators"),
    [
        (["b", "a", "c", "a"], {}, {"x = b": [1, 0, 0, 0], "x = c": [0, 0, 1, 0]}),
        (["TRUE", "FALSE", "True", "TRUE"], {}, {"x = TRUE": [1, 0, 1, 1]}),
        (["None", "Mild", "None"], {}, {"x = None": [1, 0, 1]}),
        (["NA", "EU", "NA"], {"categories": ["x"]}, {"x = NA": [1, 0, 1]}),
        (["NA", "EU", "US"], {"missing": ["NA"]}, {"x = US": [0, 1]}),
        (["10", "2", "2.0"], {"categories": "x"}, {"x = 10": [1, 0, 0]}),
        (["18-25", "26-35", "18-25"], {}, {"x = 26-35": [0, 1, 0]}),
        (["<b>", "$a$", "<b>"], {}, {"x = <b>": [1, 0, 1]}),
    ],
)
def test_categories_get_indicators_but_the_baseline_none(
    read_content, cells, arguments, indicators
):
    data = read_content(format_table(*cells), drop=["size"], **arguments)
    assert dict(zip(data.feature_names, data.X.T.tolist(), strict=True)) == indicators
    assert any("baseline" in note for note in data.notes)


def test_a_category_seen_only_in_dropped_rows_is_not_the_baseline(read_content):
    data = read_content("kind,x,y\na,,0\nb,1,0\nc,2,1\nb,4,1\n")
    assert data.feature_names == ["kind = c", "x"]
    assert "Dropped 1 of 4 rows for missing values (1 in 'x')." in data.notes


def test_na_is_missing_in_a_file_that_writes_it_among_numbers(read_content):
    data = read_content("kind,x,y\nNA,3,0\nb,NA,0\nc,2,1\nb,4,0\n")
    assert data.X.tolist() == [[1, 2], [0, 4]]
    assert any("'kind'" in note and "categories=" in note for note in data.notes)


@pytest.mark.parametrize("cells", [["7"] * 4, ["a"] * 4, [""] * 4, ["", "x", "", ""]])
def test_a_column_that_never_varies_is_left_out_and_costs_no_row(read_content, cells):
    data = read_content(format_table(*cells))
    assert (data.feature_names, len(data.y)) == (["size"], 4)
    assert any(note.startswith("Left out 'x'") for note in data.notes)


def test_a_row_counter_gets_a_note(read_content):
    assert any("drop=['x']" in note for note in read_content(format_table(*range(12))).notes)


def test_numbers_that_may_be_labels_get_a_note(read_content):
    assert any(
        "'x'" in note and "categories=" in note
        for note in read_content(format_table(*"123" * 4)).notes
    )


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (format_table("2024-01-05", "2024-02-05"), "dates"),
        (format_table("05.01.2024", "5-Feb-24"), "dates"),
        (format_table("2024-01-05T10:00", "2024-02-05T11:30"), "dates"),
        (format_table(20240105, 20231130, 20240229), "dates"),
        (format_table(*[f"P{i}" for i in range(300)]), "300 different"),
        (format_table(*"abcdefgh"), "like an id"),
        (format_table(17, 4, 9, name="PassengerId"), "an id"),
        (format_table(17, 4, 9, name="Case no."), "an id"),
        (format_table(17, 4, 9, name="userid"), "an id"),
        (format_table("02139", "10027", "94110"), "an id"),
    ],
    ids=lambda value: value[:30],
)
def test_ids_free_text_and_dates_are_left_out_with_a_note(read_content, content, reason):
    data = read_content(content)
    assert data.feature_names == ["size"]
    assert any(note.startswith("Left out") and reason in note for note in data.notes)


def test_numbers_overrides_the_id_and_missing_code_checks(read_content):
    data = read_content(format_table(17, -999, 9, name="id"), numbers=["id"])
    assert data.X[:, 0].tolist() == [17, -999, 9]


FILLER = range(30, 60)


@pytest.mark.parametrize(
    ("cells", "pattern", "first_feature", "row_count"),
    [
        ([*FILLER, "twelve"], r"'twelve' in row 32, among.*missing={'x': ..twelve", "x", 30),
        ([1, 0, "None", 1], "'x' has 'None' in row 4", "x = 1", 4),
        ([*["secret"] * 9, 31, 45], "'x' has 'secret' in row 2", "x = 45", 11),
        ([*FILLER, "10²"], "'x' has '10²'", "x", 30),
        ([*FILLER, "inf"], "'x' has 'inf'", "x", 30),
        ([*FILLER, "2024_01"], "'x' has '2024_01'", "x", 30),
        ([*FILLER, "1e999"], "'1e999'.*too large", "x", 30),
        ([*FILLER, 999], "'999' in row 32.*code for missing", "x", 30),
        ([*FILLER, -9], "'-9' in row 32.*code for missing", "x", 30),
        (["1.5", "3.5", "2,5", "4.5"], "'2,5' in row 4.*decimal mark", "x", 3),
        (["1,234", "950"], r"'1,234' in row 2.*as 1234, pass decimal='\.'", "x", 2),
        (["1.234", "950"], "'1.234' in row 2.*as 1234, pass decimal=','", "x", 2),
        (["12%", "0.3"], "'x' has '0.3' in row 3.*one unit", "size", 2),
        (["$12", "€3"], "'x' has '€3' in row 3.*one unit", "size", 2),
        (["5 kg", "6 kg", "7 kg"], "'5 kg' in row 2, with a unit", "size", 3),
        (["EU", "NA", "AS"], "'NA' in row 3, which could be.*categories=.*missing=", "x = EU", 3),
        (["a", *["NA"] * 30, "b"], "'NA' in row 3", "x = b", 32),
        ([f"c{i % 25:02}" for i in range(250)], "one of 25 categories", "x = c01", 250),
        ([1, 2, "", "", ""], r"'x' is missing in 3 of 5.*drop=\['x'\]", "size", 5),
        ([1, "", 2, ""], "lose 2 of the 2 positives", "size", 4),
    ],
)
def test_a_question_names_the_cell_and_its_call_works(
    read_content, answer_questions, cells, pattern, first_feature, row_count
):
    data = answer_questions(pattern, read_content, format_table(*cells))
    assert (data.feature_names[0], len(data.y)) == (first_feature, row_count)


def test_one_error_lists_every_question_including_those_behind_another(
    read_content, answer_questions
):
    rows = [
        f"{30 + i},{['EU', 'NA'][i % 2]},{i % 3}{'+' * (i % 3 == 2)},ok,{i % 4}" for i in range(40)
    ]
    rows[5], rows[9], rows[20] = "-999,EU,1,ok,0", '41,EU,1,"big,0', '42,EU,1,"big,0'
    pattern = r"1\. A quotation.*2\. The outcome.*3\..*'age'.*4\..*'region'.*5\..*'rooms'"
    content = "\n".join(["age,region,rooms,note,y", *rows])
    data = answer_questions(pattern, read_content, content, drop=["note"])
    assert data.feature_names == ["age", "region = NA", "rooms = 1", "rooms = 2+"]
    assert (len(data.y), data.class_names) == (39, ("0", "1 or 2 or 3"))


def test_a_typo_in_the_outcome_is_located_and_costs_one_row(read_content, answer_questions):
    content = format_outcomes(*["no", "yes"] * 3, "ys")
    assert len(answer_questions("rarest is in row 8", read_content, content).y) == 6


def test_dropping_most_rows_can_be_accepted(read_content):
    assert len(read_content(format_table(1, 2, "", "", ""), missing={"x": [""]}).y) == 2


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        (format_table(*range(1100)), {"categories": ["x"]}, "1,000 features"),
        (format_table(1, 2), {"target": "why"}, "No column 'why'. Choose from 'x', 'size', 'y'"),
        (format_table(1, 2), {"target": 3}, "No column 3"),
        (format_table(1, 2), {"drop": ["z"]}, "No column 'z'"),
        (format_table(1, 2), {"missing": {"z": [0]}}, "No column 'z'"),
        (format_table(1, 2), {"drop": ["x", "size"]}, "No feature is left"),
        (format_table(1, 2), {"baselines": {"x": 1}}, "baselines= for 'x'"),
        (format_table("a", "b"), {"baselines": {"x": "c"}}, r"'x'.*\['a', 'b'\]"),
        (format_table(1.5, 2), {"count_column": "x"}, "whole numbers, unlike 'x'"),
        (format_table(1, 2), {"count_column": "y"}, "unlike 'y'"),
        (format_table(1, 10**9), {"count_column": "x"}, "10,000,000 cases"),
        (format_outcomes("a", "b"), {"positive": "c"}, "part of 'a', 'b', got"),
        (format_outcomes("a", "b"), {"positive": ["a", "b"]}, "part of 'a', 'b', got"),
        (format_outcomes("a", "a", ""), {}, r"'y' needs 2 values, not 1 \('a'\)"),
        (format_outcomes("", ""), {}, "'y' needs 2 values, not 0"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_the_error_names_the_cause(read_content, content, arguments, message):
    with pytest.raises(ValueError, match=message):
        read_content(content, **arguments)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("target", ["y"]), ("target", True), ("target", 1.5), ("drop", {"x": 1})],
        *[("categories", [["x"]]), ("missing", {"x": {"a": 1}}), ("missing", [None])],
        *[("baselines", ["x"]), ("baselines", {"x": ["a"]}), ("positive", {"y": 1})],
        *[("count_column", ["x"]), ("header", "1"), ("header", False), ("sheet", 0)],
        *[("decimal", "comma"), ("delimiter", "tab"), ("encoding", 8), ("quotes", "no")],
    ],
)
def test_an_argument_of_the_wrong_form_is_rejected(read_content, name, value):
    with pytest.raises(ValueError, match=f"{name} must be .*, got"):
        read_content(format_table(1, 2), **{name: value})


def test_an_unknown_argument_is_rejected(read_content):
    with pytest.raises(TypeError, match="baseline"):
        read_content(format_table(1, 2), baseline={"x": 1})


@pytest.mark.parametrize("target", [-1, 2, np.int64(2), "Y"])
def test_the_target_may_be_an_index(read_content, target):
    assert read_content(format_table(5, 7), target).feature_names == ["x", "size"]


@pytest.mark.parametrize("name", ["paid", "lipid", "Madrid", "width"])
def test_ordinary_names_are_not_taken_for_ids(read_content, name):
    assert read_content(format_table(17, 4, 9, name=name)).feature_names[0] == name


@pytest.mark.parametrize(
    ("cells", "code"),
    [(["1.5", "-999.000", "2.25", "4"], -999), (["1,5", "-99,90", "2,25", "4"], -99.9)],
)
def test_a_missing_code_counts_however_it_is_spelt(read_content, cells, code):
    data = read_content(format_table(*cells), missing=[code])
    assert data.X[:, 0].tolist() == [1.5, 2.25, 4]
    assert f"In 'x', read {cells[1]!r} as missing." in data.notes


def test_labels_that_are_equal_as_numbers_stay_apart(read_content):
    data = read_content(format_table(*["1.1", "1.10", "10", "2"] * 2), categories=["x"])
    assert list(data.feature_names[:3]) == ["x = 1.10", "x = 2", "x = 10"]


@pytest.mark.parametrize(("last", "rows"), [("Mean Girls;9;1", 4), ("Total takings;5;", 3)])
def test_a_name_that_starts_like_a_total_is_data_if_its_row_is_full(read_content, last, rows):
    data = read_content(f"{format_table('Jaws', 'Up', 'Heat')}\n{last}", drop=["x"])
    assert len(data.y) == rows
    assert any("Skipped a total" in note for note in data.notes) == (rows == 3)
