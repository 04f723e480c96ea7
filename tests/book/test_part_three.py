"""Chapters 17 to 20 against statsmodels, a published table, scikit-learn and SymPy."""

import numpy as np
import pytest
import statsmodels.api as sm
import sympy
from scipy.optimize import brentq
from scipy.special import expit, softmax
from scipy.stats import chi2
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, log_loss
from sklearn.multiclass import OneVsRestClassifier
from statsmodels.stats.outliers_influence import variance_inflation_factor

from logreg_book.exercises import get_exercise
from tests.book.test_chapter_code import execute_chapter


@pytest.fixture
def inference():
    return execute_chapter("17-inference")


@pytest.fixture
def diagnostics():
    return execute_chapter("18-diagnostics")


@pytest.fixture
def multiclass():
    return execute_chapter("19-multiclass")


def fit_glm(X, y, **options):
    return sm.GLM(y, X, family=sm.families.Binomial(), **options).fit(tol=1e-12)


def test_the_wells_fit_matches_gelman_and_hills_table(inference):
    """The model `switch ~ dist100 + arsenic` of their chapter 5, to the digits that it prints."""
    X, compute_deviance = inference["X"], inference["compute_deviance"]
    assert inference["w"] == pytest.approx([0.00, -0.90, 0.46], abs=0.005)
    assert inference["errors"] == pytest.approx([0.08, 0.10, 0.04], abs=0.005)
    assert compute_deviance(X) == pytest.approx(3930.7, abs=0.05)
    assert compute_deviance(X[:, :1]) == pytest.approx(4118.1, abs=0.05)


def test_the_wald_test_and_deviances_match_statsmodels(inference):
    y = inference["y"]
    expected = fit_glm(inference["X_association"], y)
    assert inference["Z"] == pytest.approx(expected.tvalues[3])
    assert inference["compute_p_value"](inference["Z"]) == pytest.approx(expected.pvalues[3])
    for X in inference["models"].values():
        deviance, expected = inference["compute_deviance"](X), fit_glm(X, y)
        assert deviance == pytest.approx(expected.deviance)
        assert deviance + 2 * X.shape[1] == pytest.approx(expected.aic)


def test_marginal_effects_match_statsmodels(inference):
    X, y, w, p = (inference[name] for name in ["X", "y", "w", "p"])
    expected = sm.Logit(y, X).fit(disp=False).get_margeff().margeff
    assert np.mean(p * (1 - p)) * w[1:] == pytest.approx(expected)
    compute_step_effect = get_exercise("average_effect_of_step").solution
    assert compute_step_effect(X, w, 1, 1e-7) / 1e-7 == pytest.approx(expected[0], rel=1e-5)


def test_the_interval_for_a_probability_matches_statsmodels(inference):
    X, y, row = inference["X"], inference["y"], np.array([1, 2.5, 0.8])
    score, error = inference["estimate_score"](X, y, row)
    expected = fit_glm(X, y).get_prediction([row]).conf_int()[0]
    assert expit([score - 1.96 * error, score + 1.96 * error]) == pytest.approx(expected, abs=1e-5)


def test_the_profile_matches_a_statsmodels_fit_with_an_offset(inference):
    X, y = inference["X_flights"], inference["damage"]
    lowest_deviance = fit_glm(X, y).deviance

    def compute_rise(intercept):
        return fit_glm(X[:, 1:], y, offset=np.full(len(y), intercept)).deviance - lowest_deviance

    for intercept in [-1.0, 0.0, 4.0, 17.0]:
        rise, _ = inference["compute_profile"](intercept)
        assert rise == pytest.approx(compute_rise(intercept), abs=0.002)
    lower_bound = brentq(lambda intercept: compute_rise(intercept) - chi2.ppf(0.95, 1), 0, 5)
    assert expit(lower_bound) == pytest.approx(0.80, abs=0.005)


