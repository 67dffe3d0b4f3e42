"""Tables that hold their own vectors: as a column of lists, or as a column for each dimension."""

import io
import json
import re
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from semantics.errors import InputError, listed
from semantics.files.columns import MISSING, NUMBER
from semantics.files.decode import decode
from semantics.files.header import Style
from semantics.files.records import read_records
from semantics.files.sheets import is_workbook
from semantics.files.tables import Table, TableReader
from semantics.files.unpack import Member
from semantics.limits import Limits
from semantics.storage.imported import Request
from semantics.storage.items import (
    UNNAMED,
    Items,
    empty_note,
    numbered_run,
    uneven,
    vector_column,
    with_numbers,
)
from semantics.storage.number_lists import VECTOR, NumberLists, holds_lists
from semantics.storage.parquet import read_parquet_items

JSON = re.compile(r"\.(json|jsonl|ndjson)$", re.I)
TABLE = re.compile(r"\.(csv|xls[xm]?|ods|parquet|pq|json|jsonl|ndjson)$", re.I)
START = 1 << 20  # bytes by which a file is known
_LIST = re.compile(rb'(["\t]|": ?)\[ *-?\d[\d.eE+-]*(, ?|\s+)-?\d')
_OBJECT = re.compile(r"\s*\{")
_CUT = re.compile(rb"\[\s*-?\d\.\d[-+\d.eE,\s]{0,200}\.\.\.")
_NUMBERS = r"^[({]?\s*((?:-?\d[-+\d.eE]*,?\s+|-?\d*\.[-+\deE]+,){4,}[-+\d.eE]+)\s*[)}]?$"


def is_table(name: str, start: bytes) -> bool:
    """Known by its name, by a list in a cell of its own, or by cells with tabs between them.

    Lines of a word and its numbers are left to the faster reader of word2vec's format.
    """
    if start.startswith(b"PAR1") or TABLE.search(name) or _LIST.search(start):
        return True
    rows = [line.split("\t") for line in start.decode(errors="replace").splitlines()[:50]]
    texts = [" ".join(cell for cell in row if not NUMBER.fullmatch(cell)) for row in rows]
    phrases = sum(len(r) > 2 and " " in text.strip() for r, text in zip(rows, texts, strict=True))
    return any(map(_names_dimensions, rows[:1])) or 2 * phrases > len(rows)


def read_items(
    member: Member, request: Request, limits: Limits, vectors: str | None, **options: Any
) -> Items:
    """`vectors` names the column of lists. The options are a TableReader's."""
    with member.open() as (file, _):
        start = file.read(START)
        is_parquet = start.startswith(b"PAR1")
        if is_parquet and (items := read_parquet_items(file, request, limits, vectors)):
            return items
    is_json = JSON.search(member.name) or re.match(rb'\s*(\[\s*)?\{\s*"', start)
    if holds_lists(start) and not (is_parquet or is_workbook(start)):
        lists = NumberLists(member, request, limits.text_bytes)
        if is_json:
            cells, notes = _json_cells(decode(lists.text, request.encoding))
        else:
            cells, notes = _table_cells(lists.text, encoding=request.encoding, **options)
        if found := _vector_columns(cells):
            return _from_lists(cells, found, lists, request, vectors, notes)
    if _CUT.search(start):
        raise InputError(
            "Its vectors are cut short by “...”, as NumPy and pandas print long arrays, so most of "
            "their numbers are lost. Save it as Parquet, or call .tolist() on each vector first."
        )
    if is_json:
        raise InputError('It has no lists of numbers. Give vectors as in {"cat": [0.1, 0.5]}.')
    reader = TableReader(_style(), request.encoding, limits=limits, **options)
    table = reader.read(member.read(limits.text_bytes, progress=request.progress))
    if numbered_run(list(table.cells.columns)) or not (text := _with_brackets(table.cells)):
        return _from_columns(table, request)
    lists = NumberLists(Member("", len(text), partial(io.BytesIO, text)), request, len(text) * 9)
    cells, notes = _table_cells(lists.text, encoding="utf-8")
    if not (found := _vector_columns(cells)):
        return _from_columns(table, request)
    return _from_lists(cells, found, lists, request, vectors, notes)


def _names_dimensions(cells: list[str]) -> bool:
    """Whether a row numbers the columns. A short one, such as "cat 1 2 3", may be a vector."""
    run = numbered_run(cells)
    return bool(run) and (len(run) > 7 or not run[0].isdigit() or not cells[0])


