"""Which column of a table is the text, and what the others say about each document."""

import re

import numpy as np
import pandas as pd

from semantics.files.header import TEXT_NAME

WORD = re.compile(
    r"[\u0e00-\u0e7f\u3040-\u9fff]{1,2}|(?<![^\s\"'(])[^\W\d_]"
)  # or its first letter
YEAR = r"(?:^|\D)(1[4-9]\d\d|20\d\d)(?:[01]\d[0-3]\d)?(?:\D|$)"
MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
DATE = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}.{0,22}|\d{4}-\d\d|.{0,12}" + MONTH + r".{0,28}\d{4}.{0,15}"
DATE_NAME = re.compile(r"(?<![a-z])(?i:date|datum|fecha|created|published|timestamp)|Date|日期")
COUNTED_DATES = [  # unit, origin and range
    ("D", "1899-12-30", 2_500, 73_051),  # Excel's, from 1906 to 2099. Less may be a year.
    ("s", "unix", 1e8, 4e9),
    ("ms", "unix", 1e11, 4e12),
]


def text_columns(table: pd.DataFrame) -> list[str]:
    """The columns that hold words, likeliest first: many varied words, under a name like "text"."""
    scores = {}
    for name in table.columns:
        filled = np.flatnonzero(table[name] != "")
        sample = list(map(table[name].array.__getitem__, filled[:: max(len(filled) // 200, 1)]))
        words = sum(len(WORD.findall(cell[:5_000])) for cell in set(sample))
        if words:
            bonus = 2 if TEXT_NAME.search(name) else 1
            scores[name] = words / len(sample) * len(filled) * bonus
    return sorted(scores, key=lambda name: -scores[name])


def find_column(table: pd.DataFrame, wanted: str) -> str | None:
    if wanted in table.columns:
        return wanted
    return next((c for c in table.columns if c.casefold() == wanted.strip().casefold()), None)


def years_of_dates(metadata: pd.DataFrame) -> pd.Series | None:
    """The years in the first column of dates. They do not depend on whether day or month leads."""
    for name, cells in metadata.items():
        if cells.dtype.kind in "if" and DATE_NAME.search(str(name)):
            for unit, origin, low, high in COUNTED_DATES:
                if low <= cells.min() and cells.max() < high:
                    return pd.to_datetime(cells, unit=unit, origin=origin).dt.year
        elif cells.dtype == "str":
            sample = cells[cells != ""].head(100)
            if (sample.str.fullmatch(DATE) & sample.str.contains(r"\d{4}")).mean() > 0.9:
                iso = cells.str.match(r"(1[4-9]|20)\d\d-").all()  # spares a search in each time
                codes, dates = pd.factorize(cells.str.slice(0, 4) if iso else cells, False, False)
                years = pd.to_numeric(dates.str.extract(YEAR)[0])
                return pd.Series(years.to_numpy()[codes], index=metadata.index)
    return None


def year_in_name(path: str) -> int | None:
    """From the file's name, else its folders'. Project Gutenberg's book numbers are not years."""
    for part in reversed(path.split("/")):
        if not re.match(r"pg\d+\b|\d+-[08h]\.", part) and (match := re.search(YEAR, part)):
            return int(match[1])
    return None
