"""A model's answers to each kind of test. Every task returns the items that it could answer.

Words match in any case, and the most frequent spelling stands for the rest, as in gensim.
"""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd

from semantics.analysis.clusters.grouping import kmeans_labels
from semantics.analysis.clusters.nouns import RELATIONS, noun_fit, verb_counts
from semantics.analysis.evaluation.kinds import Benchmark
from semantics.core.similarity import dense
from semantics.errors import InputError, UnknownWordError
from semantics.progress import Progress
from semantics.space import Space

METHODS = ("3cosadd", "3cosmul")
_WORDS = {
    "similarity": ["first", "second"],
    "analogy": ["a", "b", "c", "expected"],
    "choice": ["word", "choices"],
    "categories": ["word"],
    "preference": ["noun"],
}


class Options(NamedTuple):
    measure: str = "cosine"  # for similarity and multiple choice
    method: str = "3cosadd"  # for analogies
    vocabulary: int = 300_000  # only so many of the most frequent words take part, as in gensim


class Answers(NamedTuple):
    items: pd.DataFrame  # those that the model could answer, with its answers
    known: float  # the share of the set whose words it knows
    missing: list[str]  # the words that it lacks
    note: str = ""


class TestedModel:
    """A model, as it sees the words of one test set."""

    def __init__(self, space: Space, benchmark: Benchmark, options: Options) -> None:
        space.check_measure(options.measure)
        if options.method not in METHODS:
            raise InputError(f"No method “{options.method}”. Use one of: {', '.join(METHODS)}.")
        if options.vocabulary < 1:
            raise InputError(f"The vocabulary must be at least 1, not {options.vocabulary}.")
        self.space, self.test, self.options = space, benchmark, options
        first: dict[str, int] = {}
        usable = zip(space.words[: options.vocabulary], (space.norms > 0).tolist(), strict=False)
        self.same = np.array(
            [first.setdefault(w.upper(), row) if ok else -1 for row, (w, ok) in enumerate(usable)]
        )

        def find(word: str) -> int:
            row = first.get(word.upper())
            row = space.find(word) if row is None else row
            return -1 if row is None or row >= len(self.same) else int(self.same[row])

        words = pd.concat([benchmark.items[name].explode() for name in _WORDS[benchmark.kind]])
        self.row = {word: find(word) for word in words.unique()}
        self.missing = [word for word, row in self.row.items() if row < 0]
        self.covers = (~words.isin(self.missing)).groupby(level=0).all()

    def rows(self, words: Iterable[str]) -> list[int]:
        return [self.row[word] for word in words]

    def similarities(self, word: str, others: Iterable[str]) -> np.ndarray:
        vector = dense(self.space.vectors[[self.row[word]]])[0]
        return self.space.scores(vector, self.options.measure, self.rows(others)).astype(float)

    def answer(self, asked: pd.Series, progress: Progress) -> Answers:
        """To the items that are marked as `asked`, as far as it covers them."""
        items = self.test.items[asked & self.covers]
        items = _TASKS[self.test.kind](self, items, progress) if len(items) else items
        return Answers(items, float(self.covers.mean()), self.missing)


def _similarity(model: TestedModel, items: pd.DataFrame, progress: Progress) -> pd.DataFrame:
    scores, seconds = np.empty(len(items)), items["second"].to_numpy()
    groups = items.groupby("first").indices
    for done, (word, places) in enumerate(groups.items()):
        progress(done / len(groups), "Comparing words")
        scores[places] = model.similarities(word, seconds[places])
    return items.assign(model=scores)


def _analogy(model: TestedModel, items: pd.DataFrame, progress: Progress) -> pd.DataFrame:
    from semantics.analysis.evaluation.analogies import solve

    questions = np.array([model.rows(items[name].tolist()) for name in _WORDS["analogy"]]).T.copy()
    multiply = model.options.method == "3cosmul"
    rows, ranks = solve(model.space, questions, model.same, multiply, progress)
    answers = [model.space.words[row] if row >= 0 else "" for row in rows.tolist()]
    return items.assign(answer=answers, rank=ranks, correct=ranks == 1)


def _choice(model: TestedModel, items: pd.DataFrame, progress: Progress) -> pd.DataFrame:
    """A tie between n choices that includes the right one earns 1/n, as a guess would."""
    answers, credits = list[str](), []
    for word, choices, expected in items.itertuples(index=False):
        progress(len(answers) / len(items), "Choosing")
        scores = model.similarities(word, choices)
        best = [c for c, score in zip(choices, scores, strict=True) if score > scores.max() - 1e-6]
        answers.append(" or ".join(best))
        credits.append((expected in best) / len(best))
    return items.assign(answer=answers, correct=credits)


def _categories(model: TestedModel, items: pd.DataFrame, _progress: Progress) -> pd.DataFrame:
    """k-means with a cluster for each category. A cluster answers with its commonest category."""
    unit = model.space.unit(model.rows(items["word"])).astype(np.float32)
    items = items.assign(cluster=kmeans_labels(unit, items["category"].nunique()) + 1)
    answers = items.groupby("cluster")["category"].transform(lambda kinds: kinds.mode().iloc[0])
    return items.assign(answer=answers, correct=answers == items["category"])


def _preference(model: TestedModel, items: pd.DataFrame, progress: Progress) -> pd.DataFrame:
    space, scores = model.space, np.full(len(items), np.nan)
    counts, nouns = verb_counts(space), items["noun"].to_numpy()
    groups = items.groupby(["verb", "relation"]).indices
    for done, ((verb, relation), places) in enumerate(groups.items()):
        progress(done / len(groups), "Fitting nouns to verbs")
        if relation in RELATIONS:
            spelled = [space.words[row] for row in model.rows(nouns[places])]
            with suppress(UnknownWordError):
                scores[places] = noun_fit(space, verb, relation, spelled, counts=counts)["fit"]
    return items.assign(model=scores).dropna(subset="model")


_TASKS = {
    "similarity": _similarity,
    "analogy": _analogy,
    "choice": _choice,
    "categories": _categories,
    "preference": _preference,
}
