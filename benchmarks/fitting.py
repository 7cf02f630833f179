"""Logistic regression on sparse, named features, for the scripts that fit the shipped weights."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

_STEPS = 150
_MOMENTUM = 0.9


def fit(
    rows: Sequence[Mapping[str, float]],
    labels: Sequence[bool],
    weights: Sequence[float],
    *,
    penalty: float,
    fewest: int,
) -> dict[str, float]:
    """Return a weight for each feature that `fewest` rows have. `penalty` is the strength of the L2 term."""
    counts = Counter(name for row in rows for name in row)
    names = sorted(name for name, count in counts.items() if count >= fewest)
    columns = {name: at for at, name in enumerate(names)}
    cells = [
        (at, columns[name], value) for at, row in enumerate(rows) for name, value in row.items() if name in columns
    ]
    row_of, column_of, values = (np.array(part) for part in zip(*cells, strict=True))
    wanted, importance = np.array(labels, dtype=float), np.array(weights)
    # Each feature's step is bounded by its curvature, so rare and common ones converge alike.
    row_sums = np.bincount(row_of, np.abs(values), len(rows))
    curvature = np.bincount(column_of, np.abs(values) * (importance * row_sums)[row_of]) / 8 + penalty
    fitted = velocity = np.zeros(len(names))
    for _ in range(_STEPS):
        ahead = fitted + _MOMENTUM * velocity
        scores = np.bincount(row_of, values * ahead[column_of], len(rows))
        errors = importance * (1 / (1 + np.exp(-scores)) - wanted)
        gradient = np.bincount(column_of, values * errors[row_of]) + penalty * ahead
        velocity = _MOMENTUM * velocity - gradient / curvature
        fitted = fitted + velocity
    return dict(zip(names, fitted.tolist(), strict=True))
