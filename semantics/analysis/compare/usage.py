"""How groups of documents use one word: how far apart, among which neighbors, in which lines.

A use's vector is a weighted sum of the vectors of the words around it, as in R's conText
(Rodriguez, Spirling & Stewart). One model reads every document, so nothing needs aligning.
"""

import uuid
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import combinations, islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from semantics.analysis import shuffling
from semantics.analysis.compare.groups import (
    compared,
    group_frequencies,
    group_periods,
    rate_gaps,
    rates,
)
from semantics.analysis.shuffling import LEVEL
from semantics.core.similarity import ratio, top, unit_rows
from semantics.corpus.concordance import around, lines, positions, spread, window, within
from semantics.corpus.corpus import Corpus
from semantics.corpus.language import content_words
from semantics.errors import InputError
from semantics.limits import DEFAULT, Limits
from semantics.models.adapted import context_table, directions
from semantics.models.base import default_base, rows_in
from semantics.models.methods import build
from semantics.progress import Progress, part, silent
from semantics.space import Space

_REACH = 5  # words on each side of a use
_USES, _DOCUMENTS = 10_000, 500  # of one set; of more, an even sample is read
_CANDIDATES, _NEAREST = 5_000, 60  # peculiar neighbors are among the nearest of the commonest words
_NEIGHBORS, _LINES = 8, 3
_KNOWN = 0.75  # of the text's words, for the ready-made model to read it


class Usage(NamedTuple):
    """A word in one set of documents."""

    sums: np.ndarray  # of its uses' vectors (left context, then right), for each document
    uses: np.ndarray  # in each of those documents
    periods: np.ndarray | None = None  # of each, if they are to be compared within periods

    @property
    def period_numbers(self) -> np.ndarray:
        return np.zeros(len(self.uses), int) if self.periods is None else self.periods


def use_vectors(
    corpus: Corpus, places: np.ndarray, table: np.ndarray, side: str = "both"
) -> np.ndarray:
    """A row of length 1 for each place, or of zeros if no other word near it has a vector.

    `table` has a row for each word of the corpus. A word 3 steps away has a weight of 1/3.
    """
    from scipy import sparse

    steps = window(_REACH, side)
    near = around(corpus, places, steps)
    use, slot = np.nonzero((near >= 0) & (near != corpus.ids[places, None]))
    cells = (1 / abs(steps[slot])).astype(np.float32), (use, near[use, slot])
    return unit_rows(sparse.csr_array(cells, (len(places), len(table))) @ table)


def usage_by(
    corpus: Corpus, places: np.ndarray, table: np.ndarray, owners: np.ndarray, size: int
) -> Usage:
    """A row for each of `size` owners, such as documents. Uses with no context do not count."""
    from scipy import sparse

    # Kept apart, the two sides also show a change in a word's grammar.
    sides = [use_vectors(corpus, places, table, side) for side in ("left", "right")]
    vectors = unit_rows(np.hstack(sides))
    cells = vectors.any(axis=1).astype(np.float32), (owners, np.arange(len(owners)))
    owned = sparse.csr_array(cells, (size, len(owners)))
    return Usage(owned @ vectors, owned.sum(axis=1))


def usage(
    corpus: Corpus, places: np.ndarray, table: np.ndarray, periods: np.ndarray | None = None
) -> Usage:
    """A row for each document that has the word. `periods` has one for each of the corpus's."""
    places = spread(places, _USES)
    found, documents = np.unique(corpus.document_of(corpus.sentence_of(places)), False, True)
    sums, uses, _ = usage_by(corpus, places, table, documents, len(found))
    kept = spread(np.flatnonzero(uses), _DOCUMENTS)
    return Usage(sums[kept], uses[kept], None if periods is None else periods[found[kept]])


def separation(word: Usage, splits: np.ndarray) -> np.ndarray:
    """For each split, log(the squared gap between its sides' mean uses / what noise would give).

    Without the division, using a word less would count as using it differently.
    """
    weights = word.uses**0.25  # a document that repeats a word counts for only a little more
    means = ratio(word.sums, word.uses[:, None])
    offsets = weights[:, None] * means
    for own in shuffling.members(word.period_numbers):  # from the mean use of the same period
        offsets[own] -= np.outer(weights[own], np.average(means[own], axis=0, weights=weights[own]))
    first, second = ratio(1, splits @ weights), ratio(1, ~splits @ weights)
    shares = np.where(splits, first[:, None], -second[:, None]).astype(offsets.dtype)
    squared_gap = squared_lengths(shares, offsets)
    noise = shares**2 @ np.square(offsets).sum(axis=1)
    return np.where(first * second > 0, np.log((squared_gap + 1e-6) / (noise + 1e-6) + 1e-3), 0)


