"""Excel and OpenDocument workbooks as rows of cells, through python-calamine.

calamine builds a sheet's whole rectangle, with a copy of a shared text in each cell that uses it.
So a small file can fill the memory, and is measured first.
"""

import datetime
import io
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from semantics import limits
from semantics.errors import InputError
from semantics.files.rows import SAMPLE, Row, check_rows
from semantics.files.unpack import CHUNK, DAMAGE, Member, TooLarge, check_size, parts_of
from semantics.progress import Progress

MAX_CELLS = 25 * limits.TABLE_ROWS  # in all sheets
EMPTY_CELLS = 5_000_000  # that any workbook may span
_CELL = re.compile(rb"""r\s*=\s*["']([A-Z]{1,3})(\d{1,10})["'][^>/]*>""")  # one that is not empty
_SHARED = re.compile(rb"""t\s*=\s*["']s["'][^>/]*>\s*<(?:\w+:)?v>(\d{1,10})<""")


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_sheets(data: bytes, most: int, progress: Progress) -> dict[str, Iterator[Row]]:
    """The visible sheets that hold anything, by name. The one with the most text is first."""
    import python_calamine as calamine

    size = 0

    def rows(sheet: Any) -> Iterator[Row]:
        nonlocal size
        for line, values in enumerate(sheet.iter_rows(), 1):
            if line % 10_000 == 0:
                progress(line / (sheet.end[0] + 1), "Reading rows")
            if values.count("") < len(values) and any(cells := list(map(_as_text, values))):
                size += sum(map(len, cells))
                check_size(size, most)
                yield Row(line, cells)

    def amount(sheet: Any) -> float:
        top = str(sheet.to_python(nrows=SAMPLE)).replace("'', ", "")
        return len(top) * max(sheet.height / SAMPLE, 1)

    try:
        if data.startswith(b"PK"):
            _measure(parts_of(data, most), most, progress)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        visible = calamine.SheetVisibleEnum.Visible
        names = [about.name for about in book.sheets_metadata if about.visible == visible]
        sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
    except calamine.PasswordError:
        raise InputError("It is locked with a password. Save a copy without one.") from None
    except (calamine.CalamineError, ElementTree.ParseError, NotImplementedError, *DAMAGE):
        raise InputError("It is not a readable workbook. Save it again as XLSX or CSV.") from None
    sheets = [sheet for sheet in sheets if sheet.height]
    return {s.name: rows(s) for s in ([max(sheets, key=amount), *sheets] if sheets else [])}


def _as_text(value: Any) -> str:
    """A cell as Excel shows it: 2024, not 2024.0."""
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return str(value).replace("\r\n", "\n").strip()


def _measure(parts: dict[str, Member], most: int, progress: Progress) -> None:
    shared = [part for name, part in parts.items() if name.lower().endswith("/sharedstrings.xml")]
    lengths = [_length(text) for part in shared for text in _elements(part, "si")]
    # A sheet may have any name, and other parts have no cells.
    sheets = [_excel_extent(part, lengths, progress) for part in parts.values()]
    if "content.xml" in parts:
        sheets += _open_extents(parts["content.xml"])
    check_size(sum(size for *_, size in sheets), most)
    spanned = sum(height * width for height, width, *_ in sheets)
    if spanned > min(MAX_CELLS, EMPTY_CELLS + 50 * sum(filled for _, _, filled, _ in sheets)):
        height, width, *_ = max(sheets, key=lambda sheet: sheet[0] * sheet[1])
        raise TooLarge(
            f"A sheet spans {height:,} rows by {width:,} columns, too many cells to hold. "
            "Delete any stray cells far from the table, or save it as CSV."
        )


def _excel_extent(part: Member, lengths: list[int], progress: Progress) -> tuple[int, ...]:
    """Rows, columns, filled cells and bytes of shared text."""
    height = width = filled = size = 0
    with part.open() as (file, done):
        chunk = b""
        while more := file.read(CHUNK):
            progress(done(), "Opening the workbook")
            chunk = chunk[-100:] + more
            cells = _CELL.findall(chunk)
            for letters in {letters for letters, _ in cells}:
                width = max(width, sum((c - 64) * 26**i for i, c in enumerate(reversed(letters))))
            height, filled = max([height, *(int(row) for _, row in cells)]), filled + len(cells)
            uses = Counter(map(int, _SHARED.findall(chunk)))
            size += sum(lengths[i] * times for i, times in uses.items() if i < len(lengths))
    check_rows(height - 1)
    return height, width, filled, size


def _open_extents(part: Member) -> Iterator[tuple[int, ...]]:
    """The same for each sheet of an ODS, in which a row or a cell may stand for many."""

    def times(element: ElementTree.Element) -> int:
        repeats = (v for k, v in element.items() if k.endswith("s-repeated") and v.isdecimal())
        return int(next(repeats, "1"))

    line = height = width = filled = size = 0
    for row in _elements(part, "table-row", "table"):
        if row.tag.endswith("table"):
            yield height, width, filled, size
            line = height = width = filled = size = 0
            continue
        column, line = 0, line + times(row)
        for cell in row:
            column += times(cell)
            if len(cell) or any(key.endswith("value-type") for key in cell.attrib):
                height, width, count = line, max(width, column), times(row) * times(cell)
                filled, size = filled + count, size + count * _length(cell)


def _elements(part: Member, *tags: str) -> Iterator[ElementTree.Element]:
    with part.open() as (file, _):
        for _, element in ElementTree.iterparse(file):
            if element.tag.rpartition("}")[2] in tags:
                yield element
                element.clear()


def _length(element: ElementTree.Element) -> int:
    return len("".join(element.itertext()).encode())
