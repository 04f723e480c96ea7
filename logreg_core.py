"""Logistic regression from scratch, in NumPy alone, in the order of the book.

Throughout, `X` is an (n, d) matrix whose first column is all ones (see `add_bias`), `y` holds n
labels that are 0 or 1, and `w` holds d weights, of which `w[0]` is the bias.
"""

from contextlib import suppress
from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]


class SeparationError(ValueError):
    """Some boundary has no row on its wrong side, so no finite weights are best."""


class CollinearityError(ValueError):
    """One column can be made from the others, so many weights fit equally well."""


@np.errstate(divide="ignore")
def odds(p: ArrayLike) -> Array:
    """How many times likelier "yes" is than "no". Certainty has infinite odds."""
    p = np.asarray(p, dtype=float)
    if not (valid := (p >= 0) & (p <= 1)).all():
        raise ValueError(f"A probability lies between 0 and 1, but p holds {p[~valid][0]}.")
    return p / (1 - p)


@np.errstate(divide="ignore")
def logit(p: ArrayLike) -> Array:
    """The log-odds of a probability: any number from minus to plus infinity."""
    return np.log(odds(p))


@np.errstate(over="ignore", under="ignore")  # exp may reach infinity; 1 / infinity is rightly 0
def sigmoid(z: ArrayLike) -> Array:
    """The probability whose log-odds are z. It undoes `logit`."""
    return 1 / (1 + np.exp(-np.asarray(z, dtype=float)))


def add_bias(X: ArrayLike) -> Array:
    """X with a column of ones in front. A flat list of numbers counts as one feature."""
    X = _validate_array("X", X, dimensions=(1, 2))
    return np.column_stack([np.ones(len(X)), X])


def predict_proba(X: ArrayLike, w: ArrayLike) -> Array:
    """For each row of X, the probability that its label is 1."""
    X, w = _validate_model(X, w)
    return sigmoid(X @ w)


def _loss(margins: Array, w: Array, l2: float = 0.0) -> float:
    row_losses = np.logaddexp(0, -margins)  # ln(1 + e^-margin), safe for any margin
    return float(row_losses.sum() / len(margins) + l2 / 2 * w[1:] @ w[1:])  # l2 spares the bias


def binary_cross_entropy(X: ArrayLike, y: ArrayLike, w: ArrayLike) -> float:
    """The loss: the mean over rows of -ln(the probability given to the true label)."""
    X, y, w = _validate_inputs(X, y, w)
    return _loss((2 * y - 1) * (X @ w), w)  # a margin is the score, negated where y is 0


def _gradient(X: Array, y: Array, w: Array) -> Array:
    errors = sigmoid(X.dot(w)) - y  # dot is @, but it also takes a single row and its label
    return X.T.dot(errors / y.size)


def binary_cross_entropy_grad(X: ArrayLike, y: ArrayLike, w: ArrayLike) -> Array:
    """The gradient: the slope of `binary_cross_entropy` along each of the d weights."""
    return _gradient(*_validate_inputs(X, y, w))


@dataclass(frozen=True)
class History:
    """The weights and the loss, with any penalty, at the start and after each epoch or step."""

    weights: Array
    losses: Array


@np.errstate(over="ignore", invalid="ignore")  # an overflow raises ValueError below
def sgd(
    X: ArrayLike,
    y: ArrayLike,
    w0: ArrayLike | None = None,
    *,
    learning_rate: float,
    epochs: int,
    batch_size: int = 1,
    seed: int | None = 0,
    tol: float | None = None,
    l2: float = 0.0,
) -> History:
    """Stochastic gradient descent from the weights `w0`, or from zeros.

    Each epoch shuffles the rows, by `seed`, and takes one step for every `batch_size` of them.
    Training stops early if an epoch changes the loss by less than `tol`. For `l2`, see `newton`.
    """
    X, y, w = _validate_inputs(X, y, w0)
    _validate_settings(learning_rate=learning_rate, epochs=epochs, batch_size=batch_size)
    _validate_settings(tol=tol or 0, l2=l2)
    rng, signs = np.random.default_rng(seed), 2 * y - 1
    penalties = l2 * (np.arange(len(w)) > 0)  # l2 for every weight but the bias
    weights, losses = [w], [_loss(signs * (X @ w), w, l2)]

    for epoch in range(1, epochs + 1):
        order = rng.permutation(len(y))
        for start in range(0, len(y), batch_size):
            batch = order[start : start + batch_size] if batch_size > 1 else order.item(start)
            gradient = _gradient(X[batch], y[batch], w)
            if l2:
                gradient += penalties * w
            w = w - learning_rate * gradient

        weights.append(w)
        losses.append(_loss(signs * (X @ w), w, l2))
        if not np.isfinite(losses[-1]):
            raise ValueError(f"The weights overflowed in epoch {epoch}: lower learning_rate.")
        if tol and abs(losses[-1] - losses[-2]) < tol:
            break
    return History(np.array(weights), np.array(losses))


def _invert_hessian(X: Array, p: Array, penalties: Array) -> Array | None:
    """A square root S of the Hessian's inverse, S @ S.T. None if the loss is flat along a line."""
    scaled = X * np.sqrt(p * (1 - p) / len(X))[:, None]  # each row times its own number
    hessian = scaled.T @ scaled + np.diag(penalties)
    with suppress(np.linalg.LinAlgError):
        R = np.linalg.cholesky(hessian).T  # the triangular matrix with R.T @ R equal to hessian
        if (R.diagonal() ** 2 > 1e-7 * hessian.diagonal()).all():  # no column nearly repeats others
            return np.linalg.inv(R)
    R = np.linalg.qr(np.vstack([scaled, np.diag(penalties**0.5)]), mode="r")  # slower, more exact
    floor = 1e-12 if penalties.any() else 1e-26  # any less curvature could be rounding error
    return np.linalg.inv(R) if (R.diagonal() ** 2 > floor * hessian.diagonal()).all() else None


