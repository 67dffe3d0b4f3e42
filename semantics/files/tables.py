"""CSV, TSV and Excel files, as people really save them, as tables of strings.

A title or comments above the header, empty rows and empty columns are passed over. No cell is
interpreted: "null", "NA" and "007" stay as they are.
"""

from collections import Counter
from statistics import median
from typing import Any, NamedTuple

import pandas as pd

from semantics.errors import InputError
from semantics.files.decode import decode
from semantics.files.header import find_start, is_header
from semantics.files.rows import SAMPLE, Row, split_rows
from semantics.files.sheets import is_workbook, read_sheets
from semantics.progress import Progress, silent


class Table(NamedTuple):
    cells: pd.DataFrame
    header: bool  # whether the first row named the columns
    notes: list[str]  # on what was passed over or mended


def read_rows(
    name: str, data: bytes, *, encoding: str | None = None, separator: str | None = None
) -> list[Row]:
    """Every row that holds anything, titles and comments too. Of a workbook, the longest sheet."""
    try:
        if is_workbook(data):
            return max(read_sheets(data).values(), key=len, default=[])
        return split_rows(decode(data, encoding), separator)
    except InputError as error:
        raise type(error)(f"“{name}” could not be read. {error}") from None


def read_table(
    name: str,
    data: bytes,
    *,
    encoding: str | None = None,
    separator: str | None = None,
    header: bool | None = None,
) -> pd.DataFrame:
    """A table of strings, indexed by line number. `header=None` decides from the first row.

    A column with no name is called "column 1", "column 2", and so on.
    """
    rows = read_rows(name, data, encoding=encoding, separator=separator)
    try:
        return make_table(rows, header=header).cells
    except InputError as error:
        raise InputError(f"“{name}” could not be read. {error}") from None


def make_table(
    rows: list[Row], *, header: bool | None = None, progress: Progress = silent
) -> Table:
    if not rows:
        raise InputError("It is empty.")
    if len(rows) > 2 and rows[0].cells[0].startswith("```") and rows[-1].cells[0] == "```":
        rows = rows[1:-1]  # copied from a chat or a README
    start = find_start(rows)
    notes = [f"The title or comments above line {rows[start].line} were left out."] * (start > 0)
    rows = rows[start:]
    if header is None:
        header = is_header(rows)
    usual = Counter(len(row.cells) for row in rows[header:SAMPLE]).most_common(1)
    width, names = (usual[0][0] if usual else 0), []
    if header:
        first = names = rows[0].cells
        rows = [row for row in rows if row.cells != first]  # joined files repeat their header
        if rows and all(len(r.cells) == len(names) + 1 and r.cells[-1] for r in rows[:SAMPLE]):
            names = ["", *names]  # R writes no name above the row names
        width = len(names)
    rows = [row for row in rows if not (len(row.cells) < width and row.cells[0][:1] == "#")]
    if not rows:
        raise InputError("It has a header but no rows.")
    progress(1, "Reading rows")
    cells = _fit(rows, width, notes)
    names += [""] * (width - len(names))
    columns: dict[str, Any] = {}
    for index, name in enumerate(names):
        values = [row[index] for row in cells]
        if name or any(values):
            name = label = " ".join(name.split()) or f"column {len(columns) + 1}"
            if name in columns:
                label = f"{name} ({index + 1})"
            columns[label] = pd.array(values, dtype="str")
            progress(1, "Reading rows")
    lines = pd.Index([row.line for row in rows], name="line")
    return Table(pd.DataFrame(columns, index=lines), header, notes)


def _fit(rows: list[Row], width: int, notes: list[str]) -> list[list[str]]:
    """Rows of one width. Extra cells come from unquoted separators in the column of prose."""
    cells = [row.cells for row in rows]
    prose, mended = None, []
    for index, row in enumerate(cells):
        if len(row) < width:
            cells[index] = row + [""] * (width - len(row))
        elif len(row) > width and any(row[width:]):
            if prose is None:
                prose = _prose_column(rows[:SAMPLE], width, rows[index])
            end = prose + len(row) - width + 1
            cells[index] = [*row[:prose], ", ".join(row[prose:end]), *row[end:]]
            mended.append(rows[index].line)
    if mended:
        notes.append(
            f"Rows with more cells than the header ({len(mended):,}, the first on line "
            f"{mended[0]:,}) were read as having unquoted separators in their text."
        )
    return cells


def _prose_column(rows: list[Row], width: int, long: Row) -> int:
    whole = [row.cells for row in rows if len(row.cells) == width]
    spaces = [median(row[i].count(" ") for row in whole) for i in range(width) if whole]
    prose = [index for index, count in enumerate(spaces) if count >= 2]
    if len(prose) != 1:
        raise InputError(
            f"Line {long.line:,} has {len(long.cells)} cells, but the table has {width} columns. "
            'Remove the extra ones, or put "quote marks" around a cell that holds the separator.'
        )
    return prose[0]
