"""The columns of metadata that put documents in order: dates, years and other numbers."""

from typing import Any

import pandas as pd

from semantics.errors import InputError
from semantics.files.columns import DATE

_IN_A_NAME = r"(?<!\d)(\d{4})[-_.]?(0[1-9]|1[0-2])(?:[-_.]?(0[1-9]|[12]\d|3[01]))?(?!\d)"


def date_columns(table: pd.DataFrame) -> list[str]:
    """The years and dates that vary between documents, the likeliest first."""
    table = with_dates(table)
    dated = [
        name
        for name in table.columns[1:]
        if (is_ordered if str(name).lower() == "year" else is_dates)(table[name])
        and table[name].nunique() > 1
    ]
    return sorted(
        dated, key=lambda n: (table[n].nunique() < 4, str(n).lower() != "year", n == "file")
    )


def column_of(table: pd.DataFrame, name: str) -> pd.Series:
    """A column of metadata. `date` may come from the documents' names."""
    if name not in table and name not in (table := with_dates(table)):
        known = ", ".join(map(str, table.columns))
        raise InputError(f"The documents have no column “{name}”. Use one of: {known}.")
    return table[name]


def with_dates(table: pd.DataFrame) -> pd.DataFrame:
    """With a column `date`, if there is none and the documents have names such as 2024-01-03."""
    names = table.iloc[:, 0].astype("str")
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


def is_dates(column: pd.Series) -> bool:
    return column.dtype.kind not in "iufb" and _mostly(column, lambda c: c.str.fullmatch(DATE))


def is_ordered(column: pd.Series) -> bool:
    return is_dates(column) or _mostly(column, lambda c: pd.to_numeric(c, "coerce").notna())


def iso_days(cells: pd.Series) -> pd.Series:
    return pd.to_datetime(cells, format="ISO8601", errors="coerce", utc=True)


def ordered_values(column: pd.Series) -> pd.Series:
    """Numbers or days. Whether day or month leads is decided once, for the whole column."""
    if not is_dates(column):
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
    days = iso_days(cells).dt.as_unit("s")
    rest = cells[days.isna()]
    others = pd.to_datetime(rest, format="mixed", dayfirst=day_first, errors="coerce", utc=True)
    for more in (others, iso_days(_dates_in(rest))):  # the last for such as 2024-01-03.txt
        days = days.fillna(more.dt.as_unit("s"))
    return days.dt.normalize().iloc[codes].reset_index(drop=True)