def newton(X: ArrayLike, y: ArrayLike, *, l2: float = 0.0) -> History:
    """Newton's method, run to the minimum of `loss + (l2 / 2) * sum(w[1:] ** 2)`.

    Where no single best `w` exists, it raises `SeparationError` or `CollinearityError`.
    """
    X, y, w = _validate_inputs(X, y, None)
    _validate_settings(l2=l2)
    if y.min() == y.max():
        raise SeparationError(f"Every label is {y[0]:.0f}. A finite optimum needs both classes.")
    signs, penalties = 2 * y - 1, l2 * (np.arange(len(w)) > 0)
    margins, weights, losses = np.zeros(len(y)), [w], [float(np.log(2))]

    for step_count in range(200):
        p_wrong = sigmoid(-margins)  # the probability given to the wrong label
        gradient = X.T @ (-signs * p_wrong) / len(y) + penalties * w  # -signs * p_wrong is p - y
        if (S := _invert_hessian(X, p_wrong, penalties)) is None:
            break
        step = -S @ (S.T @ gradient)  # minus the Hessian's inverse times the gradient
        gains = signs * (X @ step)  # what the step adds to each margin
        converged = (abs(gains) < 1e-4 * (1 + abs(margins))).all()  # it leaves an error near 1e-8
        if l2 == 0 and step_count > 9 and not converged:
            rounding = 1e-14 * abs(X @ S) @ (p_wrong @ abs(X) @ abs(S)) / len(y)  # of each gain
            if (gains >= -rounding).all():  # no row loses, so the loss can fall for ever this way
                break
        while (loss := _loss(margins + gains, w + step, l2)) > losses[-1] * (1 + 1e-9):
            step, gains = step / 2, gains / 2  # it overshot the minimum
        w, margins = w + step, margins + gains
        weights, losses = [*weights, w], [*losses, loss]
        if converged:
            return History(np.array(weights), np.array(losses))

    if step_count == 0:
        raise CollinearityError("The columns of X are collinear: drop one, or increase l2.")
    if l2 == 0:
        raise SeparationError("The classes are separable, with no finite optimum. Set l2 > 0.")
    raise ValueError(f"X is ill-conditioned at l2={l2:g}: standardise X or increase l2.")


def standard_errors(X: ArrayLike, w: ArrayLike) -> Array:
    """How far each weight typically moves between samples, at the optimum with no penalty."""
    X, w = _validate_model(X, w)
    if (S := _invert_hessian(X, sigmoid(-abs(X @ w)), np.zeros(len(w)))) is None:
        raise CollinearityError("The columns of X are collinear: drop one.")
    return np.linalg.norm(S, axis=1) / np.sqrt(len(X))  # the root of the diagonal of S @ S.T / n


def _validate_array(name: str, values: ArrayLike, dimensions: tuple[int, ...]) -> Array:
    try:
        array = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold numbers only, in equal rows: {error}") from None
    if array.ndim not in dimensions or array.size == 0:
        expected = "a matrix, as add_bias makes" if 2 in dimensions else "a flat list"
        raise ValueError(f"{name} has shape {array.shape}, but must be {expected}, and not empty.")
    if not (finite := np.isfinite(array)).all():
        index = ", column ".join(map(str, np.argwhere(~finite)[0]))
        raise ValueError(f"{name} has NaN or infinity at row {index}. Fill it in or drop the row.")
    return array


def _validate_model(X: ArrayLike, w: ArrayLike | None) -> tuple[Array, Array]:
    X = _validate_array("X", X, dimensions=(2,))
    w = np.zeros(X.shape[1]) if w is None else _validate_array("w", w, dimensions=(1,))
    if X.shape[1] != len(w):
        advice = " Did you forget add_bias(X)?" if len(w) == X.shape[1] + 1 else ""
        raise ValueError(f"X has {X.shape[1]} columns but w has {len(w)} weights.{advice}")
    return X, w


def _validate_inputs(X: ArrayLike, y: ArrayLike, w: ArrayLike | None) -> tuple[Array, Array, Array]:
    (X, w), labels = _validate_model(X, w), np.asarray(y)
    if labels.shape not in [(len(X),), (len(X), 1)]:
        raise ValueError(f"X has {len(X)} rows but y has shape {labels.shape}: one label a row.")
    if labels.dtype == object:  # comparing pandas.NA would raise TypeError
        labels = np.array([v if np.isscalar(v) else np.nan for v in labels.flat], dtype=object)
    if (invalid := (labels != 0) & (labels != 1)).any():
        found = ", ".join(sorted(set(map(repr, labels.ravel().tolist())))[:6])
        raise ValueError(f"y holds {found} (see row {invalid.argmax()}): recode it as 0 and 1.")
    return X, labels.astype(float).ravel(), w


def _validate_settings(**settings: float) -> None:
    for name, value in settings.items():
        kind = Integral if name in ("epochs", "batch_size") else Real
        minimum = int(name == "batch_size")
        if not (isinstance(value, kind) and minimum <= value < np.inf):
            expected = "a finite number" if kind is Real else "an integer"
            raise ValueError(f"{name} must be {expected}, at least {minimum}, got {value!r}.")
