"""A model's result on a test set: its scores, its answers and its errors."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from semantics.analysis.clusters.grouping import purity
from semantics.analysis.evaluation import statistics
from semantics.analysis.evaluation.sets import Benchmark
from semantics.analysis.evaluation.statistics import CORRELATIONS, interval
from semantics.analysis.evaluation.tasks import Examinee
from semantics.errors import InputError
from semantics.progress import Progress, part, silent

FEWEST = 10  # items; fewer get no score
STATISTICS = {  # the first of each is the score
    "similarity": CORRELATIONS,
    "analogy": ("Accuracy", "MRR"),
    "choice": ("Accuracy",),
    "categories": ("Purity",),
    "preference": CORRELATIONS,
}


@dataclass(eq=False)
class Result:
    benchmark: Benchmark = field(repr=False)
    statistic: str  # what `score` is
    score: float | None  # None if `problem` says why there is none
    interval: tuple[float, float] | None
    coverage: float  # the share of the set that was scored
    problem: str
    scores: pd.DataFrame = field(repr=False)  # statistic, score, low, high
    items: pd.DataFrame = field(repr=False)  # those that were scored, with the model's answers
    known: float = field(repr=False)  # the share of the set whose words this model knows
    missing: list[str] = field(repr=False)  # the words that the model lacks
    key: str = field(default_factory=lambda: uuid.uuid4().hex, repr=False)  # names it in caches

    def errors(self) -> pd.DataFrame:
        """The worst first. For ratings, `error` is the model's percentile less that of people."""
        items = self.items
        if "model" in items:
            ranks = items[["human", "model"]].rank(pct=True) * 100
            items = items.assign(error=ranks["model"] - ranks["human"])
            items = items.sort_values("error", key=abs, ascending=False, kind="stable")
        elif "correct" in items:
            items = items[items["correct"] < 1].drop(columns="correct")
        if "rank" in items:
            items = items.sort_values("rank", ascending=False, kind="stable")
        return items.reset_index(drop=True)

    def sections(self, progress: Progress = silent) -> pd.DataFrame:
        """Analogies by section: items, coverage, accuracy and MRR, each with low and high."""
        if self.benchmark.kind != "analogy":
            raise InputError("Only analogies have sections.")
        rows: list[dict[str, Any]] = []
        sizes = self.benchmark.items.groupby("section", sort=False).size()
        places = self.items.groupby("section").indices
        for section, size in sizes.items():
            progress(len(rows) / len(sizes), "Scoring sections")
            items = self.items.iloc[places.get(section, [])]
            row = {"section": section, "items": len(items), "coverage": len(items) / size}
            for name in STATISTICS["analogy"]:
                values = _scored(name, items, silent) if len(items) >= FEWEST else [np.nan] * 3
                row |= dict(zip((name, f"{name} low", f"{name} high"), values, strict=True))
            rows.append(row)
        return pd.DataFrame(rows)

    def chance(self) -> float:
        """What guessing would score: for purity, the same clusters with the words shuffled."""
        if "cluster" in self.items:
            random, clusters = np.random.default_rng(0), self.items["cluster"]
            shuffles = (random.permutation(self.items["category"]) for _ in range(10))
            return float(np.mean([purity(clusters, shuffled) for shuffled in shuffles]))
        return float((1 / self.items["choices"].map(len)).mean()) if "choices" in self.items else 0


def score_answers(
    test: Benchmark, names: Sequence[str], items: pd.DataFrame, model: Examinee, progress: Progress
) -> Result:
    problem, values = _problem(items, len(test.items)), np.full((len(names), 3), np.nan)
    for i, name in enumerate([] if problem else names):
        values[i] = _scored(name, items, part(progress, i / len(names), (i + 1) / len(names)))
    scores = pd.DataFrame(values, columns=["score", "low", "high"])
    scores.insert(0, "statistic", list(names))
    score, low, high = values[0].tolist()
    return Result(
        benchmark=test,
        statistic=names[0],
        score=None if problem else score,
        interval=None if problem else (low, high),
        coverage=len(items) / len(test.items),
        problem=problem,
        scores=scores,
        items=items,
        known=float(model.covers.mean()),
        missing=model.missing,
    )


def _problem(items: pd.DataFrame, total: int) -> str:
    if len(items) < FEWEST:
        return (
            f"Too few items for a score: {len(items):,} of {total:,} are covered, and a score "
            f"needs at least {FEWEST}."
        )
    if "category" in items and not 2 <= items["category"].nunique() <= len(items) / 2:
        return "Too few items for a score: it needs two or more categories of several words each."
    for column, who in ("human", "The set"), ("model", "The model"):
        if column in items and items[column].nunique() == 1:
            return f"{who} rates every covered item the same, so there is no order to compare."
    return ""


def _values(name: str, items: pd.DataFrame) -> np.ndarray:
    """What each item adds to a statistic that is a mean."""
    return (1 / items["rank"] if name == "MRR" else items["correct"]).to_numpy(float)


def _scored(name: str, items: pd.DataFrame, progress: Progress) -> list[float]:
    """The score, and the two ends of its interval."""
    if name in CORRELATIONS:
        score = statistics.correlation(name, items["human"].to_numpy(), items["model"].to_numpy())
    else:
        score = _values(name, items).mean()
    return [float(score), *interval(_resampled(name, items, progress))]


def _resampled(name: str, items: pd.DataFrame, progress: Progress) -> np.ndarray:
    if name not in CORRELATIONS:
        return statistics.resampled_means(_values(name, items))
    human, model = items["human"].to_numpy(), items["model"].to_numpy()
    return statistics.resampled_correlations(name, human, model, progress)


def is_behind(result: Result, best: Result, progress: Progress) -> bool:
    if result is best or result.score is None:
        return False
    name, both = result.statistic, (best.items, result.items)
    if name in CORRELATIONS:
        gaps = np.subtract(*(_resampled(name, items, progress) for items in both))
    else:
        gaps = statistics.resampled_means(np.subtract(*(_values(name, items) for items in both)))
    return interval(gaps)[0] > 0
