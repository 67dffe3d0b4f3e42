"""One word's row of counts and of PPMI, for a model that keeps neither.

They are counted from the model's text. A ready-made model has no text, but its `extras` hold the
counts of each word's strongest contexts.
"""

from collections.abc import Sequence
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from semantics.core.counts import STEPS, distance_weights
from semantics.core.ppmi import pmi, pmi_of, positive, smoothed
from semantics.core.similarity import top
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.models.counts import counted_text, window_counts
from semantics.models.methods import settings_for
from semantics.models.settings import SMOOTHING, ModelSettings
from semantics.models.task import Task
from semantics.space import Extras, Space


class Associations(NamedTuple):
    contexts: list[str]  # the same for every word of a model
    counts: np.ndarray  # how often the word met each, weighted and subsampled as in the model
    ppmi: np.ndarray


def has_associations(space: Space) -> bool:
    return space.corpus is not None or "strong_counts" in space.extras


def associations(space: Space, rows: Sequence[int]) -> Associations:
    """The words in the window of these rows' words, taken together.

    For one word, `ppmi` is its row in a PPMI model of the same text and settings.
    """
    if not has_associations(space):
        raise InputError(
            "This model came without its text. Build one from a corpus to see contexts."
        )
    if (text := space.text) is None:
        s = ModelSettings.pick({"smoothing": SMOOTHING} | space.recipe.get("settings", {}))
        contexts = space.words
        row, totals = _stored(space, rows), space.extras["context_totals"].astype(float)
        row_total = totals[list(rows)].sum()
    else:
        s = _settings(space, text)
        row, totals = _counted(text, [space.words[r] for r in rows], s)
        is_context = ~np.isin(np.arange(len(row)), space.hidden_rows())
        row, totals = row * is_context, totals * is_context
        contexts, row_total = text.words[: len(row)], row.sum() + s.add_k * len(row)
    assert s.smoothing is not None
    n = max(totals.sum(), 1)
    cells = pmi_of((row + s.add_k) / n, row_total / n, smoothed(totals, s.smoothing))
    return Associations(contexts, row, positive(cells, s.shift))


def strongest_contexts(space: Space, corpus: Corpus) -> Extras:
    """The extras that stand in for a model's text.

    A word with n uses in a million keeps its 8 √n best contexts, by PPMI times log count.
    """
    s, rows = _settings(space, corpus), [corpus.index[word] for word in space.words]
    assert len(rows) <= 2**16 and s.side == "both" and s.smoothing is not None
    counts = window_counts(corpus, max(rows) + 1, s)[rows][:, rows]
    strength = positive(pmi(counts, smoothing=s.smoothing).data) * np.log1p(counts.data)
    per_million = 1e6 * corpus.counts[rows] / len(corpus.ids)
    most = np.clip(8 * np.sqrt(per_million), 8, 150).astype(int)
    spans = zip(pairwise(counts.indptr), most, strict=True)
    kept = [start + top(strength[start:end], n) for (start, end), n in spans]
    cells = np.concatenate(kept)
    return {
        "strong_starts": np.cumsum([0, *map(len, kept)], dtype=np.int32),
        "strong_contexts": counts.indices[cells].astype(np.uint16),
        "strong_counts": counts.data[cells].astype(np.float16),
        "context_totals": counts.sum(axis=0).astype(np.float32),
    }


def _settings(space: Space, corpus: Corpus) -> ModelSettings:
    own = space.recipe.get("settings", {})
    known = own.keys() & ModelSettings.describe().keys()
    return settings_for(corpus, "ppmi", **{name: own[name] for name in known})


def _stored(space: Space, rows: Sequence[int]) -> np.ndarray:
    counts, extras = np.zeros(len(space.words)), space.extras
    for row in rows:
        cells = slice(*extras["strong_starts"][row : row + 2])
        counts[extras["strong_contexts"][cells]] += extras["strong_counts"][cells]
    return counts


def _counted(corpus: Corpus, words: list[str], s: ModelSettings) -> tuple[np.ndarray, np.ndarray]:
    """The words' row, and each column's total. The corpus keeps what all words have in common."""
    assert s.window and s.distance
    size, weights = Task(corpus, s).size, distance_weights(s.window, s.distance)
    settings, text, totals = corpus.cache.get("associations", (None, None, None))
    if settings != s:
        from semantics._fast.windows import count_rows  # loads numba

        text, one_row = counted_text(corpus, s), np.zeros(size, int)
        table = count_rows(text.ids, text.starts, one_row, weights, STEPS[s.side])
        totals = table.sum(axis=0) + s.add_k * size
        corpus.cache["associations"] = s, text, totals
    row = np.zeros(size)
    for word in {corpus.index.get(word, size) for word in words}:
        places = np.flatnonzero(text.ids == word) if word < size else np.zeros(0, int)
        ends = np.searchsorted(text.starts, places, "right")
        first, last = text.starts[ends - 1], text.starts[ends]
        for step, (distance, weight) in product(STEPS[s.side], enumerate(weights, 1)):
            near = places + step * distance
            met = text.ids[near[(near >= first) & (near < last)]]
            np.add.at(row, met[met < size], weight)
    return row, totals
