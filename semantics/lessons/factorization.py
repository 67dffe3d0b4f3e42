"""The matrix that skip-gram with negative sampling factorizes (Levy & Goldberg 2014).

A pair is seen #(w, c) times as real and k #(w) Q(c) times as noise, where Q is the distribution
that noise is drawn from. Its loss is least when

    w·c = ln P(c | w) / Q(c) - ln k

The logarithm is natural because the sigmoid's is. Pairs are counted with the model's own window and
subsampling, while Q comes from the words' raw counts, as it does in training.
"""

import dataclasses

import numpy as np
import pandas as pd

from semantics.errors import InputError
from semantics.models.counts import weighting
from semantics.models.counts.counting import window_counts
from semantics.models.methods import method_of
from semantics.models.settings import ModelSettings
from semantics.progress import Progress, part, silent
from semantics.space import Space

_MOST_PAIRS = 20_000


def factorizes(space: Space) -> bool:
    """Whether the model is skip-gram with negative sampling, with both matrices and its text."""
    return (
        method_of(space).factorizes_pmi
        and space.corpus is not None
        and space.corpus.words[: len(space.words)] == space.words
        and all(space.extras.get(name) is not None for name in ("word_vectors", "context_vectors"))
    )


def shifted_pmi(space: Space, least: float = 5, *, progress: Progress = silent) -> pd.DataFrame:
    """word, context, count, shifted_pmi and dot, for pairs with a count of at least `least`.

    Rows are in random order, and at most 20,000.
    """
    if space.corpus is None or not factorizes(space):
        raise InputError("This needs a skip-gram model with negative samples, and its text.")
    s, size = ModelSettings(**space.recipe["settings"]), len(space.words)
    text = space.corpus.stream.keep(space.corpus.ids < size)  # training skips rarer words
    frequencies = space.corpus.counts[:size]
    seen = dataclasses.replace(
        space.corpus, ids=text.ids, sentence_starts=text.starts, counts=frequencies
    )
    counts = window_counts(seen, size, s, part(progress, 0, 0.9))
    noise = weighting.smoothed(frequencies, s.smoothing)

    often = np.flatnonzero(counts.data >= least - 1e-9)
    if len(often) < 3:
        raise InputError(f"Hardly any pairs have a count of {least:g}. Lower it, or use more text.")
    cells = np.random.default_rng(0).choice(often, min(len(often), _MOST_PAIRS), replace=False)
    words, contexts = np.searchsorted(counts.indptr, cells, "right") - 1, counts.indices[cells]
    bits = weighting.pmi_of(counts.data[cells], counts.sum(axis=1)[words], noise[contexts])
    w, c = space.extras["word_vectors"][words], space.extras["context_vectors"][contexts]
    return pd.DataFrame(
        {
            "word": [space.words[row] for row in words],
            "context": [space.words[row] for row in contexts],
            "count": counts.data[cells],
            "shifted_pmi": bits * np.log(2) - np.log(s.negatives or 1),
            "dot": np.einsum("ij,ij->i", w, c, dtype=float),
        }
    )
