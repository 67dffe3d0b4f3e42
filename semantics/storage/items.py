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

UNNAMED = "column 1"  # as a table's reader calls a column that has no name
_UNNAMED = re.compile(r"column \d+|Unnamed: 0|__index_level_0__|index|key|0|arr_\d")
_LABEL = re.compile(r"(word|token|term|(\w+[ _.])?name|(\w+\.)?title)s?", re.I)
_TAG = re.compile(r"(label|item|key|custom_id)s?", re.I)
_VECTOR = re.compile(r"embed|vec", re.I)
_COUNT = re.compile(r"count|freq(uency)?", re.I)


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
    table = table.reset_index(drop=True)
    for name in table.select_dtypes("str"):  # an accent may be stored apart from its letter
        table[name] = table[name].str.normalize("NFC")
    table = _labeled(table, label, notes)
    labels = as_text(table.iloc[:, 0]).tolist()
    words = item_words(labels)
    if repeats := len(labels) - len(set(labels)):
        notes.append(f"Labels that repeat ({repeats:,}) are numbered, as in “… (2)”.")
    recipe = Recipe(method="imported", file=PurePath(file).name, notes=notes)
    return Space(words, vectors, recipe, _counts(table), name=name_of(file), metadata=table)


def item_words(labels: list[str]) -> list[str]:
    return distinct([_name(label) for label in labels])


def with_numbers(cells: pd.DataFrame) -> pd.DataFrame:
    """A table of text, with its columns of numbers as numbers. Words such as 1984 stay text."""
    is_label = WORD_COLUMN.fullmatch if cells.shape[1] > 1 else bool
    return pd.DataFrame({n: c if is_label(n) else typed(c) for n, c in cells.items()}, cells.index)


def has_labels(table: pd.DataFrame) -> bool:
    """Whether a column tells the items apart, other than by their row numbers."""
    table = _without_row_numbers(table)
    return bool((table.nunique() >= min(len(table), 2)).any())


def _without_row_numbers(table: pd.DataFrame) -> pd.DataFrame:
    """pandas saves them unless it is told not to."""
    numbers = np.arange(len(table)).astype(str)
    unnamed = filter(_UNNAMED.fullmatch, table.columns)
    return table.drop(columns=[n for n in unnamed if np.array_equal(as_text(table[n]), numbers)])


def _labeled(table: pd.DataFrame, label: str | None, notes: list[str]) -> pd.DataFrame:
    """The table with its labels first."""
    if not label and not has_labels(table):
        notes.append("The vectors have no labels, so they are numbered. Give a file of labels too.")
        label = distinct([*table.columns, "label"])[-1]
        table = table.assign(**{label: [f"item {row + 1}" for row in range(len(table))]})
    table = _without_row_numbers(table)
    if (first := find_column(table, label) if label else _label_column(table)) is None:
        raise InputError(
            f"There is no column {shown(str(label))}. Use one of: {listed(list(table.columns))}."
        )
    if others := [name for name in table if name != first]:
        notes.append(f"The labels are from “{first}”. The other columns are {listed(others)}.")
    elif _UNNAMED.fullmatch(first):  # different single words are a vocabulary
        labels = as_text(table[first])
        are_words = labels.is_unique and not labels.str.contains(" ").any()
        return labels.to_frame("word" if are_words else "label")
    name = "label" if _UNNAMED.fullmatch(first) and "label" not in others else first
    return table[[first, *others]].rename(columns={first: name})


def _label_column(table: pd.DataFrame) -> str:
    """Of the columns of text that tell the items apart best, one with a usual name.

    So a column "label" that holds a few classes loses to the texts beside it. A column of texts
    wins over one of addresses or codes, however often its texts repeat.
    """
    variety = table.nunique()
    texts = text_columns(table.loc[:, variety > 1].select_dtypes("str").fillna(""))
    varied = [name for name in texts if 2 * variety[name] > variety[texts].max()]
    named = [*filter(_LABEL.fullmatch, varied), *filter(TEXT_NAME.search, varied)]
    named += [*filter(TEXT_NAME.search, texts), *filter(_TAG.fullmatch, varied)]
    return next(iter([*named, *varied, *filter(_TAG.fullmatch, table), str(variety.idxmax())]))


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
    """The most columns that are numbered from 0 or 1, such as dim_0, dim_1 and dim_2, in order."""
    runs: dict[str, list[str]] = {}
    for name in names:
        stem = name.rstrip("0123456789")
        if stem not in (name, "column "):  # a table's reader gives that name where there is none
            runs.setdefault(stem, []).append(name)
    stem, run = max(runs.items(), key=lambda each: len(each[1]), default=("", []))
    by_number = {name.removeprefix(stem).lstrip("0") or "0": name for name in run}
    numbers = [str(n + ("0" not in by_number)) for n in range(len(run))]
    return [by_number[n] for n in numbers] if len(run) > 2 and {*numbers} == {*by_number} else []


def vector_column(found: list[str], wanted: str | None, notes: list[str]) -> str:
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
