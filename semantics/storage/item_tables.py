"""Tables that hold their own vectors: as a column of lists, or as a column for each dimension."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from semantics.errors import InputError, listed
from semantics.files.columns import MISSING, NUMBER
from semantics.files.decode import decode
from semantics.files.header import Style
from semantics.files.records import read_records
from semantics.files.rows import SAMPLE
from semantics.files.sheets import is_workbook
from semantics.files.tables import Table, TableReader
from semantics.files.unpack import Member, check_size
from semantics.limits import Limits
from semantics.progress import silent
from semantics.storage.imported import Request, check_cells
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
_PART = 32_000_000  # bytes of a table that are read at one time
_CELL = 30  # bytes of each cell that do not count against the limit on text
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
    read_whole = partial(member.read, limits.text_bytes, progress=request.progress)
    is_whole = is_parquet or is_workbook(start) or b"\0" in start  # UTF-16 has zeros
    parts = iter([reader.read(read_whole())]) if is_whole else _parts(member, reader, request)
    table = next(parts)
    if numbered_run(list(table.cells.columns)) or not _with_brackets(table.cells.head(20)):
        return _from_columns(table, parts, request, limits)
    table = table if is_whole else reader.read(read_whole())
    text = _with_brackets(table.cells)
    lists = NumberLists(Member("", len(text), partial(io.BytesIO, text)), request, len(text) * 9)
    cells, notes = _table_cells(lists.text, encoding="utf-8")
    if not (found := _vector_columns(cells)):
        return _from_columns(table, [], request, limits)
    return _from_lists(cells, found, lists, request, vectors, notes)


def _parts(member: Member, reader: TableReader, request: Request) -> Iterator[Table]:
    """A table some rows at a time, since its cells as text take several times the file's size.

    Each part is read below the file's first rows, which settle its separator and its header.
    """
    top, lines, size, most = list[bytes](), 0, 0, reader.limits.text_bytes
    with member.open() as (file, done):
        while data := bytearray(file.read(_PART)):
            request.progress(done(), "Reading vectors")
            quotes = data.count(b'"')
            while line := file.readline(most):  # to the end of a row
                data += line
                check_size(len(data), most)
                if (quotes := quotes + line.count(b'"')) % 2 == 0:
                    break
            table = reader.read(b"".join([*top, data]))
            table.cells = table.cells[table.cells.index > len(top)]
            check_size(size := size + len(data) - _CELL * table.cells.size, most)
            table.cells.index += lines - len(top)
            lines += data.count(b"\n")
            top = top or bytes(data).splitlines(True)[: table.cells.index[:SAMPLE][-1] - 1]
            if len(table.cells):
                yield table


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


def _from_columns(first: Table, rest: Iterable[Table], request: Request, limits: Limits) -> Items:
    """A spreadsheet with a column for each dimension, from its first part and any others."""
    from semantics.storage.counts import number_columns, roles

    top, names = first.cells.head(request.words or SAMPLE), list(first.cells.columns)
    is_bare = all(NUMBER.fullmatch(cell) for cell in top.iloc[0]) and not first.header
    dimensions = numbered_run(names) or (names if is_bare else roles(top)[1])
    values, others, notes = bytearray(), [], list[str]()
    rows = size = blanks = 0
    for table in chain([first], rest):
        cells = table.cells.head(request.words - rows) if request.words else table.cells
        if list(cells.columns) != names:
            raise InputError(f"Its columns change after line {cells.index[0]:,}. Name them all.")
        check_cells(rows := rows + len(cells), len(dimensions), request)
        blocks = list(number_columns(cells[dimensions], blank := list[str](), silent))
        values += np.vstack(blocks, dtype="f4").T.tobytes()
        blanks += cells[dimensions].isin(["", "-"]).sum(axis=None) if blank else 0
        others.append(cells.drop(columns=dimensions))
        check_size(size := size + others[-1].memory_usage().sum(), limits.text_bytes)
        notes += [note for note in table.notes if note not in notes]
        if rows == request.words:
            break
    if blanks:
        notes.append(f"Empty cells ({blanks:,}) were read as 0.")
    if first.header:
        notes.append(f"The dimensions are the columns {listed(dimensions, 3)}.")
    vectors = np.frombuffer(values, "f4").reshape(rows, -1)
    return Items(with_numbers(pd.concat(others)), vectors, notes)
