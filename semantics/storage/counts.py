"""A matrix from a spreadsheet, as a Space of counts that `build` can reweight.

It has a word in each row and a column for each context. In the long form, each row holds a word, a
context and a count.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from semantics.errors import InputError, naming, shown
from semantics.files.columns import decimal_mark, is_numeric, to_numbers
from semantics.files.header import Style
from semantics.files.rows import SAMPLE
from semantics.files.tables import TableReader
from semantics.files.unpack import File, Source, one_file
from semantics.limits import DEFAULT, Limits
from semantics.progress import Progress, part, silent
from semantics.space import Recipe, Space
from semantics.storage.imported import LARGEST, name_of, repeats_note

_TOTAL = re.compile(r"(grand |row |column )?(totals?|sum|all):?|count\(.*\)|", re.I)

_CORNER = re.compile(r".*\b(word|term|token|target|lemma|type|doc|document)s?\b.*", re.I)
_UNNAMED = re.compile(r"column \d+")


def read_counts(
    source: Source,
    *,
    member: str | None = None,
    limits: Limits = DEFAULT,
    progress: Progress = silent,
    **options: Any,
) -> Space:
    """Words go down and contexts go across; or each row is a word, a context and a count."""
    file = one_file(source, limits.text_bytes, member)
    words, contexts, table, lines, notes = read_matrix(file, progress, limits=limits, **options)
    if not table.nnz:
        raise InputError("Every count in the table is 0. Choose another file.")
    if table.data.min() < 0:
        row = int(table.tocoo().row[table.data < 0][0])
        raise InputError(
            f"Line {lines[row]:,} has a negative number, so this is not a table of counts. "
            "Import it as word vectors instead."
        )
    if _ends_in_total(words, table):
        notes.append(f"The last row, {shown(words[-1])}, is a total, and was left out.")
        words, table = words[:-1], table[:-1]
    if _ends_in_total(contexts, table.T.tocsr()):
        notes.append(f"The last column, {shown(contexts[-1])}, is a total, and was left out.")
        contexts, table = contexts[:-1], table[:, :-1]
    if "" in words:
        raise InputError(f"Line {lines[words.index('')]:,} has no word. Add one, or remove it.")

    index = {word: row for row, word in enumerate(dict.fromkeys(words))}
    if len(index) < len(words):
        if np.diff(table.indptr).max() > 1:  # in the long form, words are meant to repeat
            notes += repeats_note(words, "had their rows added up")
        cells = table.tocoo()
        rows = np.array([index[word] for word in words])[cells.row]
        table = sparse.csr_array((cells.data, (rows, cells.col)), (len(index), len(contexts)))
    recipe = Recipe(method="counts", file=file.name, notes=notes)
    return Space(list(index), table, recipe, contexts=contexts, name=name_of(file.name))


def _ends_in_total(names: list[str], table: sparse.csr_array) -> bool:
    if len(names) < 3 or not _TOTAL.fullmatch(names[-1]):
        return False
    return np.allclose(table[:-1].sum(axis=0), table[[-1]].toarray()[0], rtol=1e-9)


class Matrix(NamedTuple):
    words: list[str]
    contexts: list[str]
    values: Any  # sparse, with a row for each of `words`, which may repeat
    lines: list[int]
    notes: list[str]


def read_matrix(file: File, progress: Progress, **options: Any) -> Matrix:
    """The options are a TableReader's."""
    with naming(file.name):
        table = TableReader(STYLE, progress=part(progress, 0, 0.6), **options).read(file.data)
        cells, notes = table.cells, table.notes
        (word, *texts), contexts = roles(cells)
        blocks = number_columns(cells[contexts], notes, part(progress, 0.6, 1))
        values = sparse.vstack(list(map(sparse.csr_array, blocks))).T.tocsr()
    if texts and len(contexts) == 1:
        places, names = pd.factorize(cells[texts.pop(0)])
        cell, shape = values.tocoo(), (len(cells), len(names))
        values = sparse.csr_array((cell.data, (cell.row, places[cell.row])), shape)
        contexts = list(names)
    else:
        contexts = [
            f"column {n}" if _UNNAMED.fullmatch(c) else c for n, c in enumerate(contexts, 1)
        ]
    if texts:
        notes.append(f"Columns of text were left out: {', '.join(map(shown, texts[:5]))}.")
    kept = np.flatnonzero((cells[word] != "") | (np.diff(values.indptr) > 0))
    words = cells[word].iloc[kept].str.normalize("NFC")
    return Matrix(words.tolist(), contexts, values[kept], words.index.tolist(), notes)


def _are_numbered(cells: list[str]) -> bool:
    """Whether numbers in the first row name the columns: years, or any that follow "word"."""
    corner, *names = list(filter(None, cells))
    if not all(map(str.isdecimal, names)) or len(set(names)) < len(names):
        return False
    years = len(names) > 1 and all(re.fullmatch(r"(1\d|20)\d\d", name) for name in names)
    return bool(_CORNER.fullmatch(corner)) or (years and names == sorted(names))


STYLE = Style(_are_numbered, words=True, matrix=True)


def roles(cells: pd.DataFrame) -> tuple[list[str], list[str]]:
    """The columns of text, the words' first, and those of numbers."""
    names, sample = list(cells.columns), cells.head(SAMPLE)
    # One stray word among numbers is a mistake, which is reported later.
    filled = [name for name in names if set(sample[name]) - {"", "-"}]
    texts = [name for name in filled if not is_numeric(sample[name].tolist(), 0.49)]
    texts = texts or list(filter(_CORNER.fullmatch, names[:1]))
    # Before the words, a column with no name holds row numbers.
    before = names[: names.index(texts[0])] if texts else []
    unwanted = {*texts, *(n for n in before if _UNNAMED.fullmatch(n) or n.lower() in ("#", "id"))}
    numbers = [name for name in names if name not in unwanted]
    if not numbers or not texts:
        raise InputError(
            f"It has no {'column of words' if numbers else 'columns of numbers'}. Put the "
            "words in the first column, and name a context at the top of each of the others."
        )
    return texts, numbers


def number_columns(
    cells: pd.DataFrame, notes: list[str], progress: Progress
) -> Iterator[np.ndarray]:
    """A few columns at a time, each as a row. The first cells settle the decimal mark."""
    sample = pd.concat([column.head(SAMPLE) for _, column in cells.iloc[:, :SAMPLE].items()])
    dotted, point = sample[sample.str.contains(".", regex=False)], decimal_mark(sample)
    if not point and 0 < len(dotted) < len(sample):
        raise InputError(
            f"Line {dotted.index[0]:,} has {shown(dotted.iloc[0])}, in which the dot may be a "
            "decimal point or may mark thousands. Save the numbers without thousands separators."
        )
    blanks, step = 0, max(1_000_000 // len(cells), 1)
    for start in range(0, cells.shape[1], step):
        progress(start / cells.shape[1], "Reading numbers")
        written = pd.concat([column for _, column in cells.iloc[:, start : start + step].items()])
        blank = written.isin(["", "-"]).to_numpy()
        numbers = np.where(blank, 0, to_numbers(written, point or "."))
        if not (usable := np.abs(numbers) < LARGEST).all():
            line, cell = next(written[~usable].items())
            raise InputError(
                f"Line {line:,} has {shown(cell)} where a number should be. Correct it, or put 0."
            )
        yield numbers.reshape(-1, len(cells))
        blanks += blank.sum()
    if blanks:
        notes.append(f"Empty cells ({blanks:,}) were read as 0.")
