"""GloVe (Pennington, Socher & Manning 2014): vectors whose dot products predict log counts.

    loss = ½ Σ f(X) (w·c + b_w + b_c - ln X)²,   f(X) = min(X / x_max, 1)^0.75

The sum is over the counts X that are not zero. The steps are AdaGrad's, as in Stanford's code: a
number that has already moved a lot takes smaller steps.

Left out (see models/glove.py): a sample of the pairs that never meet, which helps on little text,
and speed (`step` has a compiled twin in _fast/steps.py).
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse


class Model(NamedTuple):
    """Each array has a row for each word, and then a row for each context."""

    vectors: np.ndarray  # (2V x d)
    biases: np.ndarray  # (2V)
    vector_squares: np.ndarray  # (2V x d) 1 + the sum of each number's squared steps so far
    bias_squares: np.ndarray  # (2V) the same for the biases


def train(
    counts: sparse.csr_array,
    dimensions: int = 50,
    epochs: int = 15,
    rate: float = 0.15,
    x_max: float = 10,
    seed: int = 0,
) -> np.ndarray:
    """(V x d) Vectors from a V x V table of window counts."""
    # Start from small random vectors.
    random, size = np.random.default_rng(seed), counts.shape[0]
    vectors = (random.random((2 * size, dimensions)) - 0.5) / dimensions
    model = Model(vectors, np.zeros(2 * size), np.ones_like(vectors), np.ones(2 * size))

    # In each epoch, take one step for each filled cell, in a random order.
    cells = counts.tocoo()
    targets, weights = np.log(cells.data), cell_weights(cells.data, x_max)
    for _ in range(epochs):
        for i in random.permutation(cells.nnz):
            step(model, cells.row[i], size + cells.col[i], targets[i], weights[i], rate)

    # A word's two vectors learn the same thing with different noise, so add them.
    return vectors[:size] + vectors[size:]


def cell_weights(counts: np.ndarray, x_max: float) -> np.ndarray:
    """f(X): a rare pair is noisy and weighs less, but no frequent pair weighs more than 1."""
    return np.minimum(counts / x_max, 1) ** 0.75


def step(model: Model, word: int, context: int, target: float, weight: float, rate: float) -> float:
    """Move two rows so that they predict `target` better. Returns their loss before the move."""
    vectors, biases, vector_squares, bias_squares = model
    miss = vectors[word] @ vectors[context] + biases[word] + biases[context] - target
    error = min(max(weight * miss, -100), 100)  # bounded, so that one cell cannot wreck a vector

    # The gradient of each vector is the error times the other vector.
    steps = rate * error * vectors[[context, word]]  # (2 x d)
    for row, change in zip((word, context), steps, strict=True):
        vectors[row] -= change / np.sqrt(vector_squares[row])
        vector_squares[row] += change**2
        biases[row] -= error / np.sqrt(bias_squares[row])
        bias_squares[row] += error**2
    return error * miss / 2
