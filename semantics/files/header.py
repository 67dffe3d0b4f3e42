"""Where a table starts among a file's rows, and whether its first row names the columns."""

import re
from statistics import median

from semantics.files.rows import SAMPLE, Row

TEXT_NAME = re.compile(
    r"(^|[\W_])(text[eo]?|body|content|review|comment|sentence|tweet|message|abstract|lyric"
    r"|speech|transcript|essay|question|document|utterance|description)s?$",
    re.I,
)
MISSING = ["", "na", "n/a", "#n/a", "nan", "null", "none", "-"]  # only among numbers
NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,:/ TZ+-]*([eE][-+]?\d+)?%?")  # also dates and times


def find_start(rows: list[Row]) -> int:
    """The index of the table's first row, below any title and # comments."""
    sample = rows[:SAMPLE]
    filled = [sum(map(bool, row.cells)) for row in sample]
    body = [n for n, row in zip(filled, sample, strict=True) if not _is_comment(row)] or filled
    if max(body) == 1:
        return _start_of_one_column(sample)
    width = sorted(body[len(body) // 2 :])[len(body) // 4]
    margin = min(next(i for i, cell in enumerate(row.cells) if cell) for row in sample)
    for index, row in enumerate(sample[:-1]):
        rest, first = sample[index + 1 :], row.cells[margin]
        apart = rest[0].line > row.line + 1
        short = filled[index] < width and (bool(first) or filled[index] < width - 1)  # no corner
        if _is_comment(row):
            skip = filled[index] != width or (
                first.startswith("# ") and not is_header(sample[index:])
            )
        elif short and len(row.cells) >= width and not is_header(rest):
            skip = apart  # else a row with empty cells
        elif short:
            skip = apart or filled[index] == 1 or filled[index] * 2 < width or first.endswith(":")
        else:
            skip = (
                index < 5 and (apart or " " in "".join(row.cells)) and _is_above_header(row, rest)
            )
        if not skip:
            return index
    return len(sample) - 1


def _is_above_header(row: Row, rest: list[Row]) -> bool:
    """A title with commas in it can be as wide as the table. Only the next row gives it away."""
    names = rest[0].cells
    if len(rest) < 3 or any(name.count(" ") > 2 or NUMBER.fullmatch(name) for name in names):
        return False
    return _surely_header(rest) and not (_is_named(row) and _is_named(rest[0]))


def _start_of_one_column(sample: list[Row]) -> int:
    for index, row in enumerate(sample[:6]):
        if _is_named(row):
            return index
    # Here a #hashtag is text.
    start = next((i for i, row in enumerate(sample) if not row.cells[0].startswith("# ")), 0)
    gaps = [i for i in range(start + 1, len(sample)) if sample[i].line > sample[i - 1].line + 1]
    if gaps and gaps[0] <= start + 3 and len(sample) > gaps[0] + 2:
        below = sample[gaps[0] :]
        if is_header(below) and median(len("".join(row.cells).split()) for row in below[1:]) > 2:
            return gaps[0]
    return start


def is_header(rows: list[Row]) -> bool:
    """Whether the first row names the columns. It does unless it looks like the rows below."""
    if _surely_header(rows):
        return True
    for head, below in _columns(rows):
        if head in below and len(rows[0].cells) > 1:
            return False
        if _is_numeric(below):
            if rows[0].cells[0]:  # a matrix, with its empty corner, may have years on top
                return False
        elif head.endswith("?") and sum(cell.endswith("?") for cell in below) * 5 < len(below):
            return True  # a survey's question
        elif head.count(" ") >= 2 or head.endswith((".", "!", "。")):
            return bool(below) and len(head) * 3 <= median(map(len, below))
    return True


def _surely_header(rows: list[Row]) -> bool:
    """A name such as "text", or a word above a column of numbers, that no later row repeats."""
    return any(
        (head not in below or any(row.cells == rows[0].cells for row in rows[1:SAMPLE]))
        and (_names_text(head) or (_is_numeric(below) and not _is_number_or_missing(head)))
        for head, below in _columns(rows)
    )


def _columns(rows: list[Row]) -> list[tuple[str, list[str]]]:
    """Each filled cell of the first row, with some of the filled cells below it."""
    return [
        (head, [cell for row in rows[1:SAMPLE] for cell in row.cells[index : index + 1] if cell])
        for index, head in enumerate(rows[0].cells[:SAMPLE])
        if head
    ]


def _is_numeric(cells: list[str]) -> bool:
    return sum(bool(NUMBER.fullmatch(cell)) for cell in cells) > 0.8 * len(cells)


def _is_number_or_missing(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell)) or cell.lower() in MISSING


def _names_text(cell: str) -> bool:
    return cell.count(" ") < 2 and bool(TEXT_NAME.search(cell))


def _is_named(row: Row) -> bool:
    return any(map(_names_text, row.cells))


def _is_comment(row: Row) -> bool:
    return row.cells[0].startswith("#") and row.cells[0] != "#"
