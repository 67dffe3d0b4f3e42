"""Where a table starts among a file's rows, and whether its first row names the columns."""

import re
from collections import Counter
from collections.abc import Callable
from statistics import median
from typing import NamedTuple

from semantics.files.columns import MISSING, NUMBER, TEXT_NAME, is_numeric
from semantics.files.rows import SAMPLE, Row


class Style(NamedTuple):
    """What a kind of table is expected to hold."""

    names: Callable[[list[str]], bool] = lambda _: False  # whether a row has its usual names
    words: bool = False  # cells are words, so spaces may separate them, and ": family" is a section
    matrix: bool = False  # every row is complete, and several rows may name the columns


PROSE = Style()
_USUAL_NAME = re.compile(
    r"(?i)(\w+[ _])?(id|name|title|headline|file(name)?|author|speaker|date|year|genre|label"
    r"|category|answer|response|summary)s?"
)


def find_start(rows: list[Row], style: Style = PROSE, spaced: bool = False) -> int:
    """The index of the table's first row, below any title and # comments."""
    sample = rows[:SAMPLE]
    filled = [sum(map(bool, row.cells)) for row in sample]
    body = [n for n, row in zip(filled, sample, strict=True) if not _is_comment(row)] or filled
    if max(body) == 1:
        return 0 if style.words else _start_of_one_column(sample)
    width = sorted(body[len(body) // 2 :])[len(body) // 4]
    margin = min(next(i for i, cell in enumerate(row.cells) if cell) for row in sample)
    for index, row in enumerate(sample[:-1]):
        rest, first = sample[index + 1 :], row.cells[margin]
        apart = rest[0].line > row.line + 1
        short = filled[index] < width and (bool(first) or filled[index] < width - 1)  # no corner
        if _is_comment(row):
            skip = filled[index] != width or (
                first.startswith("# ") and not _may_be_header(sample[index:], style)
            )
        elif _is_second_header(rest, style):
            skip = True  # of several header rows, the last names the columns
        elif len(row.cells) > max(len(below.cells) for below in rest) and (apart or spaced):
            skip = True  # a title that holds separators
        elif short and len(row.cells) >= width and not _may_be_header(rest, style):
            skip = apart  # else a row with empty cells
        elif short:
            skip = apart or filled[index] == 1 or filled[index] * 2 < width or first.endswith(":")
        else:
            titled = index < 5 and (apart or " " in "".join(row.cells))
            skip = titled and _is_above_header(row, rest, style)
        if not skip:
            return index
    return len(sample) - 1


def _is_second_header(rows: list[Row], style: Style) -> bool:
    named = style.matrix or style.names(rows[0].cells)
    return named and _surely_header(rows, style) and not any(map(NUMBER.fullmatch, rows[0].cells))


def _is_above_header(row: Row, rest: list[Row], style: Style) -> bool:
    """A title with commas in it can be as wide as the table. Only the next row gives it away."""
    names = rest[0].cells
    if len(rest) < 3 or any(name.count(" ") > 2 or NUMBER.fullmatch(name) for name in names):
        return False
    return _surely_header(rest, style) and not (_is_named(row) and _is_named(rest[0]))


def _start_of_one_column(sample: list[Row]) -> int:
    for index, row in enumerate(sample[:6]):
        if _is_named(row):
            return index
    # Here a #hashtag is text.
    start = next((i for i, row in enumerate(sample) if not row.cells[0].startswith("# ")), 0)
    gaps = [i for i in range(start + 1, len(sample)) if sample[i].line > sample[i - 1].line + 1]
    if gaps and gaps[0] <= start + 3 and len(sample) > gaps[0] + 2:
        below = sample[gaps[0] :]
        words = median(len("".join(row.cells).split()) for row in below[1:])
        if words > 2 and _may_be_header(below):
            return gaps[0]
    return start


def is_header(rows: list[Row], style: Style = PROSE) -> bool | None:
    """Whether the first row names the columns, or None if the rows do not tell."""
    top = rows[0].cells
    if _has_names(rows, style):
        return True
    if len(top) > 3 and top[1:] in ([str(n + i) for i in range(len(top) - 1)] for n in (0, 1)):
        return None  # numbered columns, or a row of numbers
    if _is_like_the_rest(rows):
        return False
    if len(top) > 1 and any(_is_above_labels(head, below) for head, below in _columns(rows)):
        return True
    return False if style.words else _is_above_prose(rows)


def _has_names(rows: list[Row], style: Style) -> bool:
    top = rows[0].cells
    empty_corner = not top[0] and all(top[1:]) and any(row.cells[0] for row in rows)
    return _surely_header(rows, style) or style.names(top) or empty_corner


def _is_like_the_rest(rows: list[Row]) -> bool:
    """Whether it has a number above numbers, or a value that recurs below."""
    wide = len(rows[0].cells) > 1
    return any(is_numeric(below) or (wide and head in below) for head, below in _columns(rows))


def _is_above_prose(rows: list[Row]) -> bool | None:
    """A header of texts has a usual name, a survey's question, or is far shorter than the texts."""
    top, columns = rows[0].cells, _columns(rows)
    for head, below in columns:
        question = head.endswith("?") and sum(cell.endswith("?") for cell in below) * 5 < len(below)
        if question or _USUAL_NAME.fullmatch(head):
            return True
    if len(rows) == 1:
        return False
    if not _are_short(rows):
        return None if len(top) > 1 and all(0 < len(cell) < 200 for cell in top) else False
    return any(_is_far_shorter(head, below) for head, below in columns) or None


def _is_far_shorter(head: str, below: list[str]) -> bool:
    """Whether it could hardly be one of the cells below. A few rows cannot show that."""
    return len(below) > 5 and sum(len(cell) < 2 * len(head) for cell in below) <= len(below) / 20


def _are_short(rows: list[Row]) -> bool:
    """Whether the first row's cells are a word or two, or else far shorter than those below."""
    return all(
        below and len(head) * 3 <= median(map(len, below))
        for head, below in _columns(rows)
        if head.count(" ") > 1 or head.endswith((".", "!", "。"))
    )


def _may_be_header(rows: list[Row], style: Style = PROSE) -> bool:
    found = is_header(rows, style)
    return _are_short(rows) if found is None else found


def survey_rows(rows: list[Row]) -> int:
    """How many rows Qualtrics or SurveyMonkey has put between the header and the answers."""
    marks = ('{"ImportId"', "Open-Ended Response")
    found = (i for i, row in enumerate(rows[1:3], 1) if any(c.startswith(marks) for c in row.cells))
    return next(found, 0)


def _is_above_labels(head: str, below: list[str]) -> bool:
    """Whether nearly every cell repeats another, as categories do, but none repeats the head."""
    times = Counter(map(str.casefold, below))
    once = sum(count == 1 for count in times.values())
    return len(below) > 5 and once <= len(below) / 20 and head.casefold() not in times


def _surely_header(rows: list[Row], style: Style) -> bool:
    """A word above numbers, or "text" above prose, that only a repeated header repeats."""
    for head, below in _columns(rows):
        number = NUMBER.fullmatch(head) or head.lower() in MISSING
        named = (_names_text(head) and not style.words) or (is_numeric(below) and not number)
        if named and (head not in below or any(r.cells == rows[0].cells for r in rows[1:SAMPLE])):
            return True
    return False


def _columns(rows: list[Row]) -> list[tuple[str, list[str]]]:
    """Each filled cell of the first row, with some of the filled cells below it."""
    return [
        (head, [cell for row in rows[1:SAMPLE] for cell in row.cells[index : index + 1] if cell])
        for index, head in enumerate(rows[0].cells[:SAMPLE])
        if head
    ]


def _names_text(cell: str) -> bool:
    return cell.count(" ") < 2 and bool(TEXT_NAME.search(cell))


def _is_named(row: Row) -> bool:
    return any(map(_names_text, row.cells))


def _is_comment(row: Row) -> bool:
    return row.cells[0].startswith("#") and row.cells[0] != "#"
