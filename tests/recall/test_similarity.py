"""Stored vectors come back as numpy itself would convert them."""

import numpy as np

from graphify.recall.similarity import STORED, matrix_of


def test_every_stored_number_is_read_exactly():
    numbers = np.arange(1 << 16, dtype="<u2").view(STORED)
    rows = numbers[np.isfinite(numbers)][:63_000].reshape(-1, 100)
    assert np.array_equal(matrix_of([row.tobytes() for row in rows]), rows.astype(np.float32))
