"""The five kinds of test set, and what the columns of one hold, judged by names and cells."""

import re
import uuid
from dataclasses import dataclass, field

import pandas as pd

from semantics.errors import Unclear
from semantics.files.columns import NUMBER, is_numeric, typed
from semantics.files.rows import SAMPLE
from semantics.files.tables import SECTION, Table

KINDS = {
    "similarity": "Similarity",  # first, second, human
    "analogy": "Analogies",  # section, a, b, c, expected
    "choice": "Multiple choice",  # word, choices, expected
    "categories": "Categories",  # word, category
    "preference": "Verb preferences",  # verb, relation, noun, human
}
LAYOUTS = {
    "similarity": "two words and a rating, as in: tiger, cat, 7.35",
    "analogy": "four words, as in: man, woman, king, queen",
    "choice": "a word, its synonym and the wrong choices, as in: big, large, wet, slow, late",
    "categories": "a word and its category, as in: cat, animal",
    "preference": "a verb, subject or object, a noun and a rating, as in: eat, object, bread, 9",
}
_NAME = re.compile(
    r"(words?|w|term|concept|noun|verb|head|dependent|argument|relation|role|category|class|label"
    r"|section|type|question|target|stem|prompt|answer|correct|expected|choices?|options?"
    r"|distractor|id|[a-e])[ _]?(\d|[a-e]|\*)?",
    re.I,
)
ROLES = {
    **dict.fromkeys(("subject", "subj", "nsubj", "sbj", "agent", "arg0"), "subject"),
    **dict.fromkeys(("object", "obj", "dobj", "patient", "theme", "arg1"), "object"),
}
_MEAN = r"mean|average|avg|gold"
_RATING = rf"{_MEAN}|score|sim|rating|human|plaus"
_SPREAD = r"(?<![a-z])(sd|se|std|stdev|dev|deviation|var|variance)(?![a-z])"
CATEGORY = r"categ|class|label|group"
ANSWER = r"answer|correct|expected|solution|gold|key"


@dataclass(eq=False)
class Benchmark:
    name: str
    kind: str  # one of KINDS, where its columns are listed
    items: pd.DataFrame = field(repr=False)
    notes: list[str] = field(default_factory=list)  # on how the file was read
    columns: list[str] = field(default_factory=list)  # that could give ratings or categories
    word_columns: list[str] = field(default_factory=list)  # that could give a pair, its own first
    key: str = field(default_factory=lambda: uuid.uuid4().hex, repr=False)  # names it in caches


def are_names(cells: list[str]) -> bool:
    """Whether most of a row's cells are what columns of test sets are usually called."""
    names = list(filter(None, cells))
    usual = sum(bool(_NAME.fullmatch(name)) for name in names) > len(names) / 2
    return usual and not any(map(NUMBER.fullmatch, names))


def guess_kind(found: Table) -> str:
    table = found.cells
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
    raise Unclear(f"{doubt}. Choose a kind: {', '.join(KINDS)}.", {"kind": KINDS}, found.top)


def word_columns(table: pd.DataFrame) -> list[str]:
    return [n for n in table if n not in (SECTION, "id", "ID") and not _holds_numbers(table[n])]


def _holds_numbers(cells: pd.Series) -> bool:
    return is_numeric(cells[cells != ""].head(SAMPLE).tolist(), 0.6)


def rating_columns(table: pd.DataFrame) -> list[str]:
    """Columns of numbers, likeliest first. One that counts the rows before the words is an id."""
    numeric = [name for name in table if name != SECTION and _holds_numbers(table[name])]
    if numeric[:1] == [table.columns[0]] and not called(numeric[:1], _RATING):
        first = typed(table[numeric[0]])
        if numeric[1:] or (first.dtype == int and first.is_unique):
            del numeric[0]
    spreads, means, ratings = (called(numeric, name) for name in (_SPREAD, _MEAN, _RATING))
    return sorted(numeric, key=lambda n: (n in spreads, n not in means, n not in ratings))


def is_the_rating(names: list[str]) -> bool:
    """Whether the first of `rating_columns` stands out: by its name, or as all but the spreads."""
    first, *rivals = [name for name in names if not called([name], _SPREAD)] or names
    numbered = re.sub(r"\d", "", first) in (re.sub(r"\d", "", name) for name in rivals)
    return not rivals or (bool(called([first], _RATING)) and not numbered)


def pair_columns(table: pd.DataFrame) -> list[str]:
    """Those that may hold the two words: by their names, or as all but a part of speech."""
    words = word_columns(table)
    named = sorted(called(words, r"^(word|w\d|term)|^(first|second|left|right|cue|target)\b"))
    varied = [name for name in words if table[name].nunique() > 4]
    return named if len(named) == 2 else varied if len(varied) == 2 else words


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
