"""`newton` on degenerate data: it finds the optimum when there is one, and says why when not.

The tables hold small integers, so ties, separation and collinearity are common and exact.
A linear programme decides whether an optimum exists; 120-digit arithmetic, whether it was found.
"""

import mpmath
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import linprog

import logreg_core as core

pytestmark = pytest.mark.filterwarnings("error")
seeded = settings(max_examples=60, derandomize=True, database=None, deadline=None)


@st.composite
def tables(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    rows, features = rng.integers(4, 25), rng.integers(1, 5)
    X = core.add_bias(rng.integers(rng.choice([-2, 0]), 2, (rows, features)))
    noise = rng.choice([0.01, 1, 3]) * rng.logistic(size=rows)
    y = (X @ rng.integers(-2, 3, features + 1) + noise > 0).astype(int)
    y[:2] = 0, 1
    return X, y


def powers_of_ten(low, high):
    return st.sampled_from([10.0**power for power in range(low, high + 1)])


def get_expected_error(X, y):
    if np.linalg.matrix_rank(X) < X.shape[1]:
        return core.CollinearityError
    # Stiemke's lemma: no boundary separates the classes, even with rows lying on it, exactly
    # when a positive combination of the signed rows is zero.
    signed = X.T * (2 * y - 1)
    solution = linprog(0 * y, A_eq=signed, b_eq=np.zeros(len(signed)), bounds=(1, None))
    return {0: None, 2: core.SeparationError}[solution.status]


@mpmath.workdps(120)
def assert_optimal(X, y, w, l2=0):
    """An exact Newton step from w would change neither the scores nor the weights."""
    X, w = (np.vectorize(mpmath.mpf)(array) for array in (X, w))
    p = 1 / (1 + np.vectorize(mpmath.exp)(-X @ w))
    penalties = l2 * (np.arange(len(w)) > 0)
    gradient = X.T @ (p - y) / len(y) + penalties * w
    hessian = (X.T * (p * (1 - p))) @ X / len(y) + np.diag(penalties)
    step = np.array(list(mpmath.lu_solve(hessian.tolist(), gradient.tolist())))
    assert max(abs(X @ step) / (1 + abs(X @ w))) < 1e-4
    assert max(abs(step)) < 1e-4 * (1 + max(abs(w)))


def fit_unless_l2_is_negligible(X, y, l2):
    """A penalty at the level of rounding error may be refused, but never gives a wrong fit."""
    try:
        return core.newton(X, y, l2=l2)
    except ValueError as error:
        assert l2 < 1e-10 * np.max(X**2) and "increase l2" in str(error)
        return None


def assert_outcome(X, y, expected):
    if expected:
        with pytest.raises(expected):
            core.newton(X, y)
    else:
        assert_optimal(X, y, core.newton(X, y).weights[-1])


@seeded
@given(tables())
def test_newton_refuses_exactly_when_there_is_no_single_optimum(table):
    assert_outcome(*table, get_expected_error(*table))


@seeded
@given(tables(), st.data())
def test_units_and_offsets_do_not_change_the_outcome(table, data):
    X, y = table
    transformed = X.copy()
    for column in transformed.T[1:]:
        column += data.draw(powers_of_ten(0, 8))
        column *= data.draw(powers_of_ten(-12, 12))
    assert_outcome(transformed, y, get_expected_error(X, y))


@seeded
@given(tables(), powers_of_ten(2, 9))
def test_a_near_copy_of_a_column_is_not_collinear(table, factor):
    X, y = table
    assume(X.shape[1] > 2)
    assert_outcome(np.c_[X[:, :-1], X[:, -1] + factor * X[:, 1]], y, get_expected_error(X, y))


@seeded
@given(tables(), powers_of_ten(0, 6), powers_of_ten(-20, 0))
def test_a_column_made_from_others_needs_a_penalty(table, factor, l2):
    X, y = table
    X = np.c_[X, factor * X.sum(axis=1)]
    assert_outcome(X, y, core.CollinearityError)
    if history := fit_unless_l2_is_negligible(X, y, l2):
        assert_optimal(X, y, history.weights[-1], l2)


@seeded
@given(tables(), powers_of_ten(-40, 40))
def test_any_penalty_gives_an_optimum_and_a_falling_loss(table, l2):
    X, y = table
    history = fit_unless_l2_is_negligible(X, y, l2)
    assume(history)
    assert_optimal(X, y, history.weights[-1], l2)
    assert (np.diff(history.losses) <= 1e-9 * history.losses[1:]).all()
    for w, loss in zip(history.weights, history.losses, strict=True):
        assert_allclose(loss, core.binary_cross_entropy(X, y, w) + l2 / 2 * np.sum(w[1:] ** 2))


@seeded
@given(tables(), powers_of_ten(1, 8), st.integers(0, 1), st.booleans())
def test_an_outlier_never_hides_the_optimum(table, size, label, whole_row):
    X, y = table
    X, y = np.r_[X, X, X], np.r_[y, y, 1 - y]  # every row has both labels, so is never separable
    assume(get_expected_error(X, y) is None)
    X, y = np.r_[X, X[:1]], np.r_[y, label]
    X[-1, 1 : None if whole_row else 2] = size
    assert_outcome(X, y, None)


@pytest.mark.parametrize("gap", [1e-3, 1e-6, 1e-11])
def test_the_slightest_overlap_has_an_optimum(gap):
    X = core.add_bias([-2, -1, -gap, gap, 1, 2])
    assert_outcome(X, np.array([0, 0, 1, 0, 1, 1]), None)


@pytest.mark.parametrize("seed", range(20))
def test_standardised_categories_with_few_rows_each(seed):
    """A category with one label is the usual quasi-complete separation; rounding disguises it."""
    rng = np.random.default_rng(seed)
    features = np.c_[np.eye(8)[np.arange(40) % 8, 1:], rng.normal(size=(40, 2))]
    y = rng.integers(0, 2, 40)
    standardised = (features - features.mean(axis=0)) / features.std(axis=0)
    assert_outcome(core.add_bias(standardised), y, get_expected_error(core.add_bias(features), y))


def test_raw_powers_of_the_year_fit_as_well_as_centred_ones():
    rng = np.random.default_rng(0)
    year = rng.integers(1990, 2025, 300).astype(float)
    y = rng.random(300) < core.sigmoid(np.sin(year / 5))
    raw, centred = (np.vander(t, 5, increasing=True) for t in (year, year - 2007))
    w_raw, w_centred = (core.newton(X, y).weights[-1] for X in (raw, centred))
    assert_allclose(raw @ w_raw, centred @ w_centred, atol=1e-4)
    errors = core.standard_errors(raw, w_raw), core.standard_errors(centred, w_centred)
    assert errors[0][-1] == pytest.approx(errors[1][-1], rel=1e-4)


@seeded
@given(tables(), st.sampled_from([0.1, 1.0]))
def test_full_batch_descent_reaches_newtons_optimum(table, l2):
    X, y = table
    history = core.sgd(X, y, learning_rate=0.5, epochs=5000, batch_size=len(y), l2=l2, tol=1e-13)
    assert_allclose(history.weights[-1], core.newton(X, y, l2=l2).weights[-1], atol=1e-4)


@seeded
@given(st.floats(-700, 15))
def test_logit_undoes_sigmoid(z):
    assert core.logit(core.sigmoid(z)) == pytest.approx(z, abs=1e-8)
