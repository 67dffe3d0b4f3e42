"""A matrix from a spreadsheet: a word in each row, and a column for each context.

Also the long form, in which each row holds a word, a context and a count.
"""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from semantics import limits
from semantics.corpus.files.decode import decode
from semantics.corpus.files.header import find_start
from semantics.corpus.files.rows import SAMPLE, Row, split_rows
from semantics.corpus.files.sheets import is_workbook
from semantics.corpus.files.tables import read_rows
from semantics.errors import InputError
from semantics.progress import Progress
from semantics.storage.formats.rows import LARGEST, shown

_CORNER = re.compile(r"|.*\b(word|term|token|target|lemma|type)s?\b.*", re.I)
_NUMERIC = re.compile(r"[-+−]?[.,]?\d[\d.,'’\s]*([eE][-+]?\d+)?")
_GROUPS = {mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+") for mark in ".,"}
_PIECE = 1 << 21  # characters that become cells at one time


class Table(NamedTuple):
    words: list[str]
    contexts: list[str]
    values: Any  # sparse, with a row for each of `words`, which may repeat
    lines: list[int]
    notes: list[str]


def read_matrix(name: str, data: bytes, progress: Progress) -> Table:
    rows = _rows(name, data, progress)
    sample = list(islice(rows, SAMPLE))
    if not sample:
        raise InputError(f"“{name}” is empty. Choose another file.")
    start = find_start(sample)
    notes = [f"The title or comments above line {sample[start].line} were left out."] * (start > 0)
    sample = sample[start:]
    top, below = sample[0].cells, sample[1:] or sample
    labels = _label_columns(below)
    word, first = labels[0], labels[-1] + 1
    if all(len(row.cells) == len(top) + 1 and row.cells[-1] for row in below):
        top = ["", *top]  # R writes no name above the words
    headed = not _is_data(top, first)
    width = max(i + 1 for i, cell in enumerate(top) if cell)
    width = width if headed else max(width, len(top))
    if width <= first:
        raise InputError(
            f"“{name}” has no columns of numbers. Put the words in the first column, and name a "
            "context at the top of each of the others."
        )
    contexts = [
        top[i] if headed and i < len(top) and top[i] else f"column {i - first + 1}"
        for i in range(first, width)
    ]
    numbers = _Numbers(sample[headed:], first)
    words, pairs, lines, columns, values = [], [], [], [], []
    for line, cells in chain(sample[headed:], rows):
        if cells == top and headed:
            continue  # joined files repeat their header
        if len(cells) < width and cells[0].startswith("#"):
            continue
        if len(cells) < width or any(cells[width:]):
            raise InputError(
                f"Line {line:,} has {len(cells):,} cells, but the table has {width:,} columns. "
                "Correct or remove it."
            )
        row = numbers.read(cells[first:width], line)
        columns.append(np.flatnonzero(row).astype(np.int32))
        values.append(row[columns[-1]])
        words.append(cells[word])
        pairs.append(cells[first - 1])
        lines.append(line)
        if len(words) > limits.TABLE_ROWS or len(words) * width > limits.DENSE_CELLS:
            raise InputError(
                f"The table is past the limit of {limits.TABLE_ROWS:,} rows or "
                f"{limits.DENSE_CELLS:,} cells. Use a part of it."
            )
    if not words:
        raise InputError(f"“{name}” has a header but no rows. Choose another file.")
    starts = np.cumsum([0, *map(len, values)])
    indices = np.concatenate(columns)
    if len(labels) > 1:
        if len(contexts) > 1:
            raise InputError(
                "The table has two columns of words and several of numbers. Keep one column of "
                "words, or just three columns: word, context and count."
            )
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
    text, start, line = decode(data), 0, 0
    spaced = not re.search(r"[\t;|,]", text[:_PIECE])
    while start < len(text):
        progress(start / len(text), "Reading rows")
        piece = text[start : text.find("\n", start + _PIECE) + 1 or len(text)]
        for row in split_rows(piece, " " if spaced else None):
            yield Row(line + row.line, row.cells)
        start, line = start + len(piece), line + piece.count("\n")


def _label_columns(rows: list[Row]) -> list[int]:
    """The column of words, and the next if it too is text. Row numbers are passed over."""

    def is_text(column: int) -> bool:
        cells = [cell for row in rows for cell in row.cells[column : column + 1] if cell != "-"]
        return sum(bool(c) and not _NUMERIC.fullmatch(c) for c in cells) * 2 > len(rows)

    margin = min(next(i for i, cell in enumerate(row.cells) if cell) for row in rows)
    word = margin + (not is_text(margin) and is_text(margin + 1))
    return [word, word + 1] if is_text(word + 1) else [word]


def _is_data(top: list[str], first: int) -> bool:
    """Whether the first row is a word and its numbers. Years under "word" are a header."""
    cells = [cell for cell in top[first:] if cell]
    if not cells or not all(_NUMERIC.fullmatch(cell) for cell in cells):
        return False
    if not all(cell.isdecimal() for cell in cells) or len(set(cells)) < len(cells):
        return bool(top[first - 1])
    steps = np.diff([float(cell) for cell in cells])
    years = len(cells) > 1 and all(1000 <= int(c[:9]) <= 2100 for c in cells) and min(steps) > 0
    return not (_CORNER.fullmatch(top[first - 1]) or years)


class _Numbers:
    """Reads cells as a spreadsheet shows them: 1,234 or 1 234 or 0,5."""

    def __init__(self, sample: list[Row], first: int) -> None:
        cells = [(r.line, c) for r in sample for c in r.cells[first:][:SAMPLE] if not c.isdecimal()]
        cells = [(line, cell) for line, cell in cells if _NUMERIC.fullmatch(cell)]
        points = {  # the marks that are surely decimal points
            cell[max(cell.rfind("."), cell.rfind(","))]
            for _, cell in cells
            if re.search("[.,]", cell) and not any(g.fullmatch(cell) for g in _GROUPS.values())
        }
        self._comma = points == {","}
        self._blanks = 0
        dotted = [(line, cell) for line, cell in cells if "." in cell]
        if (
            dotted
            and not points
            and len(cells) < sum(len(r.cells[first:][:SAMPLE]) for r in sample)
        ):
            line, cell = dotted[0]
            raise InputError(
                f"Line {line:,} has {shown(cell)}, in which the dot may be a decimal point or may "
                "mark thousands. Save the numbers without thousands separators."
            )

    def read(self, cells: list[str], line: int) -> np.ndarray:
        try:
            if self._comma:
                raise ValueError
            row = np.array(cells, np.float64)
        except ValueError:
            row = np.array([self._one(cell) for cell in cells])
        if not (usable := np.abs(row) < LARGEST).all():
            raise InputError(
                f"Line {line:,} has {shown(cells[usable.argmin()])} where a number should be. "
                "Correct it, or put 0."
            )
        return row

    def _one(self, cell: str) -> float:
        if cell in ("", "-"):
            self._blanks += 1
            return 0
        mark = "." if self._comma else ","
        whole, point, fraction = re.sub(r"(?<=\d)['’\s](?=\d{3})", "", cell).partition(
            "," if self._comma else "."
        )
        whole = whole.replace("−", "-")
        if mark in whole and not _GROUPS[mark].fullmatch(whole):
            return np.nan
        try:
            return float(whole.replace(mark, "") + "." * bool(point) + fraction)
        except ValueError:
            return np.nan

    def notes(self) -> list[str]:
        return [f"Empty cells ({self._blanks:,}) were read as 0."] * bool(self._blanks)
