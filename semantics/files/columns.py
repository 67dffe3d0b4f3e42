"""What a table's columns hold: numbers (1,234.5 or 1 234,5 or −0,5), dates, or the text."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

MISSING = ["", "na", "n/a", "#n/a", "nan", "null", "none", "-"]  # only among numbers
NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,:/'’\sTZ+-]*([eE][-+]?\d+)?%?")  # also dates and times
_WRITTEN = {  # by decimal mark
    point: rf"[-+−]?((\d+|[1-9]\d?\d?([{group}'’ ]\d{{3}})+)([{point}]\d*)?|[{point}]\d+)"
    r"([eE][-+]?\d+)?"
    for point, group in (".,", ",.")
}

TEXT_NAME = re.compile(
    r"(^|[\W_])(text[eo]?|body|content|review|comment|sentence|tweet|message|abstract|lyric"
    r"|speech|transcript|essay|question|document|utterance|description|feedback)s?$",
    re.I,
)
_WORD_START = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]{1,2}|(?<![^\s\"'(])[^\W\d_]")
YEAR = r"(?:^|\D)(1[4-9]\d\d|20\d\d)(?:[01]\d[0-3]\d)?(?:\D|$)"
MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
DATE = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}.{0,22}|\d{4}-\d\d|.{0,12}" + MONTH + r".{0,28}\d{4}.{0,15}"
DATE_NAME = re.compile(r"(?<![a-z])(?i:date|datum|fecha|created|published|timestamp)|Date|日期")
COUNTED_DATES = [  # unit, origin and range
    ("D", "1899-12-30", 2_500, 73_051),  # Excel's, from 1906 to 2099. Less may be a year.
    ("s", "unix", 1e8, 4e9),
    ("ms", "unix", 1e11, 4e12),
]


def is_numeric(cells: list[str], share: float = 0.8) -> bool:
    """Whether most of the cells that hold anything look like numbers or dates."""
    present = [cell for cell in cells if cell.lower() not in MISSING]
    return sum(bool(NUMBER.fullmatch(cell)) for cell in present) > share * len(present)


def decimal_mark(cells: pd.Series) -> str | None:
    """The one that more of the cells need. None if they have marks but only as in 1,234."""
    marked = cells[cells.str.contains("[.,]")].str.normalize("NFKC")
    dots, commas = (marked.str.fullmatch(_WRITTEN[point]) for point in ".,")
    if dots.any() and dots.equals(commas):
        return None
    return "," if commas.sum() > dots.sum() else "."


def to_numbers(cells: pd.Series, point: str | None = None) -> pd.Series:
    """Floats, with NaN for what is not a number. Unless the cells tell, a mark is a `point`."""
    text, numbers = pa.array(cells.mask(cells == ""), pa.large_string()), None
    if point != ",":
        with suppress(pa.ArrowInvalid):
            numbers = text.cast(pa.float64())
    if numbers is None:
        point = point or decimal_mark(cells) or ("," if cells.str.contains(",").any() else ".")
        text = pc.utf8_normalize(text, "NFKC")
        text = pc.if_else(pc.match_substring_regex(text, f"^({_WRITTEN[point]})$"), text, None)
        text = pc.replace_substring_regex(text, rf"[^-+−\deE{point}]", "")
        text = pc.replace_substring(pc.replace_substring(text, point, "."), "−", "-")
        numbers = text.cast(pa.float64())
    values = numbers.to_numpy(zero_copy_only=False)
    return pd.Series(np.where(np.isfinite(values), values, np.nan), cells.index)


def typed(column: pd.Series) -> pd.Series:
    """Numbers as numbers, if every cell is one or is missing.

    Codes such as 007 stay text, and so does a column of 1,234s, which has two readings.
    """
    cells = column.fillna("")
    if not all(NUMBER.fullmatch(cell) or cell.lower() in MISSING for cell in cells.head(50)):
        return cells
    for part in cells.head(50), cells:  # dates look like numbers, and fail at once
        numbers = to_numbers(part)
        if not part[numbers.isna()].str.lower().isin(MISSING).all():
            return cells
    codes = cells[cells.str.startswith("0")].str.match(r"0\d").any() or numbers.abs().max() >= 1e15
    doubt = cells.str.contains(",", regex=False).any() and not decimal_mark(cells)
    if codes or doubt or not numbers.count():
        return cells
    whole = numbers.notna().all() and numbers.equals(numbers.round())
    return numbers.astype(int) if whole else numbers


def text_columns(table: pd.DataFrame) -> list[str]:
    """The columns that hold words, likeliest first: many varied words, under a name like "text"."""
    scores = {}
    for name in table.columns:
        filled = np.flatnonzero(table[name] != "")
        sample = list(map(table[name].array.__getitem__, filled[:: max(len(filled) // 200, 1)]))
        words = sum(len(_WORD_START.findall(cell[:5_000])) for cell in set(sample))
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
