"""Vectors from little text, read through a larger model: à la carte (Khodak et al. 2018).

    u(w) = Σ base(c), over the words c around every use of w
    v(w) = u(w) A

A plain sum says mostly that "the" and "of" were near. The matrix A corrects for that: it is the
linear map that best turns u(w) into base(w), in the base's own text. It is the same for all words,
so it also serves words that the base lacks, or knows in another sense.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from semantics.core.similarity import ratio, row_norms, top, unit_rows
from semantics.corpus.corpus import Corpus
from semantics.corpus.language import is_content
from semantics.corpus.stream import Stream
from semantics.errors import InputError
from semantics.models.base import dense_vectors, rows_in, width_of
from semantics.models.counts import count_windows
from semantics.models.settings import ModelSettings
from semantics.models.task import Task
from semantics.models.topical import function_rows
from semantics.progress import Progress, part, silent
from semantics.space import Extras, Recipe, Space

WINDOW = ModelSettings(window=10, distance="harmonic")  # in which A is fitted
FITTING_WORDS = 6_000_000  # of text; more change little
_NEIGHBORS = 4
_ALL = slice(None)
_AMONG = 5_000  # of the commonest words, neighbors are sought


def adapted(task: Task) -> Space:
    corpus, base, size, mix = task.corpus, task.base, task.checked_size(), task.settings.mix
    assert base is not None
    vectors = _dense(base)
    table = _of_words(corpus, base, vectors)
    odd = np.repeat(np.arange(len(corpus.sentences)) % 2 == 1, np.diff(corpus.sentence_starts))
    halves = [
        _sums(
            corpus.stream.keep(half),
            table,
            task._replace(progress=part(task.progress, at, at + 0.3)),
        )
        for at, half in ((0, odd), (0.3, ~odd))
    ]
    sums = unit_rows(halves[0] + halves[1])
    if not sums[:size].any():
        raise InputError("No word stands near one that the larger model knows. Use more text.")

    notes, a = [], _own_map(base, vectors, part(task.progress, 0.6, 1))
    if a is None:
        a, leverage = _fit(sums, table)
        induced = sums @ a - leverage[:, None] * table  # as if each word were left out of the fit
        notes.append("The larger model came without its text, so it was matched to this one alone.")
    else:
        induced = sums @ a
    # What all of a text's words share is its style, which would make them all alike.
    from_text, from_base = (
        _centered(induced[:size] * sums[:size].any(axis=1)[:, None]),
        _centered(table[:size]),
    )
    first, second = (_centered(half[:size] @ a) for half in halves)
    if lacking := np.count_nonzero(~table[:size].any(axis=1)):
        notes.append(
            f"The larger model lacks {lacking:,} of the words, so they get nothing mixed in."
        )
    return Space(
        corpus.words[:size],
        unit_rows((1 - mix) * from_text + mix * from_base),
        Recipe(notes=notes),
        counts=corpus.counts[:size],
        extras={
            "function_rows": function_rows(corpus, size),
            "from_text": from_text,
            "from_base": from_base,
            "steadiness": np.sum(first * second, axis=1),  # between odd and even sentences
        },
    )


def from_text(space: Space) -> Space:
    """An adapted model without the share of the base that was mixed in. Any other, as it is."""
    if "from_text" not in space.extras or not space.recipe.get("settings", {}).get("mix"):
        return space
    recipe = space.recipe | Recipe(settings=space.recipe["settings"] | {"mix": 0.0})
    vectors = space.extras["from_text"]
    extras = Extras(function_rows=np.array(space.hidden_rows(), np.int32))
    return replace(space, vectors=vectors, recipe=recipe, extras=extras, key=f"{space.key}-text")


def context_table(corpus: Corpus, base: Space, progress: Progress = silent) -> np.ndarray:
    """A row for each of the corpus's words. Rows of the words around a use add up to its vector."""
    vectors = _dense(base)
    a = _own_map(base, vectors, progress)
    return _of_words(corpus, base, vectors) @ (_fit_map(corpus, base, vectors) if a is None else a)


def directions(base: Space, rows: np.ndarray | slice = _ALL) -> np.ndarray:
    """Rows of the base as this method reads them: dense, centered and of length 1."""
    return _centered(_dense(base), rows)


def fit_map(corpus: Corpus, base: Space) -> np.ndarray:
    """A, fitted on a corpus."""
    return _fit_map(corpus, base, _dense(base))


