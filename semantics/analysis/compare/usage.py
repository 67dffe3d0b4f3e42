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
from semantics.analysis.compare.groups import compared, group_frequencies, rate_gaps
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


def usage(corpus: Corpus, places: np.ndarray, table: np.ndarray) -> Usage:
    """A row for each document that has the word."""
    places = spread(places, _USES)
    found, documents = np.unique(corpus.document_of(corpus.sentence_of(places)), False, True)
    sums, uses = usage_by(corpus, places, table, documents, len(found))
    kept = spread(np.flatnonzero(uses), _DOCUMENTS)
    return Usage(sums[kept], uses[kept])


def separation(word: Usage, splits: np.ndarray) -> np.ndarray:
    """For each split, log(the squared gap between its sides' mean uses / what noise would give).

    Without the division, using a word less would count as using it differently.
    """
    weights = word.uses**0.25  # a document that repeats a word counts for only a little more
    means = ratio(word.sums, word.uses[:, None])
    offsets = weights[:, None] * (means - np.average(means, axis=0, weights=weights))
    first, second = ratio(1, splits @ weights), ratio(1, ~splits @ weights)
    shares = np.where(splits, first[:, None], -second[:, None]).astype(offsets.dtype)
    squared_gap = np.square(shares @ offsets).sum(axis=1)
    noise = shares**2 @ np.square(offsets).sum(axis=1)
    return np.where(first * second > 0, np.log((squared_gap + 1e-6) / (noise + 1e-6) + 1e-3), 0)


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
    testable = [shuffling.can_test(len(a.uses), len(b.uses), len(pairs)) for a, b in pairs]
    table["p_corrected"] = shuffling.corrected(table["p_value"], testable)
    return table.assign(differs=table["p_corrected"] < LEVEL)


def _gap(first: Usage, second: Usage, shuffles: int) -> tuple[float, float, float]:
    if not len(first.uses) or not len(second.uses):
        return np.nan, np.nan, np.nan
    sums, uses = np.vstack([first.sums, second.sums]), np.append(first.uses, second.uses)
    order = np.lexsort((sums[:, 0], uses))  # the same, whichever set comes first
    word = Usage(sums[order].astype(float), uses[order].astype(float))
    splits = shuffling.splits(order < len(first.uses), shuffles)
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
    base: Space | None = None,
    limits: Limits = DEFAULT,
    progress: Progress = silent,
) -> pd.DataFrame:
    """A row a word and pair of groups: first, second, distance, expected, p_value, p_corrected
    and differs; then the columns of `rate_gaps`, and the neighbors peculiar to each. A group that
    lacks the word has no distance.
    """
    words = [words] if isinstance(words, str) else words
    group_frequencies(corpus, words, by, groups)  # refuses bad input before any work
    reader = read_through(corpus, base, limits=limits, progress=part(progress, 0, 0.7))
    found = group_uses(corpus, reader, words, by, groups, progress=part(progress, 0.7, 1))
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
    return Reader(base.name, table, words[rows >= 0], directions(base)[rows[rows >= 0]])


def group_uses(
    corpus: Corpus,
    reader: Reader,
    words: Sequence[str],
    by: str,
    groups: Sequence[str] = (),
    *,
    progress: Progress = silent,
) -> list[GroupUse]:
    chosen, n = compared(corpus, by, groups), len(words)
    return [
        _use(corpus, reader, word, chosen, part(progress, i / n, (i + 1) / n))
        for i, word in enumerate(words)
    ]


def _fitting(corpus: Corpus) -> Space | None:
    with suppress(InputError):  # it knows hardly any
        if base := default_base(corpus):
            known = corpus.counts[rows_in(base, corpus) >= 0].sum() / len(corpus.ids)
            return base if known >= _KNOWN else None
    return None


def _use(
    corpus: Corpus, reader: Reader, word: str, chosen: dict[str, np.ndarray], progress: Progress
) -> GroupUse:
    everywhere = positions(corpus, word)
    places = {group: within(corpus, everywhere, documents) for group, documents in chosen.items()}
    uses = {group: usage(corpus, here, reader.table) for group, here in places.items()}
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
    pairs = pairs.merge(rate_gaps(corpus, everywhere, chosen))
    for side in "first", "second":
        pairs[f"near {side}"] = [", ".join(neighbors.get(group, ())) for group in pairs[side]]
    pairs.insert(0, "word", word)
    return GroupUse(pairs, neighbors, quoted)


def _directions(uses: dict[str, Usage]) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """Each group's mean use, and the way in which it departs from the other groups' uses."""
    sums = {  # with the left and right contexts added together
        group: use.sums.reshape(2 * len(use.uses), -1).sum(axis=0)
        for group, use in uses.items()
        if len(use.uses)
    }
    whole, found = sum(sums.values()), {}
    for group, total in sums.items():
        own, others = unit_rows(np.array([total, whole - total]))
        found[group] = own, unit_rows((own - others)[None])[0]
    return found
