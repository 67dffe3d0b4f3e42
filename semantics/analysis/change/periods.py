"""Split a corpus into periods, by date or by any metadata, and deal periods out again at random."""

import dataclasses
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from semantics import limits
from semantics.corpus.corpus import Corpus
from semantics.corpus.sentences import offsets
from semantics.errors import InputError
from semantics.files.columns import DATE

POSITION = "position in the text"  # stands in for a column
_PASSAGES = 20  # at least this many pieces of each period are shuffled
_GROUPS = 4  # of a column of labels, unless the user names them


def period_columns(corpus: Corpus) -> list[str]:
    """What the corpus can be split by, with years and dates first."""
    table = corpus.metadata
    varied = [name for name in table.columns if name != "name" and table[name].nunique() > 1]
    dated = [name for name in varied if str(name).lower() == "year" or _is_dates(table[name])]
    dated.sort(key=lambda name: table[name].nunique() < 4 or _is_dates(table[name]))
    return [*dict.fromkeys([*dated, *varied]), POSITION, *["name"] * (len(table) > 1)]


def is_ordered(corpus: Corpus, by: str) -> bool:
    """Numbers and dates are cut into ranges. Anything else is a label."""
    if by == POSITION:
        return True
    return corpus.metadata[by].dtype.kind in "iuf" or _is_dates(corpus.metadata[by])


def group_sizes(corpus: Corpus, by: str) -> pd.Series:
    """The number of words under each label of a column, largest first."""
    sizes = pd.Series(np.diff(corpus.document_token_starts)).groupby(_labels(corpus, by)).sum()
    return sizes[(sizes > 0) & (sizes.index != "")].sort_values(ascending=False, kind="stable")


def split_periods(
    corpus: Corpus,
    by: str = "year",
    n: int = 4,
    *,
    starts: Sequence[Any] = (),
    groups: Sequence[str] = (),
) -> dict[str, Corpus]:
    """A corpus for each period, by its label. Documents with no value are left out.

    Numbers and dates give n ranges of about as many words, or new ranges begin at `starts`.
    A column of labels gives the named `groups`, or the largest few.
    """
    if by != POSITION and by not in corpus.metadata:
        known = ", ".join(map(str, period_columns(corpus)))
        raise InputError(f"The documents have no column “{by}”. Use one of: {known}.")
    if not 2 <= (count := len(groups) or (len(starts) + 1 if starts else n)) <= limits.PERIODS:
        raise InputError(f"Use 2 to {limits.PERIODS} periods or groups, not {count:,}.")
    if by == POSITION:
        corpus = passages(corpus, -(-len(corpus.ids) // n), whole=False)
        chosen = {f"part {i + 1}": np.array([i]) for i in range(len(corpus.metadata))}
    elif is_ordered(corpus, by):
        chosen = _ranges(corpus, by, n, starts)
    else:
        sizes, labels = group_sizes(corpus, by), _labels(corpus, by)
        if unknown := [name for name in groups if name not in sizes]:
            raise InputError(f"No text has the {by} “{unknown[0]}”. Check its spelling.")
        usual = [name for name in pd.unique(labels) if name in sizes.index[:_GROUPS]]
        chosen = {name: np.flatnonzero(labels == name) for name in groups or usual}
    if len(chosen) < 2:
        raise InputError(f"Splitting by {by} gives only one period. Split it another way.")
    periods = {label: corpus.select(documents) for label, documents in chosen.items()}
    for label, period in periods.items():
        period.name = label
    return periods


def passages(corpus: Corpus, longest: int, *, whole: bool = True) -> Corpus:
    """Documents cut, between sentences, into pieces of about `longest` words at most.

    Without `whole`, pieces also run across the ends of documents.
    """
    at = corpus.sentence_starts[:-1]
    document = corpus.document_of(np.arange(len(at))) * whole
    piece = (at - corpus.document_token_starts[document]) // max(longest, 1)
    first = np.flatnonzero(np.diff(piece, prepend=-1) | np.diff(document, prepend=-1))
    names = corpus.metadata[["name"]].iloc[corpus.document_of(first)].reset_index(drop=True)
    if not whole:
        names["name"] = [f"part {i + 1}" for i in range(len(first))]
    return dataclasses.replace(corpus, document_starts=np.append(first, len(at)), metadata=names)


def without_text(corpus: Corpus) -> Corpus:
    """Only the tokens, which are much quicker to copy than the sentences as written."""
    return dataclasses.replace(corpus, sentences=pa.nulls(len(corpus.sentences)))


def shuffled(periods: Sequence[Corpus], times: int, seed: int = 0) -> Iterator[Corpus]:
    """Periods of the same sizes, `times` over, with the documents dealt out at random.

    Documents stay whole, so that a word that comes in bursts does so here too. Only long ones
    are cut, so that there is enough to shuffle.
    """
    sizes = [len(period.ids) for period in periods]
    pool = passages(_joined(periods), min(sizes) // _PASSAGES)
    lengths, random = np.diff(pool.document_token_starts), np.random.default_rng(seed)
    for _ in range(times):
        order = random.permutation(len(lengths))
        middles = lengths[order].cumsum() - lengths[order] / 2
        for documents in np.split(order, np.searchsorted(middles, np.cumsum(sizes)[:-1])):
            yield pool.select(documents)


def _joined(parts: Sequence[Corpus]) -> Corpus:
    """One vocabulary for all. It is not in order of frequency until `select` counts it."""
    index: dict[str, int] = {}
    ids = [np.array([index.setdefault(w, len(index)) for w in c.words], "i4")[c.ids] for c in parts]
    lengths = np.concatenate([np.diff(c.sentence_starts) for c in parts])
    return dataclasses.replace(
        parts[0],
        words=list(index),
        ids=np.concatenate(ids),
        sentence_starts=offsets(lengths),
        document_starts=offsets(np.concatenate([np.diff(c.document_starts) for c in parts])),
        sentences=pa.nulls(len(lengths)),
        metadata=pd.concat([c.metadata[["name"]] for c in parts], ignore_index=True),
    )


def _labels(corpus: Corpus, by: str) -> np.ndarray:
    return corpus.metadata[by].astype("str").fillna("").to_numpy(object)


def _ranges(corpus: Corpus, by: str, n: int, starts: Sequence[Any]) -> dict[str, np.ndarray]:
    column, sizes = corpus.metadata[by], np.diff(corpus.document_token_starts)
    dated = _is_dates(column)
    values = (_dates(column) if dated else column).where(sizes > 0)
    words = pd.Series(sizes).groupby(values).sum()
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


def _is_dates(column: pd.Series) -> bool:
    if column.dtype.kind in "iufb":
        return False
    cells = column.dropna().astype("str")
    return bool(cells[cells != ""].head(100).str.fullmatch(DATE).mean() > 0.9)


def _iso(cells: pd.Series) -> pd.Series:
    return pd.to_datetime(cells, format="ISO8601", errors="coerce", utc=True)


def _dates(column: pd.Series) -> pd.Series:
    """Days. Whether day or month leads is decided once, for the whole column."""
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
    return days.fillna(others.dt.as_unit("s")).dt.normalize().iloc[codes].reset_index(drop=True)
