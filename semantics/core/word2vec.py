"""word2vec (Mikolov et al. 2013): learn vectors by predicting which words occur together.

W (V x d) holds a word vector and C (V x d) a context vector for each word. Skip-gram predicts each
word of a window from its center; CBOW predicts the center from the rest. With negative sampling, a
prediction only has to tell the real word from a few random "noise" words. Words that occur in the
same contexts are pushed the same way, and so end up with similar vectors.

Left out (see models/word2vec): windows of random length, shuffled sentences, hierarchical softmax,
subwords, threads, and speed (`predict` and `learn` have a compiled twin in _fast/steps.py).
"""

from typing import NamedTuple

import numpy as np

from semantics.core.counts import windows
from semantics.core.ppmi import smoothed
from semantics.core.text import Text


class Prediction(NamedTuple):
    hidden: np.ndarray  # (d) h, the mean of the input rows of W
    rows: np.ndarray  # the rows of C that were scored, the target's first
    dots: np.ndarray  # c·h, for each of those rows
    chances: np.ndarray  # softmax or sigmoid of the dot products
    errors: np.ndarray  # wanted - chance, where the target wants 1 and the others want 0
    loss: float


def train(
    text: Text,
    dimensions: int = 50,
    epochs: int = 5,
    window: int = 2,
    negatives: int = 5,
    rate: float = 0.05,
    cbow: bool = False,
    seed: int = 0,
) -> np.ndarray:
    """(V x d) The word vectors, after some passes over the text."""
    # Word vectors start small and random, and context vectors start at zero.
    random, size, ids = np.random.default_rng(seed), len(text.words), text.ids.tolist()
    w, c = random.uniform(-0.1, 0.1, (size, dimensions)), np.zeros((size, dimensions))

    # Noise words are drawn by their frequency to the power 0.75, which helps the rare ones.
    noise_words = random.choice(size, (100_000, negatives), p=smoothed(text.counts, 0.75))

    for epoch in range(epochs):
        for _, center, around in windows(text.starts, window):
            done = (epoch + center / len(ids)) / epochs  # the rate falls evenly to zero
            for inputs, target in examples(center, around, cbow):
                words, noise = [ids[i] for i in inputs], noise_words[random.integers(100_000)]
                prediction = predict(w, c, words, ids[target], noise[noise != ids[target]])
                learn(w, c, words, prediction, rate * (1 - done))
    return w


def examples(center: int, around: list[int], cbow: bool) -> list[tuple[list[int], int]]:
    """The predictions to make in one window: the places of the inputs, and that of the target."""
    if cbow:
        return [(around, center)] if around else []
    return [([center], place) for place in around]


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
    # The target should have had a chance of 1, and every other word a chance of 0.
    chances = np.exp(log_chances)
    errors = -chances
    errors[0] += 1
    return Prediction(hidden, rows, dots, chances, errors, float(loss))


def learn(w: np.ndarray, c: np.ndarray, inputs: list[int], p: Prediction, rate: float) -> None:
    """Move the rows of W and C down the gradient of the loss, in place.

    As in the original word2vec, each of CBOW's n input words takes the whole change of h, which is
    n times its own gradient.
    """
    # Each side moves toward the other where the error is positive, and away where it is negative.
    change = rate * p.errors @ c[p.rows]
    # Unlike +=, add.at makes both updates to a noise word that was drawn twice.
    np.add.at(c, p.rows, rate * p.errors[:, None] * p.hidden)
    for row in inputs:
        w[row] += change


def _log_sigmoid(x: np.ndarray) -> np.ndarray:
    return -np.logaddexp(0, -x)
