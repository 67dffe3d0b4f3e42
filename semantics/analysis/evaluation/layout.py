"""A test set's file as a table of strings, whatever its separator, title, header and sections."""

import re
from collections import Counter

import pandas as pd

from semantics import limits
from semantics.errors import InputError
from semantics.files.header import NUMBER, find_start, is_header
from semantics.files.rows import SAMPLE, Row

SECTION = ": section"  # the column that lines such as ": family" fill
_NAME = re.compile(
    r"(words?|w|term|concept|noun|verb|head|dependent|argument|relation|role|category|class|label"
    r"|section|type|question|target|stem|prompt|answer|correct|expected|choices?|options?"
    r"|distractor|id|[a-e])[ _]?(\d|[a-e]|\*)?",
    re.I,
)


def to_table(rows: list[Row]) -> tuple[pd.DataFrame, list[str]]:
    """The table, indexed by line, and notes. Unnamed columns are "column 1" and so on."""
    if len(rows) > limits.BENCHMARK_ITEMS + SAMPLE:
        raise too_many(len(rows))
    body, sections, section = [], {}, ""
    for line, cells in rows:
        cells = cells[: max(i for i, cell in enumerate(cells) if cell) + 1]
        first = next(filter(None, cells))
        if first.startswith(":") and sum(map(bool, cells)) <= 2:
            section = " ".join(cells).strip(": ")
        elif first == "#" or not first.startswith(("#", "```")):
            body.append(Row(line, cells))
            sections[line] = section
    if not body:
        raise InputError("It has no rows.")
    if sum(len(row.cells) == 1 for row in body) > len(body) / 2:  # spaces separate the cells
        body = [Row(line, " ".join(cells).split()) for line, cells in body]
    width = Counter(len(row.cells) for row in body).most_common(1)[0][0]
    start = find_start([Row(n, c + [""] * (width - len(c))) for n, c in body[:SAMPLE]])
    body = body[start:]
    notes = [f"The title above line {body[0].line} was left out."] * (start > 0)

    names = body[0].cells if _has_header(body) else []
    notes += [f"Line {body[0].line} was read as the names of the columns."] * bool(names)
    body = [row for row in body if row.cells != names]
    if not body:
        raise InputError("It has a header but no rows.")
    if len(names) == width - 1 and all(len(row.cells) == width for row in body):
        names = ["", *names] if body[0].cells[0].isdigit() else names  # R's row names
    most = min(max(len(row.cells) for row in body), limits.BENCHMARK_COLUMNS)
    kept = [(row.cells + [""] * most)[:most] for row in body]
    table = pd.DataFrame(kept, [row.line for row in body], dtype="str")
    table = table.loc[:, (table != "").any()]
    given = [names[i] if i < len(names) and names.count(names[i]) == 1 else "" for i in table]
    table.columns = [name or f"column {i}" for i, name in enumerate(given, 1)]
    if any(sections.values()):
        table[SECTION] = table.index.map(sections)
    return table, notes


def too_many(items: int) -> InputError:
    return InputError(
        f"It has {items:,} items, over the limit of {limits.BENCHMARK_ITEMS:,}. Use a part of them."
    )


def is_numeric(cells: pd.Series) -> bool:
    filled = cells[cells != ""].head(SAMPLE)
    return sum(bool(NUMBER.fullmatch(cell)) for cell in filled) > 0.6 * len(filled)


def _has_header(rows: list[Row]) -> bool:
    """Usual names, a word above a column of numbers, or one that no category below repeats."""
    first = [cell for cell in rows[0].cells if cell]
    if sum(bool(_NAME.fullmatch(cell)) for cell in first) > len(first) / 2:
        return not any(map(NUMBER.fullmatch, first))
    if any(map(NUMBER.fullmatch, rows[-1].cells)):
        return len(rows) > 1 and is_header(rows)
    below = Counter(cell.casefold() for row in rows[1:] for cell in row.cells)
    grouped = len(below) < 0.75 * below.total() and len(rows) > 6
    return grouped and 1 < len(first) < 4 and not any(below[cell.casefold()] for cell in first)
