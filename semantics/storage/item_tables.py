"""Tables that hold their own vectors: as a column of lists, or as a column for each dimension."""

import io
import json
import re
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from semantics.errors import InputError
from semantics.files.columns import MISSING
from semantics.files.decode import decode
from semantics.files.records import read_records
from semantics.files.sheets import is_workbook
from semantics.files.tables import Table, TableReader
from semantics.files.unpack import Member
from semantics.limits import Limits
from semantics.storage.imported import Request
from semantics.storage.items import (
    Items,
    empty_note,
    label_table,
    numbered_run,
    uneven,
    vector_column,
    with_numbers,
)
from semantics.storage.number_lists import MARKED, NumberLists, holds_lists
from semantics.storage.parquet import read_parquet_items

JSON = re.compile(r"\.(json|jsonl|ndjson)$", re.I)
TABLE = re.compile(r"\.(csv|xls[xm]?|ods|parquet|pq|json|jsonl|ndjson)$", re.I)
_START = 1 << 20  # bytes in which a list is looked for
_LIST = re.compile(rb'(["\t]|": ?)\[ *-?\d[\d.eE+-]*(, ?-?\d|[ \d.eE+-]*\d *\])')


def is_table(member: Member) -> bool:
    """Known by its name, or by a list in quote marks or in a cell of its own."""
    with member.open() as (file, _):
        start = file.read(_START)
    return start.startswith(b"PAR1") or bool(TABLE.search(member.name) or _LIST.search(start))


def read_items(
    member: Member, request: Request, limits: Limits, vectors: str | None, **options: Any
) -> Items:
    """`vectors` names the column of lists. The options are a TableReader's."""
    with member.open() as (file, _):
        start = file.read(_START)
        is_parquet = start.startswith(b"PAR1")
        if is_parquet and (items := read_parquet_items(file, request, limits, vectors)):
            return items
    is_json = JSON.search(member.name) or re.match(rb'\s*(\[\s*)?\{\s*"', start)
    if is_parquet or is_workbook(start):  # its lists may be text
        cells = _read(member, request, limits, options).cells
        if holds_lists(cells.head(20).to_csv().encode()):
            text = cells.to_csv(index=False).encode()
            member, start = Member("cells", len(text), partial(io.BytesIO, text)), text[:_START]
            request, options = request._replace(encoding="utf-8"), {}
        else:
            start = b""
    if not holds_lists(start):
        if is_json:
            raise InputError('It has no lists of numbers. Give vectors as in {"cat": [0.1, 0.5]}.')
        return _from_columns(_read(member, request, limits, options), request)
    lists = NumberLists(member, request, limits.text_bytes)
    if is_json:
        cells, notes = _json_cells(decode(lists.text, request.encoding))
    else:
        cells, notes = _table_cells(lists.text, encoding=request.encoding, **options)
    if not is_json and not _marked_columns(cells) and numbered_run(list(cells.columns)):
        return _from_columns(_read(member, request, limits, options), request)  # as in "see [1, 2]"
    return _from_lists(cells, lists, request, vectors, notes)


def _read(member: Member, request: Request, limits: Limits, options: dict[str, Any]) -> Table:
    from semantics.storage.counts import STYLE  # it needs SciPy

    reader = TableReader(STYLE, request.encoding, limits=limits, **options)
    return reader.read(member.read(limits.text_bytes, progress=request.progress))


def _from_lists(
    cells: pd.DataFrame, lists: NumberLists, request: Request, vectors: str | None, notes: list[str]
) -> Items:
    found = _marked_columns(cells)
    column = vector_column(found, vectors, notes)
    cells = cells.head(request.words or len(cells))
    is_empty = cells[column].str.lower().isin([*MISSING, "[]"])
    if (wrong := ~is_empty & ~cells[column].str.fullmatch(MARKED)).any():
        raise uneven(cells.index.name, wrong.idxmax(), lists.dimensions)
    cells = cells[~is_empty]
    others = pd.DataFrame(
        {n: lists.restored(cells[n]) for n in cells if n not in found}, cells.index
    )
    notes += empty_note(int(is_empty.sum()))
    return Items(with_numbers(others), lists.vectors(cells[column]), notes)


def _marked_columns(cells: pd.DataFrame) -> list[str]:
    """Those in which many of the filled cells are vectors."""
    return [n for n, c in cells.items() if c.str.fullmatch(MARKED).sum() > (c != "").sum() / 4]


def _table_cells(text: bytes, **options: Any) -> tuple[pd.DataFrame, list[str]]:
    """The first row names the columns unless it holds a vector."""
    table = TableReader(**{"header": False} | options).read(text)
    if "header" not in options and not table.cells.iloc[0].str.fullmatch(MARKED).any():
        table = TableReader(header=True, **options).read(text)
    # A label that looks like a formula is saved with an apostrophe before it.
    cells = table.cells.apply(lambda column: column.str.replace(r"^'([-=+@])", r"\1", regex=True))
    return cells, table.notes


def _json_cells(text: str) -> tuple[pd.DataFrame, list[str]]:
    """Records, or one object that maps each label to its vector."""
    pairs = []
    if re.match(r'\s*\{\s*"(?:[^"\\]|\\.)*"\s*:\s*\[\d+\]', text):
        try:  # as pairs, since a label may repeat
            pairs = json.loads(text, object_pairs_hook=list, strict=False)
        except (ValueError, RecursionError):
            pairs = []
    if pairs and all(vector is None or isinstance(vector, list) for _, vector in pairs):
        labels = [label.encode(errors="replace").decode() for label, _ in pairs]
        cells, notes = label_table(labels).assign(vector=[str(v) for _, v in pairs]), list[str]()
    else:
        cells, notes = read_records(text)
    return cells.set_axis(pd.RangeIndex(1, len(cells) + 1, name="record")), notes


def _from_columns(table: Table, request: Request) -> Items:
    """A spreadsheet with a column for each dimension."""
    from semantics.storage.counts import number_columns, roles

    cells = table.cells.head(request.words or len(table.cells))
    dimensions = numbered_run(list(cells.columns)) or roles(cells)[1]
    vectors, done = np.empty((len(cells), len(dimensions)), "f4"), 0
    for block in number_columns(cells[dimensions], table.notes, request.progress):
        vectors[:, done : done + len(block)] = block.T
        done += len(block)
    others = with_numbers(cells.drop(columns=dimensions))
    if (
        others.shape[1] == 1
        and others.columns[0] == "column 1"
        and others.iloc[:, 0].dtype == "str"
    ):
        others = label_table(others.iloc[:, 0].tolist()).set_axis(others.index)
    return Items(others, vectors, table.notes)
