"""The report and the controls that the notebook's panel and the page share."""

import csv
import io
import json
import re
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import StandardScaler

from logreg_book import datasets
from logreg_book.own_data import markup, page
from logreg_book.own_data.analysis import Analysis
from logreg_book.own_data.read import Budget
from logreg_book.own_data.report import THRESHOLDS, build_report, format_csv
from logreg_book.page.bridge import encode_json
from logreg_core import sigmoid

FILES = Path(__file__).with_name("files")


@pytest.fixture(scope="module", params=["male", "female"])
def report(request):
    return build_report(datasets.from_file(datasets.penguins_file(), "sex", positive=request.param))


def open_analysis(path):
    return Analysis(str(path), path.read_bytes(), Budget())


def test_odds_ratios_and_intervals_match_statsmodels(report):
    expected = sm.Logit(report.data.y, sm.add_constant(report.data.X)).fit(disp=False, tol=1e-12)
    table = np.array([row[1:] for row in report.get_odds_table()[1:]])
    columns = [np.exp(expected.params), np.exp(expected.conf_int()), expected.params, expected.bse]
    assert table == pytest.approx(np.column_stack(columns)[1:], rel=1e-5)
    steps = [1, 1, *report.data.X[:, 2:].std(axis=0)]
    assert report.get_log_odds_ratios(True)[:, 0] == pytest.approx(expected.params[1:] * steps)


def test_validation_matches_scikit_learn(report):
    X, y, p = report.data.X, report.data.y, np.empty(len(report.data.y))
    for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(X, y):
        scaled = StandardScaler().fit(X[train]).transform(X)
        model = LogisticRegression(solver="newton-cholesky", tol=1e-10).fit(scaled[train], y[train])
        p[test] = model.predict_proba(scaled[test])[:, 1]
    assert sigmoid(report.scores) == pytest.approx(p, abs=1e-7)
    expected = [metrics.log_loss(y, p), metrics.roc_auc_score(y, p), np.mean((p >= 0.5) == y)]
    assert report.get_metrics_table()[1][1:] == pytest.approx(expected)
    assert report.get_metrics_table()[2][2] == 0.5
    matrices = list(markup.render_matrices(report))
    for index in [0, 24, 49, 98]:
        counts = metrics.confusion_matrix(y, p >= THRESHOLDS[index]).ravel().tolist()
        cells = re.findall(r"(\d+)</strong> (\w\w)", matrices[index][0])
        assert cells == list(zip(map(str, counts), ["TN", "FP", "FN", "TP"], strict=True))


def test_every_table_names_its_outcome(report):
    positive = report.data.class_names[1]
    assert f"is &#x27;{positive}&#x27; rather" in markup.render_odds(report, "unit")
    assert f"Predicting &#x27;{positive}&#x27;" in markup.render_metrics(report)
    for text in report.format_downloads().values():
        assert {row["positive outcome"] for row in csv.DictReader(io.StringIO(text))} == {positive}


def test_downloads_hold_no_formula():
    cells = ["=1+1", "+a", "-a", "@a", " =a", "\t=a", "a;=b", "-1.5", -2, "é"]
    text = format_csv([cells])
    [row] = csv.reader([text.removeprefix("\ufeff")])
    assert row == ["'=1+1", "'+a", "'-a", "'@a", "' =a", "'\t'=a", "a;'=b", "-1.5", "-2", "é"]
    assert text.startswith("\ufeff")


@pytest.mark.parametrize("path", sorted(FILES.iterdir()), ids=lambda path: path.name)
def test_clicking_gives_the_result_of_the_printed_call_and_shows_no_argument(path):
    analysis = open_analysis(path)
    view = analysis.update({})
    names = [column["name"] for column in view["columns"]]
    assert view["questions"] or (view["prompt"] and analysis.data is None)
    if view["questions"]:
        view = analysis.update(view["questions"][0]["actions"][0]["changes"])
        names = [column["name"] for column in view["columns"]]
    target = {"counts": "result", "successes_trials": "cured"}.get(path.stem, names[-1])
    view = analysis.update({"role": [target, "outcome"]})
    while True:
        texts = [finding["text"] for finding in view["questions"] + view["notes"]]
        assert not re.search(r"\w=|\bpass\b", " ".join(texts))
        if not (view["questions"] and view["questions"][0]["actions"]):
            break
        view = analysis.update(view["questions"][0]["actions"][0]["changes"])
    assert (analysis.data is None) == (path.stem == "successes_trials")
    if analysis.data is not None:
        data = eval(view["call"], {"datasets": datasets})
        assert data.X.tolist() == analysis.data.X.tolist()
        assert data.y.tolist() == analysis.data.y.tolist()


