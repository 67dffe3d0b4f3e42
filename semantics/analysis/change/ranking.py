"""Rank words by how much their use changed between two corpora. The measures are in drift.py.

Rare words seem to change even between shuffled periods (Dubossarsky, Weinshall & Grossman 2017),
so that much is measured and taken off. The test of which words changed is in screening.py.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from semantics.analysis.change import drift
from semantics.analysis.change.screening import screen
from semantics.analysis.compare.alignment import rows_of
from semantics.analysis.compare.group_use import read_through
from semantics.analysis.compare.groups import distinctive_words
from semantics.analysis.compare.shuffling import can_test, has_few_documents, pooled, shuffled
from semantics.corpus.corpus import Corpus
from semantics.corpus.language import content_words
from semantics.errors import InputError
from semantics.limits import DEFAULT, Limits
from semantics.progress import Progress, part, silent

CHANGE_MEASURES = {"cosine": "Cosine", "neighborhood": "Neighborhood", "breadth": "Breadth"}
SHUFFLES = 3


def word_change(
    earlier: Corpus,
    later: Corpus,
    measure: str = "cosine",
    *,
    method: str = "svd",
    least: int | None = None,
    limits: Limits = DEFAULT,
    progress: Progress = silent,
    **settings: Any,
) -> pd.DataFrame:
    """The words that both corpora use `least` times, most changed first; no stop words or numbers.

    `change` is `raw` less `expected`, the part due to chance; under "breadth" it is negative for a
    word that narrowed. `changed` marks those whose `z` in a shuffle test is past `threshold`, and
    `power` is the share of planted swaps that the test finds. With too few documents for a test,
    those three are NaN. `earlier` and `later` are counts; `near earlier` and `near later`, words.
    """
    settings |= {"method": method, "least": least, "limits": limits, "progress": progress}
    return changes(earlier, later, [measure], **settings)[measure]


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
        near[f"near {name}"] = [*map(", ".join, drift.nearest_words(space, words, 3, progress))]
    return pd.DataFrame(counts | near, words)
