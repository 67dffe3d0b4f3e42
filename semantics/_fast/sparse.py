"""The product of two sparse matrices as a dense one, several times quicker than by SciPy."""

from typing import Any

import numpy as np

from semantics._fast.compiled import kernel


def dense_product(left: Any, right: Any) -> np.ndarray:
    """left · right, of two CSR arrays."""
    out = np.zeros((left.shape[0], right.shape[1]), np.result_type(left.dtype, right.dtype))
    _add(left.indptr, left.indices, left.data, right.indptr, right.indices, right.data, out)
    return out


@kernel
def _add(
    left_starts: np.ndarray,
    inner: np.ndarray,
    factors: np.ndarray,
    right_starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    out: np.ndarray,
) -> None:
    for i in range(len(out)):
        row = out[i]
        for cell in range(left_starts[i], left_starts[i + 1]):
            k, factor = inner[cell], factors[cell]
            # Unsigned positions spare the check for negative ones.
            for at in range(np.uint64(right_starts[k]), np.uint64(right_starts[k + 1])):
                row[np.uint32(columns[at])] += factor * values[at]
