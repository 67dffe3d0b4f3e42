"""CSV, TSV and Excel files, as people really save them, as tables of strings.

A title or comments above the header, empty rows and empty columns are passed over. No cell is
interpreted: "null", "NA" and "007" stay as they are.
"""

import re
from collections import Counter
from statistics import median
from typing import Any

import pandas as pd

from semantics.corpus.files.decode import decode
from semantics.corpus.files.rows import SAMPLE, Row, split_rows
from semantics.corpus.files.sheets import is_workbook, read_sheets
from semantics.errors import InputError
from semantics.progress import Progress, silent

TEXT_NAME = re.compile(
    r"(^|[\W_])(text[eo]?|body|content|review|comment|sentence|tweet|message|abstract|lyric"
    r"|speech|transcript|essay|question|document|utterance|description)s?$",
    re.I,
)
NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,:/ TZ+-]*([eE][-+]?\d+)?%?")  # also dates and times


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
        return make_table(rows, header=header)[0]
    except InputError as error:
        raise InputError(f"“{name}” could not be read. {error}") from None


def make_table(
    rows: list[Row], *, header: bool | None = None, progress: Progress = silent
) -> tuple[pd.DataFrame, list[str]]:
    """The table, and notes on what was passed over or mended."""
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
    return pd.DataFrame(columns, index=pd.Index([row.line for row in rows], name="line")), notes


def find_start(rows: list[Row]) -> int:
    """The index of the table's first row, below any title and # comments."""
    sample = rows[:SAMPLE]
    filled = [sum(map(bool, row.cells)) for row in sample]
    body = [n for n, row in zip(filled, sample, strict=True) if not _is_comment(row)] or filled
    width = sorted(body[len(body) // 2 :])[len(body) // 4]
    if width == 1 and max(body) == 1:
        named = (i for i, row in enumerate(sample[:6]) if _names_text("".join(row.cells)))
        return next(named, next((i for i, r in enumerate(sample) if not _is_comment(r)), 0))
    margin = min(next(i for i, cell in enumerate(row.cells) if cell) for row in sample)
    for index, row in enumerate(sample[:-1]):
        below = sample[index + 1]
        apart = below.line > row.line + 1
        corner = not row.cells[margin] and filled[index] == width - 1  # of a matrix
        title = (filled[index] == 1 and not corner) or filled[index] * 2 < width
        narrow = filled[index] < width and not corner and (apart or row.cells[margin][-1:] == ":")
        comment = _is_comment(row) and (filled[index] != width or not is_header(rows[index:SAMPLE]))
        # A row as wide as the table is a title only if a header follows it after a gap.
        above = apart and index < 5 and not _is_named(row) and _is_named(below)
        if not (title or narrow or comment or above):
            return index
    return len(sample) - 1 if width > 1 else 0


def is_header(rows: list[Row]) -> bool:
    """Whether the first row names the columns. It does unless it looks like the rows below."""
    like_data = False
    for index, head in enumerate(rows[0].cells):
        below = [c for row in rows[1:SAMPLE] for c in row.cells[index : index + 1] if c]
        if not head:
            continue
        numeric = sum(bool(NUMBER.fullmatch(cell)) for cell in below) > 0.8 * len(below)
        if head in below and len(rows[0].cells) > 1 and not _is_named(rows[0]):
            like_data = True
        elif _names_text(head) or (numeric and not NUMBER.fullmatch(head)):
            return True
        elif numeric:
            like_data |= bool(rows[0].cells[0])  # a matrix may have years above its columns
        elif head.count(" ") >= 2 or head.endswith((".", "!", "。")):
            like_data |= not below or len(head) * 3 > median(map(len, below))
    return not like_data


def _names_text(cell: str) -> bool:
    return cell.count(" ") < 2 and bool(TEXT_NAME.search(cell))


def _is_named(row: Row) -> bool:
    return any(map(_names_text, row.cells))


def _is_comment(row: Row) -> bool:
    return row.cells[0].startswith("#") and row.cells[0] != "#"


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
