"""Conditions on documents, as `Corpus.where` takes them: whether each is met, and in words."""

from collections.abc import Iterable, Mapping
from typing import Any, TypedDict

import numpy as np
import pandas as pd

from semantics.corpus.dates import column_of, is_ordered, ordered_values
from semantics.errors import InputError
from semantics.files.metadata import as_text

BLANK = "(blank)"


class Filter(TypedDict):
    """A document must meet every condition. All of it is JSON, since a corpus is saved with it."""

    values: dict[str, list[Any]]  # by column, the values of which a document must have one
    ranges: dict[str, list[Any]]  # by column, the lowest and highest. None leaves an end open.
    containing: str  # a query, or ""


def filter_of(columns: Mapping[str, Any], containing: str) -> Filter:
    """A tuple is a range, any other collection is a choice of values, and the rest is one value."""
    found = Filter(values={}, ranges={}, containing=containing.strip())
    for name, wanted in columns.items():
        if isinstance(wanted, tuple) and len(wanted) != 2:
            raise InputError(f"A range of {name} needs two ends. Give several values as a list.")
        several = isinstance(wanted, Iterable) and not isinstance(wanted, str)
        kind = found["ranges"] if isinstance(wanted, tuple) else found["values"]
        kind[name] = [_plain(value) for value in (wanted if several else [wanted])]
    return found


def columns_of(chosen: Filter) -> dict[str, Any]:
    """The conditions on columns, as `Corpus.where` takes them."""
    return {name: tuple(ends) for name, ends in chosen["ranges"].items()} | chosen["values"]


def described(chosen: Filter) -> str:
    """Such as "year from 1980; party is Democratic or Whig"."""
    said = []
    for name, (low, high) in chosen["ranges"].items():
        ends = (f"{word} {end}" for word, end in (("from", low), ("to", high)) if end is not None)
        said.append(" ".join([name, *ends]))
    for name, values in chosen["values"].items():
        said.append(f"{name} is {' or '.join(_cell(value) or BLANK for value in values)}")
    if chosen["containing"]:
        said.append(f"containing {chosen['containing']}")
    return "; ".join(said)


def cells_of(table: pd.DataFrame, name: str) -> pd.Series:
    """A column as the text that a filter's values are compared with."""
    return as_text(column_of(table, name)).str.strip()


def passing(table: pd.DataFrame, chosen: Filter) -> np.ndarray:
    """A mask of the rows that meet the conditions on columns."""
    kept = np.ones(len(table), bool)
    for name, values in chosen["values"].items():
        kept &= cells_of(table, name).isin([_cell(value) for value in values]).to_numpy()
    for name, (low, high) in chosen["ranges"].items():
        if not is_ordered(column := column_of(table, name)):
            raise InputError(f"“{name}” holds no numbers or dates. Give its values as a list.")
        ordered = ordered_values(column)
        if low is not None:
            kept &= np.greater_equal(*_comparable(ordered, low))
        if high is not None:
            kept &= np.less_equal(*_comparable(ordered, high))
    return kept


def _comparable(values: pd.Series, end: Any) -> tuple[np.ndarray, Any]:
    """Dates are rounded to the end's precision, so that a range to 1990 holds all of that year."""
    dated = values.dtype.kind == "M"
    try:
        if not dated:
            return values.to_numpy(), float(end)
        day = np.datetime64(_cell(end))
        return values.dt.tz_localize(None).to_numpy().astype(day.dtype), day
    except (ValueError, OverflowError):
        like = "a date such as 2020, 2020-03 or 2020-03-31" if dated else "a number"
        raise InputError(f"“{str(end)[:40]}” cannot end a range. Use {like}.") from None


def _plain(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    if pd.isna(value):
        return None
    return value if isinstance(value, str | int | float) else str(value)


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return "" if value is None else str(value).strip()
