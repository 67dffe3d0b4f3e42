"""A word list for alignment: a word and its translation on each row of a text file or a table."""

import re
from typing import Any

from semantics import limits
from semantics.errors import InputError
from semantics.files.columns import is_numeric
from semantics.files.header import Style
from semantics.files.tables import SECTION, read_table
from semantics.files.unpack import Source, one_file

_COLUMN_NAME = re.compile(
    r"(source|target|src|tgt|from|to|left|right|first|second|word|term|translation|original"
    r"|language|lang|l|model|column|english|en|german|de|deutsch|french|fr|français|spanish|es"
    r"|español|italian|it|portuguese|pt|dutch|nl|russian|ru|chinese|zh|japanese|ja|hindi|hi"
    r"|arabic|ar|old|modern)([\W_]*(word|language|\d|[ab]))?",
    re.I,
)


def read_word_pairs(
    source: Source, *, member: str | None = None, **options: Any
) -> list[tuple[str, str]]:
    """The first two columns that hold words, for `align`. The options are a TableReader's."""
    name, data = one_file(source, limits.WORD_LIST_BYTES, member)
    table = read_table(name, data, style=Style(_are_languages, words=True), **options)
    columns = [
        c for c in table if c != SECTION and not is_numeric(table[c].head(200).tolist(), 0.5)
    ]
    rows = table[columns[:2]].to_numpy().tolist() if len(columns) > 1 else []
    if not (pairs := [(first, second) for first, second in rows if first and second]):
        raise InputError(f"“{name}” has no word pairs. Write two words on each line: dog, hund")
    return list(dict.fromkeys(pairs))


def _are_languages(cells: list[str]) -> bool:
    names = list(filter(None, cells))[:2]
    return len(set(names)) == 2 and all(map(_COLUMN_NAME.fullmatch, names))
