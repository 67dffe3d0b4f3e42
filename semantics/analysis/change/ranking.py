"""Rank words by how much their use changed between two corpora. The measures are in drift.py.

Rare words seem to change even between shuffled periods (Dubossarsky, Weinshall & Grossman 2017),
so that much is measured and taken off.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from semantics.analysis.change import drift
from semantics.analysis.compare.alignment import rows_of
from semantics.analysis.compare.shuffling import shuffled
from semantics.corpus.corpus import Corpus
from semantics.corpus.language import content_words
from semantics.errors import InputError
from semantics.limits import DEFAULT, Limits
from semantics.progress import Progress, silent
from semantics.space import Space

CHANGE_MEASURES = {"cosine": "Cosine", "neighborhood": "Neighborhood", "breadth": "Breadth"}
SHUFFLES = 3
_TAIL = 15  # the highest changes in the shuffles, from which the threshold is extrapolated
_ALARMS = 0.01  # the share of shuffles in which any word should pass it; real tails are heavier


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
    word that narrowed. `changed` marks those past `threshold`, which shuffled periods seldom take
    any word past. `earlier` and `later` are counts; `near earlier` and `near later`, nearest words.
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
    models = iter(drift.period_models(corpora, count, method, settings, progress))
    trials: dict[str, list[pd.DataFrame]] = {measure: [] for measure in measures}
    for number, both in enumerate(zip(models, models, strict=True), 1):

        def report(done: float, step: str, /, at: float = 2 * number / count, **live: Any) -> None:
            progress(at, "Measuring change")

        pair = drift.paired(*both, words)
        if number == 1:
            about = _about(pair, report)
        for measure in measures:
            report(0, "")
            columns = {"raw": _measured(measure, pair, both, report), "uses": pair.uses}
            trials[measure].append(pd.DataFrame(columns, pair.words))
    return {measure: _ranked(measure, trials[measure], about) for measure in measures}


def _measured(
    measure: str, pair: drift.Pair, models: tuple[Space, Space], progress: Progress
) -> np.ndarray:
    if measure == "cosine":
        return drift.cosine_change(pair)
    if measure == "neighborhood":
        return drift.neighborhood_change(pair, progress)
    before, after = (
        drift.breadth(model.corpus, space, pair.words, progress)
        for model, space in zip(models, pair.spaces, strict=True)
        if model.corpus is not None
    )
    return after - before


def _ranked(measure: str, trials: list[pd.DataFrame], about: pd.DataFrame) -> pd.DataFrame:
    def expected(trial: pd.DataFrame, controls: list[pd.DataFrame]) -> Any:
        if measure == "breadth":  # chance pushes neither way, but a whole period may be broader
            return trial["raw"].median()
        return _by_chance(trial["uses"], pd.concat(controls))

    real, *controls = trials
    by_chance = pd.concat(  # each shuffle is judged by the others, as the real split is by all
        trial["raw"] - expected(trial, controls[:i] + controls[i + 1 :])
        for i, trial in enumerate(controls)
    )
    size = abs if measure == "breadth" else lambda values: values
    threshold = _threshold(size(by_chance))
    table = real[["raw"]].astype(float).assign(expected=expected(real, controls))
    table.insert(0, "change", table["raw"] - table["expected"])
    table = table.assign(threshold=threshold, changed=size(table["change"]) > threshold)
    table = table.join(about, how="inner")
    table = table.sort_values("change", key=size, ascending=False, kind="stable")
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


def _threshold(by_chance: pd.Series) -> float:
    """A few shuffles cannot show so rare an event, so their tail is taken to be exponential."""
    *tail, start = by_chance.nlargest(_TAIL + 1)
    return max(start + (np.mean(tail) - start) * np.log(len(tail) / SHUFFLES / _ALARMS), 0.01)


def _about(pair: drift.Pair, progress: Progress) -> pd.DataFrame:
    """Each content word's count and three nearest content words, in each period."""
    content = set.intersection(*(set(content_words(space)) for space in pair.spaces))
    words, counts, near = [word for word in pair.words if word in content], {}, {}
    for name, space in zip(("earlier", "later"), pair.spaces, strict=True):
        assert space.counts is not None
        counts[name] = space.counts[rows_of(space, words)]
        near[f"near {name}"] = [*map(", ".join, drift.nearest_words(space, words, 3, progress))]
    return pd.DataFrame(counts | near, words)
