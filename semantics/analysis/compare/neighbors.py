"""Models side by side. Neighbors can be compared whatever the models' kinds and sizes."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from semantics import limits
from semantics.analysis.compare.alignment import Alignment, rows_of, shared_words
from semantics.analysis.maps.projection import project
from semantics.analysis.words.typed import as_space
from semantics.errors import InputError, UnknownWordError
from semantics.measures import nearest_rows
from semantics.progress import Progress, part, silent
from semantics.space import Space


def compare_neighbors(
    spaces: Mapping[str, Space], word: str, n: int = 10, measures: Sequence[str] = ("cosine",)
) -> pd.DataFrame:
    """model, measure, rank, word, similarity and `lists`, how many of the lists have that word.

    A model that lacks the word has no rows.
    """
    lists, missing = [], []
    for name, space in spaces.items():
        for measure in measures:
            try:
                near = space.neighbors(word, n, measure=measure)[["word", "similarity"]]
            except UnknownWordError as error:
                missing.append(error)
                continue
            lists.append(near.assign(model=name, measure=measure, rank=near.index + 1))
    if not lists:
        raise next(iter(missing), InputError("Give at least one model."))
    table = pd.concat(lists, ignore_index=True)[["model", "measure", "rank", "word", "similarity"]]
    table["lists"] = table.groupby("word")["rank"].transform("size")
    return table


def neighbor_overlap(
    spaces: Mapping[str, Space], n: int = 10, words: int = 2_000, *, progress: Progress = silent
) -> pd.DataFrame:
    """The share of a word's n neighbors that two models agree on, averaged over pairs of models.

    Words and neighbors come from the most frequent `words` that all models share. The columns are
    word, overlap, rank (by frequency) and each model's nearest words; the least overlap is first.
    """
    if len(spaces) < 2 or n < 1 or not 1 <= words <= limits.OVERLAP_WORDS:
        raise InputError(f"Give two or more models, and 1 to {limits.OVERLAP_WORDS:,} words.")
    shared, near = shared_words(list(spaces.values()))[:words], []
    n = compared_neighbors(len(shared), n)
    for i, space in enumerate(spaces.values()):
        report = part(progress, i / len(spaces), (i + 1) / len(spaces))
        near.append(nearest_rows(space.unit(rows_of(space, shared)), n, progress=report)[0])
    overlaps = [
        (a[:, :, None] == b[:, None]).sum(axis=(1, 2)) / n for a, b in combinations(near, 2)
    ]
    table = pd.DataFrame({"word": shared, "overlap": np.mean(overlaps, axis=0)})
    table["rank"] = table.index + 1
    for name, rows in zip(spaces, near, strict=True):
        table[f"near in {name}"] = [
            ", ".join(shared[i] for i in row) for row in rows[:, :5].tolist()
        ]
    return table.sort_values("overlap", kind="stable", ignore_index=True)


def compared_neighbors(words: int, n: int = 10) -> int:
    """Fewer than n among few words, where most would be in every list."""
    return min(n, (words - 1) // 2)


def aligned_map(alignments: Mapping[str, Alignment], words: Sequence[str]) -> pd.DataFrame:
    """model, word, x, y on one map, for models that were each aligned to the same target."""
    labels, vectors = [], []
    for name, alignment in alignments.items():
        vectors.append(as_space(alignment.source, words).vectors @ alignment.rotation())
        labels += [(name, word) for word in words]
    table = pd.DataFrame(labels, columns=["model", "word"])
    table[["x", "y"]] = project(np.vstack(vectors), "mds" if len(table) <= 200 else "pca").points
    return table
