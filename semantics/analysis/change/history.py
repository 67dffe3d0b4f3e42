"""One word through many periods: how far it moved at each step, and among which neighbors."""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from semantics.analysis.change import drift
from semantics.analysis.compare.alignment import centered, procrustes, rows_of, with_vectors
from semantics.analysis.compare.groups import examples, rate_gaps
from semantics.analysis.compare.usage import gaps, read_through, usage
from semantics.analysis.maps.projection import project
from semantics.analysis.shuffling import has_few_documents, pooled
from semantics.core.similarity import top, unit_rows
from semantics.corpus.concordance import positions, within
from semantics.corpus.corpus import Corpus
from semantics.corpus.query import Query
from semantics.errors import InputError
from semantics.limits import DEFAULT, Limits
from semantics.progress import Progress, part, silent
from semantics.space import Space

Lines = dict[str, pd.DataFrame]  # concordance lines, by period


@dataclass(eq=False)
class Timeline:
    periods: dict[str, Corpus]
    spaces: dict[str, Space]  # each turned onto the next, so all share the last one's axes
    least: int  # uses, below which a word is missing from a period
    pool: Corpus  # all the periods, as `part` 0, 1 and so on
    table: np.ndarray  # the context table through which the pool's uses are read
    key: str = field(default_factory=lambda: uuid.uuid4().hex)  # names it in caches

    def vectors(self, word: str) -> dict[str, np.ndarray]:
        """The word in each period that uses it enough. A phrase or `honor*` is its words' mean."""
        terms, found = Query(word, self.pool).terms(), {}
        for label, places in self._places(word).items():
            space = self.spaces[label]
            rows = [row for row in map(space.find, terms) if row is not None]
            if rows and len(places) >= self.least:
                found[label] = unit_rows(space.vectors[rows].mean(axis=0, keepdims=True))[0]
        return found

    def history(self, word: str, n: int = 8) -> pd.DataFrame:
        """A row a period. `raw` is the distance from the uses in the last period that had the
        word, `change` is that less `expected`, and `changed` says that chance does not explain it,
        allowing for the number of steps; that takes several documents a period. Where the word is
        too rare, it is `missing`.
        """
        near, rows, uses = self._neighbors(word, n), [], {}
        for label, places in self._places(word).items():
            if label in near:
                uses[label] = usage(self.pool, places, self.table)
            rate = 1e6 * len(places) / len(self.periods[label].ids)
            rows.append((label, len(places), rate, near.get(label, [])))
        table = pd.DataFrame(rows, columns=["period", "count", "per million", "neighbors"])
        steps = gaps(list(pairwise(uses.values()))).assign(since=list(uses)[:-1])
        if has_few_documents([*self.periods.values()]):  # any two texts differ, at any time
            steps = steps.assign(p_corrected=np.nan, differs=False)
        steps = steps.set_axis(list(uses)[1:]).reindex(self.periods).reset_index(drop=True)
        return table.assign(
            missing=~table["period"].isin(near),
            since=steps["since"].astype("str").fillna(""),
            change=steps["distance"] - steps["expected"],
            raw=steps["distance"],
            expected=steps["expected"],
            p_corrected=steps["p_corrected"],
            changed=steps["differs"].eq(True),
        )

    def rates(self, word: str) -> pd.DataFrame:
        """Whether the word's frequency differs, for each two periods: see `rate_gaps`."""
        table = rate_gaps(self.pool, positions(self.pool, word), self._documents())
        if has_few_documents([*self.periods.values()]):
            return table.assign(p_rate=np.nan, rate_differs=False)
        return table

    def path(self, word: str, n: int = 6) -> pd.DataFrame:
        """word, period, x, y: the word in each period, then its neighbors where they then stood."""
        if not (vectors := self.vectors(word)):
            raise InputError(
                f"“{word}” is too rare: no period uses it {self.least} times. "
                "Use fewer periods, or lower the fewest uses."
            )
        near: dict[str, str] = {}
        for label, others in self._neighbors(word, n).items():
            for other in others:
                near.setdefault(other, label)
        table = pd.DataFrame(
            [*((word, p) for p in vectors), *near.items()], columns=["word", "period"]
        )
        points = [self.spaces[p].vectors[self.spaces[p].index[w]] for w, p in near.items()]
        table[["x", "y"]] = project(np.array([*vectors.values(), *points]), "mds").points
        return table

    def trace(self, word: str) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame | None, Lines]:
        """The word's history, rates, path (unless it is too rare for one) and lines."""
        path = self.path(word) if self.vectors(word) else None
        return self.history(word), self.rates(word), path, period_lines(self.periods, word)

    def _documents(self) -> dict[str, np.ndarray]:
        parts = self.pool.metadata["part"].to_numpy()
        return {label: np.flatnonzero(parts == i) for i, label in enumerate(self.periods)}

    def _places(self, word: str) -> dict[str, np.ndarray]:
        places = positions(self.pool, word)
        return {label: within(self.pool, places, own) for label, own in self._documents().items()}

    def _neighbors(self, word: str, n: int) -> dict[str, list[str]]:
        terms, near = Query(word, self.pool).terms(), {}
        for label, vector in self.vectors(word).items():
            space = self.spaces[label]
            rows = rows_of(space, drift.candidates(space))
            rows = np.setdiff1d(rows, [row for row in map(space.find, terms) if row is not None])
            near[label] = [space.words[row] for row in rows[top(space.vectors[rows] @ vector, n)]]
        return near


def period_lines(periods: Mapping[str, Corpus], word: str) -> Lines:
    return {label: examples(period, word) for label, period in periods.items()}


def timeline(
    periods: Mapping[str, Corpus],
    *,
    method: str = "svd",
    least: int | None = None,
    limits: Limits = DEFAULT,
    progress: Progress = silent,
    **settings: Any,
) -> Timeline:
    """Aligned models of the periods, in order, and what is needed to test the steps."""
    real = list(periods.values())
    least, settings = drift.plan(real, method, least, settings | {"limits": limits})
    models = list(drift.period_models(real, len(real), method, settings, part(progress, 0, 0.5)))
    pool = pooled(real)
    reader = read_through(pool, limits=limits, progress=part(progress, 0.5, 1))
    pool.cache.clear()

    shared = [drift.common_words(two, least) for two in pairwise(real)]
    everywhere = drift.common_words(real, least)
    spaces = [centered(model, rows_of(model, everywhere)) for model in models]
    width = max(space.vectors.shape[1] for space in spaces)
    turned = [np.pad(s.vectors, ((0, 0), (0, width - s.vectors.shape[1]))) for s in spaces]
    for i in reversed(range(len(shared))):
        before, after = (turned[j][rows_of(spaces[j], shared[i])] for j in (i, i + 1))
        turned[i] = turned[i] @ procrustes(before, after)
    aligned = dict(zip(periods, map(with_vectors, spaces, turned), strict=True))
    return Timeline(dict(periods), aligned, least, pool, reader.table)