def squared_lengths(weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Of each row of `weights @ rows`. With few rows, their dot products give it with less work."""
    filled = rows.any(axis=1)
    weights, rows = weights[:, filled], rows[filled]
    if len(rows) >= rows.shape[1]:
        return np.square(weights @ rows).sum(axis=1)
    return (weights @ (rows @ rows.T) * weights).sum(axis=1).clip(0)


def gaps(pairs: Sequence[tuple[Usage, Usage]], progress: Progress = silent) -> pd.DataFrame:
    """A row a pair: the cosine `distance`, the one `expected` of shuffled documents, `p_value`,
    `p_corrected` for the number of pairs, and whether by that the pair `differs`.

    `p_corrected` is NaN where too few documents have the word for any test.
    """
    rows: list[tuple[float, float, float]] = []
    for first, second in pairs:
        progress(len(rows) / len(pairs), "Shuffling documents")
        rows.append(_gap(first, second, shuffling.shuffles_for(len(pairs))))
    table = pd.DataFrame(rows, columns=["distance", "expected", "p_value"], dtype=float)
    testable = [
        shuffling.can_test_within(a.period_numbers, b.period_numbers, len(pairs)) for a, b in pairs
    ]
    table["p_corrected"] = shuffling.corrected(table["p_value"], testable)
    return table.assign(differs=table["p_corrected"] < LEVEL)


def _gap(first: Usage, second: Usage, shuffles: int) -> tuple[float, float, float]:
    if not len(first.uses) or not len(second.uses):
        return np.nan, np.nan, np.nan
    sums, uses = np.vstack([first.sums, second.sums]), np.append(first.uses, second.uses)
    periods = np.append(first.period_numbers, second.period_numbers)
    order = np.lexsort((sums[:, 0], uses))  # the same, whichever set comes first
    shared = np.isin(periods[order], np.intersect1d(first.period_numbers, second.period_numbers))
    order = order[shared] if shared.any() else order  # with none, there is only a distance
    word = Usage(sums[order].astype(float), uses[order].astype(float), periods[order])
    splits = shuffling.splits(order < len(first.uses), shuffles, word.periods)
    a, b = unit_rows(splits @ word.sums), unit_rows(~splits @ word.sums)
    distance = (1 - (a * b).sum(axis=1)).clip(0)
    return distance[0], distance[1:].mean(), shuffling.p_values(separation(word, splits)[None])[0]


@dataclass(eq=False)
class Reader:
    """What is needed of the model through which a corpus's uses are read."""

    name: str
    table: np.ndarray  # what each word of the corpus adds to the uses near it
    words: np.ndarray  # the ids of those that may be neighbors
    vectors: np.ndarray  # theirs, of length 1
    key: str = field(default_factory=lambda: uuid.uuid4().hex)  # names it in caches


class GroupUse(NamedTuple):
    pairs: pd.DataFrame  # as `compare_groups` gives them
    neighbors: dict[str, list[str]]  # for each group that has the word
    lines: dict[str, pd.DataFrame]


def compare_groups(
    corpus: Corpus,
    words: str | Sequence[str],
    by: str,
    groups: Sequence[str] = (),
    *,
    within_periods: bool = True,
    base: Space | None = None,
    limits: Limits = DEFAULT,
    progress: Progress = silent,
) -> pd.DataFrame:
    """A row a word and pair of groups: first, second, distance, expected, p_value, p_corrected
    and differs; then the columns of `rate_gaps`, each group's count and its overall rate from low
    to high, and the neighbors peculiar to each. A group that lacks the word has no distance.

    Groups that differ in period are compared `within_periods`.
    """
    words = [words] if isinstance(words, str) else words
    group_frequencies(corpus, words, by, groups)  # refuses bad input before any work
    reader = read_through(corpus, base, limits=limits, progress=part(progress, 0, 0.7))
    found = group_uses(
        corpus, reader, words, by, groups, within_periods, progress=part(progress, 0.7, 1)
    )
    return pd.concat([use.pairs for use in found], ignore_index=True)


def read_through(
    corpus: Corpus,
    base: Space | None = None,
    *,
    limits: Limits = DEFAULT,
    progress: Progress = silent,
) -> Reader:
    """`base`, or else the ready-made model if it fits the text, or else a model of the text."""
    base = base or _fitting(corpus) or build(corpus, limits=limits, progress=part(progress, 0, 0.8))
    table = context_table(corpus, base, part(progress, 0.8, 1))
    words = np.array([corpus.index[w] for w in islice(content_words(corpus), _CANDIDATES)], int)
    rows = rows_in(base, corpus)[words]
    return Reader(base.name, table, words[rows >= 0], directions(base, rows[rows >= 0]))


def group_uses(
    corpus: Corpus,
    reader: Reader,
    words: Sequence[str],
    by: str,
    groups: Sequence[str] = (),
    within_periods: bool = True,
    *,
    progress: Progress = silent,
) -> list[GroupUse]:
    chosen, n = compared(corpus, by, groups), len(words)
    periods = group_periods(corpus, by, groups) if within_periods else None
    return [
        _use(corpus, reader, word, chosen, periods, part(progress, i / n, (i + 1) / n))
        for i, word in enumerate(words)
    ]


def _fitting(corpus: Corpus) -> Space | None:
    with suppress(InputError):  # it knows hardly any
        if base := default_base(corpus):
            known = corpus.counts[rows_in(base, corpus) >= 0].sum() / len(corpus.ids)
            return base if known >= _KNOWN else None
    return None


def _use(
    corpus: Corpus,
    reader: Reader,
    word: str,
    chosen: dict[str, np.ndarray],
    periods: np.ndarray | None,
    progress: Progress,
) -> GroupUse:
    everywhere = positions(corpus, word)
    places = {group: within(corpus, everywhere, documents) for group, documents in chosen.items()}
    uses = {group: usage(corpus, here, reader.table, periods) for group, here in places.items()}
    neighbors, quoted = {}, {}
    for group, (own, lead) in _directions(uses).items():
        met = np.unique(around(corpus, places[group], window(10)))
        usable = np.isin(reader.words, np.setdiff1d(met, corpus.ids[everywhere]))
        near = top(np.where(usable, reader.vectors @ own, -np.inf), _NEAREST)
        near = near[top(reader.vectors[near] @ lead, _NEIGHBORS)]
        neighbors[group] = [corpus.words[i] for i in reader.words[near]]
        sample = spread(places[group], 2_000)
        typical = sample[top(use_vectors(corpus, sample, reader.table) @ (own + lead), _LINES)]
        quoted[group] = lines(corpus, typical, word)

    pairs = pd.DataFrame(combinations(chosen, 2), columns=["first", "second"])
    pairs = pairs.join(gaps(list(combinations(uses.values(), 2)), progress))
    pairs = pairs.merge(rate_gaps(corpus, everywhere, chosen, periods))
    overall = rates(corpus, everywhere, list(chosen.values())).set_axis(list(chosen))
    for side in "first", "second":
        for name, column in {
            "count": "count",
            "overall": "rate",
            "low": "low",
            "high": "high",
        }.items():
            pairs[f"{name} {side}"] = pairs[side].map(overall[column])
    for side in "first", "second":
        pairs[f"near {side}"] = [", ".join(neighbors.get(group, ())) for group in pairs[side]]
    pairs.insert(0, "word", word)
    return GroupUse(pairs, neighbors, quoted)


def _directions(uses: dict[str, Usage]) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """Each group's mean use, and how it departs from the other groups' uses in the same periods."""
    present = {group: use for group, use in uses.items() if len(use.uses)}
    if not present:
        return {}
    owner = np.repeat(list(present), [len(use.uses) for use in present.values()])
    sums = np.vstack([use.sums for use in present.values()])
    sums = sums.reshape(len(sums), 2, -1).sum(axis=1)  # the left and right contexts together
    counts = np.concatenate([use.uses for use in present.values()])
    periods, found = np.concatenate([use.period_numbers for use in present.values()]), {}
    for group in present:
        inside = owner == group
        # A document counts by the other side's share of its period, so both get the same periods.
        share = ratio(np.bincount(periods, counts * inside), np.bincount(periods, counts))[periods]
        weights = np.where(inside, 1 - share, share)
        weights = weights if weights.any() else np.ones(len(sums))
        own, others = unit_rows(np.array([weights * inside, weights * ~inside]) @ sums)
        found[group] = own, unit_rows((own - others)[None])[0]
    return found
