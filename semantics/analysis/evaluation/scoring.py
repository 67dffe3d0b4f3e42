"""Score one model on a test set, or several on the items that they all cover."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from semantics.analysis.evaluation.result import STATISTICS, Result, is_behind, score_answers
from semantics.analysis.evaluation.sets import Benchmark, Source, read_benchmark
from semantics.analysis.evaluation.tasks import Examinee, Options
from semantics.errors import InputError
from semantics.measures import MEASURES
from semantics.progress import Progress, part, silent
from semantics.space import Space

VOCABULARY = 300_000  # gensim's default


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
    return tabulate(names, results, part(progress, 0.85, 1))


def tabulate(names: Sequence[str], results: list[Result], progress: Progress) -> pd.DataFrame:
    best = max(results, key=lambda result: -np.inf if result.score is None else result.score)
    rows = []
    for name, result in zip(names, results, strict=True):
        scores = result.scores.set_index("statistic")
        row: dict[str, Any] = {"model": name, **scores.iloc[0]}
        row["behind"] = is_behind(result, best, progress)
        row |= {"items": len(result.items), "coverage": result.coverage, "alone": result.known}
        for statistic, (score, low, high) in scores.iloc[1:].iterrows():
            row |= {statistic: score, f"{statistic} low": low, f"{statistic} high": high}
        rows.append(row)
    table, total = pd.DataFrame(rows), len(best.benchmark.items)
    table.attrs = {"statistic": best.statistic, "problem": best.problem, "total": total}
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
        score_answers(test, names, given.loc[shared], model, part(progress, *steps[i : i + 2]))
        for i, (model, given) in enumerate(zip(models, answers, strict=True), len(models))
    ]


def by_measure(space: Space, result: Result, progress: Progress = silent) -> pd.DataFrame:
    """measure, score, low and high, on the items of `result`."""
    test = result.benchmark
    test = Benchmark(test.name, test.kind, test.items.loc[result.items.index])
    each = [evaluate(space, test, measure=m, brief=True, progress=progress) for m in space.measures]
    table = pd.concat([one.scores for one in each], ignore_index=True).drop(columns="statistic")
    return table.assign(measure=[MEASURES[measure] for measure in space.measures])
