"""Change over time: speed, false alarms, and the share of planted changes that are found."""

import dataclasses
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import semantics
from benchmarks.measure import Row, timed
from semantics.analysis.change.drift import common_words, frequent
from semantics.analysis.change.ranking import CHANGE_MEASURES, changes
from semantics.corpus.corpus import Corpus
from semantics.corpus.language import content_words

SPLITS, WORDS = 20, 200
FILES, FILE_WORDS = 80, 5_000  # a dated text is cut from the corpus in this shape
ROUNDS, SWAPS = 10, 10  # rankings, and swaps planted in each


def run(corpus: Path) -> list[Row]:
    addresses = semantics.sample_corpus("sotu")
    periods = semantics.split_periods(addresses)
    first, *_, last = periods.values()
    seconds, _ = timed(partial(changes, first, last))
    rows = [Row("Rank changed words, three measures, 2 periods of 0.5M words", seconds)]
    rows.append(Row("Align 4 periods", timed(partial(semantics.timeline, periods))[0]))
    rows += false_alarms(addresses.select(range(2, len(addresses.metadata), 4)))
    text = dated_text(corpus)
    return rows + [power(text, n, least) for n in (2, 4) for least in (100, 40)]


def dated_text(path: Path, skip: int = 0) -> Corpus:
    """400,000 words of a file, after the first `skip`, as 80 documents with a year each."""
    files: list[list[str]] = [[] for _ in range(FILES)]
    seen = -skip
    with path.open(encoding="utf-8") as lines:
        for line in lines:
            if seen >= FILES * FILE_WORDS:
                break
            if seen >= 0:
                files[seen // FILE_WORDS].append(line)
            seen += len(line.split())
    metadata = pd.DataFrame({"name": range(FILES), "year": range(1900, 1900 + FILES)})
    return Corpus.from_texts(["".join(file) for file in files], metadata)


def power(corpus: Corpus, periods: int, least: int) -> Row:
    """In the last period, random ranked words with `least` uses take over other words' uses."""
    first, *_, last = semantics.split_periods(corpus, n=periods).values()
    content = set(content_words(corpus)) & set(frequent(corpus, least))
    random = np.random.default_rng(0)
    candidates = [word for word in common_words([first, last], 20) if word in content]
    found = []
    for _ in range(ROUNDS):
        pairs = random.choice(candidates, (SWAPS, 2), replace=False).tolist()
        words = list(last.words)
        for word, donor in pairs:
            words[last.index[word]], words[last.index[donor]] = f"(unused) {word}", word
        later = dataclasses.replace(last, words=words)
        seconds, table = timed(partial(semantics.word_change, first, later))
        marked = set(table["word"][table["changed"]])
        found += [word in marked for word, _ in pairs]
    job = f"Whole swaps in 400,000 words: {periods} periods, words with {least} uses or more"
    return Row(job, seconds, target="9 of 10", note=f"marked: {sum(found)} of {len(found)}")


def false_alarms(corpus: Corpus) -> list[Row]:
    seconds, splits = timed(lambda: [changes(*dealt(corpus, 2, seed)) for seed in range(SPLITS)])
    fired = (f"{m} {sum(tables[m]['changed'].any() for tables in splits)}" for m in CHANGE_MEASURES)
    rows = [
        Row(
            f"Of {SPLITS} random splits, those with any word flagged",
            seconds,
            note=", ".join(fired),
        )
    ]
    for n in 4, 8:
        changed, rates = [], []
        for seed in range(10):
            line = semantics.timeline(dict(zip("abcdefgh", dealt(corpus, n, seed), strict=False)))
            words = line.pool.words[50 + seed :: 10][: WORDS // 10]
            seconds, histories = timed(lambda: [line.history(word) for word in words])  # noqa: B023
            changed += [h["changed"].any() for h in histories if h["p_corrected"].notna().any()]
            rates += [line.rates(word)["rate_differs"].any() for word in words]
        note = f"said to have changed: {sum(changed)} of {len(changed)}; "
        note += f"in rate: {sum(rates)} of {len(rates)}"
        rows.append(Row(f"One word, {n} periods dealt at random", seconds / len(words), note=note))
    return rows


def dealt(corpus: Corpus, n: int, seed: int) -> list[Corpus]:
    order = np.random.default_rng(seed).permutation(len(corpus.metadata))
    return [corpus.select(documents) for documents in np.array_split(order, n)]
