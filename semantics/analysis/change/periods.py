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
from semantics.corpus.dates import date_columns, is_ordered, iso_days, ordered_values, with_dates
from semantics.errors import InputError

POSITION = "position in the text"  # stands in for a column
_GROUPS = 4  # of a column of labels, unless the user names them
_PERIOD_WORDS = 200_000  # with fewer in a period, the tests miss many changes


def period_columns(corpus: Corpus) -> list[str]:
    """What can put the documents in order: years and dates first, then position, then numbers."""
    table = with_dates(corpus.metadata)
    varied = [n for n in table.columns[1:] if table[n].nunique() > 1 and is_ordered(table[n])]
    return list(dict.fromkeys([*date_columns(table), POSITION, *varied]))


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
    table, notes = with_dates(corpus.metadata), []
    if by != POSITION and by not in table:
        known = ", ".join(map(str, period_columns(corpus)))
        raise InputError(f"The documents have no column “{by}”. Use one of: {known}.")
    if not 2 <= (count := len(groups) or (len(starts) + 1 if starts else n)) <= limits.PERIODS:
        raise InputError(f"Use 2 to {limits.PERIODS} periods or groups, not {count:,}.")
    if by == POSITION:
        corpus = passages(corpus, len(corpus.ids) // (n * PASSAGES))
        part = corpus.document_token_starts[:-1] * n // len(corpus.ids)
        chosen = {f"part {i + 1}": np.flatnonzero(part == p) for i, p in enumerate(np.unique(part))}
    elif groups or not is_ordered(table[by]):
        chosen = group_documents(corpus, by, groups, _GROUPS)
    else:
        values, sizes = ordered_values(table[by]), np.diff(corpus.document_token_starts)
        chosen = ranges(values.where(sizes > 0), sizes, n, starts)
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


def ranges(
    values: pd.Series, sizes: np.ndarray, n: int, starts: Sequence[Any] = ()
) -> dict[str, np.ndarray]:
    """The documents of each period, given their dates or numbers and their lengths."""
    dated, words = values.dtype.kind == "M", pd.Series(sizes).groupby(values).sum()
    if starts:
        typed = pd.Series([str(start).strip() for start in starts])
        given = iso_days(typed) if dated else pd.to_numeric(typed, errors="coerce")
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
