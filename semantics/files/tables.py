"""The one table reader: CSV, TSV, workbooks and Parquet, as people really save them.

A title or comments above the header, empty rows and empty columns are passed over. No cell is
interpreted: "null", "NA" and "007" stay as they are.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from statistics import median
from typing import Any

import pandas as pd

from semantics.errors import InputError, Unclear, naming
from semantics.files.columns import NUMBER
from semantics.files.decode import Decoder
from semantics.files.header import PROSE, Style, find_start, is_header, survey_rows
from semantics.files.records import read_parquet
from semantics.files.rows import SAMPLE, Delimited, Row, check_rows, without
from semantics.files.sheets import is_workbook, read_sheets
from semantics.files.unpack import TooLarge
from semantics.limits import DEFAULT, TABLE_COLUMNS, Limits
from semantics.progress import Progress, part, silent

SECTION = ": section"  # the column that lines such as ": family" fill


@dataclass
class Table:
    cells: pd.DataFrame  # strings by line number. A column with no name is "column 1" and so on.
    notes: list[str] = field(default_factory=list)  # on what was passed over or mended
    header: bool | None = None  # whether the first row named the columns
    top: list[Row] = field(default_factory=list)  # the file's first rows, titles too
    encoding: str | None = None


def read_table(name: str, data: bytes, **options: Any) -> pd.DataFrame:
    """The cells that a TableReader finds, with the file's name in any message."""
    with naming(name):
        return TableReader(**options).read(data).cells


