"""Excel workbooks as rows of cells, through python-calamine."""

import datetime
import io
import re
import zipfile
from typing import Any

from semantics import limits
from semantics.errors import InputError
from semantics.files.rows import Row, check_rows
from semantics.files.unpack import CHUNK, DAMAGE, TooLarge, check_size, unpacked_size
from semantics.progress import Progress, silent

MAX_CELLS = 25 * limits.TABLE_ROWS


def is_workbook(data: bytes) -> bool:
    """By content, since exports are often named .xls though they are text, and the reverse."""
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_sheets(data: bytes, *, progress: Progress = silent) -> dict[str, list[Row]]:
    """The visible sheets that hold anything, by name, in the workbook's order."""
    import python_calamine as calamine

    sheets: dict[str, list[Row]] = {}
    try:
        if data.startswith(b"PK"):
            _check_extent(data, progress)
        workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in workbook.sheets_metadata:
            if about.visible != calamine.SheetVisibleEnum.Visible:
                continue
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
            check_rows(sheet.height - 1 + sum(map(len, sheets.values())))
            for line, values in enumerate(sheet.iter_rows() if sheet.height else [], 1):
                if any(cells := [_as_text(value) for value in values]):
                    sheets.setdefault(about.name, []).append(Row(line, cells))
                if line % 10_000 == 0:
                    progress(min(line / sheet.height, 1), "Reading rows")
    except calamine.PasswordError:
        raise InputError("It is locked with a password. Save a copy without one.") from None
    except (calamine.CalamineError, *DAMAGE):
        raise InputError("It is not a readable workbook. Save it again as XLSX or CSV.") from None
    return sheets


def _as_text(value: Any) -> str:
    """A cell as Excel shows it: 2024, not 2024.0."""
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return str(value).replace("\r\n", "\n").strip()


def _check_extent(data: bytes, progress: Progress) -> None:
    """calamine allocates a sheet's whole rectangle, so one far-off cell could exhaust memory."""
    check_size(unpacked_size(data))
    archive = zipfile.ZipFile(io.BytesIO(data))
    for name in archive.namelist():
        if "worksheets/" not in name or not name.endswith(".xml"):
            continue
        height = width = 1
        with archive.open(name) as sheet:
            chunk = b""
            while more := sheet.read(CHUNK):
                progress(0, "Opening the workbook")
                chunk = chunk[-20:] + more
                for letters, row in re.findall(rb' r="([A-Z]{2,3})(\d{1,9})"', chunk):
                    column = sum((c - 64) * 26**i for i, c in enumerate(reversed(letters)))
                    height, width = max(height, int(row)), max(width, column)
                height = max([height, *map(int, re.findall(rb'row r="(\d{1,10})"', chunk))])
        check_rows(height - 1)
        if height * width > MAX_CELLS:
            raise TooLarge(
                f"A sheet spans {height:,} rows by {width:,} columns, past the limit of "
                f"{MAX_CELLS:,} cells. Delete the stray cells far from the table."
            )
