"""Score one model on a test set, or several on the items that they all cover."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from semantics.analysis.clusters import purity
from semantics.analysis.evaluation import statistics
from semantics.analysis.evaluation.sets import Benchmark, Source, read_benchmark
from semantics.analysis.evaluation.statistics import CORRELATIONS, interval
from semantics.analysis.evaluation.tasks import Examinee, Options
from semantics.errors import InputError
from semantics.progress import Progress, part, silent
from semantics.space import Space

FEWEST = 10  # items; fewer get no score
VOCABULARY = 300_000  # gensim's default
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
    missing: list[str] = field(repr=False)  # the words that the model lacks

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

    def sections(self) -> pd.DataFrame:
        """Analogies by section: items, coverage, accuracy and MRR, each with low and high."""
        if self.benchmark.kind != "analogy":
            raise InputError("Only analogies have sections.")
        rows = []
        for section, asked in self.benchmark.items.groupby("section", sort=False):
            items = self.items[self.items["section"] == section]
            row = {"section": section, "items": len(items), "coverage": len(items) / len(asked)}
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


def evaluate(
    space: Space,
    benchmark: Source,
    *,
    measure: str = "cosine",
    method: str = "3cosadd",
    vocabulary: int = VOCABULARY,
    brief: bool = False,
    progress: Progress = silent,
) -> Result:
    """Score a model on a built-in set, a file or a Benchmark. `brief` gives one statistic only."""
    options = Options(measure, method, vocabulary)
    return shared_results([space], read_benchmark(benchmark), options, brief, progress)[0]


def evaluate_models(
    spaces: Sequence[Space] | Mapping[str, Space],
    benchmark: Source,
    *,
    measure: str = "cosine",
    method: str = "3cosadd",
    vocabulary: int = VOCABULARY,
    brief: bool = False,
    progress: Progress = silent,
) -> pd.DataFrame:
    """A row a model: score, low, high, behind, items, coverage and the other statistics.

    `coverage` is the shared part of the set, and `alone` the part whose words that model knows.
    `behind` says that a paired bootstrap puts it below the best. Too few items give NaN scores.
    """
    models = list(spaces.values() if isinstance(spaces, Mapping) else spaces)
    names = list(spaces) if isinstance(spaces, Mapping) else [space.name for space in models]
    if not models:
        raise InputError("Give at least one model.")
    test, options = read_benchmark(benchmark), Options(measure, method, vocabulary)
    results = shared_results(models, test, options, brief, part(progress, 0, 0.85))
    best = max(results, key=lambda result: -np.inf if result.score is None else result.score)
    rows = []
    for name, space, result in zip(names, models, results, strict=True):
        scores = result.scores.set_index("statistic")
        row: dict[str, Any] = {"model": name, **scores.iloc[0]}
        row["behind"] = _is_behind(result, best, part(progress, 0.85, 1))
        row |= {"items": len(result.items), "coverage": result.coverage}
        row["alone"] = float(Examinee(space, test, options).covers.mean())
        for statistic, (score, low, high) in scores.iloc[1:].iterrows():
            row |= {statistic: score, f"{statistic} low": low, f"{statistic} high": high}
        rows.append(row)
    table = pd.DataFrame(rows)
    table.attrs = {"statistic": best.statistic, "problem": best.problem, "total": len(test.items)}
    return table


def shared_results(
    spaces: Sequence[Space], test: Benchmark, options: Options, brief: bool, progress: Progress
) -> list[Result]:
    models = [Examinee(space, test, options) for space in spaces]
    items = test.items[np.all([model.covers for model in models], axis=0)]
    steps = np.linspace(0, 1, 2 * len(models) + 1).tolist()
    answers = [m.answer(items, part(progress, *steps[i : i + 2])) for i, m in enumerate(models)]
    shared = items.index[np.all([items.index.isin(given.index) for given in answers], axis=0)]
    names = STATISTICS[test.kind][: 1 if brief else None]
    return [
        _result(test, names, given.loc[shared], model.missing, part(progress, *steps[i : i + 2]))
        for i, (model, given) in enumerate(zip(models, answers, strict=True), len(models))
    ]


def _result(
    test: Benchmark, names: Sequence[str], items: pd.DataFrame, missing: list[str], report: Progress
) -> Result:
    problem, total = _problem(items, len(test.items)), len(test.items)
    rows = [
        (
            name,
            *([np.nan] * 3 if problem else _scored(name, items, part(report, i / 3, (i + 1) / 3))),
        )
        for i, name in enumerate(names)
    ]
    scores = pd.DataFrame(rows, columns=["statistic", "score", "low", "high"])
    score, limits = (None, None) if problem else (rows[0][1], (rows[0][2], rows[0][3]))
    coverage = len(items) / max(total, 1)
    return Result(test, names[0], score, limits, coverage, problem, scores, items, missing)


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
        sides = items["human"].to_numpy(), items["model"].to_numpy()
        resampled = statistics.resampled_correlations(name, *sides, progress)
        return [float(statistics.correlation(name, *sides)), *interval(resampled)]
    values = _values(name, items)
    return [float(values.mean()), *interval(statistics.resampled_means(values))]


def _is_behind(result: Result, best: Result, progress: Progress) -> bool:
    if result is best or result.score is None:
        return False
    name, both = result.statistic, (best.items, result.items)
    if name in CORRELATIONS:
        sides = (items[["human", "model"]].to_numpy().T for items in both)
        gaps = np.subtract(*(statistics.resampled_correlations(name, *s, progress) for s in sides))
    else:
        gaps = statistics.resampled_means(np.subtract(*(_values(name, items) for items in both)))
    return interval(gaps)[0] > 0
