"""How near adapted vectors come to words that were hidden from the larger model.

500 words that occur 50 to 500 times in the corpus are taken out of the ready-made model, and its
linear map is fitted afresh without them. Each is rebuilt from 2, 10 and 50 random uses, with
nothing mixed in. The score is the median rank of its true vector among all its words. The peers
average the same contexts with no map: all of them, and all but the function words.
"""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

import semantics
from benchmarks.measure import Row, timed
from semantics.core.similarity import unit_rows
from semantics.corpus.concordance import around, window
from semantics.corpus.language import stop_words
from semantics.models import adapted
from semantics.models.base import rows_in

HIDDEN, USES = 500, (2, 10, 50)


def run(corpus: Path) -> list[Row]:
    text, whole = semantics.read_corpus(corpus), semantics.ready_made()
    random, rows = np.random.default_rng(1), rows_in(whole, text)
    able = np.flatnonzero((rows >= 0) & (text.counts >= max(USES)) & (text.counts <= 500))
    hidden = random.permutation(able)[:HIDDEN]
    vectors = whole.vectors.copy()
    vectors[rows[hidden]] = 0
    base = replace(whole, vectors=vectors, corpus=text, extras={})

    seconds, mapped = timed(partial(adapted.context_table, text, base))
    plain = adapted.directions(base)[rows] * (rows >= 0)[:, None]
    content = plain * ~np.isin(text.words, stop_words(text))[:, None]
    tables = {"adapted": mapped, "plain average": plain, "without function words": content}
    steps, truth = window(adapted.WINDOW.window), adapted.directions(whole)
    places = (random.permutation(np.flatnonzero(text.ids == word))[: max(USES)] for word in hidden)
    contexts = np.array([around(text, uses, steps) for uses in places])  # word, use, step

    def median_rank(table: np.ndarray, uses: int) -> float:
        near = contexts[:, :uses]
        sums = [np.tensordot((ids >= 0) / abs(steps), table[ids], 2) for ids in near]
        scores = unit_rows(np.array(sums, np.float32)) @ truth.T
        own = scores[np.arange(len(hidden)), rows[hidden]]
        return np.median((scores >= own[:, None]).sum(axis=1))

    ranks = {
        name: " / ".join(f"{median_rank(t, n):.0f}" for n in USES) for name, t in tables.items()
    }
    note = "median rank from 2 / 10 / 50 uses: " + "; ".join(f"{n} {r}" for n, r in ranks.items())
    news = semantics.sample_corpus("lee")
    building, _ = timed(partial(semantics.build, news, "adapted"))
    return [
        Row(f"Fitting the map with {len(hidden)} words hidden", seconds, note=note),
        Row(f"Adapted vectors from {len(news.ids):,} words", building, target="under 2 s"),
    ]
