"""Print as JSON the weights, or the error, that each penalty gives with this scikit-learn."""

import json

from logreg_book import datasets
from logreg_book.scikit import LogisticRegression

ARGUMENTS = {
    "none": {"alpha": 0},
    "l2": {"alpha": 20},
    "l1": {"alpha": 20, "l1_ratio": 1},
    "l2 as C": {"C": 0.05},
    "both": {"C": 0.05, "alpha": 2},
    "mixed": {"l1_ratio": 0.5},
}


def fit_weights(arguments):
    tumours = datasets.breast_cancer()
    X = (tumours.X[:, :8] - tumours.X[:, :8].mean(axis=0)) / tumours.X[:, :8].std(axis=0)
    try:
        model = LogisticRegression(**arguments, tol=1e-10, max_iter=9999).fit(X, tumours.y)
    except (TypeError, ValueError) as error:
        return str(error)
    return [*model.intercept_.tolist(), *model.coef_[0].tolist()]


print(json.dumps({name: fit_weights(arguments) for name, arguments in ARGUMENTS.items()}))
