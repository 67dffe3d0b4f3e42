"""Change over time on the State of the Union addresses: speed, planted changes and false alarms."""

import dataclasses
from pathlib import Path

import numpy as np

import semantics
from benchmarks.measure import Row, timed
from semantics.analysis.change.ranking import CHANGE_MEASURES, changes
from semantics.corpus.corpus import Corpus
from semantics.progress import silent

SWAPS = (("navy", "tax"), ("treaty", "children"), ("court", "gold"))


def run(corpus: Path) -> list[Row]:
    addresses = semantics.sample_corpus("sotu")
    periods = semantics.split_periods(addresses)
    first, *_, last = periods.values()
    seconds, _ = timed(lambda: _tables(first, last))
    rows = [Row("Rank changed words, three measures, 2 periods of 0.5M words", seconds)]
    rows.append(Row("Align 4 periods", timed(lambda: semantics.timeline(periods))[0]))
    for seed, (word, donor) in enumerate(SWAPS):
        order = np.random.default_rng(seed).permutation(len(addresses.metadata))
        earlier, later = map(addresses.select, np.array_split(order, 2))
        seconds, tables = timed(lambda: _tables(earlier, later))  # noqa: B023
        flagged = ", ".join(f"{name} {table['changed'].sum()}" for name, table in tables.items())
        note = f"of {len(tables['cosine']):,} words, flagged: {flagged}"
        rows.append(Row(f"Random split {seed + 1}", seconds, note=note))

        words = list(later.words)  # the word takes over the donor's uses, and gives up its own
        words[later.index[word]], words[later.index[donor]] = "(unused)", word
        planted = dataclasses.replace(later, words=words)
        seconds, tables = timed(lambda: _tables(earlier, planted))  # noqa: B023
        ranks = {name: tables[name]["word"].tolist().index(word) + 1 for name in list(tables)[:2]}
        note = ", ".join(f"{name} rank {rank}" for name, rank in ranks.items())
        rows.append(Row(f"“{word}” planted in the place of “{donor}”", seconds, note=note))
    return rows


def _tables(earlier: Corpus, later: Corpus) -> dict:
    return changes(earlier, later, list(CHANGE_MEASURES), "svd", None, {}, silent)
