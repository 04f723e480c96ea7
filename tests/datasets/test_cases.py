"""Made-up files that each stand for a way in which an importer can give a wrong model."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from logreg_book import own_data
from logreg_book.datasets import from_file
from logreg_book.own_data.report import build_report
from logreg_core import SeparationError, add_bias, sigmoid, standard_errors

FILES = Path(__file__).with_name("files")


def read_case(name, target=-1, **arguments):
    return from_file(FILES / (name if "." in name else f"{name}.csv"), target, **arguments)


@pytest.mark.parametrize(
    ("name", "row_count"), [("no_header_numbers", 30), ("no_header_words", 60)]
)
def test_a_file_with_no_header_keeps_its_first_row(name, row_count):
    data = read_case(name)
    assert (len(data.y), data.feature_names[0]) == (row_count, "column 1")
    assert len(read_case(name, header=0).y) == row_count - 1
    assert len(read_case(name, header="none").y) == row_count


def test_counts_are_asked_about_and_then_weight_the_rows(answer_questions):
    data = answer_questions("count_column='count'", read_case, "counts", "result", positive="cured")
    w = own_data.fit(data)
    assert w[:2] == pytest.approx([-1.4339, 1.8708], abs=5e-5)
    assert standard_errors(add_bias(data.X), w)[1] == pytest.approx(0.2265, abs=5e-5)
    assert "count" in read_case("counts", "result", numbers="count").feature_names


def test_successes_out_of_trials_are_named():
    with pytest.raises(ValueError, match=r"successes out of trials.*count_column="):
        read_case("successes_trials", "cured")


def test_a_missing_code_is_asked_about(answer_questions):
    data = answer_questions("'-999.0' in row 32", read_case, "missing_code")
    assert own_data.fit(data)[1] == pytest.approx(0.099, abs=5e-4)


def test_a_negated_outcome_is_negative():
    assert read_case("outcome_not_canceled").class_names == ("Not_Canceled", "Canceled")


@pytest.mark.parametrize(("name", "column"), [("date_my", "date"), ("id_zip", "zip")])
def test_numbers_that_are_not_quantities_are_left_out(name, column):
    data = read_case(name)
    assert data.feature_names == ["x"]
    assert any(note.startswith(f"Left out {column!r}") for note in data.notes)


def test_a_thousands_point_in_a_comma_separated_file_is_asked_about(answer_questions):
    data = answer_questions("'3.596' in row 2", read_case, "de_thousands_comma")
    assert data.X[[0, 4], 0].tolist() == [3596, 923]


def test_genotypes_stay_apart():
    assert read_case("genotype").feature_names == ["x", "genotype = Aa", "genotype = aa"]


def test_north_america_keeps_its_rows(answer_questions):
    data = answer_questions("'region' has 'NA'", read_case, "region_na")
    assert (len(data.y), data.feature_names[-1]) == (199, "region = NA")


def test_losing_most_of_the_rows_stops_the_read(answer_questions):
    assert len(answer_questions("lose 65 of the 72", read_case, "few_rows").y) == 200
    data = answer_questions(
        "row 22 would lose the next 130", read_case, "stray_quote", drop=["note"]
    )
    assert len(data.y) == 200


def test_several_unusable_columns_need_one_call():
    data = read_case("several_bad_columns")
    assert (data.feature_names, len(own_data.fit(data)), len(data.y)) == (["age"], 2, 40)
    assert sum(note.startswith("Left out") for note in data.notes) == 4


def test_only_redundant_indicators_are_left_out():
    data = read_case("nested_level")
    assert data.feature_names[3:] == ["backup = yes", "filter = yes", "tv = yes"]
    assert len(own_data.fit(data)) == 7
    assert data.encode_file(FILES / "nested_level.csv").tolist() == data.X.tolist()


def test_the_remedy_that_loses_least_comes_first(answer_questions):
    with pytest.raises(SeparationError, match=r"missing={'region': \['offshore'\]}.*drop="):
        own_data.fit(read_case("one_row_category"))
    assert len(own_data.fit(read_case("one_row_category", missing={"region": ["offshore"]}))) == 3
    data = answer_questions("categories=.*missing=.*drop=", read_case, "top_coded")
    assert (len(data.y), data.feature_names[-1]) == (60, "rooms = 4+")


def test_a_separable_file_gets_a_labelled_penalised_fit():
    data = read_case("separable")
    with pytest.raises(SeparationError, match=r"fit\(data, l2=0.01\)"):
        own_data.fit(data)
    report = build_report(data)
    assert report.weights == pytest.approx(own_data.fit(data, l2=1 / 40))
    assert "penalised" in report.get_odds_caption()
    assert report.get_odds_table()[0] == ["feature", "odds ratio", "weight"]
    assert ",penalised," in report.format_downloads()["odds-ratios.csv"]


def test_several_values_can_be_positive_and_missing_can_apply_to_one_column():
    data = read_case("graded_outcome", positive=[1, 2, 3])
    assert (len(data.y), data.y.sum()) == (120, 59)
    assert len(read_case("zero_means_missing", missing={"pulse": [0]}).y) == 52


@pytest.mark.parametrize("baselines", [None, {"travel": "car"}])
@pytest.mark.parametrize("name", ["travel_new.csv", "travel_new_no_outcome.csv"])
def test_a_second_file_gets_the_same_columns(name, baselines):
    data = read_case("travel_train", baselines=baselines)
    assert ("travel = bus" in data.feature_names) == bool(baselines)
    with pytest.warns(UserWarning, match="'travel', unseen.*'walk'"):
        X = data.encode_file(FILES / name)
    w = own_data.fit(data)
    assert sigmoid(w[0] + X[:3] @ w[1:]) == pytest.approx(
        [0.15, 0.82, np.nan], abs=5e-3, nan_ok=True
    )


def test_a_second_file_may_be_saved_differently_but_is_never_guessed_at(write_file):
    data = read_case("travel_train", missing={"age": [0]})
    assert data.encode_file(write_file("Travel;age\nCAR;50,5\n")).tolist() == [[50.5, 1, 0]]
    with pytest.warns(UserWarning, match="'age', unseen or missing values: '-999', 'old', '0'"):
        X = data.encode_file(write_file("age,travel\n-999,car\nold,car\n0,bus\n40,bus\n"))
    assert np.isnan(X).all(axis=1).tolist() == [True, True, True, False]
    ambiguous = write_file("age;travel\n1,234;car\n")
    with pytest.raises(ValueError, match="decimal="):
        data.encode_file(ambiguous)
    assert data.encode_file(ambiguous, decimal=",")[0, 0] == 1.234
    with pytest.raises(ValueError, match="No column 'travel'"):
        data.encode_file(write_file("age,mode\n50,car\n"))


def test_strict_open_xml():
    w = own_data.fit(read_case("strict_open_xml.xlsx"))
    assert w == pytest.approx([-4.4556, 0.11882], rel=5e-5)


@pytest.mark.parametrize("target", ["y", -1])
def test_a_codebook_sheet_is_skipped(target):
    assert read_case("codebook_first.xlsx", target).X.shape == (200, 1)


@pytest.mark.parametrize("suffix", ["txt", "xls", "ods"])
def test_other_formats(suffix):
    expected, data = pd.read_csv(FILES / "spaces.txt", sep=" "), read_case(f"spaces.{suffix}")
    assert data.X.T.tolist() == [expected.depth.tolist(), (expected.soil == "sand").tolist()]
    assert data.y.tolist() == expected.grew.tolist()
