"""Models side by side. Neighbors can be compared whatever the models' kinds and sizes."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from semantics import limits
from semantics.analysis.compare.alignment import Alignment, rows_of, shared_words
from semantics.analysis.maps.projection import project
from semantics.errors import InputError, UnknownWordError
from semantics.measures import Matrix, dense
from semantics.progress import Progress, part, silent
from semantics.space import Space

_BLOCK = 250  # rows compared with all others at a time


def nearest_rows(
    unit: Matrix, n: int, progress: Progress = silent, among: int | None = None
) -> np.ndarray:
    """For each row of length 1, the n nearest others (of the first `among`), nearest first."""
    columns = unit[:among].T
    columns = columns if isinstance(columns, np.ndarray) else columns.tocsr()
    found = np.empty((unit.shape[0], n), np.int64)
    for start in range(0, len(found), _BLOCK):
        progress(start / len(found), "Finding neighbors")
        distances = -dense(unit[start : start + _BLOCK] @ columns)
        np.fill_diagonal(distances[:, start : start + _BLOCK], np.inf)
        best = np.argpartition(distances, n - 1)[:, :n]
        order = np.argsort(np.take_along_axis(distances, best, 1))
        found[start : start + _BLOCK] = np.take_along_axis(best, order, 1)
    return found


def compare_neighbors(
    spaces: Mapping[str, Space], word: str, n: int = 10, measures: Sequence[str] = ("cosine",)
) -> pd.DataFrame:
    """model, measure, rank, word, similarity and `lists`, how many of the lists have that word.

    A model that lacks the word has no rows, and `attrs["missing"]` says why.
    """
    lists, missing = [], {}
    for name, space in spaces.items():
        for measure in measures:
            try:
                near = space.neighbors(word, n, measure=measure)[["word", "similarity"]]
            except UnknownWordError as error:
                missing[name] = error
                continue
            lists.append(near.assign(model=name, measure=measure, rank=near.index + 1))
    if not lists:
        raise next(iter(missing.values()), InputError("Give at least one model."))
    table = pd.concat(lists, ignore_index=True)[["model", "measure", "rank", "word", "similarity"]]
    table["lists"] = table.groupby("word")["rank"].transform("size")
    table.attrs = {"missing": {name: str(error) for name, error in missing.items()}}
    return table


def neighbor_overlap(
    spaces: Mapping[str, Space], n: int = 10, words: int = 2_000, *, progress: Progress = silent
) -> pd.DataFrame:
    """The share of a word's n neighbors that two models agree on, averaged over pairs of models.

    Words and neighbors come from the most frequent `words` that all models share. The columns are
    word, overlap, rank (by frequency) and each model's nearest words; the least overlap is first.
    `attrs["pairs"]` holds the mean for each two models.
    """
    if len(spaces) < 2 or n < 1 or not 1 <= words <= limits.OVERLAP_WORDS:
        raise InputError(f"Give two or more models, and 1 to {limits.OVERLAP_WORDS:,} words.")
    shared = shared_words(list(spaces.values()))
    total, shared = len(shared), shared[:words]
    if len(shared) < 3:
        raise InputError(
            f"These models have {len(shared)} words in common, too few to compare. "
            "Choose models of the same language, or translate between them."
        )
    n, steps = min(n, (len(shared) - 1) // 2), np.linspace(0, 1, len(spaces) + 1).tolist()
    near = [
        nearest_rows(space.unit(rows_of(space, shared)), n, part(progress, *steps[i : i + 2]))
        for i, space in enumerate(spaces.values())
    ]
    pairs, overlaps = np.eye(len(spaces)), []
    for i, j in combinations(range(len(spaces)), 2):
        overlaps.append((near[i][:, :, None] == near[j][:, None, :]).sum(axis=(1, 2)) / n)
        pairs[i, j] = pairs[j, i] = overlaps[-1].mean()
    table = pd.DataFrame({"word": shared, "overlap": np.mean(overlaps, axis=0)})
    table["rank"] = table.index + 1
    for name, rows in zip(spaces, near, strict=True):
        table[f"near in {name}"] = [
            ", ".join(shared[i] for i in row) for row in rows[:, :5].tolist()
        ]
    table = table.sort_values("overlap", kind="stable", ignore_index=True)
    table.attrs = {
        "pairs": pairs.tolist(),
        "n": n,
        "shared": total,
        "chance": n / (len(shared) - 1),
    }
    return table


def aligned_map(alignments: Mapping[str, Alignment], words: Sequence[str]) -> pd.DataFrame:
    """model, word, x, y on one map, for models that were each aligned to the same target."""
    labels, vectors = [], []
    for name, alignment in alignments.items():
        source = alignment.source
        rows = [source.row(word) for word in words]
        vectors.append(source.vectors[rows] @ alignment.rotation())
        labels += [(name, word) for word in words]
    table = pd.DataFrame(labels, columns=["model", "word"])
    table[["x", "y"]] = project(np.vstack(vectors), "mds" if len(table) <= 200 else "pca").points
    return table
