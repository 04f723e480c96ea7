"""The core against other libraries, finite differences and published results."""

from pathlib import Path

import mpmath
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.metrics import log_loss

import logreg_core as core

CANCER, BENIGN = load_breast_cancer(return_X_y=True)
IRIS, SPECIES = load_iris(return_X_y=True)
OVERLAPPING = {
    "iris": (core.add_bias(IRIS[50:]), SPECIES[50:] - 1),
    "cancer": (core.add_bias(CANCER[:, :10]), BENIGN),
    "no bias": (IRIS[50:, :2], SPECIES[50:] - 1),
}


@pytest.mark.parametrize(("X", "y"), OVERLAPPING.values(), ids=OVERLAPPING)
def test_newton_and_standard_errors_match_statsmodels(X, y):
    reference = sm.Logit(y, X).fit(disp=False)
    history = core.newton(X, y)
    assert_allclose(history.weights[-1], reference.params, rtol=1e-6)
    assert_allclose(history.losses[-1], -reference.llf / len(y), rtol=1e-10)
    assert_allclose(core.standard_errors(X, history.weights[-1]), reference.bse, rtol=1e-6)


@pytest.mark.parametrize("alpha", [1e-3, 1, 1e3])
def test_the_penalty_matches_scikit_learn_on_raw_features(alpha):
    reference = LogisticRegression(alpha=alpha, solver="newton-cholesky", tol=1e-12).fit(
        CANCER, BENIGN
    )
    X = core.add_bias(CANCER)
    w = core.newton(X, BENIGN, l2=alpha / len(X)).weights[-1]
    assert_allclose(w, np.r_[reference.intercept_, reference.coef_[0]], rtol=1e-5)
    p = reference.predict_proba(CANCER)[:, 1]
    assert_allclose(core.predict_proba(X, w), p, atol=1e-7)
    assert core.binary_cross_entropy(X, BENIGN, w) == pytest.approx(log_loss(BENIGN, p))


def test_all_thirty_cancer_features_separate_the_classes():
    with pytest.raises(core.SeparationError):
        core.newton(core.add_bias(CANCER), BENIGN)


@pytest.mark.parametrize("l2", [0, 0.3])
def test_sgd_matches_scikit_learn_given_the_same_shuffles(l2):
    """This also pins the random stream, on which the numbers in the prose depend."""
    X, y = OVERLAPPING["iris"]
    actual = core.sgd(X, y, learning_rate=0.01, epochs=4, seed=7, l2=l2)
    reference = SGDClassifier(
        "log_loss", alpha=l2, learning_rate="constant", eta0=0.01, shuffle=False
    )
    rng = np.random.default_rng(7)
    for w, loss in zip(actual.weights[1:], actual.losses[1:], strict=True):
        order = rng.permutation(len(y))
        reference.partial_fit(X[order, 1:], y[order], classes=[0, 1])
        assert_allclose(w, np.r_[reference.intercept_, reference.coef_[0]], rtol=1e-9)
        penalty = l2 / 2 * np.sum(reference.coef_**2)
        assert loss == pytest.approx(log_loss(y, reference.predict_proba(X[:, 1:])) + penalty)


def test_a_short_last_batch_is_averaged_over_its_own_rows():
    X, y = OVERLAPPING["iris"]
    w = np.zeros(5)
    for rows in np.split(np.random.default_rng(0).permutation(100), [40, 80]):
        w = w + 0.1 * sm.Logit(y[rows], X[rows]).score(w) / len(rows)
    assert_allclose(core.sgd(X, y, learning_rate=0.1, epochs=1, batch_size=40).weights[-1], w)


@pytest.mark.parametrize("seed", range(5))
def test_derivatives_match_finite_differences(seed):
    X, y = OVERLAPPING["iris"]
    w = np.random.default_rng(seed).normal(size=5) / 3

    def differentiate(function):
        return [(function(X, y, w + h) - function(X, y, w - h)) / 2e-6 for h in 1e-6 * np.eye(5)]

    gradient = core.binary_cross_entropy_grad
    assert_allclose(gradient(X, y, w), differentiate(core.binary_cross_entropy), atol=1e-8)
    S = core._invert_hessian(X, core.predict_proba(X, w), np.zeros(5))
    assert_allclose(np.linalg.inv(S @ S.T), differentiate(gradient), atol=1e-8)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("z", [-700, -100, -37, -1, -1e-9, 1e-9, 1, 37, 100, 700])
@mpmath.workdps(400)
def test_sigmoid_and_loss_keep_their_digits_in_both_tails(z):
    p = 1 / (1 + mpmath.exp(-z))
    assert_allclose(core.sigmoid(z), float(p), rtol=1e-14)
    for label, p_true_label in [(1, p), (0, 1 - p)]:
        loss = core.binary_cross_entropy([[z]], [label], [1])
        assert_allclose(loss, float(-mpmath.log(p_true_label)), rtol=1e-14)


@pytest.mark.parametrize("p", [1e-300, 1e-20, 0.1, 0.9, 1 - 1e-10, 1 - 2**-53])
@mpmath.workdps(400)
def test_odds_and_logit_keep_their_digits_in_both_tails(p):
    odds = p / (1 - mpmath.mpf(p))
    assert_allclose(core.odds(p), float(odds), rtol=1e-14)
    assert_allclose(core.logit(p), float(mpmath.log(odds)), rtol=1e-14)


def test_the_published_challenger_fit():
    """Dalal, Fowlkes and Hoadley (1989): launch temperatures in °F, and damage to an O-ring."""
    damaged = [53, 57, 58, 63, 70, 70, 75]
    undamaged = [66, 67, 67, 67, 68, 69, 70, 70, 72, 73, 75, 76, 76, 78, 79, 81]
    X = core.add_bias(damaged + undamaged)
    w = core.newton(X, [1] * 7 + [0] * 16).weights[-1]
    assert w.round(4).tolist() == [15.0429, -0.2322]
    assert core.standard_errors(X, w).round(4).tolist() == [7.3786, 0.1082]


@pytest.mark.parametrize("seed", range(3))
def test_the_source_articles_iris_run(seed):
    """Its shuffle was unseeded, so iris_run.csv holds a band around each number that it printed.

    A band runs from the 0.1 to the 99.9 percentile of 2,000 shuffles. The article's loss adds
    the two classes' mean losses, which is twice the mean loss here.
    """
    X, y = core.add_bias(IRIS[:100]), SPECIES[:100]
    history = core.sgd(X, y, np.ones(5), learning_rate=0.01, epochs=20, seed=seed)
    actual = pd.DataFrame(history.weights).add_prefix("w")
    actual["summed_class_means"] = [
        sum(core.binary_cross_entropy(X[y == c], y[y == c], w) for c in (0, 1))
        for w in history.weights
    ]
    assert_allclose(actual["summed_class_means"], 2 * history.losses)

    bands = pd.read_csv(Path(__file__).with_name("iris_run.csv"), encoding="utf-8")
    bands["actual"] = [actual.at[row.epoch, row.quantity] for row in bands.itertuples()]
    assert len(bands) == 120
    assert bands["actual"].between(bands["low"], bands["high"]).all()

    p = core.predict_proba(X, history.weights[-1])
    assert ((p > 0.5) == y).all()
    assert 0.0195 < p[0] < 0.0242
    assert 0.9701 < p[-1] < 0.9770
