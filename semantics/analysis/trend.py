"""A word's rate over time, for each group of documents."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from semantics.analysis.change.periods import POSITION, period_columns, ranges
from semantics.analysis.compare.groups import compared, rate_gaps, rates
from semantics.analysis.shuffling import passages
from semantics.corpus.concordance import lines, spread, within
from semantics.corpus.corpus import Corpus
from semantics.corpus.dates import column_of, is_ordered, ordered_values
from semantics.corpus.search import positions
from semantics.errors import InputError

Step = float | str  # a number, or for dates a name in _DAYS or a number of years
EVERYONE = "all"  # the one group, if there are no others
_DAYS = {"day": 1, "week": 7, "month": 30.44, "quarter": 91.31, "year": 365.25}
_ROUND = [digit * 10**power for power in range(-6, 13) for digit in (1, 2, 5)]
_USUAL, _MOST = 25, 1_000  # periods
_PASSAGES = 200  # into which a text is cut, to follow a word through it
_SPANS = 4  # of about as many words, between which a change of rate is tested


class Cells(NamedTuple):
    corpus: Corpus  # cut into passages, if the trend is over position
    values: pd.Series  # each document's date or number; missing if it is left out
    table: pd.DataFrame  # period and group
    documents: list[np.ndarray]  # for each row of the table


def trend(
    corpus: Corpus,
    query: str | Sequence[str],
    over: str | None = None,
    by: str | None = None,
    step: Step | None = None,
    groups: Sequence[str] = (),
) -> pd.DataFrame:
    """A row a period and group that has text: period (its start), group, count, words, the rate in
    10,000 words with its 95% interval from low to high, and the documents that have a use.

    `query` is a word, a phrase, `honor*` or a list with commas, which counts as one. A Python list
    gives rows for each of its items, named in a last column, `word`. `over` is a column of dates
    or numbers, by default the likeliest, or else the position in the text in percent. `step` is a
    period's length: a number or, for dates, "day", "week", "month", "quarter", "year" or years.
    """
    cells = _cells(corpus, over, by, step, groups)

    def table(word: str) -> pd.DataFrame:
        places = positions(corpus, word)
        return cells.table.join(rates(cells.corpus, places, cells.documents, pooled=True))

    if isinstance(query, str):
        return table(query)
    if not len(query):
        raise InputError("Give at least one word.")
    return pd.concat([table(word).assign(word=word) for word in query], ignore_index=True)


def trend_lines(
    corpus: Corpus,
    query: str,
    row: int,
    over: str,
    by: str | None,
    step: Step,
    groups: Sequence[str],
    n: int = 10,
) -> pd.DataFrame:
    """Up to n lines from the period and group of one row of the trend."""
    cells = _cells(corpus, over, by, step, groups)
    places = within(cells.corpus, positions(corpus, query), cells.documents[row])
    return lines(corpus, spread(places, n), query)


def rate_over_time(
    corpus: Corpus, query: str, over: str, by: str | None = None, groups: Sequence[str] = ()
) -> pd.DataFrame:
    """`rate_gaps` between a few long periods. They do not depend on the step, so trying other
    steps cannot make a change appear.
    """
    corpus, values, *_ = _cells(corpus, over, by, None, groups)
    spans = ranges(values, np.diff(corpus.document_token_starts), _SPANS)
    if over == POSITION:
        spans = {f"part {i} of {len(spans)}": span for i, span in enumerate(spans.values(), 1)}
    return rate_gaps(corpus, positions(corpus, query), spans)


def steps(corpus: Corpus, over: str) -> tuple[list[Step], Step]:
    """Round lengths of a period that suit the column, and the one that is used by default."""
    if over == POSITION:
        return [2, 5, 10, 20, 50], 5
    values = _values(corpus, over)
    span = values.max() - values.min()
    lengths: dict[Step, float]
    if values.dtype.kind == "M":
        span, lengths = span.days, dict(_DAYS.items())
        lengths |= {years: years * _DAYS["year"] for years in _ROUND if years > 1}
    else:
        least = 1 if (values.dropna() % 1 == 0).all() else 0
        lengths = {step: step for step in _ROUND if step >= least}
    fitting = [step for step, length in lengths.items() if span / _MOST < length <= span]
    fitting = fitting or [next(iter(lengths))]
    most = np.clip(values.count() / 8, 5, _USUAL)  # an interval needs several documents
    return fitting, next((step for step in fitting if span / lengths[step] <= most), fitting[-1])


def _values(corpus: Corpus, over: str) -> pd.Series:
    if not is_ordered(column := column_of(corpus.metadata, over)):
        known = ", ".join(map(str, period_columns(corpus)))
        raise InputError(f"“{over}” holds no dates or numbers. Use one of: {known}.")
    values = ordered_values(column)
    return values if values.dtype.kind == "M" else values.where(np.isfinite(values))


def _cells(
    corpus: Corpus, over: str | None, by: str | None, step: Step | None, groups: Sequence[str]
) -> Cells:
    over = over or period_columns(corpus)[0]
    step = steps(corpus, over)[1] if step is None else step
    if over == POSITION:
        corpus = passages(corpus, len(corpus.ids) // _PASSAGES)
    sizes = pd.Series(np.diff(corpus.document_token_starts))
    group = pd.Series(None if by else EVERYONE, sizes.index, dtype=object)
    for name, documents in compared(corpus, by, groups).items() if by else ():
        group.iloc[documents] = name
    if over == POSITION:  # each group's text runs from 0 to 100
        own = sizes.groupby(group)
        values = 100 * (own.cumsum() - sizes) / own.transform("sum")
    else:
        values = _values(corpus, over)
    values = values.where((sizes > 0) & group.notna())
    if not values.count():
        raise InputError(f"No document of these groups has a {over}. Choose others.")
    table = pd.DataFrame({"period": _starts(values.dropna(), step), "group": group.dropna()})
    if table["period"].nunique() > _MOST + 1:
        raise InputError(f"That step gives more than {_MOST:,} periods. Use a longer one.")
    found = table.groupby(["period", "group"]).groups
    cells = pd.DataFrame(list(found), columns=["period", "group"])
    return Cells(corpus, values, cells, [rows.to_numpy() for rows in found.values()])


def _starts(values: pd.Series, step: Step) -> pd.Series:
    """Where the period of each value starts: a number, or a date as text."""
    dated = values.dtype.kind == "M"
    if dated and step in _DAYS:
        periods = values.dt.tz_localize(None).dt.to_period(str(step)[0].upper())
        names = periods.dt.asfreq("D", "start") if step == "week" else periods
        return names.astype("str").astype(object)
    if isinstance(step, str) or not step > 0:
        units = f", or one of: {', '.join(_DAYS)}" if dated else ""
        raise InputError(f"“{step}” is no step. Use a number above 0{units}.")
    numbers = values.dt.year if dated else values
    starts = (np.floor((numbers / step).round(9)) * step).round(9)
    return starts.astype(int).astype(object) if step % 1 == 0 else starts
