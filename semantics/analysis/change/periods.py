"""Split a corpus into periods: by a date or a number, by position, or by a column of labels."""

import dataclasses
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from semantics import limits
from semantics.analysis.compare.groups import group_documents
from semantics.analysis.shuffling import PASSAGES, passages
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.files.columns import DATE

POSITION = "position in the text"  # stands in for a column
_GROUPS = 4  # of a column of labels, unless the user names them
_PERIOD_WORDS = 200_000  # with fewer in a period, the tests miss many changes
_IN_A_NAME = r"(?<!\d)(\d{4})[-_.]?(0[1-9]|1[0-2])(?:[-_.]?(0[1-9]|[12]\d|3[01]))?(?!\d)"


def period_columns(corpus: Corpus) -> list[str]:
    """What can put the documents in order: years and dates first, then position, then numbers."""
    table = _with_dates(corpus.metadata)
    varied = [n for n in table.columns[1:] if table[n].nunique() > 1 and _is_ordered(table[n])]
    dated = [name for name in varied if str(name).lower() == "year" or _is_dates(table[name])]
    dated.sort(
        key=lambda name: (table[name].nunique() < 4, str(name).lower() != "year", name == "file")
    )
    return list(dict.fromkeys([*dated, POSITION, *varied]))


def usual_periods(corpus: Corpus) -> int:
    """Four, or fewer where the text is too short to fill them."""
    return int(np.clip(len(corpus.ids) // _PERIOD_WORDS, 2, 4))


def split_periods(
    corpus: Corpus,
    by: str = "year",
    n: int = 4,
    *,
    starts: Sequence[Any] = (),
    groups: Sequence[str] = (),
) -> dict[str, Corpus]:
    """A corpus for each period, by its label. Their `notes` say what was left out.

    Numbers and dates give n ranges of about as many words, or new ranges begin at `starts`.
    A column of labels gives the named `groups`, or the largest few.
    """
    table, notes = _with_dates(corpus.metadata), []
    if by != POSITION and by not in table:
        known = ", ".join(map(str, period_columns(corpus)))
        raise InputError(f"The documents have no column “{by}”. Use one of: {known}.")
    if not 2 <= (count := len(groups) or (len(starts) + 1 if starts else n)) <= limits.PERIODS:
        raise InputError(f"Use 2 to {limits.PERIODS} periods or groups, not {count:,}.")
    if by == POSITION:
        corpus = passages(corpus, len(corpus.ids) // (n * PASSAGES))
        part = corpus.document_token_starts[:-1] * n // len(corpus.ids)
        chosen = {f"part {i + 1}": np.flatnonzero(part == p) for i, p in enumerate(np.unique(part))}
    elif groups or not _is_ordered(table[by]):
        chosen = group_documents(corpus, by, groups, _GROUPS)
    else:
        values, sizes = _values(table[by]), np.diff(corpus.document_token_starts)
        chosen = _ranges(values.where(sizes > 0), sizes, n, starts)
        if lacking := int(values[sizes > 0].isna().sum()):
            notes.append(f"Left out, with no {by}: {lacking:,} of {len(table):,} documents.")
        if len(chosen) <= len(starts):
            notes.append("A period that would hold no document is left out.")
    if len(chosen) < 2:
        others = " or ".join(str(name) for name in period_columns(corpus)[:3] if name != by)
        remedy = "Start a period inside its range" if starts else f"Split by {others or 'another'}"
        raise InputError(f"Splitting by {by} gives only one period. {remedy}.")
    return {
        label: dataclasses.replace(corpus.select(documents), name=label, notes=notes)
        for label, documents in chosen.items()
    }


def _ranges(
    values: pd.Series, sizes: np.ndarray, n: int, starts: Sequence[Any]
) -> dict[str, np.ndarray]:
    dated, words = values.dtype.kind == "M", pd.Series(sizes).groupby(values).sum()
    if starts:
        typed = pd.Series([str(start).strip() for start in starts])
        given = _iso(typed) if dated else pd.to_numeric(typed, errors="coerce")
        if given.isna().any():
            like = "a date such as 2020-03-31" if dated else "a number"
            raise InputError(
                f"“{typed[given.isna()].iloc[0][:40]}” cannot start a period. Use {like}."
            )
        cuts = words.index.searchsorted(given)
    elif len(words) <= n:
        cuts = np.arange(len(words))
    else:
        middles = words.cumsum() - words / 2
        cuts = middles.searchsorted(words.sum() * np.arange(1, n) / n)
    chosen = {}
    for first, last in pairwise(sorted({0, *cuts.tolist(), len(words)})):
        ends = words.index[[first, last - 1]]
        shown = dict.fromkeys(f"{end:%Y-%m-%d}" if dated else f"{end:.12g}" for end in ends)
        chosen[(" to " if dated else "–").join(shown)] = np.flatnonzero(values.between(*ends))
    return chosen


def _with_dates(table: pd.DataFrame) -> pd.DataFrame:
    """With a column `date`, if there is none and the documents have names such as 2024-01-03."""
    names = table["name"].astype("str")
    if "date" in table or not _mostly(names, lambda cells: _dates_in(cells).notna()):
        return table
    return table.assign(date=_dates_in(names))


def _dates_in(names: pd.Series) -> pd.Series:
    year, month, day = (part for _, part in names.str.extract(_IN_A_NAME).items())
    return year + "-" + month + "-" + day.fillna("01")


def _mostly(column: pd.Series, test: Any) -> bool:
    """Whether most filled cells pass. The rest may say "unknown" or "n.d."."""
    cells = column.iloc[:: len(column) // 1_000 + 1].dropna().astype("str")
    return bool(test(cells[cells != ""]).mean() > 0.5)


def _is_dates(column: pd.Series) -> bool:
    return column.dtype.kind not in "iufb" and _mostly(column, lambda c: c.str.fullmatch(DATE))


def _is_ordered(column: pd.Series) -> bool:
    return _is_dates(column) or _mostly(column, lambda c: pd.to_numeric(c, "coerce").notna())


def _iso(cells: pd.Series) -> pd.Series:
    return pd.to_datetime(cells, format="ISO8601", errors="coerce", utc=True)


def _values(column: pd.Series) -> pd.Series:
    """Numbers or days. Whether day or month leads is decided once, for the whole column."""
    if not _is_dates(column):
        return pd.to_numeric(column, "coerce").astype(float)
    codes, distinct = pd.factorize(column.astype("str").fillna(""))
    cells = pd.Series(distinct)
    parts = cells.str.extract(r"^(\d\d?)([-/.])(\d\d?)[-/.]\d")
    first, second = pd.to_numeric(parts[0]), pd.to_numeric(parts[2])
    day_first = bool(first.max() > 12 or (parts[1] == ".").any())
    if not day_first and second.max() <= 12 and (first - second).abs().max() > 0:
        raise InputError(
            f"The dates in “{column.name}” could have the day or the month first. "
            "Split by year, or write them as 2020-03-31."
        )
    days = _iso(cells).dt.as_unit("s")
    rest = cells[days.isna()]
    others = pd.to_datetime(rest, format="mixed", dayfirst=day_first, errors="coerce", utc=True)
    for more in (others, _iso(_dates_in(rest))):  # the last for such as 2024-01-03.txt
        days = days.fillna(more.dt.as_unit("s"))
    return days.dt.normalize().iloc[codes].reset_index(drop=True)