def test_each_control_changes_one_argument_and_can_be_changed_back():
    analysis = open_analysis(datasets.penguins_file())
    analysis.update({"role": ["sex", "outcome"]})
    for change, reversal, expected in [
        (["species", "omitted"], ["species", "category"], {"drop": ["species"]}),
        (["body_mass_g", "count"], ["body_mass_g", "number"], {"count_column": "body_mass_g"}),
    ]:
        assert analysis.update({"role": change})["arguments"] == {"target": "sex"} | expected
        assert analysis.update({"role": reversal})["arguments"] == {"target": "sex"}
    analysis.update({"missing_text": ["species", "Gentoo; unknown"]})
    assert len(analysis.data.y) == 214
    assert analysis.update({"missing_text": ["species", ""]})["arguments"] == {"target": "sex"}
    view = analysis.update({"baselines": {"species": "Gentoo"}})
    assert view["columns"][0]["selected_labels"] == ["Gentoo"]
    assert (
        "“Rows above the names” must be" in analysis.update({"setting": ["header", "x"]})["error"]
    )
    assert analysis.update({"setting": ["header", "0"]})["arguments"] == {"header": 0}
    assert analysis.update({"setting": ["header", ""]})["arguments"] == {}


def test_the_page_survives_a_restart_and_enforces_its_limits(write_file):
    source = {"id": 1, "name": "a.csv", "path": str(FILES / "travel_train.csv")}
    scores = page.score_file(source, {"target": "late"}, str(FILES / "travel_new.csv"), 0.9)
    assert scores["summary"].startswith("Scored 4 of 6 rows. In 'travel', unseen")
    rows = list(csv.reader(io.StringIO(scores["csv"])))
    assert [row[1] for row in rows[:4]] == ["prediction at 0.9", "0", "0", ""]
    assert float(rows[2][0]) == pytest.approx(0.82, abs=5e-3)
    assert json.loads(encode_json(page.analyze_file(source, {"target": "late"}, {})))["report"]
    source["path"] = str(write_file("x," * 99 + "y\n" + "1\n" * 10_100))
    assert "1,000,000 cells" in page.analyze_file(source, {}, {})["error"]


def test_numeric_columns_for_the_playground():
    path = str(datasets.penguins_file())
    assert page.read_numeric_columns(path)["column_names"][-1] == "sex"
    assert "needs 2 values" in page.read_numeric_columns(path, "species")["error"]
    result = page.read_numeric_columns(path, "species", "Gentoo")
    assert (result["labels"].sum(), len(result["numeric_columns"])) == (124, 4)


def test_results_and_scores_explain_themselves():
    rows = [f"{2700 + 300 * i},{'yes' if i % 3 else 'no'}" for i in range(13)]
    analysis = Analysis("a.csv", "\n".join(["mass,y", *rows, ",no"]).encode(), Budget())
    assert analysis.update({"target": "y"})["notes"][0]["text"].startswith("Dropped 1 of 14")
    report = build_report(analysis.data)
    html = markup.render_odds(report, "unit")
    assert "hollow dot" in html and "by 1 multiplies the odds" in html and "in 5 of the" in html
    summary = analysis.score_file(report, b"mass,id\n4.2,a\n6400,b\n", 0.5)["summary"]
    assert "has 4.2, far outside the training range of 2700 to 6300" in summary
    with pytest.raises(ValueError, match=r"named 'mass'.*Rename"):
        analysis.score_file(report, b"weight,id\n4000,a\n5000,b\n", 0.5)


def test_positive_remedy_says_that_other_values_are_negative():
    rows = [f"{i % 7},{['no', 'yes', 'Y'][i % 3]}" for i in range(30)]
    analysis = Analysis("a.csv", "\n".join(["x,y", *rows]).encode(), Budget())
    actions = analysis.update({"target": "y"})["questions"][0]["actions"]
    assert any(action["label"].endswith("all other values as negative") for action in actions)