def test_the_residual_band_holds_95_percent_of_bins_under_a_correct_model(diagnostics):
    rng, p = np.random.default_rng(0), diagnostics["p"]
    inside = []
    for _ in range(100):
        y = rng.random(len(p)) < p
        _, means, errors = diagnostics["bin_residuals"](diagnostics["arsenic"], y, p, 20)
        inside.append(np.abs(means) < 2 * errors)
    assert np.mean(inside) == pytest.approx(0.954, abs=0.015)


def test_the_influential_flight_has_the_largest_cooks_distance(diagnostics):
    X, y = diagnostics["X_flights"], diagnostics["damage"]
    changes = [diagnostics["fit_without"](row) - diagnostics["w_flights"] for row in range(len(y))]
    distances = fit_glm(X, y).get_influence().cooks_distance[0]
    assert np.abs(changes)[:, 1].argmax() == distances.argmax()


def test_the_brier_score_and_vifs_match_the_libraries(diagnostics):
    p, rows, features = diagnostics["p"], diagnostics["test_rows"], diagnostics["features"]
    expected_score = brier_score_loss(diagnostics["y"][rows], p[rows])
    assert diagnostics["compute_brier_score"](p) == pytest.approx(expected_score)
    X = sm.add_constant(features)
    expected_vifs = [variance_inflation_factor(X, j) for j in range(1, X.shape[1])]
    assert get_exercise("compute_vifs").solution(features) == pytest.approx(expected_vifs)


def test_sympy_derives_the_softmax_gradient(multiclass):
    x, W = sympy.Matrix(1, 3, sympy.symbols("x:3")), sympy.Matrix(3, 3, sympy.symbols("w:9"))
    powers = (x * W).applyfunc(sympy.exp)
    p = powers / sum(powers)
    rng = np.random.default_rng(0)
    for label in range(3):
        gradient = W.applyfunc((-sympy.log(p[label])).diff)
        error_times_input = x.T * (p - sympy.eye(3).row(label))
        assert (gradient - error_times_input).applyfunc(sympy.simplify).is_zero_matrix
        row, weights = rng.normal(size=(1, 3)), rng.normal(size=(3, 3))
        expected = sympy.lambdify([*x, *W], gradient)(*row.flat, *weights.flat)
        actual = multiclass["compute_gradient"](row, np.eye(3)[[label]], weights)
        assert actual == pytest.approx(expected)


def test_softmax_regression_matches_scikit_learn(multiclass):
    X, y, W = multiclass["X"], multiclass["y"], multiclass["ours"]
    model = LogisticRegression(alpha=len(y) * multiclass["l2"], tol=1e-10).fit(X[:, 1:], y)
    expected = model.predict_proba(X[:, 1:])
    assert multiclass["softmax"](X @ W) == pytest.approx(expected, abs=1e-6)
    assert multiclass["compute_loss"](W) == pytest.approx(log_loss(y, expected), abs=1e-6)
    assert multiclass["softmax"](500 * X @ W) == pytest.approx(softmax(500 * X @ W, axis=1))


def test_one_vs_rest_matches_scikit_learn(multiclass):
    petals, y = multiclass["petals"], multiclass["y"]
    binary_model = LogisticRegression(alpha=len(y) * 0.001, solver="newton-cholesky", tol=1e-10)
    expected = OneVsRestClassifier(binary_model).fit(petals, y).predict_proba(petals)
    p = multiclass["predict_species"](petals, "one-vs-rest")
    assert p / p.sum(axis=1, keepdims=True) == pytest.approx(expected, abs=1e-6)


def test_the_pipeline_scores_unseen_categories_and_imputes_from_training_rows():
    workflow = execute_chapter("20-workflow")
    best, applicants = workflow["best"], workflow["applicants"]
    assert np.isfinite(best.predict_proba(applicants.assign(home="houseboat"))).all()
    imputer = best["prepare"].named_transformers_["numbers"][0]
    expected = get_exercise("impute_with_indicator").solution(
        workflow["train"]["income"].to_numpy(), applicants["income"].to_numpy()
    )
    actual = imputer.transform(applicants[imputer.feature_names_in_])[:, [1, -1]]
    assert actual == pytest.approx(expected)
