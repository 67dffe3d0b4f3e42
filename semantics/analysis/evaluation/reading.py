"""Test sets in the layouts in which they are published. See docs/formats.md."""

import re
from itertools import combinations, permutations
from typing import Any

import pandas as pd

from semantics import limits
from semantics.analysis.evaluation.kinds import (
    ANSWER,
    CATEGORY,
    KINDS,
    LAYOUTS,
    ROLES,
    Benchmark,
    are_names,
    called,
    guess_kind,
    is_answer,
    is_the_rating,
    pair_columns,
    rating_columns,
    role_column,
    word_columns,
)
from semantics.errors import InputError, Unclear, naming, preview
from semantics.files.columns import MISSING, NUMBER, find_column, to_numbers
from semantics.files.header import Style
from semantics.files.tables import SECTION, TableReader


def parse(
    name: str,
    data: bytes,
    kind: str | None = None,
    column: str | None = None,
    *,
    words: list[str] | None = None,
    **options: Any,
) -> Benchmark:
    """`column` names the ratings or the categories, and `words` the two columns of rated words.

    The options are a TableReader's.
    """
    if kind is not None and kind not in KINDS:
        raise InputError(f"There is no kind “{kind}”. Use one of: {', '.join(KINDS)}.")
    with naming(name):
        found = TableReader(Style(are_names, words=True), **options).read(data)
        table = found.cells = found.cells.iloc[:, : limits.BENCHMARK_COLUMNS]
        _check_count(len(table))
        if any(table[n].head(200).str.count(" ").median() > 4 for n in word_columns(table)[:3]):
            raise InputError(
                "It holds sentences, and these tests take words. To predict labels of texts, add "
                "it under Your text, and use Label documents."
            )
        result = Benchmark(name, kind or guess_kind(found), table, found.notes)
        if found.header:
            result.notes.append("The first row was read as the names of the columns.")
        if words and result.kind != "similarity":
            raise InputError("`words` is for ratings of similarity. Leave it out.")
        result.word_columns = [_column(table, wanted) for wanted in words or []]
        try:
            items = _READERS[result.kind](table, result, column and _column(table, column))
        except Unclear as error:
            error.rows = preview(found.top)
            if "column" in error.choices and not found.header and b"," in data[:100]:
                error.args = (
                    f"{error.args[0]} If commas also mark decimals, write 7.35, not 7,35.",
                )
            raise
        if items.empty:
            raise _wrong_layout(result, "No row is complete.")
    result.items = items.reset_index(drop=True)
    return result


def _similarity(table: pd.DataFrame, result: Benchmark, column: str | None) -> pd.DataFrame:
    words = result.word_columns or pair_columns(table)
    if len(words) > 2:
        offered = {pair: " and ".join(pair) for pair in combinations(words[:8], 2)}
        raise Unclear("Choose the two columns of words.", {"words": offered})
    result.word_columns = list(dict.fromkeys([*words, *word_columns(table)]))
    items = _rated(_words(table, words, ["first", "second"], result), table, result, column)
    means = items.groupby(["first", "second"], sort=False, as_index=False).mean()
    if len(means) > 0.6 * len(items):
        return items
    result.notes.append("Each pair has a row for each of several raters. They were averaged.")
    return means


def _preference(table: pd.DataFrame, result: Benchmark, column: str | None) -> pd.DataFrame:
    if not (role := role_column(table)):
        raise _wrong_layout(result, "No column says subject or object.")
    words = [name for name in word_columns(table) if name != role][:2]
    if called(words[1:], "verb|head|predicate") or called(words[:1], "noun|dependent|argument"):
        words.reverse()
    items = _words(table, words, ["verb", "noun"], result)
    roles = table[role].str.normalize("NFKC").str.lower().str.rstrip(".")
    items.insert(1, "relation", roles.replace(ROLES))
    if others := sorted(set(items["relation"]) - set(ROLES)):
        result.notes.append(
            f"Only subjects and objects are scored, so these count as not covered: "
            f"{', '.join(others[:6])}."
        )
    return _rated(items, table, result, column)


def _analogy(table: pd.DataFrame, result: Benchmark, _column: str | None) -> pd.DataFrame:
    words, names = word_columns(table), ["a", "b", "c", "expected"]
    sections = table.get(SECTION, pd.Series("all", table.index)).replace("", "(no section)")
    if len(words) > 4:
        named = called(words, rf"section|type|relation|{CATEGORY}")
        section = max(named, key=lambda n: table[n].nunique(), default=None)
        section = section or min(words, key=lambda n: table[n].nunique())
        words = [name for name in words if name not in (section, *named)]
        if len(words) != 4 or (not named and table[section].nunique() > len(table) / 2):
            raise _wrong_layout(result, f"Line {table[words[-1]].ne('').idxmax()} has more.")
        sections = table[section]
    if len(called(words, r"^([a-d]|w(ord)?[ _]?[1-4]|target|expected|answer)$")) == 4:
        words.sort(key=lambda name: (len(name) > 5 and name.isalpha(), name.lower()))
    if len(words) != 2:
        return _words(table, words, names, result).assign(section=sections)[["section", *names]]
    # Pairs, as in BATS: every pair asks about every other pair of its section.
    pairs = _words(table, words, ["a", "b"], result)
    _check_count(int((sections.value_counts() ** 2).sum()) - len(pairs))
    result.notes.append("Each two pairs make a question. Of answers such as a/b, the first counts.")
    groups = pairs.assign(b=pairs["b"].str.replace("/.*", "", regex=True)).groupby(sections)
    rows = [(s, *p, *q) for s, group in groups for p, q in permutations(group.to_numpy(), 2)]
    if not rows:
        raise _wrong_layout(result, "No section has two pairs.")
    return pd.DataFrame(rows, columns=["section", *names])