def _style() -> Style:
    from semantics.storage.counts import STYLE  # it needs SciPy

    return STYLE._replace(names=lambda cells: _names_dimensions(cells) or STYLE.names(cells))


def _with_brackets(cells: pd.DataFrame) -> bytes:
    """A table with lists as CSV. Lists that had other brackets, or none, get square ones."""

    def bracketed(part: pd.DataFrame) -> bytes:
        part = part.apply(lambda column: column.str.replace(_NUMBERS, r"[\1]", regex=True))
        return part.to_csv(index=False).encode()

    return bracketed(cells) if holds_lists(bracketed(cells.head(20))) else b""


def _from_lists(
    cells: pd.DataFrame,
    found: list[str],
    lists: NumberLists,
    request: Request,
    vectors: str | None,
    notes: list[str],
) -> Items:
    column = vector_column(found, vectors, notes)
    cells = cells.head(request.words or len(cells))
    is_empty = cells[column].str.lower().isin([*MISSING, "[]"])
    if (wrong := ~is_empty & ~cells[column].str.fullmatch(VECTOR)).any():
        raise uneven(cells.index.name, wrong.idxmax(), lists.dimensions)
    cells = cells[~is_empty]
    others = pd.DataFrame(
        {n: lists.restored(cells[n]) for n in cells if n not in found}, cells.index
    )
    notes += empty_note(int(is_empty.sum()))
    return Items(with_numbers(others), lists.vectors(cells[column]), notes)


def _vector_columns(cells: pd.DataFrame) -> list[str]:
    """Those in which many of the filled cells are vectors."""
    return [n for n, c in cells.items() if c.str.fullmatch(VECTOR).sum() > (c != "").sum() / 4]


def _table_cells(text: bytes, **options: Any) -> tuple[pd.DataFrame, list[str]]:
    """The first row names the columns unless it holds a vector."""
    header = options.pop("header", None)
    table = TableReader(header=bool(header), **options).read(text)
    if header is None and not table.cells.iloc[0].str.fullmatch(VECTOR).any():
        table = TableReader(header=True, **options).read(text)
    # A label that looks like a formula is saved with an apostrophe before it.
    cells = table.cells.apply(lambda column: column.str.replace(r"^'([-=+@])", r"\1", regex=True))
    return cells, table.notes


def _json_cells(text: str) -> tuple[pd.DataFrame, list[str]]:
    """Records; or one object, with a vector for each label or a list for each column."""
    pairs: list[tuple[str, Any]] = []
    with suppress(ValueError, RecursionError):  # as pairs, since a label may repeat
        pairs = (
            json.loads(text, object_pairs_hook=list, strict=False) if _OBJECT.match(text) else []
        )
    lists = {name: cells for name, cells in pairs if isinstance(cells, list) and cells}
    counts = [len(cells) for cells in lists.values() if re.fullmatch(VECTOR, json.dumps(cells[0]))]
    if lists and all(cell is None or _is_flat(cell) for _, cell in pairs):
        text = json.dumps([{UNNAMED: label, "vector": vector} for label, vector in pairs])
    elif counts and counts[0] > 1:
        whole = json.loads(text, strict=False)
        columns = {name: whole[name] for name, cells in lists.items() if len(cells) == counts[0]}
        rows = zip(*columns.values(), strict=False)
        text = json.dumps([dict(zip(columns, row, strict=True)) for row in rows])
    cells, notes = read_records(text)
    return cells.set_axis(pd.RangeIndex(1, len(cells) + 1, name="record")), notes


def _is_flat(cell: Any) -> bool:
    return isinstance(cell, list) and all(isinstance(n, int | float | None) for n in cell)


def _from_columns(table: Table, request: Request) -> Items:
    """A spreadsheet with a column for each dimension."""
    from semantics.storage.counts import number_columns, roles

    cells = table.cells.head(request.words or len(table.cells))
    is_bare = all(NUMBER.fullmatch(cell) for cell in cells.iloc[0]) and not table.header
    dimensions = numbered_run(list(cells.columns)) or (list(cells) if is_bare else roles(cells)[1])
    vectors, done = np.empty((len(cells), len(dimensions)), "f4"), 0
    for block in number_columns(cells[dimensions], table.notes, request.progress):
        vectors[:, done : done + len(block)] = block.T
        done += len(block)
    if table.header:
        table.notes.append(f"The dimensions are the columns {listed(dimensions, 3)}.")
    return Items(with_numbers(cells.drop(columns=dimensions)), vectors, table.notes)
