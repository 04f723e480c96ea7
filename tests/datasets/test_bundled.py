import subprocess
import sys

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.metrics import roc_auc_score

import logreg_core as core
from logreg_book import datasets


def fit_model(X, y):
    X = core.add_bias(X)
    return X, core.newton(X, y).weights[-1]


def test_challenger_gives_the_published_fit():
    data = datasets.challenger()
    assert (data.X.shape, data.y.sum()) == ((23, 1), 7)
    X, w = fit_model(data.X, data.y)
    assert w == pytest.approx([15.0429, -0.2322], abs=5e-5)
    assert core.standard_errors(X, w) == pytest.approx([7.3786, 0.1082], abs=5e-5)


def test_loans_are_ranked_well_but_none_is_called_bad():
    data = datasets.loans()
    assert (data.X.shape, data.y.sum()) == ((9857, 3), 517)
    rate, income, inquiries = data.X.T
    p = core.predict_proba(*fit_model(np.column_stack([rate, np.log1p(income), inquiries]), data.y))
    assert p.max() < 0.5
    assert roc_auc_score(data.y, p) == pytest.approx(0.745, abs=5e-4)


def test_iris_takes_the_species_and_features_asked_for():
    data = datasets.iris("virginica", "setosa", ["petal width", "sepal length"])
    assert data.class_names == ("virginica", "setosa")
    assert data.X[0].tolist() == [0.2, 5.1]
    assert data.y.tolist() == [1] * 50 + [0] * 50
    assert datasets.iris().X[0].tolist() == [7.0, 3.2, 4.7, 1.4]


@pytest.mark.parametrize(
    "choice", [{"negative": "rose"}, {"negative": "virginica"}, {"features": "sepal length"}]
)
def test_iris_lists_the_choices(choice):
    with pytest.raises(ValueError, match=r"setosa|petal width"):
        datasets.iris(**choice)


def test_malignant_is_the_positive_class():
    data = datasets.breast_cancer()
    assert (data.X.shape, data.y.sum(), data.class_names[1]) == ((569, 30), 212, "malignant")


def test_iris_equals_scikit_learns():
    X, species_indices = load_iris(return_X_y=True)
    for offset, pair in enumerate([("setosa", "versicolor"), ("versicolor", "virginica")]):
        data, rows = datasets.iris(*pair), slice(50 * offset, 50 * offset + 100)
        np.testing.assert_array_equal(data.X, X[rows])
        np.testing.assert_array_equal(data.y + offset, species_indices[rows])


def test_breast_cancer_equals_scikit_learns():
    data, expected = datasets.breast_cancer(), load_breast_cancer()
    np.testing.assert_array_equal(data.X, expected.data)
    np.testing.assert_array_equal(data.y, 1 - expected.target)
    assert data.feature_names == expected.feature_names.tolist()


def test_loading_imports_no_heavy_library():
    code = (
        "import sys; from logreg_book import datasets; datasets.iris(); datasets.breast_cancer(); "
        "print({'pandas', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_three_irises_equals_scikit_learns():
    data, expected = datasets.three_irises(["petal width", "sepal length"]), load_iris()
    np.testing.assert_array_equal(data.X, expected.data[:, [3, 0]])
    np.testing.assert_array_equal(data.y, expected.target)
    assert data.class_names == tuple(expected.target_names)
