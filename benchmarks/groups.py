"""Compare groups on the State of the Union addresses: speed, false alarms and power."""

import dataclasses
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import semantics
from benchmarks.measure import Row, timed
from semantics.analysis.compare.usage import group_uses, read_through
from semantics.corpus.corpus import Corpus
from semantics.corpus.language import content_words

DEALS, WORDS = 40, 5


def run(corpus: Path) -> list[Row]:
    addresses = semantics.sample_corpus("sotu")
    semantics.compare_groups(addresses, "tax", "party")  # loads the ready-made model
    seconds, pairs = timed(partial(semantics.compare_groups, addresses, "health", "party"))
    row = Row(
        "One word in 2M words, by party", seconds, target="under 2 s", note=f"{len(pairs)} pairs"
    )
    return [row, *checks(addresses), *(rates(addresses, n) for n in (4, 8, 16))]


def checks(corpus: Corpus) -> list[Row]:
    reader, random = read_through(corpus), np.random.default_rng(0)
    words, found, distinct, swaps = [*content_words(corpus)][:500], [], 0, 0
    for _ in range(DEALS):
        labels = random.permutation(len(corpus.metadata)) % 3
        dealt = dataclasses.replace(corpus, metadata=corpus.metadata.assign(group=labels))
        asked = random.choice(words, WORDS, replace=False).tolist()
        seconds, uses = timed(partial(group_uses, dealt, reader, asked, "group"))
        found += [use.pairs for use in uses]
        distinct += semantics.distinctive_words(dealt, "0", "group")["distinct"].any()

        swap, (a, b) = np.arange(len(corpus.words)), (corpus.index[word] for word in asked[:2])
        swap[[a, b]] = b, a  # in the first group, two words change places
        inside = np.repeat(labels == 0, np.diff(corpus.document_token_starts))
        planted = dataclasses.replace(dealt, ids=np.where(inside, swap[corpus.ids], corpus.ids))
        swaps += group_uses(planted, reader, asked[:1], "group")[0].pairs["differs"].any()
    p_values = pd.concat(found)["p_value"].dropna()
    note = (
        f"p under .05: {(p_values < 0.05).sum()} of {len(p_values)}; "
        f"verdicts: {sum(pairs['differs'].any() for pairs in found)} of {len(found)}; "
        f"on rates: {sum(pairs['rate_differs'].any() for pairs in found)} of {len(found)}; "
        f"deals with any distinctive word: {distinct} of {DEALS}; swaps found: {swaps} of {DEALS}"
    )
    return [Row("One word in three groups dealt at random", seconds / WORDS, note=note)]


def rates(corpus: Corpus, documents: int) -> Row:
    """Two random groups, as they are and with a common word made five times as frequent in one."""
    random, words = np.random.default_rng(0), [*content_words(corpus)][:100]
    alarms = found = 0
    for _ in range(DEALS):
        pair = corpus.select(random.choice(len(corpus.metadata), 2 * documents, replace=False))
        labels = np.arange(2 * documents) % 2
        pair = dataclasses.replace(pair, metadata=pair.metadata.assign(group=labels))
        seconds, table = timed(partial(semantics.distinctive_words, pair, "0", "group"))
        alarms += table["distinct"].any()

        word = random.choice([word for word in words if word in pair.index])
        inside = np.repeat(labels == 0, np.diff(pair.document_token_starts))
        added = inside & (random.random(len(inside)) < 4 * pair.word_counts[word] / len(inside))
        planted = dataclasses.replace(pair, ids=np.where(added, pair.index[word], pair.ids))
        table = semantics.distinctive_words(planted, "0", "group")
        found += table["distinct"][table["word"] == word].any()
    note = f"any word marked at random: {alarms} of {DEALS}; fivefold found: {found} of {DEALS}"
    return Row(f"Distinctive words, {documents} documents a side", seconds, note=note)
