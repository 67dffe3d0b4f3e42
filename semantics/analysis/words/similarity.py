"""Put a similarity in proportion: against random pairs, and within a list of words."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from semantics import limits
from semantics.analysis.words.typed import as_space
from semantics.core.similarity import dense, similarities
from semantics.corpus.query import split_list
from semantics.errors import InputError
from semantics.space import Space


def ties(scores: np.ndarray | pd.Series, score: float) -> np.ndarray:
    """Which of the scores equal this one, but for rounding."""
    return np.isclose(scores, score, rtol=2e-6, atol=2e-7)


def tied_words(table: pd.DataFrame, place: int = 0) -> list[str]:
    """The words of a ranking that share the score at a place, such as 0 or -1."""
    return table["word"][ties(table["similarity"], table["similarity"].iloc[place])].tolist()


def place(space: Space, word: str, scores: np.ndarray, exclude: Sequence[int] = ()) -> str:
    """A word's rank, as "3" or "3 to 5 (a tie)". Empty if it is excluded."""
    row, usable = space.row(word), space.norms > 0
    usable[list(exclude)] = False
    if not usable[row]:
        return ""
    level = ties(scores, scores[row]) & usable
    ahead, equal = np.count_nonzero((scores > scores[row]) & usable & ~level), level.sum()
    return f"{ahead + 1:,} to {ahead + equal:,} (a tie)" if equal > 1 else f"{ahead + 1:,}"


def random_similarities(space: Space, measure: str = "cosine", seed: int = 0) -> np.ndarray:
    """The similarities of all pairs among 100 words drawn at random."""
    usable = np.flatnonzero(space.norms)
    rows = np.random.default_rng(seed).permutation(usable)[:100]
    return similarity_table(space, rows, measure)[np.triu_indices(len(rows), len(rows) > 1)]


def compare_words(
    space: Space, first: str, second: str, *, measure: str = "cosine"
) -> pd.DataFrame:
    """One row: the similarity, the share of random pairs it beats, and second's rank for first."""
    value = space.similarity(first, second, measure=measure)
    others = random_similarities(space, measure)
    beats = float(np.mean((others < value) & ~ties(others, value)))
    scores = space.scores(space.vector(first), measure)
    rank = space.rank(second, scores, space.known_rows(first)) if second in space else None
    row = {"first": first, "second": second, "similarity": value, "beats": beats, "rank": rank}
    return pd.DataFrame([row])


def similarity_table(space: Space, rows: Sequence[int] | np.ndarray, measure: str) -> np.ndarray:
    space.check_measure(measure)
    vectors, norms = space.vectors[rows], space.norms[rows]
    each = (dense(vectors[[i]])[0] for i in range(len(rows)))
    return np.array([similarities(vectors, norms, vector, measure) for vector in each], float)


def rank_words(
    space: Space, word: str, candidates: Sequence[str], *, measure: str = "cosine"
) -> pd.DataFrame:
    """The candidates, nearest to `word` first: word, similarity."""
    listed = _listed(space, candidates, measure, least=1)
    return _sorted(listed, similarities(listed.vectors, listed.norms, space.vector(word), measure))


def odd_one_out(space: Space, words: Sequence[str], *, measure: str = "cosine") -> pd.DataFrame:
    """Each word's mean similarity to the others. The last is the odd one out."""
    listed = _listed(space, words, measure, least=3)
    table = similarity_table(listed, np.arange(len(listed.words)), measure)
    return _sorted(listed, (table.sum(axis=1) - table.diagonal()) / (len(table) - 1))


def _listed(space: Space, items: Sequence[str], measure: str, least: int) -> Space:
    space.check_measure(measure)
    items = split_list(items)
    if not least <= len(items) <= limits.LIST_WORDS:
        raise InputError(f"List {least} to {limits.LIST_WORDS} words that the model knows.")
    spelled = [item if (row := space.find(item)) is None else space.words[row] for item in items]
    return as_space(space, spelled)


def _sorted(listed: Space, scores: np.ndarray) -> pd.DataFrame:
    table = pd.DataFrame({"word": listed.words, "similarity": scores.astype(float)})
    return table.sort_values("similarity", ascending=False, kind="stable", ignore_index=True)
