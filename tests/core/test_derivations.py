"""Each step of each derivation in the book, verified by SymPy, and the core against them."""

from itertools import pairwise, product

import numpy as np
import pytest
import sympy as sp
from numpy.testing import assert_allclose
from sympy import Eq, diff, exp
from sympy import log as ln

import logreg_core as core

z, z0, z1, g = sp.symbols("z z0 z1 g", real=True)
y = sp.Symbol("y", real=True)
p, gamma, weight, lam = sp.symbols("p gamma weight lambda", positive=True)

# Three rows and a bias with two features: enough to tell a row from a column.
X = sp.Matrix(3, 3, lambda i, j: sp.Symbol(f"x{i}{j}", real=True) if j else 1)
w = sp.Matrix(sp.symbols("w0:3", real=True))
labels = sp.Matrix(sp.symbols("y0:3", real=True))
n = X.rows

for_each_label = pytest.mark.parametrize("label", [0, 1])


def sigmoid(z):
    return 1 / (1 + exp(-z))


def row_loss(p, y):
    return -y * ln(p) - (1 - y) * ln(1 - p)


def is_zero(expression):
    # Factoring inside each logarithm lets SymPy see that 1 - sigmoid(z) is positive.
    factored = sp.sympify(expression).replace(ln, lambda inside: ln(sp.factor(inside)))
    return sp.simplify(sp.expand_log(factored)) == 0


def assert_chain(*expressions):
    for left, right in pairwise(expressions):
        assert is_zero(left - right), f"{left} is not {right}"


def assert_step(before, operation, after):
    assert_chain(operation(before.lhs), after.lhs)
    assert_chain(operation(before.rhs), after.rhs)


def test_a_wrong_step_is_caught():
    with pytest.raises(AssertionError):
        assert_chain(diff(sigmoid(z), z), sigmoid(z) * (1 + sigmoid(z)))
    with pytest.raises(AssertionError):
        assert_step(Eq(ln(p), z), exp, Eq(p, exp(-z)))


# ---- From log-odds to the sigmoid ----


def test_inverting_the_logit():
    log_odds = Eq(ln(p / (1 - p)), z)
    odds = Eq(p / (1 - p), exp(z))
    cleared = Eq(p, exp(z) * (1 - p))
    gathered = Eq(p * (1 + exp(z)), exp(z))
    solved = Eq(p, exp(z) / (1 + exp(z)))
    assert_step(log_odds, exp, odds)
    assert_step(odds, lambda side: side * (1 - p), cleared)
    assert_step(cleared, lambda side: side + p * exp(z), gathered)
    assert_step(gathered, lambda side: side / (1 + exp(z)), solved)
    assert_chain(solved.rhs, sigmoid(z))
    assert_chain(log_odds.lhs.subs(p, sigmoid(z)), z)


def test_the_other_class_has_the_opposite_score():
    assert_chain(1 - sigmoid(z), exp(-z) / (1 + exp(-z)), 1 / (exp(z) + 1), sigmoid(-z))


# ---- From likelihood to loss ----


def test_one_formula_gives_the_probability_of_either_label():
    likelihood = p**y * (1 - p) ** (1 - y)
    assert (likelihood.subs(y, 1), likelihood.subs(y, 0)) == (p, 1 - p)


@pytest.mark.parametrize("ys", list(product([0, 1], repeat=3)))
def test_the_mean_loss_is_the_negated_log_likelihood_over_n(ys):
    # odds / (1 + odds) is any number between 0 and 1, in a form that SymPy can reason about.
    ps = [odds / (1 + odds) for odds in sp.symbols("odds0:3", positive=True)]
    rows = list(zip(ps, ys, strict=True))
    factors = [p**y * (1 - p) ** (1 - y) for p, y in rows]
    log_likelihood = ln(sp.prod(factors))
    assert_chain(
        log_likelihood,
        sum(ln(factor) for factor in factors),
        sum(y * ln(p) + (1 - y) * ln(1 - p) for p, y in rows),
    )
    assert_chain(-log_likelihood, sum(row_loss(p, y) for p, y in rows))
    assert_chain(-log_likelihood / n, sum(row_loss(p, y) / n for p, y in rows))


