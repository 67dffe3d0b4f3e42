"""Score one model on a test set, or several on the items that they all cover."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial, reduce
from itertools import pairwise
from math import comb
from typing import Any

import numpy as np
import pandas as pd

from semantics.analysis.clusters.grouping import purity
from semantics.analysis.evaluation import spelling
from semantics.analysis.evaluation.kinds import Benchmark
from semantics.analysis.evaluation.sets import Source, read_benchmark
from semantics.analysis.evaluation.statistics import CORRELATIONS, chance_gap, scored
from semantics.analysis.evaluation.tasks import Answers, Options, TestedModel
from semantics.corpus.corpus import Corpus
from semantics.corpus.samples import sample_corpus
from semantics.errors import InputError
from semantics.measures import MEASURES
from semantics.progress import Progress, part, silent
from semantics.settings import refuse_unknown
from semantics.space import Space

FEWEST = 10  # items; fewer get no score
STATISTICS = {  # the first of each is the score
    "similarity": CORRELATIONS,
    "analogy": ("Accuracy", "MRR"),
    "choice": ("Accuracy",),
    "categories": ("Purity",),
    "preference": CORRELATIONS,
    spelling.NAME: spelling.METHODS,
}


@dataclass(eq=False)
class Evaluation:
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
    note: str = ""  # for spelling, whether the model has seen the text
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
                values = scored(name, items) if len(items) >= FEWEST else [np.nan] * 3
                row |= dict(zip((name, f"{name} low", f"{name} high"), values, strict=True))
            rows.append(row)
        return pd.DataFrame(rows)

    def gains(self) -> pd.DataFrame:
        """Spelling's `scores`, with the `gap` by which the first method leads each.

        A gap that is larger than its `margin` is beyond chance.
        """
        if self.benchmark.kind != spelling.NAME or self.problem:
            raise InputError(self.problem or "Only the spelling test has gains.")
        names = self.scores["statistic"]
        each = [self.items[name].to_frame("correct") for name in names]
        return self.scores.assign(
            gap=self.scores["score"][0] - self.scores["score"],
            margin=[0.0] + [chance_gap("Accuracy", each[0], other, 1) for other in each[1:]],
        )

    def chance(self) -> float:
        """What guessing would score: for purity, the same clusters with the words shuffled."""
        if "cluster" in self.items:
            random, clusters = np.random.default_rng(0), self.items["cluster"]
            shuffles = (random.permutation(self.items["category"].tolist()) for _ in range(10))
            return float(np.mean([purity(clusters, shuffled) for shuffled in shuffles]))
        return float((1 / self.items["choices"].map(len)).mean()) if "choices" in self.items else 0


def evaluate(space: Space, benchmark: Source, **options: Any) -> Evaluation:
    """Score a model on a built-in set, a file or a Benchmark.

    The options are `measure`, `method`, `vocabulary`, `progress`, and `brief` for one statistic.
    The test "spelling" takes `text`, a Corpus to plant typos in; by default, the Lee news sample.
    """
    return compare([space], benchmark, **options)[1][0]


def evaluate_models(
    spaces: Sequence[Space] | Mapping[str, Space], benchmark: Source, **options: Any
) -> pd.DataFrame:
    """A row a model: score, low, high, behind, items, coverage and the other statistics.

    `coverage` is the shared part of the set, and `alone` the part whose words that model knows.
    `behind` says that its gap to the best is beyond chance. Too few items give NaN scores.
    """
    return compare(spaces, benchmark, **options)[0]


def compare(
    spaces: Sequence[Space] | Mapping[str, Space],
    benchmark: Source,
    *,
    brief: bool = False,
    progress: Progress = silent,
    **options: Any,
) -> tuple[pd.DataFrame, list[Evaluation]]:
    """`evaluate_models`, and each model's result."""
    if not spaces:
        raise InputError("Give at least one model.")
    named = spaces.items() if isinstance(spaces, Mapping) else [(s.name, s) for s in spaces]
    steps = [part(progress, *ends) for ends in pairwise(np.linspace(0, 0.5, len(spaces) + 1))]
    ask = _ask_spelling if benchmark == spelling.NAME else partial(_ask, benchmark)
    test, answers = ask([space for _, space in named], steps, **options)
    return tabulate([name for name, _ in named], test, answers, brief, part(progress, 0.5, 1))


