"""Turn one model onto another, and translate between them.

The rotation is the orthogonal Procrustes solution (Schönemann 1966), on vectors that are scaled
to length 1 and centered, as in Artetxe, Labaka & Agirre 2016. Translation takes the nearest word;
there is no correction for hubs, and no learning without a word list.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from semantics import limits
from semantics.core.similarity import dense, unit_rows
from semantics.errors import InputError
from semantics.files.columns import is_numeric
from semantics.files.header import Style
from semantics.files.tables import SECTION, read_table
from semantics.files.unpack import Source, one_file
from semantics.models.counts import truncated_svd
from semantics.progress import Progress, part, silent
from semantics.space import Recipe, Space

_DIMENSIONS = 300  # a sparse or wider model is first reduced by SVD
_ANCHORS = 5_000  # shared spellings that stand in for a word list
_TESTED = 500  # pairs, at most, that are held out
_COLUMN_NAME = re.compile(
    r"(source|target|src|tgt|from|to|left|right|first|second|word|term|translation|original"
    r"|language|lang|l|model|column|english|en|german|de|deutsch|french|fr|français|spanish|es"
    r"|español|italian|it|portuguese|pt|dutch|nl|russian|ru|chinese|zh|japanese|ja|hindi|hi"
    r"|arabic|ar|old|modern)([\W_]*(word|language|\d|[ab]))?",
    re.I,
)


def procrustes(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The rotation R that brings source R nearest to target: U Vᵀ, for sourceᵀ target = U S Vᵀ.

    If the widths differ, it is as if the narrower side had extra columns of zeros.
    """
    u, _, vt = np.linalg.svd(source.T.astype(float) @ target, full_matrices=False)
    return (u @ vt).astype(np.float32)


def centered(space: Space, rows: np.ndarray, progress: Progress = silent) -> Space:
    """Dense vectors of length 1, with the mean of `rows` at the origin."""
    vectors = unit_rows(space.vectors)
    if (space.is_sparse and vectors.shape[1] > _DIMENSIONS) or vectors.shape[1] > limits.DIMENSIONS:
        sample = vectors[np.unique(rows)[:_ANCHORS]]
        axes = truncated_svd(sample, _DIMENSIONS, progress=progress)[2]
        vectors = unit_rows(vectors @ np.ascontiguousarray(axes.T, vectors.dtype))
    vectors = dense(vectors).astype(np.float32)
    vectors -= vectors[rows].mean(axis=0)
    vectors[space.norms == 0] = 0
    return with_vectors(space, unit_rows(vectors))


def with_vectors(space: Space, vectors: np.ndarray) -> Space:
    recipe = Recipe(settings={"min_count": space.recipe.get("settings", {}).get("min_count")})
    return Space(space.words, vectors, recipe, space.counts, options=space.options, name=space.name)


def shared_words(spaces: Sequence[Space]) -> list[str]:
    """The words with a vector in every model. Those that all of them list early come first."""
    rows = np.array([[space.index.get(w, -1) for w in spaces[0].words] for space in spaces])
    usable = np.all([(r >= 0) & (s.norms[r] > 0) for s, r in zip(spaces, rows, strict=True)], 0)
    order = np.argsort(rows.max(axis=0), kind="stable")
    if usable.sum() < 3:
        raise InputError(
            "These models have too few words in common. Choose models of the same language, or "
            "give Translate a list with a word of each model on each line."
        )
    return [spaces[0].words[i] for i in order[usable[order]].tolist()]


def rows_of(space: Space, words: Sequence[str]) -> np.ndarray:
    return np.array([space.index[word] for word in words], np.int64)


