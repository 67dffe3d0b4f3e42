"""Delimited text as rows of cells, before any header is chosen.

The csv module parses. This module chooses the separator, and keeps a stray quote mark from
swallowing the rows after it.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from semantics import limits
from semantics.files.unpack import CHUNK, TooLarge
from semantics.progress import Progress, silent

SEPARATORS = "\t;|,"  # a tie goes to the earlier, which is rarer inside a cell
SAMPLE = 200  # rows

csv.field_size_limit(limits.TEXT_BYTES)


class Row(NamedTuple):
    line: int  # where the row starts in the file, from 1
    cells: list[str]


def split_rows(
    text: str, separator: str | None = None, *, progress: Progress = silent
) -> list[Row]:
    """The rows that hold anything, with cells trimmed. A `separator` of " " is any white space."""
    if text.count("\n") > limits.TABLE_ROWS:
        _count_rows(text)
    lines = text.split("\n")
    if declared := re.match(r'"?sep=(.)', lines[0], re.I):  # Excel's hint
        separator, lines[0] = separator or declared[1], ""
    rows = []
    for row in _parse(lines, separator or _choose_separator(lines)):
        rows.append(row)
        if len(rows) % 20_000 == 0:
            check_rows(len(rows) - SAMPLE)
            progress(row.line / len(lines), "Reading rows")
    return rows


def check_rows(count: int) -> None:
    if count > limits.TABLE_ROWS:
        raise TooLarge(
            f"There are more than {limits.TABLE_ROWS:,} rows, the limit. Use a part of them."
        )


def _count_rows(text: str) -> None:
    """Refuse too many rows before building any: count the line ends outside quote marks."""
    rows, inside = 0, 0
    for start in range(0, len(text), CHUNK):
        codes = np.frombuffer(text[start : start + CHUNK].encode("ascii", "replace"), np.uint8)
        quoted = (np.cumsum(codes == ord('"'), dtype=np.uint8) + inside) % 2
        ends = codes == ord("\n")
        rows += int(np.count_nonzero(ends[1:] & ~ends[:-1] & (quoted[1:] == 0)))
        inside = int(quoted[-1])
        check_rows(rows - SAMPLE)


def _choose_separator(lines: list[str]) -> str:
    """The one that gives most rows the same number of cells; for one column, one that is absent."""
    sample = [line for line in lines[: 20 * SAMPLE] if not line.startswith("# ")]
    best, best_share = "\x1f", 0.0
    for separator in SEPARATORS:
        if not any(separator in line for line in sample):
            continue
        rows = list(islice(_parse(sample, separator), SAMPLE))
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        if not widths:
            continue
        share = max(widths.values()) / len(rows)
        # Punctuation is always followed by a space. A separator seldom is.
        tight = re.compile(re.escape(separator) + r"(?! |\d{3}\b[ .])")
        separates = sum(bool(tight.search(sample[row.line - 1])) for row in rows) / len(rows)
        headed = any(len(row.cells) > 1 and _is_short(row) for row in rows[:5])
        common = widths.total() / len(rows)
        plausible = (separates >= 0.4 and common >= 0.4) or (headed and common >= 0.8)
        if (plausible or (separator == "\t" and common >= 0.4)) and share > best_share:
            best, best_share = separator, share
    return best


def _is_short(row: Row) -> bool:
    return all(cell.count(" ") < 3 and not cell.endswith((".", "!", "?")) for cell in row.cells)


def _parse(lines: list[str], separator: str) -> Iterator[Row]:
    position = 0

    def remaining() -> Iterator[str]:
        nonlocal position
        while position < len(lines):
            position += 1
            yield lines[position - 1] + "\n"

    def reader() -> Iterator[list[str]]:
        return csv.reader(remaining(), delimiter=separator, skipinitialspace=True, strict=True)

    quoted = reader()
    while position < len(lines):
        start, line = position, lines[position]
        if separator == " " or '"' not in line:
            cells = line.split(None if separator == " " else separator)
            position += 1
        else:
            try:
                cells = next(quoted)
                if separator == "\t" and _are_whole_rows(lines[start:position]):
                    raise csv.Error
            except csv.Error:
                cells = _with_stray_quotes(line, separator)
                position, quoted = start + 1, reader()
        cells = [cell.strip() for cell in cells]
        if any(cells):
            yield Row(start + 1, cells)


def _are_whole_rows(lines: list[str]) -> bool:
    """Whether what looks like one quoted cell is really several rows of an unquoted TSV."""
    tabs = {line.count("\t") for line in lines if line}
    return len(lines) > 1 and len(tabs) == 1 and tabs != {0}


def _with_stray_quotes(line: str, separator: str) -> list[str]:
    if separator in "\t\x1f" or line.count('"') % 2:
        return line.split(separator)
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
