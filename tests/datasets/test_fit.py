import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from logreg_book.datasets import Dataset, breast_cancer, from_file
from logreg_book.own_data import fit
from logreg_core import CollinearityError, SeparationError, add_bias, standard_errors


def load_frame(name):
    return getattr(sm.datasets, name).load_pandas().data


def load_spector():
    return load_frame("spector"), "GRADE", 1


def load_election():
    frame = load_frame("anes96")[["age", "selfLR", "income", "educ", "vote"]]
    schooling = pd.cut(frame.educ, [0, 3, 5, 7], labels=["school", "college", "degree"])
    vote = frame.vote.map({0: "Clinton", 1: "Dole"})
    return frame.assign(educ=schooling.astype(object), vote=vote), "vote", "Dole"


def load_affairs():
    frame = load_frame("fair")
    jobs = ["student", "farming", "office", "teacher", "manager", "professional"]
    frame["occupation"] = frame.occupation.map(dict(enumerate(jobs, 1)))
    frame["affairs"] = np.where(frame.affairs > 0, "yes", "no")
    frame.loc[::37, "age"] = np.nan
    frame.loc[::41, "occupation"] = None
    return frame, "affairs", "yes"


def load_travel():
    frame = load_frame("modechoice").drop(columns="individual")
    frame["mode"] = frame["mode"].map({1: "air", 2: "train", 3: "bus", 4: "car"})
    return frame, "choice", 1


WRITERS = {
    "plain.csv": lambda frame, path: frame.to_csv(path),
    "european.csv": lambda frame, path: frame.to_csv(path, sep=";", decimal=",", index=False),
    "book.xlsx": lambda frame, path: frame.to_excel(path, index=False, startrow=2),
}


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("source", [load_spector, load_election, load_affairs, load_travel])
def test_weights_and_standard_errors_match_statsmodels(tmp_path, source, name):
    frame, target, positive = source()
    WRITERS[name](frame, tmp_path / name)
    data = from_file(tmp_path / name, target=target)
    w = fit(data)

    formula = f"{target} ~ " + " + ".join(frame.columns.drop(target))
    expected = smf.logit(formula, frame.assign(**{target: (frame[target] == positive) * 1}))
    expected = expected.fit(disp=False, tol=1e-12)
    terms = ["Intercept"] + [
        "{}[T.{}]".format(*data.indicators[feature]) if feature in data.indicators else feature
        for feature in data.feature_names
    ]
    assert (sorted(terms), len(data.y)) == (sorted(expected.params.index), expected.nobs)
    assert w == pytest.approx(expected.params[terms].to_numpy(), rel=1e-6)
    errors = standard_errors(add_bias(data.X), w)
    assert errors == pytest.approx(expected.bse[terms].to_numpy(), rel=1e-6)


def format_noise_table(**columns):
    """A file of 200 rows: a coin toss y, noise a to d, and columns made from those."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(0, 100, (200, 4)), columns=list("abcd"))
    frame = frame.assign(y=rng.integers(0, 2, 200), kind=rng.choice(list("pqr"), 200))
    return frame.assign(**columns).to_csv(index=False)


@pytest.mark.parametrize(
    ("columns", "message", "remedy"),
    [
        ({"leak": lambda f: f.a - 200 * f.y}, "Separation: 'leak' is at most", "leak"),
        ({"leak": lambda f: f.y * (f.a > 50)}, "Separation: 'leak' is at most 0", "leak"),
        ({"y": lambda f: f.y | (f.kind == "q")}, "Separation: wherever 'kind' is 'q'", "kind"),
        ({"y": lambda f: f.y | (f.kind == "p")}, "wherever 'kind' is 'p'", "kind"),
        ({"y": lambda f: f.b > f.d}, "Separation: together, the columns 'b', 'd' predict", "d"),
        ({"e": lambda f: f.b + f.y * (f.a > 80)}, "together, the columns 'b', 'e' predict", "e"),
        ({"e": lambda f: 1.8 * f.c + 32}, "Collinearity: 'e' can be computed from 'c', so", "e"),
        ({"e": lambda f: f.a + f.d}, "Collinearity: 'e' can be computed from 'a', 'd', so", "e"),
        ({"e": lambda f: f.kind.map(ord)}, "'e' can be computed from 'kind = q', 'kind = r'", "e"),
    ],
)
def test_the_causal_columns_are_named_and_the_remedy_works(read_content, columns, message, remedy):
    content = format_noise_table(**columns)
    error_type = CollinearityError if "computed" in message else SeparationError
    with pytest.raises(error_type, match=rf"{message}.*drop=\['{remedy}'\]"):
        fit(read_content(content))
    assert np.abs(fit(read_content(content, drop=[remedy]))).max() < 10


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([[1], [2], [3]], [1, 1, 1], "both outcomes"),
        ([[1], [2]], [0, 1], "2 rows are too few"),
        ([[1], [1], [1]], [0, 1, 0], "'x' is the same in every row"),
    ],
)
def test_a_subset_of_rows_that_cannot_be_fitted(X, y, message):
    with pytest.raises(ValueError, match=message):
        fit(Dataset(np.array(X, dtype=float), np.array(y), ["x"], ("no", "yes")))


def test_when_many_columns_separate_the_remedy_is_fewer_or_a_penalty():
    with pytest.raises(ValueError, match=r"'mean radius'.*Keep fewer columns.*l2="):
        fit(breast_cancer())


def test_separation_is_reported_exactly_when_a_linear_programme_finds_it():
    rng = np.random.default_rng(1)
    is_separable = []
    for _ in range(300):
        X = rng.integers(0, 4, (rng.integers(8, 25), 3)).astype(float)
        y = (X @ rng.normal(size=3) + rng.normal(size=len(X)) > 0).astype(int)
        if np.ptp(y) == 0 or np.linalg.matrix_rank(add_bias(X)) < 4:
            continue
        margins = add_bias(X) * (2 * y - 1)[:, None]
        best = linprog(-margins.sum(axis=0), -margins, np.zeros(len(y)), bounds=(-1, 1))
        data = Dataset(X, y, ["a", "b", "c"], ("no", "yes"))
        is_separable.append(-best.fun > 1e-6)
        if is_separable[-1]:
            with pytest.raises(ValueError, match=r"Separation.*'[abc]'"):
                fit(data)
        else:
            assert np.isfinite(fit(data)).all()
    assert 50 < sum(is_separable) < len(is_separable) - 50


def test_the_penalty_is_scikit_learns_on_standardised_features():
    data = breast_cancer()
    X = StandardScaler().fit_transform(data.X)
    model = LogisticRegression(alpha=0.01 * len(X), solver="newton-cholesky", tol=1e-10)
    expected = model.fit(X, data.y).decision_function(X)
    assert add_bias(data.X) @ fit(data, l2=0.01) == pytest.approx(expected, abs=1e-6)


def test_a_full_set_of_indicators_in_the_file_loses_one(read_content):
    columns = {label: lambda f, label=label: (f.kind == label) * 1 for label in "pqr"}
    data = read_content(format_noise_table(**columns), drop="kind")
    assert data.feature_names == [*"abcd", "p", "q"]


def test_every_separating_feature_is_named_at_once(read_content):
    content = format_noise_table(e=lambda f: f.y * (f.a > 50), g=lambda f: f.y * (f.b > 50))
    with pytest.raises(SeparationError, match=r"drop=\['e', 'g'\]"):
        fit(read_content(content))