@dataclass(eq=False)
class Alignment:
    source: Space  # centered, and not yet turned
    target: Space
    pairs: np.ndarray  # a row of the source and a row of the target, for each usable pair
    given: int  # how many pairs there were, usable or not
    swapped: bool  # the list was read from right to left

    def rotation(self, without: Sequence[int] | np.ndarray = ()) -> np.ndarray:
        """Learned from the pairs, but for those of the source rows in `without`."""
        left, right = self.pairs[~np.isin(self.pairs[:, 0], without)].T
        return procrustes(self.source.vectors[left], self.target.vectors[right])

    def translate(self, word: str, n: int = 10) -> pd.DataFrame:
        """The target's words nearest to a source word. Its own pair is left out of the rotation."""
        turned = self.source.vector(word) @ self.rotation(self.source.rows(word))
        return self.target.ranked(self.target.scores(turned), n)

    def test(self, progress: Progress = silent) -> pd.DataFrame:
        """A fifth of the words, translated by a rotation that never saw them: word, rank, ..."""
        words = np.random.default_rng(0).permutation(np.unique(self.pairs[:, 0]))
        held = np.sort(words[: min(len(words) // 5, _TESTED)])
        turned = self.source.vectors[held] @ self.rotation(held)
        rows, names = [], self.target.words
        for start in range(0, len(held), 50):
            progress(start / len(held), "Testing on held-out words")
            block = turned[start : start + 50] @ self.target.vectors.T
            for row, scores in zip(held[start:], block, strict=False):
                right = self.pairs[self.pairs[:, 0] == row, 1]
                best = right[scores[right].argmax()]
                rank = int(np.count_nonzero(scores >= scores[best]))
                rows.append((self.source.words[row], names[best], names[scores.argmax()], rank))
        return pd.DataFrame(rows, columns=["word", "expected", "found", "rank"])


def align(
    source: Space,
    target: Space,
    pairs: Sequence[Sequence[str]] | None = None,
    *,
    progress: Progress = silent,
) -> Alignment:
    """Align through (source word, target word) pairs, or through the spellings that both have.

    A list that only makes sense the other way around is read that way.
    """
    if pairs is None:
        pairs = [(word, word) for word in shared_words([source, target])[:_ANCHORS]]
    if len(pairs) > limits.WORD_PAIRS:
        raise InputError(f"The list has {len(pairs):,} pairs. Use {limits.WORD_PAIRS:,} at most.")
    forward = _known(source, target, pairs, part(progress, 0, 0.1))
    backward = _known(source, target, [p[::-1] for p in pairs], part(progress, 0.1, 0.2))
    swapped = len(backward) > 2 * len(forward)
    rows = np.array(backward if swapped else forward)
    if len({left for left, _ in rows}) < 3:
        raise InputError(
            f"The models know {len(rows)} of the {len(pairs):,} word pairs, and an alignment needs "
            "at least 3 words. Give a list with a word of each model on each line."
        )
    first = centered(source, rows[:, 0], part(progress, 0.2, 0.6))
    second = centered(target, rows[:, 1], part(progress, 0.6, 1))
    return Alignment(first, second, rows, len(pairs), swapped)


def _known(
    source: Space, target: Space, pairs: Sequence[Sequence[str]], progress: Progress
) -> list[tuple[int, int]]:
    found = {}
    for number, (left, right) in enumerate(pairs):
        if number % 1_000 == 0:
            progress(number / len(pairs), "Looking up the word list")
        if (a := source.find(left)) is not None and (b := target.find(right)) is not None:
            found[a, b] = True
    return list(found)


def read_word_pairs(
    source: Source, *, member: str | None = None, **options: Any
) -> list[tuple[str, str]]:
    """The first two columns that hold words, for `align`. The options are a TableReader's."""
    name, data = one_file(source, limits.WORD_LIST_BYTES, member)
    table = read_table(name, data, style=Style(_are_languages, words=True), **options)
    columns = [
        c for c in table if c != SECTION and not is_numeric(table[c].head(200).tolist(), 0.5)
    ]
    rows = table[columns[:2]].to_numpy().tolist() if len(columns) > 1 else []
    if not (pairs := [(first, second) for first, second in rows if first and second]):
        raise InputError(f"“{name}” has no word pairs. Write two words on each line: dog, hund")
    return list(dict.fromkeys(pairs))


def _are_languages(cells: list[str]) -> bool:
    names = list(filter(None, cells))[:2]
    return len(set(names)) == 2 and all(map(_COLUMN_NAME.fullmatch, names))
