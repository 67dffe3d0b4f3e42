"""Change over time on the State of the Union addresses: speed, planted changes and false alarms."""

import dataclasses
from functools import partial
from pathlib import Path

import numpy as np

import semantics
from benchmarks.measure import Row, timed
from semantics.analysis.change.ranking import CHANGE_MEASURES, changes
from semantics.corpus.corpus import Corpus

SWAPS = (("navy", "tax"), ("treaty", "children"), ("court", "gold"))
SPLITS, WORDS = 20, 200


def run(corpus: Path) -> list[Row]:
    addresses = semantics.sample_corpus("sotu")
    periods = semantics.split_periods(addresses)
    first, *_, last = periods.values()
    seconds, _ = timed(partial(changes, first, last))
    rows = [Row("Rank changed words, three measures, 2 periods of 0.5M words", seconds)]
    rows.append(Row("Align 4 periods", timed(partial(semantics.timeline, periods))[0]))
    for seed, (word, donor) in enumerate(SWAPS):
        earlier, later = dealt(addresses, 2, seed)
        words = list(later.words)  # the word takes over the donor's uses, and gives up its own
        words[later.index[word]], words[later.index[donor]] = "(unused)", word
        seconds, tables = timed(partial(changes, earlier, dataclasses.replace(later, words=words)))
        found = {
            name: tables[name].query("word == @word", local_dict={"word": word}) for name in tables
        }
        note = ", ".join(
            f"{n} rank {f.index[0] + 1}, flagged {f['changed'].item()}" for n, f in found.items()
        )
        rows.append(Row(f"“{word}” planted in the place of “{donor}”", seconds, note=note))
    return rows + false_alarms(addresses.select(range(2, len(addresses.metadata), 4)))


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
        changed = []
        for seed in range(10):
            line = semantics.timeline(dict(zip("abcdefgh", dealt(corpus, n, seed), strict=False)))
            words = line.pool.words[50 + seed :: 10][: WORDS // 10]
            seconds, histories = timed(lambda: [line.history(word) for word in words])  # noqa: B023
            changed += [h["changed"].any() for h in histories if h["raw"].notna().any()]
        note = f"said to have changed: {sum(changed)} of {len(changed)}"
        rows.append(Row(f"One word, {n} periods dealt at random", seconds / len(words), note=note))
    return rows


def dealt(corpus: Corpus, n: int, seed: int) -> list[Corpus]:
    order = np.random.default_rng(seed).permutation(len(corpus.metadata))
    return [corpus.select(documents) for documents in np.array_split(order, n)]
