"""The methods that chapters write for themselves, against independent answers."""

from functools import cache

import numpy as np
import pytest
import statsmodels.formula.api as smf
from scipy.optimize import approx_fprime
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer, SGDOptimizer
from statsmodels.datasets import anes96, fair, spector

from logreg_book import datasets
from logreg_core import binary_cross_entropy, binary_cross_entropy_grad
from logreg_tools.source.pages import ROOT, read_blocks


@cache
def execute_chapter(stem):
    """Run a chapter's imports and visible cells, and return their namespace."""
    namespace = {}
    for block in read_blocks(ROOT / "book" / f"{stem}.md"):
        if block.kind == "code-cell" and ("setup" in block.tags or not block.tags):
            exec(block.text.partition("own_data.Picker(")[0], namespace)
    return namespace


@pytest.fixture(scope="module")
def optimisers():
    return execute_chapter("15-optimisers")


@pytest.mark.parametrize(
    ("name", "create_reference"),
    [
        ("adam", lambda w: AdamOptimizer([w], 0.05, epsilon=1e-10)),
        ("momentum", lambda w: SGDOptimizer([w], 0.05, momentum=0.9, nesterov=False)),
    ],
)
def test_the_optimisers_take_the_same_steps_as_scikit_learns(optimisers, name, create_reference):
    X, y, w = optimisers["standardised"], optimisers["y"], np.zeros(2)
    optimiser = create_reference(w)
    for rows in np.concatenate(optimisers["shuffle_batches"](5)):
        optimiser.update_params([w], [binary_cross_entropy_grad(X[rows], y[rows], w)])
    assert optimisers[name](X, 0.05, 5)[-1] == pytest.approx(w, abs=1e-5)


def test_focal_loss_has_its_gradient_and_begins_as_cross_entropy():
    namespace = execute_chapter("12-rare-positives")
    focal, X, y = namespace["focal"], namespace["X_train"], namespace["y_train"]
    for w in np.random.default_rng(0).normal(0, 2, (5, 4)):
        assert focal(w, 0)[0] == pytest.approx(binary_cross_entropy(X, y, w))
        assert focal(w, 0)[1] == pytest.approx(binary_cross_entropy_grad(X, y, w))
        for gamma in [0.5, 2, 5]:
            finite_differences = approx_fprime(w, lambda w, gamma: focal(w, gamma)[0], 1e-7, gamma)
            assert focal(w, gamma)[1] == pytest.approx(finite_differences, abs=1e-5)


@pytest.mark.parametrize(
    ("source", "target"), [(spector, "GRADE"), (anes96, "vote"), (fair, "affairs")]
)
def test_chapter_16s_table_matches_statsmodels(source, target, tmp_path):
    frame = source.load_pandas().data
    frame[target] = (frame[target] > 0).astype(int)
    frame.to_csv(tmp_path / "data.csv", index=False)
    data = datasets.from_file(tmp_path / "data.csv", target=target)
    reference = smf.logit(f"{target} ~ {' + '.join(data.feature_names)}", frame).fit(disp=False)

    table = execute_chapter("16-your-data")["compute_odds_ratios"](data)

    assert table["weight"].tolist() == pytest.approx(reference.params[1:].tolist(), rel=1e-6)
    assert table["standard error"].tolist() == pytest.approx(reference.bse[1:].tolist(), rel=1e-6)
    intervals = np.exp(reference.conf_int()[1:]).to_numpy()
    assert table[["low", "high"]].to_numpy() == pytest.approx(intervals, rel=1e-3)