@dataclass
class TableReader:
    style: Style = PROSE
    encoding: str | None = None
    header: bool | None = None  # whether the table's first row names the columns
    first_line: int | None = None  # where that row is
    limits: Limits = DEFAULT
    progress: Progress = silent

    def read(self, data: bytes) -> Table:
        """The format is known by content: exports named .xls are often text, and the reverse."""
        if data.startswith(b"PAR1") and data.endswith(b"PAR1"):
            return Table(*read_parquet(data, self.limits.text_bytes, self.progress))
        if is_workbook(data):
            return self._join(read_sheets(data, self.limits.text_bytes, self.progress))
        decoder = Decoder(data, self.encoding)
        data, notes = decoder.utf8(data, part(self.progress, 0, 0))
        text = Delimited(data, words=self.style.words)
        table = self._build(text.rows(), text)
        return replace(table, notes=table.notes + notes, encoding=decoder.encoding)

    def _join(self, sheets: dict[str, Iterator[Row]]) -> Table:
        """The first sheet and, if it holds prose, the others that have the same columns."""
        main = next(iter(sheets), "")
        table = self._build(sheets.pop(main, iter([])))
        alike, found = replace(self, header=table.header), {main: table.cells}
        for name, rows in sheets.items():
            try:
                cells = pd.DataFrame() if self.style.words else alike._build(rows).cells
            except TooLarge:
                raise
            except InputError:
                cells = pd.DataFrame()
            if set(cells.columns) == set(table.cells.columns):
                found[name] = cells
            else:
                table.notes.append(f"The sheet “{name}” was left out, in favor of “{main}”.")
        if len(found) > 1:
            table.cells = pd.concat([cells.assign(sheet=name) for name, cells in found.items()])
        return table

    def _build(self, rows: Iterator[Row], text: Delimited | None = None) -> Table:
        sections: dict[int, str] = {}
        rows = self._table_rows(rows, sections)
        top, spaced = list(islice(rows, SAMPLE)), bool(text and text.separator == " ")
        if not top:
            raise InputError("It is empty: it has no rows.")
        notes: list[str] = []
        names, body = self._divide(top, spaced, notes)
        widths = Counter(len(row.cells) for row in body or top)
        ragged = self.style.words and not self.style.matrix and not spaced
        width = len(names) or (max(widths) if ragged else widths.most_common(1)[0][0])
        if ragged and any(sum(map(bool, row.cells)) > TABLE_COLUMNS for row in top):
            raise InputError(
                f"It has more than {TABLE_COLUMNS:,} columns, the limit. Give each item a row."
            )

        mended: list[int] = []
        parts = list(self._frames(body, width, body, mended))
        rest = text.rest(width, self.progress) if text and not sections else None
        parts += self._frames(rows, width, body, mended, text) if rest is None else [rest]
        cells = pd.concat(parts) if parts else pd.DataFrame()
        if names and parts:
            cells = without(cells, names)  # joined files repeat their header
        if cells.empty:
            raise InputError("It has a header but no rows.")
        self._check(len(cells), width)
        if mended:
            notes.append(
                f"Rows with more cells than the header ({len(mended):,}, the first on line "
                f"{mended[0]:,}) were read as having unquoted separators in their text."
            )
        cells = _named(cells, names or [""] * width)
        if self.style.words and not self.style.matrix:
            cells = cells.apply(lambda column: column.str.normalize("NFC"))
        if sections:
            titles = pd.Series(sections, dtype="str").reindex(cells.index, method="ffill")
            cells[SECTION] = titles.fillna("")
        return Table(cells, notes, bool(names), top[:20])

    def _check(self, rows: int, width: int) -> None:
        check_rows(rows)
        if rows * width > (most := self.limits.dense_cells):
            raise TooLarge(f"It has more than {most:,} cells, the limit. Use a part of it.")

    def _table_rows(self, rows: Iterator[Row], sections: dict[int, str]) -> Iterator[Row]:
        """Without a README's code fences, and a word list's comments and section titles."""
        for row in rows:
            first = next(filter(None, row.cells))
            if row.line < (self.first_line or 0) or re.fullmatch(r"```\w*", first):
                continue
            if self.style.words and not self.style.matrix and first.startswith((":", "# ")):
                title = " ".join(row.cells).strip(": ")
                if first[0] == ":" and not any(map(NUMBER.fullmatch, row.cells)):
                    sections[row.line] = title
                if first[0] == "#" or row.line in sections:
                    continue
            yield row

    def _divide(
        self, top: list[Row], spaced: bool, notes: list[str]
    ) -> tuple[list[str], list[Row]]:
        """The names of the columns, if there are any, and the rows below them."""
        start = 0 if self.first_line or survey_rows(top) else find_start(top, self.style, spaced)
        rows = top[start:]
        if start:
            notes.append(f"The title or comments above line {rows[0].line} were left out.")
        extra, header = survey_rows(rows), self.header
        if header is None:
            header = bool(extra) or is_header(rows, self.style)
        if header is None:
            lines = [row.line for row in rows[:1] + top[:8]]
            raise Unclear(
                f"Line {rows[0].line} may name the columns, or may be the first row.",
                {
                    "first_line": {line: f"Line {line}" for line in lines},
                    "header": {True: "Names the columns", False: "Is a row like the others"},
                },
                top,
            )
        if not header:
            return [], rows
        if extra:
            notes.append("The survey tool's extra header rows were left out.")
        names, body = rows[0].cells, rows[1 + extra :]
        if body and all(len(row.cells) == len(names) + 1 and row.cells[-1] for row in body):
            names = ["", *names]  # R writes no name above the row names
        return names, body

    def _frames(
        self,
        rows: Iterable[Row],
        width: int,
        sample: list[Row],
        mended: list[int],
        text: Delimited | None = None,
    ) -> Iterator[pd.DataFrame]:
        """Rows of one width, a batch at a time: Python's strings take ten times Arrow's memory."""
        rows, count, prose = iter(rows), 0, _prose_column(sample, width)
        while batch := list(islice(rows, min(max(2_000_000 // width, 1), 10_000))):
            count += len(batch)
            self._check(count - SAMPLE, width)
            if text:
                self.progress(text.file.tell() / len(text.data), "Reading rows")
            kept = {}
            for line, cells in batch:
                short, long = len(cells) < width, any(cells[width:])
                if cells[0][:1] == "#" and (short or (long and self.style.words)):
                    continue
                if (short and self.style.matrix) or (long and prose is None):
                    raise InputError(
                        f"Line {line:,} has {len(cells):,} cells, but the table has {width:,} "
                        'columns. Correct it, or put "quote marks" around a cell that holds the '
                        "separator."
                    )
                if long and prose is not None:  # its separators were not quoted
                    end = prose + len(cells) - width + 1
                    cells = [*cells[:prose], ", ".join(cells[prose:end]), *cells[end:]]
                    mended.append(line)
                kept[line] = cells[:width] + [""] * (width - len(cells))
            if kept:
                yield pd.DataFrame.from_dict(kept, "index", dtype="str")


def _prose_column(rows: list[Row], width: int) -> int | None:
    """The one column whose cells are several words long, if there is just one."""
    whole = [row.cells[:SAMPLE] for row in rows if len(row.cells) == width]
    spaces = [median(cell.count(" ") for cell in column) for column in zip(*whole, strict=True)]
    prose = [index for index, count in enumerate(spaces) if count >= 2]
    return prose[0] if len(prose) == 1 else None


def _named(cells: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """The columns that have a name or a cell, each under a name of its own."""
    kept: dict[str, int] = {}
    for index, name in enumerate(names):
        if name or (cells[index] != "").any():
            name = " ".join(name.split()) or f"column {len(kept) + 1}"
            kept[f"{name} ({index + 1})" if name in kept else name] = index
    return cells[list(kept.values())].set_axis(list(kept), axis=1).rename_axis("line")