def test_a_higher_likelihood_is_always_a_lower_mean_loss():
    likelihood, rows = sp.symbols("likelihood rows", positive=True)
    assert diff(-ln(likelihood) / rows, likelihood).is_negative


@for_each_label
def test_the_loss_from_the_score(label):
    s = 2 * label - 1
    assert_chain(row_loss(sigmoid(z), label), -ln(sigmoid(s * z)), ln(1 + exp(-s * z)))


# ---- The gradient ----


def test_the_slope_of_the_loss_in_p():
    assert_chain(diff(row_loss(p, y), p), -y / p + (1 - y) / (1 - p), (p - y) / (p * (1 - p)))


def test_the_slope_of_the_sigmoid():
    assert_chain(
        diff(sigmoid(z), z),
        exp(-z) / (1 + exp(-z)) ** 2,
        sigmoid(z) * (exp(-z) / (1 + exp(-z))),
        sigmoid(z) * (1 - sigmoid(z)),
    )


def test_the_slope_of_the_score():
    assert (X * w).jacobian(w) == X


def differentiate_by_weight(j, loss_in_z):
    """Differentiate the first row's loss by w[j], then call its score z again."""
    score = X.row(0).dot(w)
    return diff(loss_in_z.subs(z, score), w[j]).subs(w[0], z - score + w[0])


@pytest.mark.parametrize("j", range(3))
def test_the_three_factors_multiply_to_error_times_feature(j):
    p = sigmoid(z)
    assert_chain(
        differentiate_by_weight(j, row_loss(p, y)),
        (p - y) / (p * (1 - p)) * (p * (1 - p)) * X[0, j],
        (p - y) * X[0, j],
    )


@pytest.mark.parametrize("j", range(3))
def test_squared_error_keeps_the_factor_that_vanishes(j):
    p = sigmoid(z)
    slope = differentiate_by_weight(j, (p - y) ** 2)
    assert_chain(slope, 2 * (p - y) * p * (1 - p) * X[0, j])
    assert sp.limit(slope.subs(y, 1), z, -sp.oo) == 0
    assert sp.limit((p - 1) * X[0, j], z, -sp.oo) == -X[0, j]


class Sigma(sp.Function):
    """The sigmoid known only by its slope, proved above, which keeps the matrices small."""

    def fdiff(self, argindex=1):
        return self * (1 - self)


PS = (X * w).applyfunc(Sigma)
MEAN_LOSS = sp.Matrix([sum(map(row_loss, PS, labels)) / n])
GRADIENT = X.T * (PS - labels) / n
HESSIAN = X.T * sp.diag(*(p * (1 - p) for p in PS)) * X / n


def assert_same_matrix(left, right):
    assert (left - right).applyfunc(sp.cancel).is_zero_matrix


def test_the_gradient_in_matrix_form():
    assert_same_matrix(MEAN_LOSS.jacobian(w).T, GRADIENT)


def test_the_hessian():
    assert_same_matrix(GRADIENT.jacobian(w), HESSIAN)


def test_the_loss_curves_upwards_in_every_direction():
    v = sp.Matrix(sp.symbols("v0:3", real=True))
    terms = [p * (1 - p) * change**2 / n for p, change in zip(PS, X * v, strict=True)]
    assert_same_matrix(v.T * HESSIAN * v, sp.Matrix([sum(terms)]))
    assert sp.factor(sigmoid(z) * (1 - sigmoid(z))).is_positive
    assert all((change**2).is_nonnegative for change in X * v)


def test_the_l2_gradient_spares_the_bias():
    penalised = MEAN_LOSS + sp.Matrix([lam / 2 * (w[1] ** 2 + w[2] ** 2)])
    assert_same_matrix(penalised.jacobian(w).T, GRADIENT + lam * sp.Matrix([0, w[1], w[2]]))


# ---- The core evaluates the derived formulas ----


