"""What the columns of a test set hold, judged by their names and their cells."""

import re

import pandas as pd

from semantics.analysis.evaluation.layout import SECTION, is_numeric
from semantics.analysis.evaluation.sets import KINDS
from semantics.errors import InputError
from semantics.files.columns import typed

ROLES = {
    **dict.fromkeys(("subject", "subj", "nsubj", "sbj", "agent", "arg0"), "subject"),
    **dict.fromkeys(("object", "obj", "dobj", "patient", "theme", "arg1"), "object"),
}
_RATING = r"score|sim|mean|rating|human|gold|plaus"
CATEGORY = r"categ|class|label|group"
ANSWER = r"answer|correct|expected|solution|gold|key"


def guess_kind(table: pd.DataFrame) -> str:
    words = word_columns(table)
    if SECTION in table:
        return "analogy" if len(words) > 1 else "categories"
    if called(table.columns, r"choice|option|distractor"):
        return "choice"
    if len(words) > 1 and rating_columns(table) and not called(table.columns, ANSWER):
        return "preference" if role_column(table) else "similarity"
    if len(words) > 2 and (
        called(table.columns, ANSWER) or is_answer(table, table.columns[-1], words[1:-1])
    ):
        return "analogy" if len(words) == 4 and called(words[:1], "^a$|1$") else "choice"
    if len(words) == 2 or (
        len(words) > 2 and called(words, "^(concept|noun|word)$") and called(words, CATEGORY)
    ):
        return "categories"
    if len(words) >= 4:  # analogies reuse their words, and synonym questions do not
        reused = table[words[1]].nunique() <= len(table) / 2 or called(words, "^(a|word ?1)$")
        if reused or len(words) > 4:
            return "analogy" if reused else "choice"
    doubt = (
        "It could hold analogies or multiple choice" if len(words) == 4 else "Its kind is unclear"
    )
    raise InputError(f"{doubt}. Give `read_benchmark` one of these kinds: {', '.join(KINDS)}.")


def word_columns(table: pd.DataFrame) -> list[str]:
    return [n for n in table if n not in (SECTION, "id", "ID") and not is_numeric(table[n])]


def rating_columns(table: pd.DataFrame) -> list[str]:
    """Columns of numbers, likeliest first. One that counts the rows before the words is an id."""
    numeric = [name for name in table if name != SECTION and is_numeric(table[name])]
    if numeric[:1] == [table.columns[0]] and not called(numeric[:1], _RATING):
        first = typed(table[numeric[0]])
        numeric = (
            numeric[1:] if numeric[1:] or (first.dtype == int and first.is_unique) else numeric
        )
    return sorted(numeric, key=lambda name: not called([name], _RATING))


def role_column(table: pd.DataFrame) -> str | None:
    return next((n for n in table if table[n].str.lower().isin(ROLES).mean() > 0.3), None)


def is_answer(table: pd.DataFrame, name: str, choices: list[str]) -> bool:
    """Whether the column nearly always repeats a choice, or is a choice's letter or number."""
    cells = table[name]
    repeats = table[choices].eq(cells, axis=0).any(axis=1)
    marks = cells.str.fullmatch(r"[a-fA-F0-6]") & (cells.nunique() < len(cells))
    return (repeats.mean() > 0.9 and name == table.columns[-1]) or marks.mean() > 0.9


def called(columns: "pd.Index | list[str]", pattern: str) -> list[str]:
    return [name for name in columns if name != SECTION and re.search(pattern, name, re.I)]
