"""Small inputs whose right outcome is known in closed form, and the messages for bad input."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import logreg_core as core

pytestmark = pytest.mark.filterwarnings("error")

x = np.array([0, 0, 0, 0, 1, 1, 1, 1])
X = core.add_bias(x)
Y = np.array([0, 0, 0, 1, 0, 1, 1, 1])
W = np.array([-np.log(3), 2 * np.log(3)])

FUNCTIONS_OF_X_AND_Y = {
    "loss": lambda X, y: core.binary_cross_entropy(X, y, W),
    "gradient": lambda X, y: core.binary_cross_entropy_grad(X, y, W / 2),
    "sgd": lambda X, y: core.sgd(X, y, learning_rate=0.5, epochs=3).weights,
    "newton": lambda X, y: core.newton(X, y).weights,
}
for_each_function = pytest.mark.parametrize(
    "call", FUNCTIONS_OF_X_AND_Y.values(), ids=FUNCTIONS_OF_X_AND_Y
)


def test_the_optimum_its_loss_and_its_standard_errors():
    history = core.newton(X, Y)
    assert_allclose(history.weights[-1], W, rtol=1e-8)
    assert history.losses[-1] == pytest.approx(0.562335, abs=1e-6)
    assert_allclose(core.standard_errors(X, W), np.sqrt([4 / 3, 8 / 3]))
    assert_allclose(core.predict_proba(X, W), [0.25] * 4 + [0.75] * 4)


def test_confident_mistakes_cost_their_score():
    assert core.binary_cross_entropy([[40], [-40]], [0, 1], [1]) == 40.0


def test_the_ends_of_each_scale():
    assert core.sigmoid([-1000, 0, 1000]).tolist() == [0, 0.5, 1]
    assert core.odds([0, 0.5, 1]).tolist() == [0, 1, np.inf]
    assert core.logit([0, 0.5, 1]).tolist() == [-np.inf, 0, np.inf]
    assert (core.odds(1), core.logit(0), core.sigmoid(-1000)) == (np.inf, -np.inf, 0)


@pytest.mark.parametrize("function", [core.odds, core.logit])
@pytest.mark.parametrize("p", [-0.1, 75, np.nan])
def test_a_probability_out_of_range_is_named(function, p):
    with pytest.raises(ValueError, match=f"between 0 and 1, but p holds {p}"):
        function([0.5, p])


def test_add_bias():
    assert core.add_bias([3, 4]).tolist() == [[1, 3], [1, 4]]
    assert core.add_bias([[3, 4]]).tolist() == [[1, 3, 4]]


@for_each_function
@pytest.mark.parametrize(
    "y",
    [
        Y[:, None],
        Y.astype(np.uint8),
        Y.astype(bool),
        Y.tolist(),
        pd.Series(Y, index=[7, 2, 5, 0, 3, 6, 1, 4]),
        pd.Series(Y, dtype="Int64"),
        pd.Series(Y, dtype="boolean"),
        pd.Series(Y, dtype="category"),
        pd.DataFrame({"y": Y}),
    ],
)
def test_labels_in_any_container_give_the_same_answer(call, y):
    assert_array_equal(call(X, y), call(X, Y))


@for_each_function
@pytest.mark.parametrize("dtype", ["bool", "uint8", "float32", "Int64", "object"])
def test_a_data_frame_is_read_by_position(call, dtype):
    frame = pd.DataFrame({"bias": 1, "x": x}, index=range(8, 0, -1)).astype({"x": dtype})
    assert_allclose(call(frame, pd.Series(Y)), call(X, Y), atol=1e-14)


@for_each_function
@pytest.mark.parametrize(
    ("y", "found"),
    [
        (2 * Y - 1, "-1, 1"),
        (Y + 1, "1, 2"),
        (np.where(Y, "yes", "no"), "'no', 'yes'"),
        (pd.Series(np.where(Y, "yes", "no")), "'no', 'yes'"),
        (Y / 2, "0.0, 0.5"),
        ([*Y[:7].tolist(), None], "nan (see row 7)"),
        (pd.Series([*Y[:7].astype(bool), pd.NA], dtype="boolean"), "nan (see row 7)"),
    ],
)
def test_other_labels_are_named_with_a_remedy(call, y, found):
    with pytest.raises(ValueError, match=f"{re.escape(found)}.*recode"):
        call(X, y)


def replace_entry(value):
    rows = X.tolist()
    rows[5][1] = value
    return rows


@for_each_function
@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (replace_entry(np.nan), Y, "X has NaN or infinity at row 5, column 1"),
        (replace_entry(-np.inf), Y, "X has NaN or infinity at row 5, column 1"),
        (replace_entry("many"), Y, "X must hold numbers only.*many"),
        (pd.DataFrame(replace_entry(pd.NA)).astype("Float64"), Y, "X (has NaN|must hold numbers)"),
        ([[1, 0], [1]], [0, 1], "X must hold numbers only, in equal rows"),
        (x, Y, r"X has shape \(8,\).*add_bias"),
        (X, Y[:7], r"X has 8 rows but y has shape \(7,\)"),
        (X, np.c_[Y, Y], r"X has 8 rows but y has shape \(8, 2\)"),
        (X[:0], Y[:0], r"X has shape \(0, 2\).*not empty"),
        (X[:, :0], Y, r"X has shape \(8, 0\).*not empty"),
    ],
)
def test_bad_data_error_names_the_argument_and_index(call, X, y, message):
    with pytest.raises(ValueError, match=message):
        call(X, y)


def test_bad_weights_error_names_the_argument_and_index():
    with pytest.raises(ValueError, match="Did you forget add_bias"):
        core.predict_proba(x[:, None], W)
    with pytest.raises(ValueError, match="w has NaN or infinity at row 1"):
        core.predict_proba(X, [0, np.nan])
    with pytest.raises(ValueError, match=r"w has shape \(2, 1\)"):
        core.binary_cross_entropy(X, Y, W[:, None])


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("learning_rate", -0.1),
        ("learning_rate", np.nan),
        ("learning_rate", "0.1"),
        ("epochs", -1),
        ("epochs", 2.5),
        ("batch_size", 0),
        ("tol", -1),
        ("l2", np.inf),
    ],
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(ValueError, match=f"^{name} must .*{value}"):
        core.sgd(X, Y, **{"learning_rate": 0.1, "epochs": 1, name: value})


def test_newton_refuses_a_negative_penalty():
    with pytest.raises(ValueError, match=r"^l2 must"):
        core.newton(X, Y, l2=-1)


def test_one_step_from_integer_weights_does_not_mutate_the_arguments():
    arguments = X.copy(), Y.astype(float), np.array([0, 0])
    history = core.sgd(*arguments, learning_rate=1, epochs=1, batch_size=8)
    core.newton(*arguments[:2])
    assert history.weights.tolist() == [[0, 0], [0, 0.125]]
    for after, before in zip(arguments, (X, Y, [0, 0]), strict=True):
        assert_array_equal(after, before)


def test_sgd_stops_at_the_first_change_below_tol():
    history = core.sgd(X, Y, learning_rate=1, epochs=999, batch_size=8, tol=1e-4)
    changes = np.abs(np.diff(history.losses))
    assert changes[-1] < 1e-4 <= changes[:-1].min()
    assert len(history.weights) == len(history.losses)


def test_no_epochs_give_the_start():
    assert_array_equal(core.sgd(X, Y, W, learning_rate=1, epochs=0).weights, [W])


def test_sgd_reports_an_overflow():
    with pytest.raises(ValueError, match="lower learning_rate"):
        core.sgd(X, Y, learning_rate=100, epochs=99, l2=100)


@pytest.mark.parametrize(
    ("x", "y", "floor"),
    [([-2, -1, 1, 2], [0, 0, 1, 1], 0), ([0, 0, 0, 1, 1], [0, 0, 1, 1, 1], 0.3819)],
    ids=["complete", "quasi-complete"],
)
def test_separable_classes(x, y, floor):
    X = core.add_bias(x)
    with pytest.raises(core.SeparationError, match=r"separable.*no finite optimum.*l2"):
        core.newton(X, y)
    assert floor < core.newton(X, y, l2=0.01).losses[-1] < floor + 0.1
    assert floor < core.sgd(X, y, learning_rate=0.1, epochs=300).losses[-1] < floor + 0.02


@pytest.mark.parametrize("l2", [0, 1])
def test_one_class_has_no_optimum(l2):
    with pytest.raises(core.SeparationError, match="Every label is 1"):
        core.newton(X, np.ones(8), l2=l2)


@pytest.mark.parametrize("extra", [1 - x, 0 * x, 0 * x + 0.1, 0.1 * x + 0.7])
def test_collinear_columns(extra):
    wide = np.c_[X, extra]
    with pytest.raises(core.CollinearityError, match="collinear"):
        core.newton(wide, Y)
    with pytest.raises(core.CollinearityError, match="collinear"):
        core.standard_errors(wide, [*W, 0])
    w = core.newton(wide, Y, l2=1e-9).weights[-1]
    assert_allclose(core.predict_proba(wide, w), core.predict_proba(X, W), atol=1e-7)


@pytest.mark.parametrize("scale", [1e4, 1e-120, 1e120])
def test_units_only_rescale_the_weight(scale):
    scaled = core.add_bias(x * scale)
    w = core.newton(scaled, Y).weights[-1]
    assert_allclose(w * [1, scale], W, rtol=1e-8)
    assert_allclose(core.standard_errors(scaled, w) * [1, scale], np.sqrt([4 / 3, 8 / 3]))


def test_a_penalty_of_one_eighth():
    assert_allclose(core.newton(X, Y, l2=1 / 8).weights[-1], [-0.33436, 0.66872], atol=1e-5)


def test_a_huge_penalty_leaves_the_bias_free():
    w = core.newton(X[1:], Y[1:], l2=1e300).weights[-1]
    assert_allclose(w, [np.log(4 / 3), 0], atol=1e-9)


def test_an_answer_that_floats_cannot_hold_is_refused():
    # The last row's score would have to be the small difference of two numbers near 1e18.
    features = np.r_[np.c_[x, [0, 1, 1, 0, 1, 0, 1, 0]], [[1e18, 1e18]]]
    with pytest.raises(ValueError, match="increase l2"):
        core.newton(core.add_bias(features), [*Y, 0], l2=0.01)
