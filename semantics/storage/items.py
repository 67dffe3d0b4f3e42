"""Items with their vectors and other columns, as a Space. An item may be a sentence or a product.

The Space's `metadata` has a row for each, with the label first, as it was written. Its `words` are
those labels on one line, cut if they are very long, and numbered if they repeat.
"""

import re
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from semantics import limits
from semantics.errors import InputError, Unclear, listed, shown
from semantics.files.columns import TEXT_NAME, find_column, text_columns, typed
from semantics.files.documents import distinct
from semantics.files.metadata import as_text
from semantics.space import WORD_COLUMN, Recipe, Space
from semantics.storage.imported import first_unusable, name_of

_LABEL = re.compile(r"(word|token|term|(\w+[ _])?name|title)s?", re.I)
_TAG = re.compile(r"(label|item|key)s?", re.I)
_VECTOR = re.compile(r"embed|vec", re.I)
_COUNT = re.compile(r"count|freq(uency)?", re.I)
_ROW_NUMBERS = re.compile(r"column \d+|Unnamed: 0|__index_level_0__|index")


class Items(NamedTuple):
    table: pd.DataFrame  # a row for each vector. Its index is what a message calls the row.
    vectors: np.ndarray
    notes: list[str]


def as_space(file: str, items: Items, label: str | None = None) -> Space:
    """`label` is the column that names the items."""
    table, vectors, notes = items.table, items.vectors, list(items.notes)
    step = 10_000  # rows at a time, so that the vectors are not copied
    for start in range(0, len(vectors), step):
        if (row := first_unusable(vectors[start : start + step])) is not None:
            raise InputError(
                f"The vector in {table.index.name or 'row'} {table.index[start + row]:,} has NaN, "
                "an infinity or something else that is not a number. Correct it, or remove it."
            )
    if not vectors.any():
        raise InputError("The file holds no vectors, or only zeros. Choose another.")
    table = _labeled(table.reset_index(drop=True), label, notes)
    labels = as_text(table.iloc[:, 0]).tolist()
    words = item_words(labels)
    if repeats := len(labels) - len(set(labels)):
        notes.append(f"Labels that repeat ({repeats:,}) are numbered, as in “… (2)”.")
    recipe = Recipe(method="imported", file=PurePath(file).name, notes=notes)
    return Space(words, vectors, recipe, _counts(table), name=name_of(file), metadata=table)


def item_words(labels: list[str]) -> list[str]:
    return distinct([_name(label) for label in labels])


def label_table(labels: list[str]) -> pd.DataFrame:
    """Labels that came with no name for their column. Different single words are a vocabulary."""
    are_words = len(set(labels)) == len(labels) and not any(" " in label for label in labels)
    return pd.DataFrame({"word" if are_words else "label": pd.array(labels, dtype="str")})


def with_numbers(cells: pd.DataFrame) -> pd.DataFrame:
    """A table of text, with its columns of numbers as numbers. Words such as 1984 stay text."""
    columns = {n: c if WORD_COLUMN.fullmatch(n) else typed(c) for n, c in cells.items()}
    return pd.DataFrame(columns, cells.index)


def _labeled(table: pd.DataFrame, label: str | None, notes: list[str]) -> pd.DataFrame:
    """The table with its labels first, and without the row numbers that pandas saves."""
    numbers = np.arange(len(table))
    unwanted = [n for n in table if _ROW_NUMBERS.fullmatch(n) and np.array_equal(table[n], numbers)]
    table = table.drop(columns=unwanted)
    if table.columns.empty:
        notes.append("The vectors have no labels, so they are numbered. Give a file of labels too.")
        return pd.DataFrame({"label": [f"item {number + 1}" for number in numbers]})
    if (first := find_column(table, label) if label else _label_column(table)) is None:
        raise InputError(
            f"There is no column {shown(str(label))}. Use one of: {listed(list(table.columns))}."
        )
    if others := [name for name in table if name != first]:
        notes.append(f"The labels are from “{first}”. The other columns are {listed(others)}.")
    return table[[first, *others]]


def _label_column(table: pd.DataFrame) -> str:
    """Of the columns of text that tell the items apart best, one with a usual name.

    So a column "label" that holds a few classes loses to the texts beside it.
    """
    texts = table.select_dtypes("str").fillna("")
    variety = {name: texts[name].nunique() for name in text_columns(texts)}
    varied = [name for name, count in variety.items() if 2 * count > max(variety.values())]
    named = [*filter(_LABEL.fullmatch, varied), *filter(TEXT_NAME.search, varied)]
    named += filter(_TAG.fullmatch, varied)
    return next(iter([*named, *varied, *filter(_TAG.fullmatch, table), *table]))


def _name(label: str) -> str:
    if len(label) > limits.LABEL_LETTERS:
        label = label[: limits.LABEL_LETTERS - 1].rstrip() + "…"
    return re.sub(r" *[\r\n\t]\s*", " ", label).strip(" ") or "(blank)"


def _counts(table: pd.DataFrame) -> np.ndarray | None:
    """How often each word occurred, if the table is a vocabulary that says so."""
    if WORD_COLUMN.fullmatch(table.columns[0]):
        for name in filter(_COUNT.fullmatch, table.columns):
            if table[name].dtype.kind == "i" and table[name].min() >= 0:
                return table[name].to_numpy(np.int64)
    return None


def numbered_run(names: Sequence[str]) -> list[str]:
    """The most columns that are numbered in order, such as dim_0, dim_1 and dim_2, if any are."""
    runs: dict[str, list[str]] = {}
    for name in names:
        stem = name.rstrip("0123456789")
        if stem not in (name, "column "):  # a table's reader gives that name where there is none
            runs.setdefault(stem, []).append(name)
    run = max(runs.values(), key=len, default=[])
    return run if len(run) > 2 else []


def vector_column(found: list[str], wanted: str | None, notes: list[str]) -> str:
    if not found:
        raise InputError(
            'No column holds the vectors. Put each list in a cell of its own, in "quote marks".'
        )
    if wanted is not None and wanted not in found:
        raise InputError(f"{shown(wanted)} is no column of vectors. Use one of: {listed(found)}.")
    likely = [wanted] if wanted else list(filter(_VECTOR.search, found)) or found
    if len(likely) > 1:
        raise Unclear(
            f"Several columns hold vectors: {listed(likely)}. Choose one.",
            {"vectors": {name: name for name in likely}},
        )
    if others := [name for name in found if name != likely[0]]:
        notes.append(f"The vectors are from “{likely[0]}”, and not from {listed(others)}.")
    return likely[0]


def uneven(unit: Any, number: Any, dimensions: int) -> InputError:
    return InputError(
        f"The vector in {unit} {number:,} is not a list of {dimensions:,} numbers, as the others "
        "are. Correct it, or remove it."
    )


def empty_note(count: int) -> list[str]:
    return [f"Rows with no vector were left out ({count:,})."] if count else []
