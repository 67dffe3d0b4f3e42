"""One word through many periods: how far it moved at each step, and among which neighbors."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any

import numpy as np
import pandas as pd

from semantics.analysis.change import drift
from semantics.analysis.change.periods import shuffled
from semantics.analysis.change.ranking import nearest_words
from semantics.analysis.compare.alignment import centered, procrustes, rows_of, with_vectors
from semantics.analysis.maps.projection import project
from semantics.corpus import lookup
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.progress import Progress, silent
from semantics.space import Space


@dataclass(eq=False)
class Timeline:
    periods: dict[str, Corpus]
    spaces: dict[str, Space]  # each turned onto the next, so all share the last one's axes
    least: int  # uses, below which a word is missing from a period
    chance: drift.Chance

    def spelling(self, typed: str) -> str:
        """The word as the periods spell it."""
        for corpus in self.periods.values():
            if (found := lookup.find(typed, corpus.index, corpus.options)) is not None:
                return corpus.words[found]
        raise lookup.unknown(typed, corpus.words, corpus.options, 0, None)

    def vectors(self, word: str) -> dict[str, np.ndarray]:
        """The word in each period that uses it enough."""
        return {
            label: space.vectors[row]
            for label, space in self.spaces.items()
            if (row := space.index.get(word)) is not None
            and space.norms[row] > 0
            and self.periods[label].counts[row] >= self.least
        }

    def history(self, word: str, n: int = 8) -> pd.DataFrame:
        """A row a period. `raw` is the cosine distance from the last period that had the word, and
        `change` is that less `expected`. Where the word is too rare, it is `missing`.
        """
        word = self.spelling(word)
        vectors, rows, last = self.vectors(word), [], None
        for label, corpus in self.periods.items():
            count = int(corpus.counts[corpus.index[word]]) if word in corpus.index else 0
            since, raw, expected, near = "", np.nan, np.nan, list[str]()
            if label in vectors:
                near = nearest_words(self.spaces[label], [word], vectors[label][None], n)[0]
                if last:
                    since, raw = last[0], 1 - float(vectors[last[0]] @ vectors[label])
                    uses = pd.Series({word: 2 / (1 / last[1] + 1 / count)})
                    expected = self.chance.expected(uses).iloc[0]
                last = label, count
            row = {"period": label, "count": count, "per million": 1e6 * count / len(corpus.ids)}
            row |= {"missing": label not in vectors, "since": since, "change": raw - expected}
            rows.append(row | {"raw": raw, "expected": expected, "neighbors": near})
        return pd.DataFrame(rows)

    def path(self, word: str, n: int = 6) -> pd.DataFrame:
        """word, period, x, y: the word in each period, then its neighbors where they then stood."""
        word = self.spelling(word)
        if not (vectors := self.vectors(word)):
            raise InputError(
                f"“{word}” is too rare: no period uses it {self.least} times. "
                "Use fewer periods, or lower the fewest uses."
            )
        near: dict[str, str] = {}
        for label, vector in vectors.items():
            for other in nearest_words(self.spaces[label], [word], vector[None], n)[0]:
                near.setdefault(other, label)
        table = pd.DataFrame(
            [*((word, p) for p in vectors), *near.items()], columns=["word", "period"]
        )
        points = [self.spaces[p].vectors[self.spaces[p].index[w]] for w, p in table.to_numpy()]
        table[["x", "y"]] = project(np.array(points), "mds").points
        return table


def timeline(
    periods: Mapping[str, Corpus],
    *,
    method: str = "svd",
    least: int | None = None,
    progress: Progress = silent,
    **settings: Any,
) -> Timeline:
    """Aligned models of the periods, in order, with one shuffle of them as the control."""
    real = list(periods.values())
    least, settings = drift.plan(real, method, least, settings)
    corpora = chain(real, shuffled(real, 1, settings.get("seed", 0)))
    models = list(drift.period_models(corpora, 2 * len(real), method, settings, progress))
    models, controls = models[: len(real)], models[len(real) :]
    shared = [drift.common_words(two, least) for two in pairwise(real)]
    trials = []
    for (earlier, later), words in zip(pairwise(controls), shared, strict=True):
        pair = drift.paired(earlier, later, words)
        trials.append(
            pd.DataFrame({"raw": drift.cosine_change(pair), "uses": pair.uses}, pair.words)
        )

    everywhere = drift.common_words(real, least)
    spaces = [centered(model, rows_of(model, everywhere)) for model in models]
    width = max(space.vectors.shape[1] for space in spaces)
    turned = [np.pad(s.vectors, ((0, 0), (0, width - s.vectors.shape[1]))) for s in spaces]
    for i in reversed(range(len(shared))):
        before, after = (turned[j][rows_of(spaces[j], shared[i])] for j in (i, i + 1))
        turned[i] = turned[i] @ procrustes(before, after)
    aligned = dict(zip(periods, map(with_vectors, spaces, turned), strict=True))
    return Timeline(dict(periods), aligned, least, drift.Chance(trials))
