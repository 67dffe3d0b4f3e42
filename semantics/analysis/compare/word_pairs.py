"""A word list for alignment: a word and its translation on each row of a text file or a table."""

import os
import re
from pathlib import Path

from semantics import limits
from semantics.errors import InputError
from semantics.files.header import NUMBER
from semantics.files.tables import make_table, read_rows

_BETWEEN = re.compile(r"\s*(?:<?-+>|=>?|[→↔:|,;\t]|\s[-–—]\s)\s*")
_COLUMN_NAME = re.compile(
    r"(source|target|src|tgt|from|to|left|right|first|second|word|term|translation|original"
    r"|language|lang|l|model|column|english|en|german|de|deutsch|french|fr|français|spanish|es"
    r"|español|italian|it|portuguese|pt|dutch|nl|russian|ru|chinese|zh|japanese|ja|hindi|hi"
    r"|arabic|ar|old|modern)([\W_]*(word|language|\d|[ab]))?",
    re.I,
)


def read_word_pairs(path: str | os.PathLike[str]) -> list[tuple[str, str]]:
    """The pairs in a text, CSV or Excel file, for `align`."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(limits.WORD_LIST_BYTES + 1)
    except OSError as error:
        raise InputError(f"“{path}” could not be opened ({error.strerror}).") from None
    return parse_word_pairs(Path(path).name, data)


def parse_word_pairs(name: str, data: bytes) -> list[tuple[str, str]]:
    """The first two columns that hold words. Titles, comments and column names are passed over."""
    if len(data) > limits.WORD_LIST_BYTES:
        raise InputError(f"“{name}” is over {limits.WORD_LIST_BYTES:,} bytes. Use a shorter list.")
    rows = [row for row in read_rows(name, data) if not row.cells[0].startswith("# ")]
    if sum(len(row.cells) == 1 for row in rows) * 2 > len(rows):
        rows = [row._replace(cells=_split(",".join(row.cells))) for row in rows]
        rows = [row for row in rows if len(row.cells) > 1]
        usual = sorted(len(row.cells) for row in rows)[len(rows) // 2 :][:1]
        rows = [row for row in rows if [len(row.cells)] == usual]
    pairs: list[tuple[str, str]] = []
    if rows:
        table = make_table(rows, header=False)[0]
        columns = [
            c for c in table if table[c].head(200).str.fullmatch(NUMBER.pattern).mean() < 0.5
        ]
        if len(columns) >= 2:
            pairs = [(a, b) for a, b in table[columns[:2]].to_numpy().tolist() if a and b]
    if pairs and pairs[0][0] != pairs[0][1] and all(map(_COLUMN_NAME.fullmatch, pairs[0])):
        del pairs[0]
    if not pairs:
        raise InputError(f"“{name}” has no word pairs. Write two words on each line: dog, hund")
    return list(dict.fromkeys(pairs))


def _split(line: str) -> list[str]:
    return cells if len(cells := _BETWEEN.split(line.strip())) > 1 else line.split()
