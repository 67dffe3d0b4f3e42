"""Rank words by how much their use changed between two corpora. The measures are in drift.py.

Rare words seem to change even between shuffled periods (Dubossarsky, Weinshall & Grossman 2017),
so that much is measured and taken off. To test all words at once, a word's `z` is its statistic in
standard deviations of what shuffled documents give it. The threshold is the `z` that any word at
all passes in only 5% of the shuffles (Westfall & Young 1993).
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from semantics.analysis import shuffling
from semantics.analysis.change import drift
from semantics.analysis.compare.alignment import rows_of
from semantics.analysis.compare.groups import distinctive_words
from semantics.analysis.compare.usage import (
    Usage,
    read_through,
    separation,
    squared_lengths,
    usage_by,
)
from semantics.analysis.shuffling import LEVEL, can_test, has_few_documents, pooled, shuffled
from semantics.core.similarity import ratio
from semantics.corpus.concordance import spread
from semantics.corpus.corpus import Corpus
from semantics.corpus.language import content_words
from semantics.errors import InputError
from semantics.limits import DEFAULT, Limits
from semantics.progress import Progress, part, silent

CHANGE_MEASURES = {"cosine": "Cosine", "neighborhood": "Neighborhood", "breadth": "Breadth"}
SHUFFLES = 3
PLANTED = 50  # words that are given another word's later uses, to measure the test's power
_SHUFFLES = 399
_USES = 300  # of a word in a period; of more, an even sample is read
_BATCH = 50  # words whose uses are read together


def word_change(
    earlier: Corpus, later: Corpus, measure: str = "cosine", **options: Any
) -> pd.DataFrame:
    """The words that both corpora use `least` times, most changed first; no stop words or numbers.

    `change` is `raw` less `expected`, the part due to chance; under "breadth" it is negative for a
    word that narrowed. `changed` marks those whose `z` in a shuffle test is past `threshold`, and
    `power` is the share of planted swaps that the test finds. With too few documents for a test,
    those three are NaN. `earlier` and `later` are counts; `near earlier` and `near later`, words.
    The options are `method`, `least`, `limits`, `progress` and the settings of the models.
    """
    return changes(earlier, later, [measure], **options)[measure]


def changes(
    earlier: Corpus,
    later: Corpus,
    measures: Sequence[str] = tuple(CHANGE_MEASURES),
    *,
    method: str = "svd",
    least: int | None = None,
    limits: Limits = DEFAULT,
    progress: Progress = silent,
    **settings: Any,
) -> dict[str, pd.DataFrame]:
    """`word_change` under several measures, from one set of models."""
    if unknown := [measure for measure in measures if measure not in CHANGE_MEASURES]:
        raise InputError(f"No measure “{unknown[0]}”. Use one of: {', '.join(CHANGE_MEASURES)}.")
    real = [earlier, later]
    least, settings = drift.plan(real, method, least, settings | {"limits": limits})
    words, count = drift.common_words(real, least), 2 + 2 * SHUFFLES
    corpora = chain(real, shuffled(earlier, later, SHUFFLES, settings.get("seed", 0)))
    modeling = part(progress, 0, 0.7)
    models = iter(drift.period_models(corpora, count, method, settings, modeling))
    trials: dict[str, list[pd.DataFrame]] = {m: [] for m in measures if m != "breadth"}
    for number, both in enumerate(zip(models, models, strict=True), 1):

        def report(done: float, step: str, /, at: float = 2 * number / count, **live: Any) -> None:
            modeling(at, "Measuring change")

        pair = drift.paired(*both, words)
        if number == 1:
            about = _about(pair, report)
        if not trials:
            break  # breadth needs no shuffled models
        for measure, found in trials.items():
            report(0, "")
            cosine = measure == "cosine"
            raw = drift.cosine_change(pair) if cosine else drift.neighborhood_change(pair, report)
            found.append(pd.DataFrame({"raw": raw, "uses": pair.uses}, pair.words))

    contexts, breadth = _tested(real, about.index.tolist(), limits, part(progress, 0.7, 1))
    tables = {"breadth": breadth.assign(expected=breadth["raw"].median())}
    for measure, (measured, *controls) in trials.items():
        expected = _by_chance(measured["uses"], pd.concat(controls))
        tables[measure] = contexts.assign(raw=measured["raw"], expected=expected)
    return {measure: _ranked(measure, tables[measure], about) for measure in measures}


def rate_changes(earlier: Corpus, later: Corpus) -> pd.DataFrame:
    """`distinctive_words` of the later period. It includes the words that one period lacks."""
    table = distinctive_words(pooled([earlier, later]), "1", "part")
    if has_few_documents([earlier, later]):  # any two texts differ, at any time
        return table.assign(p_value=np.nan, distinct=False)
    return table


def _tested(
    periods: list[Corpus], words: list[str], limits: Limits, progress: Progress
) -> tuple[pd.DataFrame, pd.DataFrame]:
    if not words:
        raise InputError("The periods share only stop words and numbers. Use more text.")
    pool = pooled(periods)
    reader = read_through(pool, limits=limits, progress=part(progress, 0, 0.3))
    contexts, breadth = screen(pool, reader.table, words, part(progress, 0.3, 1))
    if has_few_documents(periods) or not can_test(*np.bincount(pool.metadata["part"]).tolist()):
        untested: dict[str, Any] = {"z": np.nan, "threshold": np.nan, "changed": False}
        return contexts.assign(**untested, power=np.nan), breadth.assign(**untested)
    return contexts, breadth


def _ranked(measure: str, table: pd.DataFrame, about: pd.DataFrame) -> pd.DataFrame:
    sizes = table[["raw", "expected"]].astype(float)
    sizes.insert(0, "change", sizes["raw"] - sizes["expected"])
    table = sizes.join([table.drop(columns=["raw", "expected"]), about])
    key = abs if measure == "breadth" else None
    table = table.sort_values("change", key=key, ascending=False, kind="stable")
    return table.reset_index(names="word")


def _by_chance(uses: pd.Series, seen: pd.DataFrame) -> pd.Series:
    """The distance to expect of words with these uses, from the `raw` and `uses` seen in shuffles.

    It is a curve over the number of uses, times the word's own factor: a vague word wanders more
    than a precise one that is as frequent.
    """
    x, y = np.log(seen["uses"]), np.log(seen["raw"].clip(1e-4))
    curve = np.polyfit(x, y, 0 if x.max() - x.min() < 0.5 else 1 if len(x) < 500 else 2)
    own = (y - np.polyval(curve, x)).groupby(level=0).mean()
    typical = np.polyval(curve, np.log(uses.to_numpy()).clip(x.min(), x.max()))
    return np.exp(typical + own.reindex(uses.index, fill_value=0))


def _about(pair: drift.Pair, progress: Progress) -> pd.DataFrame:
    """Each content word's count and three nearest content words, in each period."""
    content = set.intersection(*(set(content_words(space)) for space in pair.spaces))
    words, counts, near = [word for word in pair.words if word in content], {}, {}
    for name, space in zip(("earlier", "later"), pair.spaces, strict=True):
        assert space.counts is not None
        counts[name] = space.counts[rows_of(space, words)]
        near[f"near {name}"] = drift.nearest_words(space, words, 3, progress)
    return pd.DataFrame(counts | near, words)


