"""scikit-learn's own `LogisticRegression`, or a translation of its settings on Colab's older one.

Version 1.10 replaced `C` with `alpha`, and each version rejects or warns of the other's.
"""

from math import inf
from typing import Any

from sklearn import linear_model


def _create_legacy_model(*, alpha: float = 1, l1_ratio: float = 0, **settings: Any) -> Any:
    if l1_ratio not in (0, 1):
        raise ValueError("Here l1_ratio must be 0 or 1. For a mixture, use scikit-learn 1.10.")
    if "C" in settings and alpha != 1:
        raise ValueError("Give alpha or C, not both: C is 1 / alpha.")
    model = linear_model.LogisticRegression(**{"C": 1 / alpha if alpha else inf} | settings)
    if l1_ratio:
        # This solver penalises the bias too. A large intercept_scaling all but undoes that.
        model.set_params(solver="liblinear", intercept_scaling=100, random_state=0)
        model.set_params(**{"penalty": "l1"} if model.l1_ratio is None else {"l1_ratio": 1})
    return model


_HAS_ALPHA = "alpha" in linear_model.LogisticRegression().get_params()
LogisticRegression = linear_model.LogisticRegression if _HAS_ALPHA else _create_legacy_model
