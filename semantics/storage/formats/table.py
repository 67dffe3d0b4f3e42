"""A matrix from a spreadsheet: a word in each row, and a column for each context.

Also the long form, in which each row holds a word, a context and a count.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from semantics import limits
from semantics.errors import InputError
from semantics.files.decode import decode
from semantics.files.header import MISSING, find_start
from semantics.files.rows import SAMPLE, Row, split_rows
from semantics.files.sheets import is_workbook
from semantics.files.tables import read_rows
from semantics.progress import Progress
from semantics.storage.formats.cells import NUMERIC, Numbers
from semantics.storage.formats.rows import shown

_CORNER = re.compile(r"|.*\b(word|term|token|target|lemma|type)s?\b.*", re.I)
_FENCE = re.compile(r"^```\w*$", re.M)  # around a table that was copied from a README
_PIECE = 1 << 21  # characters that become cells at one time


class Table(NamedTuple):
    words: list[str]
    contexts: list[str]
    values: Any  # sparse, with a row for each of `words`, which may repeat
    lines: list[int]
    notes: list[str]


class _Layout(NamedTuple):
    body: list[Row]  # the rest of the sample
    header: list[str]
    width: int
    word: int  # this and the next two are column numbers
    context: int | None  # in the long form
    numbers: list[int]
    notes: list[str]


def read_matrix(name: str, data: bytes, progress: Progress) -> Table:
    rows = _rows(name, data, progress)
    body, header, width, word, context, wanted, notes = _layout(name, list(islice(rows, SAMPLE)))
    sample = [(r.line, r.cells[i]) for r in body for i in wanted[:SAMPLE] if i < len(r.cells)]
    numbers = Numbers(sample)
    words, pairs, lines, columns, values = [], [], [], [], []
    for line, cells in chain(body, rows):
        if cells == header or (len(cells) < width and cells[0].startswith("#")):
            continue  # joined files repeat their header
        if len(cells) < width or any(cells[width:]):
            raise InputError(
                f"Line {line:,} has {len(cells):,} cells, but the table has {width:,} columns. "
                "Correct or remove it."
            )
        row = numbers.read([cells[i] for i in wanted], line)
        if not cells[word] and not row.any():
            continue
        columns.append(np.flatnonzero(row).astype(np.int32))
        values.append(row[columns[-1]])
        words.append(unicodedata.normalize("NFC", cells[word]))
        pairs.append(cells[context or 0])
        lines.append(line)
        if len(words) > limits.TABLE_ROWS or len(words) * width > limits.DENSE_CELLS:
            raise InputError(
                f"The table is past the limit of {limits.TABLE_ROWS:,} rows or "
                f"{limits.DENSE_CELLS:,} cells. Use a part of it."
            )
    if not words:
        raise InputError(f"“{name}” has a header but no rows. Choose another file.")
    starts, indices = np.cumsum([0, *map(len, values)]), np.concatenate(columns)
    contexts = [(header and header[i]) or f"column {n}" for n, i in enumerate(wanted, 1)]
    if context is not None:
        index = {context: i for i, context in enumerate(dict.fromkeys(pairs))}
        contexts, indices = list(index), np.repeat([index[p] for p in pairs], np.diff(starts))
    shape = len(words), len(contexts)
    matrix = sparse.csr_array((np.concatenate(values), indices, starts), shape=shape)
    return Table(words, contexts, matrix, lines, notes + numbers.notes())


def _rows(name: str, data: bytes, progress: Progress) -> Iterator[Row]:
    """A piece at a time: as Python strings, the cells take 20 times the size of the file."""
    if is_workbook(data):
        yield from read_rows(name, data)
        return
    text, start, line = _FENCE.sub("", decode(data)), 0, 0
    spaced = not re.search(r"[\t;|,]", text[:_PIECE])
    while start < len(text):
        progress(start / len(text), "Reading rows")
        piece = text[start : text.find("\n", start + _PIECE) + 1 or len(text)]
        for row in split_rows(piece, " " if spaced else None):
            yield Row(line + row.line, row.cells)
        start, line = start + len(piece), line + piece.count("\n")


def _layout(name: str, sample: list[Row]) -> _Layout:
    if len(sample) < 2:
        raise InputError(f"“{name}” has no rows below a header. Choose another file.")
    start = find_start(sample)
    while start + 2 < len(sample) and all(
        _only_names(row.cells) for row in sample[start : start + 2]
    ):
        start += 1  # of several header rows, the last names the columns
    notes = [f"The title or comments above line {sample[start].line} were left out."] * (start > 0)
    top, below = sample[start].cells, sample[start + 1 :] or sample[start:]
    if all(len(row.cells) == len(top) + 1 and row.cells[-1] for row in below):
        top = ["", *top]  # R writes no name above the words
    width = max(i + 1 for i, cell in enumerate(top) if cell)
    margin = min(
        next(i for i, cell in enumerate(row.cells) if cell) for row in [*below, sample[start]]
    )
    kinds = {
        i: _kind([row.cells[i] for row in below if i < len(row.cells)])
        for i in range(margin, width)
    }
    texts = [i for i, kind in kinds.items() if kind == "text"]
    word = texts[0] if texts else margin
    # Before the words, a column with no name holds row numbers.
    numbers = [
        i
        for i in kinds
        if i not in (*texts, word) and (i > word or top[i].lower() not in ("", "#", "id"))
    ]
    if not numbers or not (texts or (kinds[word] == "number" and _CORNER.fullmatch(top[word]))):
        raise InputError(
            f"“{name}” has no {'column of words' if numbers else 'columns of numbers'}. Put the "
            "words in the first column, and name a context at the top of each of the others."
        )
    header = [] if _is_data(top[word], [top[i] for i in numbers if top[i]]) else top
    context = texts[1] if len(texts) > 1 and len(numbers) == 1 else None
    if others := [shown(top[i]) for i in texts[1:] if i != context]:
        notes.append(f"Columns of text were left out: {', '.join(others[:5])}.")
    return _Layout(sample[start + bool(header) :], header, width, word, context, numbers, notes)


def _kind(cells: list[str]) -> str:
    """What most of a column holds. One stray word among numbers is a fault, to be named later."""
    kinds = Counter(
        "number" if NUMERIC.fullmatch(cell) else "text"
        for cell in cells
        if cell.lower() not in MISSING
    )
    return max(("empty", "number", "text"), key=kinds.__getitem__)


def _only_names(cells: list[str]) -> bool:
    names = [cell for cell in cells if cell.lower() not in MISSING]
    return len(names) > 1 and not any(map(NUMERIC.fullmatch, names))


def _is_data(corner: str, cells: list[str]) -> bool:
    """Whether the first row is a word and its numbers. Years, or numbers after "word", are not."""
    if not cells or not all(NUMERIC.fullmatch(cell) for cell in cells):
        return False
    if not all(cell.isdecimal() for cell in cells) or len(set(cells)) < len(cells):
        return bool(corner)
    years = len(cells) > 1 and all(re.fullmatch(r"(1\d|20)\d\d", cell) for cell in cells)
    return not (_CORNER.fullmatch(corner) or (years and cells == sorted(cells)))
