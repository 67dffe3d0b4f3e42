"""A matrix from a spreadsheet: a word in each row, and a column for each context.

Also the long form, in which each row holds a word, a context and a count.
"""

import re
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from semantics.errors import InputError
from semantics.files.header import Style
from semantics.files.numbers import decimal_mark, is_numeric, to_numbers
from semantics.files.rows import SAMPLE
from semantics.files.tables import TableReader
from semantics.files.unclear import naming, shown
from semantics.files.unpack import File
from semantics.progress import Progress, part
from semantics.storage.formats.rows import LARGEST

_CORNER = re.compile(r".*\b(word|term|token|target|lemma|type|doc|document)s?\b.*", re.I)
_UNNAMED = re.compile(r"column \d+")


class Matrix(NamedTuple):
    words: list[str]
    contexts: list[str]
    values: Any  # sparse, with a row for each of `words`, which may repeat
    lines: list[int]
    notes: list[str]


def read_matrix(file: File, progress: Progress, **options: Any) -> Matrix:
    """The options are a TableReader's."""
    style = Style(_are_numbered, words=True, matrix=True)
    with naming(file.name):
        table = TableReader(style, progress=part(progress, 0, 0.6), **options).read(file.data)
        cells, notes = table.cells, table.notes
        (word, *texts), contexts = _roles(cells.head(SAMPLE))
        values = _values(cells[contexts], notes, part(progress, 0.6, 1))
    if texts and len(contexts) == 1:
        places, names = pd.factorize(cells[texts.pop(0)])
        cell = values.tocoo()
        values = sparse.csr_array(
            (cell.data, (cell.row, places[cell.row])), (len(cells), len(names))
        )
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


def _roles(sample: pd.DataFrame) -> tuple[list[str], list[str]]:
    """The columns of text, the words' first, and those of numbers."""
    names = list(sample.columns)
    # One stray word among numbers is a fault, to be named later.
    texts = [n for n in names if any(cells := sample[n].tolist()) and not is_numeric(cells, 0.49)]
    texts = [n for n in texts if set(sample[n]) - {"", "-"}] or list(
        filter(_CORNER.fullmatch, names[:1])
    )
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


def _values(cells: pd.DataFrame, notes: list[str], progress: Progress) -> sparse.csr_array:
    """The table's first cells settle which mark is the decimal point."""
    sample = pd.concat([column.head(SAMPLE) for _, column in cells.iloc[:, :SAMPLE].items()])
    dotted, point = sample[sample.str.contains(".", regex=False)], decimal_mark(sample)
    if not point and 0 < len(dotted) < len(sample):
        raise InputError(
            f"Line {dotted.index[0]:,} has {shown(dotted.iloc[0])}, in which the dot may be a "
            "decimal point or may mark thousands. Save the numbers without thousands separators."
        )
    parts, blanks, step = [], 0, max(1_000_000 // len(cells), 1)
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
        parts.append(sparse.csr_array(numbers.reshape(-1, len(cells))))
        blanks += blank.sum()
    notes += [f"Empty cells ({blanks:,}) were read as 0."] * bool(blanks)
    return sparse.vstack(parts).T.tocsr()