def _choice(table: pd.DataFrame, result: Benchmark, _column: str | None) -> pd.DataFrame:
    words = word_columns(table)
    answer = next(iter(called(table.columns, ANSWER)), None)
    if answer is None and len(words) > 2:
        marks = (n for n in table if is_answer(table, n, [w for w in words[1:] if w != n]))
        answer = next(marks, None)
    words = [name for name in words if name != answer]
    words.sort(key=lambda name: not called([name], "^(question|word|stem|prompt)$"))
    if answer and len(offered := called(words, r"^([a-f]$|choice|option|distractor)")) > 1:
        if len(offered) == len(words):
            raise _wrong_layout(result, "No column holds the word that is asked about.")
        words = [next(n for n in words if n not in offered), *sorted(offered, key=str.lower)]
    if answer and (table[answer] == "0").any():
        raise InputError("Its answers count from 0. Number them from 1, or give the words.")
    if answer is None:
        result.notes.append("No column gives the answer, so the first choice is the right one.")
    asked = _words(table, words[:1], ["word"], result)["word"]
    rows = []
    for line, cells in zip(asked.index, table.loc[asked.index, words[1:]].to_numpy(), strict=True):
        listed = re.split(r"\s*[|,;]\s*", cells[0]) if len(cells) == 1 else list(cells)
        given = table.at[line, answer] if answer else next(iter(listed), "")
        expected = _marked(given, listed)
        choices = tuple(sorted({expected, *listed} - {""}, key=str.casefold))
        if not expected or len(choices) < 2:
            raise _wrong_layout(result, f"Line {line} lacks an answer or a second choice.")
        rows.append((asked[line], choices, expected))
    return pd.DataFrame(rows, columns=["word", "choices", "expected"])


def _categories(table: pd.DataFrame, result: Benchmark, column: str | None) -> pd.DataFrame:
    words = sorted(word_columns(table), key=lambda name: -table[name].nunique())
    words.sort(key=lambda name: bool(called([name], CATEGORY)))
    others = [name for name in table if name not in words[:1]]
    sizes = table[others].nunique().sort_values(ascending=False, kind="stable")
    grouping = sizes.index[sizes < len(table)]  # the finest first
    result.columns = sorted(grouping, key=lambda name: not called([name], CATEGORY))
    if not words or not result.columns:
        raise _wrong_layout(result, "No column puts two words in one category.")
    chosen = column or result.columns[0]
    items = _words(table, [words[0], chosen], ["word", "category"], result)
    spellings = items.groupby(items["category"].str.casefold())["category"]
    return items.assign(category=spellings.transform("first"))


def _words(
    table: pd.DataFrame, columns: list[str], names: list[str], result: Benchmark
) -> pd.DataFrame:
    """These columns under new names, without the rows that lack a word.

    A part of speech on every word, as in sun-n, is removed.
    """
    if len(columns) != len(names):
        raise _wrong_layout(result, "It has too few columns of words.")
    words = table[columns].set_axis(names, axis=1)
    if (empty := (words == "").any(axis=1)).mean() >= 0.5:
        raise _wrong_layout(result, f"Line {empty.idxmax()} has an empty cell.")
    if empty.any():
        result.notes.append(
            f"Rows with an empty cell ({empty.sum():,}, the first on line {empty.idxmax()}) "
            "were left out."
        )
    words = words[~empty]
    return words.apply(lambda c: c.str[:-2] if c.str.fullmatch(r".+[-_][nvjar]").all() else c)


def _rated(
    items: pd.DataFrame, table: pd.DataFrame, result: Benchmark, column: str | None
) -> pd.DataFrame:
    result.columns = rating_columns(table)
    if not result.columns:
        raise _wrong_layout(result, "No column holds ratings.")
    if not column and not is_the_rating(result.columns):
        raise Unclear(
            f"Choose the column of ratings: {', '.join(result.columns[:10])}.",
            {"column": {name: name for name in result.columns}},
        )
    cells = table.loc[items.index, column or result.columns[0]]
    ratings, missing = to_numbers(cells), cells.str.lower().isin(MISSING)
    if (bad := ratings.isna() & ~missing).any():
        line = bad.idxmax()
        raise InputError(f"The rating on line {line}, “{cells[line][:30]}”, is not a number.")
    if missing.any():
        result.notes.append(
            f"Rows with no rating ({missing.sum():,}, the first on line {missing.idxmax()}) "
            "were left out."
        )
    return items.assign(human=ratings)[~missing]


def _column(table: pd.DataFrame, wanted: str) -> str:
    if (name := find_column(table, wanted)) is None:
        raise InputError(f"It has no column “{wanted}”. Use one of: {', '.join(table.columns)}.")
    return name


def _check_count(items: int) -> None:
    if items > (most := limits.BENCHMARK_ITEMS):
        raise InputError(f"It has {items:,} items, over the limit of {most:,}. Use a part of them.")


def _marked(answer: str, choices: list[str]) -> str:
    """The choice that an answer names: by itself, by letter or by number."""
    same = [choice for choice in choices if choice.casefold() == answer.casefold()]
    if same or not (re.fullmatch("[a-fA-F]", answer) or NUMBER.fullmatch(answer)):
        return next(iter(same), answer)
    places = {mark: c for i, c in enumerate(choices[:6]) for mark in ("abcdef"[i], str(i + 1))}
    return places.get(answer.lower(), "")


def _wrong_layout(result: Benchmark, cause: str) -> InputError:
    return InputError(f"{cause} Each row needs {LAYOUTS[result.kind]}")


_READERS = {
    "similarity": _similarity,
    "analogy": _analogy,
    "choice": _choice,
    "categories": _categories,
    "preference": _preference,
}
