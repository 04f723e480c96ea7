"""`newton` against scikit-learn and statsmodels; `sgd` and `standard_errors` against bare NumPy."""

import time
import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial
from statistics import median

import numpy as np
import statsmodels.api as sm
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits

import logreg_core as core
from benchmarks.report import format_milliseconds, format_ratio, print_progress, print_table
from logreg_core import Array

Solver = Callable[[], Array]
LOSS_TOLERANCE = 1e-8
SOLVER_TOLERANCES = 10 ** -np.arange(1, 10, 0.5)
BASELINES = ["lbfgs", "newton-cholesky", "statsmodels"]


def generate_data(row_count: int, feature_count: int) -> tuple[Array, Array]:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(row_count, feature_count))
    scores = 0.3 + X @ rng.normal(scale=1.5 / np.sqrt(feature_count), size=feature_count)
    return X, (rng.random(row_count) < core.sigmoid(scores)).astype(float)


def time_solvers(solvers: dict[str, Solver], seconds: float = 1.5) -> dict[str, float]:
    """Median milliseconds for each. Runs are interleaved, so that load affects them equally."""
    samples: dict[str, list[float]] = {name: [] for name in solvers}
    round_count, deadline = 0, time.perf_counter() + seconds
    while round_count < 3 or time.perf_counter() < deadline:
        round_count += 1
        for name, solver in solvers.items():
            start = time.perf_counter()
            solver()
            samples[name].append(1000 * (time.perf_counter() - start))
    return {name: median(values) for name, values in samples.items()}


def measure_peak_megabytes(solver: Solver) -> float:
    tracemalloc.start()
    solver()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def build_solvers(features: Array, y: Array, l2: float) -> dict[str, Solver]:
    """Each baseline at the loosest tolerance that gets within LOSS_TOLERANCE of the minimum."""
    X = core.add_bias(features)

    def fit_scikit_learn(solver: str, tol: float) -> Array:
        model = LogisticRegression(alpha=len(y) * l2, solver=solver, tol=tol, max_iter=9999)
        model.fit(features, y)
        return np.r_[model.intercept_, model.coef_[0]]

    def compute_loss(solver: Solver) -> float:
        w = solver()
        return core.binary_cross_entropy(X, y, w) + l2 / 2 * w[1:] @ w[1:]

    max_loss = compute_loss(partial(fit_scikit_learn, "newton-cholesky", 1e-12)) + LOSS_TOLERANCE
    solvers: dict[str, Solver] = {"newton": lambda: core.newton(X, y, l2=l2).weights[-1]}
    if compute_loss(solvers["newton"]) > max_loss:
        raise RuntimeError(f"newton did not reach a loss of {max_loss}.")
    baselines = {name: partial(fit_scikit_learn, name) for name in BASELINES[:2]}
    if not l2:  # statsmodels' Logit has no L2 penalty
        baselines["statsmodels"] = lambda tol: sm.Logit(y, X).fit(disp=False, tol=tol).params
    for name, baseline in baselines.items():
        candidates = (partial(baseline, tol) for tol in SOLVER_TOLERANCES)
        solvers[name] = next(each for each in candidates if compute_loss(each) <= max_loss)
    return solvers


@threadpool_limits.wrap(limits=1)
def benchmark_newton() -> None:
    cancer, benign = load_breast_cancer(return_X_y=True)
    rows = []
    for name, (features, y), l2 in [
        ("100 × 5", generate_data(100, 5), 0),
        ("breast cancer, L2", (scale(cancer), benign), 1 / len(benign)),
        *((f"{n:,} × 20", generate_data(n, 20), 0) for n in (10**4, 10**5, 10**6)),
    ]:
        print_progress(f"newton, {name}")
        with warnings.catch_warnings(action="ignore"):
            solvers = build_solvers(features, y, l2)
            timings = time_solvers(solvers)
        cells = [
            format_milliseconds(timings[key]) if key in timings else ""
            for key in ["newton", *BASELINES]
        ]
        speedup = 1 / timings.pop("newton") * min(timings.values())
        peak = measure_peak_megabytes(solvers["newton"])
        rows.append([name, *cells, format_ratio(speedup), f"{peak:,.1f} MB"])
    columns = ["Data", "`newton`", *BASELINES, "Speed against the fastest", "Peak memory"]
    print_table("`newton`, to within 1e-8 of the lowest loss", columns, rows)


def run_bare_loop(X: Array, y: Array, epochs: int) -> Array:
    rng, w = np.random.default_rng(0), np.zeros(X.shape[1])
    for _ in range(epochs):
        for i in rng.permutation(len(y)):
            p = 1 / (1 + np.exp(-(X[i] @ w)))
            w = w - 0.01 * (p - y[i]) * X[i]
    return w


def run_sgd(X: Array, y: Array, epochs: int) -> Array:
    return core.sgd(X, y, learning_rate=0.01, epochs=epochs).weights[-1]


def invert_directly(X: Array, w: Array) -> Array:
    p = core.sigmoid(X @ w)
    return np.sqrt(np.linalg.inv((X.T * (p * (1 - p))) @ X).diagonal())


@threadpool_limits.wrap(limits=1)
def benchmark_against_numpy() -> None:
    iris, species = load_iris(return_X_y=True)
    small = core.add_bias(iris[:100]), species[:100].astype(float), 20
    features, y = generate_data(10_000, 20)
    wide = core.add_bias(generate_data(5_000, 800)[0]), np.full(801, 0.02)
    rows = []
    for name, function, baseline, arguments in [
        ("`sgd`, iris, 20 epochs", run_sgd, run_bare_loop, small),
        ("`sgd`, 10,000 × 20, 2 epochs", run_sgd, run_bare_loop, (core.add_bias(features), y, 2)),
        ("`standard_errors`, 5,000 × 800", core.standard_errors, invert_directly, wide),
    ]:
        np.testing.assert_allclose(function(*arguments), baseline(*arguments))
        solvers = {"core": partial(function, *arguments), "bare": partial(baseline, *arguments)}
        timings = time_solvers(solvers)
        ratio = format_ratio(timings["core"] / timings["bare"])
        rows.append([name, *map(format_milliseconds, timings.values()), ratio])
    print_table("The core and bare NumPy", ["Call", "The core", "Bare NumPy", "Time taken"], rows)