def _dense(base: Space) -> np.ndarray:
    return dense_vectors(base, width_of(base)).astype(np.float32, copy=False)


def _fit_map(
    corpus: Corpus, base: Space, vectors: np.ndarray, progress: Progress = silent
) -> np.ndarray:
    starts = corpus.sentence_starts[: corpus.sentence_starts.searchsorted(FITTING_WORDS) + 1]
    text, table = Stream([], corpus.ids[: starts[-1]], starts), _of_words(corpus, base, vectors)
    return _fit(unit_rows(_sums(text, table, Task(corpus, WINDOW, progress=progress))), table)[0]


def _own_map(base: Space, vectors: np.ndarray, progress: Progress) -> np.ndarray | None:
    """The A that a ready-made model stores, or that the base's own text gives."""
    if (a := base.extras.get("induction")) is not None and a.shape == 2 * vectors.shape[1:]:
        return a
    return None if base.corpus is None else _fit_map(base.corpus, base, vectors, progress)


def _fit(sums: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Ridge regression toward the identity matrix, and each word's leverage in that fit."""
    u, identity = sums * targets.any(axis=1, keepdims=True), np.eye(sums.shape[1], dtype=np.float32)
    inverse = np.linalg.inv((u.T @ u + identity).astype(float)).astype(np.float32)
    return inverse @ (u.T @ targets + identity), np.sum(u @ inverse * u, axis=1)


def _sums(text: Stream, table: np.ndarray, task: Task) -> np.ndarray:
    """u(w) for every word. A word is not its own context, or its base vector would slip in."""
    counts = count_windows(text, len(table), task.settings, task.progress, task.limits)
    counts.data = counts.data.astype(np.float32) * (counts.indices != counts.tocoo().row)
    return counts @ table


def _of_words(corpus: Corpus, base: Space, vectors: np.ndarray) -> np.ndarray:
    rows = rows_in(base, corpus)
    return _centered(vectors, rows) * (rows >= 0)[:, None]


def _centered(vectors: np.ndarray, rows: np.ndarray | slice = _ALL) -> np.ndarray:
    """These rows, of length 1 around the mean of all rows. A row of zeros stays so."""
    norms, unit = row_norms(vectors), unit_rows(vectors[rows])
    if (count := np.count_nonzero(norms)) > 2:
        unit -= ratio(1, norms) @ vectors / count
        unit[norms[rows] == 0] = 0
    return unit_rows(unit)


def unlike_base(space: Space, n: int = 20, *, least: int = 10) -> pd.DataFrame:
    """The content words of an adapted model whose use in the text is farthest from the base's.

    `cosine` is between a word's vector from the text and its vector in the base. A rare word's is
    low by noise alone, so words are ranked by `gap`: how far the cosine falls below `ceiling`, the
    most that the noise would allow. That comes from how well odd and even sentences agree, by the
    formula of Spearman and Brown. `here` and `there` are the word's neighbors on either side.
    """
    if "from_base" not in space.extras or space.counts is None:
        raise InputError("This needs an adapted model. Build one with the method “adapted”.")
    here, there, halves = (space.extras[x] for x in ("from_text", "from_base", "steadiness"))
    content = is_content(space)
    usable = content & here.any(axis=1) & there.any(axis=1)
    cosine, ceiling = np.sum(here * there, axis=1), np.sqrt(2 * halves.clip(0) / (1 + abs(halves)))
    rows = top(np.where(usable & (space.counts >= least), ceiling - cosine, -np.inf), n)
    if not len(rows):
        raise InputError(
            f"No content word that the larger model knows occurs {least:,} times. "
            "Ask for fewer uses, or use more text."
        )

    def neighbors(vectors: np.ndarray, row: int) -> str:
        scores = np.where(content[:_AMONG], vectors[:_AMONG] @ vectors[row], 0)
        scores[row : row + 1] = 0
        near = top(np.where(scores > 0, scores, -np.inf), _NEIGHBORS)
        return ", ".join(space.words[other] for other in near)

    return pd.DataFrame(
        {
            "word": [space.words[row] for row in rows],
            "gap": (ceiling - cosine)[rows].astype(float),
            "here": [neighbors(here, row) for row in rows],
            "there": [neighbors(there, row) for row in rows],
            "frequency": space.counts[rows],
            "cosine": cosine[rows].astype(float),
            "ceiling": ceiling[rows].astype(float),
        }
    )