@pytest.mark.parametrize("seed", range(3))
def test_the_core_agrees_with_the_symbolic_results(seed):
    rng = np.random.default_rng(seed)
    X_values = core.add_bias(rng.normal(size=(3, 2)))
    y_values, w_values = rng.permutation([0, 1, seed % 2]), rng.normal(size=3)
    values = zip(
        [*X[:, 1:], *labels, *w], [*X_values[:, 1:].flat, *y_values, *w_values], strict=True
    )
    substitutions = dict(values)

    def evaluate(matrix):
        return np.array(matrix.subs(substitutions).replace(Sigma, sigmoid), dtype=float).squeeze()

    arguments = X_values, y_values, w_values
    p_values = core.predict_proba(X_values, w_values)
    assert_allclose(p_values, evaluate(PS))
    assert_allclose(core.logit(p_values), evaluate(X * w))
    assert_allclose(core.binary_cross_entropy(*arguments), evaluate(MEAN_LOSS))
    assert_allclose(core.binary_cross_entropy_grad(*arguments), evaluate(GRADIENT))
    covariance = np.linalg.inv(n * evaluate(HESSIAN))
    assert_allclose(core.standard_errors(X_values, w_values) ** 2, covariance.diagonal())

    stepped = w - (GRADIENT + sp.Matrix([0, w[1], w[2]]) / 4) / 2
    history = core.sgd(*arguments, learning_rate=0.5, epochs=1, batch_size=n, l2=0.25)
    assert_allclose(history.weights[1], evaluate(stepped))

    substitutions |= dict.fromkeys(w, 0)
    first_step = -np.linalg.solve(evaluate(HESSIAN) + np.diag([0, 1, 1]), evaluate(GRADIENT))
    assert_allclose(core.newton(X_values, y_values, l2=1).weights[1], first_step)


# ---- Other losses and optimisers ----


@for_each_label
def test_the_focal_loss_gradient(label):
    s, q = 2 * label - 1, sp.Symbol("q", positive=True)
    loss = -((1 - q) ** gamma) * ln(q)
    by_q = gamma * (1 - q) ** (gamma - 1) * ln(q) - (1 - q) ** gamma / q
    q_by_z = s * q * (1 - q)
    by_z = s * (1 - q) ** gamma * (gamma * q * ln(q) - (1 - q))
    assert_chain(diff(loss, q), by_q)
    assert_chain(diff(sigmoid(s * z), z), q_by_z.subs(q, sigmoid(s * z)))
    direct = diff(loss.subs(q, Sigma(s * z)), z).subs(Sigma(s * z), q)
    miss = sp.Symbol("miss", positive=True)  # tells SymPy that 1 - q is positive
    assert_chain(*(slope.subs(q, 1 - miss) for slope in (direct, by_q * q_by_z, by_z)))

    plain = {gamma: 0, q: sigmoid(s * z)}
    assert_chain(loss.subs(plain), row_loss(sigmoid(z), label))
    assert_chain(by_z.subs(plain), sigmoid(z) - label)


@pytest.mark.parametrize("averaged", [g, g**2], ids=["gradient", "squared gradient"])
def test_adams_bias_correction(averaged):
    """By induction: from 0, the running average of a steady value falls short by 1 - beta^t."""
    beta, t = sp.Symbol("beta", positive=True), sp.Symbol("t", integer=True, nonnegative=True)
    average = (1 - beta**t) * averaged
    assert average.subs(t, 0) == 0
    assert_chain(beta * average + (1 - beta) * averaged, average.subs(t, t + 1))
    assert_chain(average / (1 - beta**t), averaged)


def test_a_class_weight_adds_its_logarithm_to_the_best_log_odds():
    odds = sp.Symbol("odds", positive=True)
    rate = odds / (1 + odds)  # the true share of positives among rows like this one
    expected_loss = weight * rate * row_loss(p, 1) + (1 - rate) * row_loss(p, 0)
    (best,) = sp.solve(diff(expected_loss, p), p)
    assert_chain(best / (1 - best), weight * odds)
    assert_chain(ln(best / (1 - best)), ln(odds) + ln(weight))
    assert sp.factor(diff(expected_loss, p, 2).subs(p, best)).is_positive


def test_the_softmax_of_two_scores_is_the_sigmoid_of_their_difference():
    assert_chain(exp(z1) / (exp(z0) + exp(z1)), 1 / (exp(z0 - z1) + 1), sigmoid(z1 - z0))
