"""The playground's Python: its runs against independent fits, its sentences and its challenges."""

import hashlib
import json
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

import logreg_core as core
from logreg_book.playground.api import compute_frame
from logreg_book.playground.challenges import CHALLENGES
from logreg_book.playground.own_file import read_points
from logreg_book.playground.presets import MAX_COORDINATE, MAX_POINT_COUNT, build_presets
from logreg_book.playground.problem import expand_features
from logreg_tools.site.apps.playground import build_starter_code

PRESETS = build_presets()
CODE = build_starter_code()
UPDATE = "w = w - learning_rate * gradient"
MOMENTUM_CODE = "velocity = 0\n" + CODE.replace(
    UPDATE,
    "global velocity; velocity = 0.9 * velocity + gradient; w = w - learning_rate * velocity",
)


def split_points(points):
    return np.array(points)[:, :2] / 100, np.array(points)[:, 2]


def test_presets_are_those_that_version_1_links_name():
    digest = hashlib.sha256(json.dumps(PRESETS, sort_keys=True).encode()).hexdigest()
    assert digest[:16] == "7259e30f6135f6cb"


def test_newton_matches_scikit_learn_on_the_training_points_alone():
    options = {"method": "newton", "degree": 2, "l2": 0.01, "validation": 0.3}
    frame = compute_frame(PRESETS["ring"], options)
    coordinates, y = split_points(PRESETS["ring"])
    a, b = coordinates.T
    X, held_out = np.c_[a, b, a * a / 2, a * b / 2, b * b / 2], np.array(frame["isValidation"])
    assert held_out.mean() == pytest.approx(0.3, abs=0.01)
    model = LogisticRegression(alpha=0.01 * (~held_out).sum(), solver="newton-cholesky", tol=1e-10)
    model.fit(X[~held_out], y[~held_out])
    assert_allclose(frame["weights"], np.r_[model.intercept_, model.coef_[0]], atol=1e-6)
    training, validation = (
        log_loss(y[i], model.predict_proba(X[i])) for i in (~held_out, held_out)
    )
    assert f"loss is {training:.3f} (validation {validation:.3f})" in frame["sentence"]


@pytest.mark.parametrize("code", [None, CODE], ids=["book", "editor"])
@pytest.mark.parametrize("batch", [1, 7, 0])
def test_a_run_in_parts_equals_one_call_of_sgd(code, batch):
    coordinates, y = split_points(PRESETS["irises"])
    expected = core.sgd(
        core.add_bias(coordinates), y, learning_rate=0.2, epochs=9, batch_size=batch or 100, l2=0.1
    )
    options = {"batch": batch, "l2": 0.1}
    frames = [compute_frame(PRESETS["irises"], options, 9, code, step_budget=1) for _ in range(10)]
    assert [frame["epoch"] for frame in frames] == [*range(1, 10), 9]
    assert_allclose([frame["weights"] for frame in frames[:9]], expected.weights[1:])


@pytest.mark.parametrize("degree", [1, 2])
def test_the_boundary_and_shading_lie_at_their_probabilities(degree):
    frame = compute_frame(PRESETS["ring" if degree > 1 else "irises"], {"degree": degree})
    for name, expected in [("boundary", 0.5), ("shade-1-1", 0.75), ("shade-0-2", 0.1)]:
        vertices = np.array(re.findall(r"-?[\d.]+", frame["paths"][name]), float).reshape(-1, 2)
        vertices = vertices[
            (abs(vertices) < 350).any(axis=1) if degree == 1 else (abs(vertices) < 350).all(axis=1)
        ]
        p = core.predict_proba(expand_features(vertices * [0.01, -0.01], degree), frame["weights"])
        assert len(p) > 1
        assert_allclose(p, expected, atol=0.005)


@pytest.mark.parametrize(
    ("preset", "options", "epoch", "phrase"),
    [
        ("irises", {}, 0, "press Play"),
        ("irises", {}, 40, "with 75% of the training points"),
        ("irises", {"rate": 0.002}, 40, "still falling"),
        ("irises", {"rate": 20}, 40, "overshoot"),
        ("irises", {"rate": 30, "l2": 10}, 400, "overflow"),
        ("irises", {"method": "newton", "degree": 4, "validation": 0.3}, 40, "overfitting"),
        ("separable", {}, 40, "separable"),
        ("separable", {"method": "newton"}, 40, "separable"),
        ("separable", {"method": "newton", "l2": 0.01}, 40, "reached its floor"),
        ("blank", {}, 40, "add a training point of each class"),
    ],
)
def test_the_sentence_names_what_is_happening(preset, options, epoch, phrase):
    assert phrase in compute_frame(PRESETS[preset], options, epoch)["sentence"]


def test_a_flipped_sign_climbs_beside_the_books_run():
    frame = compute_frame(PRESETS["irises"], {}, code=CODE.replace("w - learning", "w + learning"))
    assert "climbed in every epoch" in frame["sentence"]
    book = compute_frame(PRESETS["irises"], {})
    assert frame["paths"]["reference-boundary"] == book["paths"]["boundary"]


