"""One word's row of counts and of PPMI, for a model that keeps neither."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.models.counts import counting
from semantics.models.counts.weighting import pmi_of, positive, smoothed
from semantics.models.methods import settings_for
from semantics.models.settings import ModelSettings
from semantics.models.task import Task
from semantics.space import Space


class Associations(NamedTuple):
    contexts: list[str]  # the same for every word of a model
    counts: np.ndarray  # how often the word met each, weighted and subsampled as in the model
    ppmi: np.ndarray


def has_associations(space: Space) -> bool:
    return space.corpus is not None


def associations(space: Space, rows: Sequence[int]) -> Associations:
    """The words in the window of these rows' words, taken together.

    For one word, `ppmi` is its row in a PPMI model of the same text and settings.
    """
    if space.corpus is None:
        raise InputError(
            "This model came without its text. Build one from a corpus to see contexts."
        )
    own = space.recipe.get("settings", {})
    known = {name: own[name] for name in own.keys() & ModelSettings.describe().keys()}
    s = settings_for(space.corpus, "ppmi", **known)
    row, totals = _counted(space.corpus, [space.words[r] for r in rows], s)
    n = max(totals.sum(), 1)
    pmi = pmi_of(row / n, row.sum() / n, smoothed(totals, s.smoothing))
    return Associations(space.corpus.words[: len(row)], row - s.add_k, positive(pmi, s.shift))


def _counted(corpus: Corpus, words: list[str], s: ModelSettings) -> tuple[np.ndarray, np.ndarray]:
    """The words' row and each column's total, from a table of two rows: theirs, and all others."""
    from semantics._fast.windows import count_windows  # loads numba

    assert s.window and s.distance
    size, text = Task(corpus, s).size, counting.subsampled(corpus, s.subsample, s.seed)
    theirs = np.isin(np.arange(size), [corpus.index.get(word, -1) for word in words])
    weights = counting.distance_weights(s.window, s.distance)
    table = count_windows(
        text.ids, text.starts, theirs.astype(int), weights, counting.STEPS[s.side]
    )
    return table[1:].sum(axis=0) + s.add_k, table.sum(axis=0) + s.add_k * size
