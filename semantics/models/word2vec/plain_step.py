"""One step of word2vec (Mikolov et al. 2013), written out for reading, not for speed.

W holds a word vector and C a context vector for each word. The input is one word for skip-gram,
and all the words of a window for CBOW. Training repeats two calls for each window of the text:

    prediction = predict(w, c, inputs, target, noise)
    learn(w, c, inputs, prediction, rate)

Under negative sampling this moves the same rows by the same amounts as `fast_step.py`.
"""

from typing import NamedTuple

import numpy as np


class Prediction(NamedTuple):
    hidden: np.ndarray  # h, the mean of the input rows of W
    rows: np.ndarray  # the rows of C that were scored, the target's first
    dots: np.ndarray  # c·h, for each of those rows
    chances: np.ndarray  # softmax or sigmoid of the dot products
    errors: np.ndarray  # wanted - chance, where the target wants 1 and the others want 0
    loss: float


def predict(
    w: np.ndarray, c: np.ndarray, inputs: list[int], target: int, noise: np.ndarray | None
) -> Prediction:
    """Score the target against the `noise` words or, with None, against every word by softmax."""
    hidden = w[inputs].sum(axis=0) / len(inputs)
    if noise is None:  # P(target) = exp(c·h) / Σ exp(c'·h)
        rows = np.arange(target, target + len(c)) % len(c)
        dots = c[rows] @ hidden
        log_chances = dots - np.logaddexp.reduce(dots)
        loss = -log_chances[0]
    else:  # P(real) = σ(c·h), and P(noise) = σ(-c·h)
        rows = np.concatenate(([target], noise))
        dots = c[rows] @ hidden
        log_chances = _log_sigmoid(dots)
        loss = -log_chances[0] - _log_sigmoid(-dots[1:]).sum()
    chances = np.exp(log_chances)
    errors = -chances
    errors[0] += 1
    return Prediction(hidden, rows, dots, chances, errors, float(loss))


def learn(w: np.ndarray, c: np.ndarray, inputs: list[int], p: Prediction, rate: float) -> None:
    """Move the rows of W and C down the gradient of the loss, in place.

    As in the original word2vec, each of CBOW's n input words takes the whole change of h, which is
    n times its own gradient.
    """
    change = rate * p.errors @ c[p.rows]
    # Unlike +=, add.at makes both updates to a noise word that was drawn twice.
    np.add.at(c, p.rows, rate * p.errors[:, None] * p.hidden)
    for row in inputs:
        w[row] += change


def _log_sigmoid(x: np.ndarray) -> np.ndarray:
    return -np.logaddexp(0, -x)
