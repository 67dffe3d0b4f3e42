"""Analogies against gensim, and how often a model is said to lead one that differs only in seed."""

from itertools import combinations
from pathlib import Path

import semantics
from benchmarks.measure import Row, timed
from semantics.analysis.evaluation.sets import BUILT_IN
from semantics.analysis.evaluation.statistics import chance_gap
from semantics.corpus.corpus import Corpus
from semantics.paths import gensim_data


def run(corpus: Path) -> list[Row]:
    text = semantics.read_corpus(corpus)
    space = semantics.build(text, "svd")
    semantics.evaluate(space, "google", vocabulary=2_000)  # compiles, if it has not yet
    ours, result = timed(lambda: semantics.evaluate(space, "google"))
    vectors = space.to_gensim()
    peer, theirs = timed(
        lambda: vectors.evaluate_word_analogies(gensim_data("questions-words.txt"))
    )
    note = f"accuracy {result.score:.4f}; gensim {theirs[0]:.4f}"
    speed = Row("Google analogies, with ranks and intervals", ours, peer, "5x gensim", note)
    return [speed, *false_leads(text.select(range(0, len(text.metadata), 2)))]


def false_leads(text: Corpus, seeds: int = 8) -> list[Row]:
    rows = []
    for method in "cbow", "svd":
        spaces = [semantics.build(text, method, seed=seed) for seed in range(seeds)]
        seconds = sum(space.recipe["seconds"] for space in spaces)
        fired = dict.fromkeys(BUILT_IN, 0)
        for test in BUILT_IN:
            pairs = list(combinations([semantics.evaluate(s, test, brief=True) for s in spaces], 2))
            for a, b in pairs:
                fired[test] += abs(a.score - b.score) > chance_gap(a.statistic, a.items, b.items, 1)
        note = ", ".join(f"{test} {count}" for test, count in fired.items())
        rows.append(
            Row(f"Leads beyond luck, of {len(pairs)} pairs of {method} seeds", seconds, note=note)
        )
    return rows
