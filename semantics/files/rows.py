"""Delimited text as rows of cells, before any header is chosen.

The csv module reads the first rows, and files that need repair: a stray quote mark must not
swallow the rows after it. Arrow reads the rest of a regular file, with the same result.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, takewhile
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from semantics import limits
from semantics.files.unpack import CHUNK, TooLarge
from semantics.progress import Progress

SEPARATORS = "\t;|,"  # a tie goes to the earlier, which is rarer inside a cell
MARKS = "marks"  # as a separator: whatever people type between two words
SAMPLE = 200  # rows
_ENTITY = re.compile(r"&(amp;|#\w+;|[lg]t;|quot;|nbsp;)+")  # its semicolon separates no cells
_MARK = re.compile(r"<?-{1,3}>|=>?|[→↔:|,;\t]|\s[-–—]\s")

csv.field_size_limit(2**31 - 1)


class Row(NamedTuple):
    line: int  # where the row starts in the file, from 1
    cells: list[str]


def check_rows(count: int) -> None:
    if count > limits.TABLE_ROWS:
        raise TooLarge(
            f"There are more than {limits.TABLE_ROWS:,} rows, the limit. Use a part of them."
        )


class Delimited:
    """UTF-8 text, read from the top down. Spaces or marks may separate cells that are `words`."""

    def __init__(self, data: bytes, separator: str | None = None, words: bool = False) -> None:
        self.data, self.file, self.line = data, io.BytesIO(data), 0
        if declared := re.match(rb'"?sep=([ -~\t]).*', data, re.I):  # Excel's hint
            separator = declared[1].decode()
            self.file.seek(declared.end())
        self.separator = separator or _choose_separator(data, words)

    def rows(self) -> Iterator[Row]:
        """The rows that hold anything, with cells trimmed."""
        for line in map(bytes.decode, self.file):
            self.line += 1
            start, quoted = self.line, '"' in line and self.separator != MARKS
            cells = [cell.strip() for cell in (self._quoted if quoted else self._plain)(line)]
            if any(cells):
                yield Row(start, cells)

    def _plain(self, line: str) -> list[str]:
        if self.separator not in (" ", MARKS):
            return line.split(self.separator)
        if re.match(r"[#:] .*[^\d\s]\s*$", line):  # a comment, or a section
            return [line]
        return line.split() if self.separator == " " else _MARK.split(line)

    def _quoted(self, line: str) -> list[str]:
        position, separator = self.file.tell(), self.separator
        lines = chain(
            [line.rstrip(" \n") + "\n" if separator == " " else line], map(bytes.decode, self.file)
        )
        try:
            reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
            cells = next(reader)
            taken = line.encode() + self.data[position : self.file.tell()]
            if reader.line_num == 1 or separator != "\t" or not _are_whole_rows(taken):
                self.line += reader.line_num - 1
                return cells
        except csv.Error:
            pass
        self.file.seek(position)
        if separator in "\t\x1f " or line.count('"') % 2:
            return self._plain(line)
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))

    def rest(self, width: int, progress: Progress) -> pd.DataFrame | None:
        """The unread rows by line number, if all have this width and are quoted by the rules."""
        start, names, batches = self.file.tell(), list(map(str, range(width))), []
        if self.separator in (" ", MARKS) or start == len(self.data) or not self._regular(start):
            return None
        source, count = pa.BufferReader(pa.py_buffer(self.data)[start:]), 0
        try:
            for batch in pyarrow.csv.open_csv(
                source,
                pyarrow.csv.ReadOptions(column_names=names, block_size=4 * CHUNK),
                pyarrow.csv.ParseOptions(
                    delimiter=self.separator, newlines_in_values=True, ignore_empty_lines=False
                ),
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
            ):
                check_rows((count := count + len(batch)) // 2)  # every other one may be empty
                progress(source.tell() / len(self.data), "Reading rows")
                batches.append(batch)
        except pa.ArrowInvalid:
            return None
        columns, breaks = pa.Table.from_batches(batches).columns, np.zeros(count, int)
        if self.data.count(b"\n", start) + (not self.data.endswith(b"\n")) > count:
            breaks += sum(pc.count_substring(column, "\n").to_numpy() for column in columns)
        table = pa.table(list(map(pc.utf8_trim_whitespace, columns)), names).to_pandas()
        table.index = self.line + np.cumsum(breaks + 1) - breaks
        return without(table.set_axis(range(width), axis=1), [""] * width)

    def _regular(self, start: int) -> bool:
        if self.data.find(b'"', start) < 0:
            return True
        ends = rf"\x{ord(self.separator):02x}\n"
        inside = r'([^"\t]|"")*"|"([^"\n]|"")*' if self.separator == "\t" else '([^"]|"")*'
        cell = f'("{inside}"| *([^" {ends}][^{ends}]*)?)'
        bounds = pa.py_buffer(np.array([start, len(self.data)], np.int64))
        text = pa.Array.from_buffers(pa.large_binary(), 1, [None, bounds, pa.py_buffer(self.data)])
        return pc.match_substring_regex(text, f"^({cell}[{ends}])*{cell}$")[0].as_py()


def without(table: pd.DataFrame, cells: list[str]) -> pd.DataFrame:
    """The table without the rows that hold just these cells."""
    same = np.ones(len(table), bool)
    for index, cell in enumerate(cells):
        same &= (table[index] == cell).to_numpy()
        if not same.any():
            return table
    return table[~same]


def _choose_separator(data: bytes, words: bool) -> str:
    """The one that gives most rows the same number of cells; for one column, one that is absent."""
    lines = [line.decode().rstrip("\n") for line in islice(io.BytesIO(data), 5 * SAMPLE)]
    sample = [_ENTITY.sub("&", line) for line in lines if not line.startswith("# ")]
    best, best_score = "\x1f", (0.0, 0)
    if words:
        marked = sum(bool(_MARK.search(line)) for line in sample)
        best = MARKS if marked * 2 > sum(map(bool, sample)) else " "
    for separator in SEPARATORS:
        if not any(separator in line for line in sample):
            continue
        # A row that starts in these lines is read to its end, however long its cells are.
        found = takewhile(lambda row: row.line <= len(lines), Delimited(data, separator).rows())
        rows = list(islice((r for r in found if not lines[r.line - 1].startswith("# ")), SAMPLE))
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        if not widths:
            continue
        # The right separator lets quoted cells span lines, and so gives fewer rows.
        score = (max(widths.values()) / len(rows), -len(rows))
        # Punctuation is always followed by a space. A separator seldom is.
        tight = re.compile(re.escape(separator) + r"(?! |\d{3}\b[ .])")
        separates = sum(bool(tight.search(lines[row.line - 1])) for row in rows) / len(rows)
        headed = any(len(row.cells) > 1 and _is_short(row) for row in rows[:5])
        common = widths.total() / len(rows)
        plausible = (separates >= 0.4 and common >= 0.4) or (headed and common >= 0.8)
        if (plausible or (separator == "\t" and common >= 0.4)) and score > best_score:
            best, best_score = separator, score
    return best


def _is_short(row: Row) -> bool:
    return all(cell.count(" ") < 3 and not cell.endswith((".", "!", "?")) for cell in row.cells)


def _are_whole_rows(lines: bytes) -> bool:
    """Whether what looks like one quoted cell is really several rows of an unquoted TSV."""
    tabs = {line.count(b"\t") for line in lines.split(b"\n") if line}
    return len(tabs) == 1 and tabs != {0}
