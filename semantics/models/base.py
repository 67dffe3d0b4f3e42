"""A larger model that a new one starts from: for adapted vectors, and for fine-tuning."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from semantics.core.similarity import row_norms, unit_rows
from semantics.corpus.corpus import Corpus
from semantics.corpus.language import UNKNOWN, language_of
from semantics.errors import InputError
from semantics.limits import DIMENSIONS
from semantics.models.counts import truncated_svd
from semantics.models.task import Task
from semantics.space import Space
from semantics.storage.model_file import ready_made

_REDUCED = 200  # dimensions, for a base whose own are too many to use
_LEAST_KNOWN = 0.25  # of a text's running words
english_base = cache(ready_made)
_LENGTH = 3.0  # about that of a trained word vector


def default_base(corpus: Corpus) -> Space | None:
    """The ready-made model, unless the text is plainly not in English."""
    return english_base() if language_of(corpus) in ("en", UNKNOWN) else None


def check_language(base: Space, corpus: Corpus) -> None:
    """Languages share enough spellings for a base in the wrong one to seem to work."""
    theirs, ours = base.options.language, language_of(corpus)
    if theirs not in (None, UNKNOWN) and ours not in (theirs, UNKNOWN):
        raise InputError(
            f"“{base.name}” is for the language “{theirs}”, and this text is in “{ours}”. Use a "
            "larger model in the text's language, or a method that needs none, such as SVD."
        )


def width_of(base: Space) -> int:
    """How many dimensions `dense_vectors` gives, unless told otherwise."""
    if base.is_sparse or base.vectors.shape[1] > DIMENSIONS:
        return min(_REDUCED, *base.vectors.shape)
    return base.vectors.shape[1]


def dense_vectors(base: Space, width: int) -> np.ndarray:
    """The base's vectors, reduced by SVD if they are sparse or wider than `width`."""
    if not base.is_sparse and base.vectors.shape[1] <= width:
        return base.vectors
    u, s, _ = truncated_svd(unit_rows(base.vectors), width)
    return (u * np.sqrt(s)).astype(np.float32)


def base_rows(base: Space, words: Sequence[str]) -> np.ndarray:
    """Each word's row: as it is written, or else in another case. It is -1 with no vector."""
    filled = (base.norms > 0).tolist()
    capitalized = [row for row, word in enumerate(base.words) if not word.islower() and filled[row]]
    by_small_letters = {base.words[row].lower(): row for row in reversed(capitalized)}

    def row_of(word: str) -> int:
        for spelling in (word, word.lower()):
            if (row := base.index.get(spelling)) is not None and filled[row]:
                return row
        return by_small_letters.get(word.lower(), -1)

    return np.array([row_of(word) for word in words], int)


def rows_in(base: Space, corpus: Corpus) -> np.ndarray:
    """The base's row for each word of a corpus, in any case, or -1."""
    rows = base_rows(base, corpus.words)
    if (known := corpus.counts[rows >= 0].sum() / len(corpus.ids)) < _LEAST_KNOWN:
        raise InputError(
            f"“{base.name or 'The larger model'}” knows only {known:.0%} of this text's words. "
            "Use a larger model in the same language, or a method that needs none, such as SVD."
        )
    return rows


def copy_base(task: Task, words: np.ndarray, contexts: np.ndarray | None) -> None:
    """Overwrite the rows of the words that the task's base knows, if it has a base."""
    if (base := task.base) is None:
        return
    rows = rows_in(base, task.corpus)[: len(words)]
    known, shape = rows >= 0, (len(base.words), words.shape[1])
    pair = [base.extras.get("word_vectors", ()), base.extras.get("context_vectors", ())]
    if contexts is not None and all(np.shape(matrix) == shape for matrix in pair):
        words[known], contexts[known] = (np.asarray(matrix)[rows[known]] for matrix in pair)
    else:
        vectors = dense_vectors(base, words.shape[1])
        scale = _LENGTH / np.median(row_norms(vectors)[base.norms > 0])
        words[known, : vectors.shape[1]] = scale * vectors[rows[known]]