@pytest.mark.parametrize(
    ("old", "new", "message", "line_number"),
    [
        ("return w", "return w +", "SyntaxError", 15),
        ("- y", "- labels", "NameError", 6),
        ("return w", "pass", "returned nothing", None),
        ("return w", "return w[:, None]", "shape (3, 1)", None),
        ("return w", "return w * np.nan", "NaN in epoch 1", None),
        ("def one_epoch", "def train", "define it", None),
        ("return w", "raise SystemExit", "SystemExit", 15),
    ],
)
def test_faulty_code_gets_a_message_and_the_next_run_works(old, new, message, line_number):
    failure = compute_frame(PRESETS["irises"], {}, code=CODE.replace(old, new))["failure"]
    assert message in failure["feedback"]
    assert failure["lineNumber"] == line_number
    assert "floor" in compute_frame(PRESETS["irises"], {}, code=CODE)["sentence"]


SOLUTIONS = {
    "rate": {"settings": {"rate": 5}},
    "runaway": {"points": [*PRESETS["outlier"][:-1], [200, 200, 1]]},
    "xor": {"settings": {"degree": 2}},
    "overfit": {"settings": {"degree": 4, "validation": 0.3}},
    "penalty": {"settings": {"l2": 0.003}},
    "momentum": {"code": MOMENTUM_CODE},
}


def list_met_challenges(name, settings=None, points=None, code=None):
    challenge = CHALLENGES[name]
    options = challenge.fixed | challenge.initial | (settings or {})
    epoch = options.pop("epoch", 40)
    return compute_frame(points or PRESETS[challenge.preset], options, epoch, code)["metChallenges"]


@pytest.mark.parametrize("name", CHALLENGES)
def test_a_challenge_is_met_by_its_solution_and_not_by_its_setup(name):
    assert list_met_challenges(name) == []
    assert list_met_challenges(name, **SOLUTIONS[name]) == [name]


@pytest.mark.parametrize(
    ("name", "attempt"),
    [
        ("rate", {"settings": {"rate": 20}}),
        ("rate", {"settings": {"method": "newton"}}),
        ("runaway", {"points": PRESETS["outlier"][:-1]}),
        ("runaway", {"points": [*PRESETS["outlier"][:-1], [-260, -230, 0]]}),
        ("xor", {"settings": {"degree": 5}}),
        ("penalty", {"settings": {"l2": 1}}),
        ("momentum", {"code": CODE}),
    ],
)
def test_a_near_miss_does_not_meet_a_challenge(name, attempt):
    assert list_met_challenges(name, **attempt) == []


coordinates = st.sampled_from([-MAX_COORDINATE, -100, 0, 1, 100, 237, MAX_COORDINATE])


@settings(max_examples=150, derandomize=True, database=None, deadline=None)
@given(
    st.lists(st.tuples(coordinates, coordinates, st.integers(0, 1)), max_size=12),
    st.fixed_dictionaries(
        {
            "method": st.sampled_from(["sgd", "newton"]),
            "rate": st.sampled_from([1e-6, 1, 1000]),
            "l2": st.sampled_from([0, 1e-6, 1000]),
            "degree": st.integers(1, 6),
            "validation": st.sampled_from([0, 0.5]),
        }
    ),
)
def test_any_points_and_settings_give_a_finite_frame(points, options):
    frame = compute_frame(points, options)
    assert not re.search(r"nan|inf", json.dumps(frame), re.IGNORECASE)
    assert frame["output"] == ""


def test_two_columns_of_a_file_are_standardised_and_keep_their_labels(tmp_path):
    path = tmp_path / "trial.csv"
    rows = ["1,5,10,no", "3,7,30,yes", "1,6,,yes", "3,2,10,no", "1,9,30,yes"] * 4
    path.write_text("\n".join(["dose,age,mass,cured", *rows]))
    assert read_points(str(path), None, [])["targets"] == ["dose", "age", "mass", "cured"]
    view = read_points(str(path), "cured", ["mass", "dose"])
    assert view["names"] == ["mass", "dose", "no", "yes"]
    assert view["points"] == [[-100, -100, 0], [100, 100, 1], [-100, 100, 0], [100, -100, 1]] * 4
    assert "16 of 20 rows" in view["message"]


def test_a_large_file_is_sampled_and_an_outlier_stays_on_the_plot(tmp_path):
    path = tmp_path / "large.csv"
    table = np.c_[np.random.default_rng(0).standard_cauchy((2500, 2)), np.arange(2500) % 2]
    np.savetxt(path, table, "%.4f", ",", header="a,b,outcome", comments="")
    view = read_points(str(path), "outcome", [])
    assert len(view["points"]) == MAX_POINT_COUNT
    assert "random 2,000" in view["message"]
    assert np.sum(np.abs(view["points"]) == MAX_COORDINATE) == 2


def test_the_sentence_gives_the_epoch_at_which_the_loss_reached_its_floor():
    coordinates, y = split_points(PRESETS["irises"])
    X = core.add_bias(coordinates)
    losses = core.sgd(X, y, learning_rate=1, epochs=40, batch_size=100).losses
    expected = np.argmax(losses < core.newton(X, y).losses[-1] + 0.005)
    frame = compute_frame(PRESETS["irises"], {"rate": 1, "batch": 0})
    assert f"reached its floor at epoch {expected}," in frame["sentence"]