def _ask(
    benchmark: Source, spaces: list[Space], steps: list[Progress], **options: Any
) -> tuple[Benchmark, list[Answers]]:
    test = read_benchmark(benchmark)
    models = [TestedModel(space, test, Options(**options)) for space in spaces]
    asked = pd.concat([model.covers for model in models], axis=1).all(axis=1)
    return test, [model.answer(asked, step) for model, step in zip(models, steps, strict=True)]


def _ask_spelling(
    spaces: list[Space], steps: list[Progress], text: Corpus | None = None, **others: Any
) -> tuple[Benchmark, list[Answers]]:
    refuse_unknown(others, ["text"], "The spelling test")
    text = sample_corpus(spelling.SAMPLE) if text is None else text
    if not isinstance(text, Corpus):
        raise InputError("text must be a Corpus. Read it with semantics.read_corpus first.")
    test = spelling.plant_typos(text)
    pairs = zip(spaces, steps, strict=True)
    return test, [spelling.answer(space, test, text, step) for space, step in pairs]


def tabulate(
    names: Sequence[Any],
    test: Benchmark,
    answers: Sequence[Answers],
    brief: bool,
    progress: Progress,
    tests: int = 1,
) -> tuple[pd.DataFrame, list[Evaluation]]:
    """Scores on the items that all answered. `tests` is how many tables are read together."""
    shared = reduce(pd.Index.intersection, (given.items.index for given in answers))
    statistics, results = STATISTICS[test.kind][: 1 if brief else None], []
    for i, given in enumerate(answers):
        report = part(progress, i / len(answers), (i + 1) / len(answers))
        results.append(_result(test, statistics, given, given.items.loc[shared], report))
    best = max(results, key=lambda result: -np.inf if result.score is None else result.score)
    rows, comparisons = [], tests * comb(len(results), 2)  # any pair could have held the best
    for name, result in zip(names, results, strict=True):
        scores = result.scores.set_index("statistic")
        row: dict[str, Any] = {"model": name, "statistic": result.statistic, **scores.iloc[0]}
        gap = best.scores["score"][0] - row["score"]
        row["behind"] = gap > 0 and gap > chance_gap(
            best.statistic, best.items, result.items, comparisons
        )
        row |= {"items": len(result.items), "coverage": result.coverage, "alone": result.known}
        for statistic, (score, low, high) in scores.iloc[1:].iterrows():
            row |= {statistic: score, f"{statistic} low": low, f"{statistic} high": high}
        rows.append(row)
    return pd.DataFrame(rows), results


def by_measure(space: Space, result: Evaluation, progress: Progress = silent) -> pd.DataFrame:
    """measure, score, low and high, on the items of `result`."""
    test = result.benchmark
    test = Benchmark(test.name, test.kind, test.items.loc[result.items.index])
    each = [evaluate(space, test, measure=m, brief=True, progress=progress) for m in space.measures]
    table = pd.concat([one.scores for one in each], ignore_index=True).drop(columns="statistic")
    return table.assign(measure=[MEASURES[measure] for measure in space.measures])


def _result(
    test: Benchmark, names: Sequence[str], given: Answers, items: pd.DataFrame, progress: Progress
) -> Evaluation:
    problem = _problem(items, len(test.items))
    values = [[np.nan] * 3 if problem else scored(name, items, progress) for name in names]
    scores = pd.DataFrame(values, pd.Index(names, name="statistic"), ["score", "low", "high"])
    score, low, high = values[0]
    return Evaluation(
        benchmark=test,
        statistic=names[0],
        score=None if problem else float(score),
        interval=None if problem else (float(low), float(high)),
        coverage=len(items) / len(test.items),
        problem=problem,
        scores=scores.reset_index(),
        items=items,
        known=given.known,
        missing=given.missing,
        note=given.note,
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
