"""Rank words by how much their use changed between two corpora. The measures are in drift.py."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from semantics.analysis.change import drift
from semantics.analysis.change.periods import shuffled
from semantics.analysis.words.examples import top_words
from semantics.corpus.corpus import Corpus
from semantics.corpus.tokens import ENGLISH_STOP_WORDS
from semantics.errors import InputError
from semantics.progress import Progress, silent
from semantics.space import Space

CHANGE_MEASURES = {"cosine": "Cosine", "neighborhood": "Neighborhood", "breadth": "Breadth"}
SHUFFLES = 3
_RARELY = 0.999  # a word has `changed` if it beats this share of the words in shuffled periods


def word_change(
    earlier: Corpus,
    later: Corpus,
    measure: str = "cosine",
    *,
    method: str = "svd",
    least: int | None = None,
    progress: Progress = silent,
    **settings: Any,
) -> pd.DataFrame:
    """The words that both corpora use `least` times, most changed first; no stop words or numbers.

    `change` is `raw` less `expected`, the part due to chance; under "breadth" it is negative for a
    word that narrowed. `changed` marks those past `attrs["threshold"]`. `earlier` and `later` are
    counts, and `near earlier` and `near later` the nearest words.
    """
    tables = changes(earlier, later, [measure], method, least, settings, progress)
    return tables[measure]


def changes(
    earlier: Corpus,
    later: Corpus,
    measures: Sequence[str],
    method: str,
    least: int | None,
    settings: dict[str, Any],
    progress: Progress,
) -> dict[str, pd.DataFrame]:
    """`word_change` under several measures, from one set of models."""
    if unknown := [measure for measure in measures if measure not in CHANGE_MEASURES]:
        raise InputError(f"No measure “{unknown[0]}”. Use one of: {', '.join(CHANGE_MEASURES)}.")
    real = [earlier, later]
    least, settings = drift.plan(real, method, least, settings)
    words, count = drift.common_words(real, least), 2 + 2 * SHUFFLES
    corpora = chain(real, shuffled(real, SHUFFLES, settings.get("seed", 0)))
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
    tables = {measure: _ranked(measure, trials[measure], about) for measure in measures}
    for table in tables.values():
        table.attrs["least"] = least
    return tables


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
        return drift.Chance(controls).expected(trial["uses"])

    real, *controls = trials
    by_chance = pd.concat(  # each shuffle is judged by the others, as the real split is by all
        trial["raw"] - expected(trial, controls[:i] + controls[i + 1 :])
        for i, trial in enumerate(controls)
    )
    size = abs if measure == "breadth" else lambda values: values
    threshold = max(float(size(by_chance).quantile(_RARELY)), 0.01)
    table = real[["raw"]].astype(float).assign(expected=expected(real, controls))
    table.insert(0, "change", table["raw"] - table["expected"])
    table["changed"] = size(table["change"]) > threshold
    spelled = np.array([any(map(str.isalpha, word)) for word in table.index])
    table = table.join(about)[spelled & ~table.index.str.lower().isin(ENGLISH_STOP_WORDS)]
    table = table.sort_values("change", key=size, ascending=False, kind="stable")
    table = table.reset_index(names="word")
    table.attrs = {"threshold": threshold}
    return table


def _about(pair: drift.Pair, progress: Progress) -> pd.DataFrame:
    """Each word's count and three nearest content words, in each period."""
    counts, near = {}, {}
    sides = zip(("earlier", "later"), pair.spaces, (pair.before, pair.after), strict=True)
    for name, space, vectors in sides:
        assert space.counts is not None
        counts[name] = space.counts[[space.index[word] for word in pair.words]]
        found = nearest_words(space, pair.words, vectors, 3, progress)
        near[f"near {name}"] = [", ".join(words) for words in found]
    return pd.DataFrame(counts | near, pair.words)


def nearest_words(
    space: Space, words: Sequence[str], vectors: np.ndarray, n: int, progress: Progress = silent
) -> list[list[str]]:
    """For each word, the nearest of a period's frequent content words; rare ones are noisy."""
    known = top_words(space, int(np.clip(len(space.words) * 0.6, 50, 10_000)))
    columns = space.vectors[[space.index[word] for word in known]].T
    found: list[list[str]] = []
    for start in range(0, len(words), 500):
        progress(start / len(words), "Finding neighbors")
        scores = vectors[start : start + 500] @ columns
        best = np.argpartition(-scores, min(n, len(known) - 1))[:, : n + 1]
        best = np.take_along_axis(best, np.argsort(-np.take_along_axis(scores, best, 1)), 1)
        for word, row in zip(words[start:], best.tolist(), strict=False):
            found.append([known[i] for i in row if known[i] != word][:n])
    return found
