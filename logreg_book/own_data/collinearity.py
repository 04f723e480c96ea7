"""Find the columns of a matrix that the bias and earlier columns determine."""

import numpy as np


def find_dependencies(X: np.ndarray) -> dict[int, list[int]]:
    """For each such column, the earlier columns in its combination. A constant has none."""
    centered = X - X.mean(axis=0)
    centered /= np.where(np.ptp(X, axis=0) > 0, np.linalg.norm(centered, axis=0), np.inf)
    gram = centered.T @ centered
    inverse_factor = np.zeros_like(gram)  # of the Cholesky factor, grown by a row at a time
    dependencies = {}
    for j in range(len(gram)):
        projection = inverse_factor[:j, :j] @ gram[:j, j]
        coefficients = projection @ inverse_factor[:j, :j]
        if (residual := gram[j, j] - projection @ projection) < 1e-10:
            dependencies[j] = np.flatnonzero(np.abs(coefficients) > 1e-6).tolist()
        else:
            inverse_factor[j, : j + 1] = np.append(-coefficients, 1) / np.sqrt(residual)
    return dependencies