def screen(
    pool: Corpus, table: np.ndarray, words: Sequence[str], progress: Progress
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Two tables with a row a word: one for a move in its contexts, and one for their breadth.

    `pool` has the two periods as `part` 0 and 1. Both tables have `z`, `threshold` and `changed`.
    The first adds `power`, the share of planted swaps that pass; the second, the `raw` change.
    """
    lengths, parts = np.diff(pool.document_token_starts), pool.metadata["part"].to_numpy()
    block, earlier = shuffling.blocks(lengths[parts == 0], lengths[parts == 1])
    splits = shuffling.splits(earlier, _SHUFFLES)

    moved, broadened, sample = [], [], []
    sampled = set(spread(np.arange(len(words)), PLANTED).tolist())
    for i, word in enumerate(_usages(pool, table, words, block)):
        progress(i / len(words), "Shuffling documents")
        moved.append(separation(word, splits))
        broadened.append(_breadth(word, ~splits) - _breadth(word, splits))
        if i in sampled:
            sample.append(word)

    contexts = _verdicts(_standardized(np.array(moved)), words)
    donors = sample[1:] + sample[:1]
    swaps = [
        separation(_spliced(a, b, earlier), splits) for a, b in zip(sample, donors, strict=True)
    ]
    contexts["power"] = np.mean(_standardized(np.array(swaps))[:, 0] > contexts["threshold"].max())

    raw = np.nan_to_num(broadened)
    own = raw - np.median(raw, axis=0)  # a whole period may be broader than the other
    return contexts, _verdicts(abs(_standardized(own)), words).assign(raw=raw[:, 0])


def _usages(
    pool: Corpus, table: np.ndarray, words: Sequence[str], block: np.ndarray
) -> Iterator[Usage]:
    """Each word's uses, with a row for every block of documents."""
    order, starts = np.argsort(pool.ids, kind="stable"), np.append(0, pool.counts.cumsum())
    boundary = pool.document_token_starts[np.count_nonzero(pool.metadata["part"] == 0)]
    size = block[-1] + 1

    def sample(word: str) -> np.ndarray:
        places = order[starts[pool.index[word]] : starts[pool.index[word] + 1]]
        periods = np.split(places, [places.searchsorted(boundary)])
        return np.concatenate([spread(period, _USES) for period in periods])

    for start in range(0, len(words), _BATCH):
        samples = [sample(word) for word in words[start : start + _BATCH]]
        places, count = np.concatenate(samples), len(samples)
        owners = np.repeat(np.arange(count) * size, [len(one) for one in samples])
        owners += block[pool.document_of(pool.sentence_of(places))]
        sums, uses, _ = usage_by(pool, places, table, owners, count * size)
        yield from map(Usage, np.split(sums, count), np.split(uses, count))


def _breadth(word: Usage, sides: np.ndarray) -> np.ndarray:
    """For each side, 1 - the mean cosine between two uses (after Sagi, Kaufmann & Clark 2009)."""
    sides = sides.astype(np.float32)
    n = sides @ word.uses
    cosines = squared_lengths(sides, word.sums) - n  # |Σu|² holds each u·u too
    return np.where(n > 1, 1 - ratio(cosines, n * (n - 1)), np.nan)


def _spliced(word: Usage, donor: Usage, earlier: np.ndarray) -> Usage:
    """A word with its own earlier uses, and the donor's later ones."""
    sums = np.where(earlier[:, None], word.sums, donor.sums)
    return Usage(sums, np.where(earlier, word.uses, donor.uses))


def _standardized(statistic: np.ndarray) -> np.ndarray:
    """Each row of words x splits, less its mean and over its standard deviation."""
    deviation = statistic.std(axis=1, keepdims=True) + 1e-6
    return (statistic - statistic.mean(axis=1, keepdims=True)) / deviation


def _verdicts(z: np.ndarray, words: Sequence[str]) -> pd.DataFrame:
    threshold = np.quantile(z.max(axis=0), 1 - LEVEL, method="higher")
    columns = {"z": z[:, 0], "threshold": threshold, "changed": z[:, 0] > threshold + 1e-3}
    return pd.DataFrame(columns, list(words))
