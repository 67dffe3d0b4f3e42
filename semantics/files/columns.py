"""Which column of a table is the text, and what the others say about each document."""

import re

import pandas as pd

from semantics.files.header import MISSING, TEXT_NAME

WORD = re.compile(
    r"[\u0e00-\u0e7f\u3040-\u9fff]{1,2}|(?<![^\s\"'(])[^\W\d_]"
)  # or its first letter
YEAR = r"(?:^|\D)(1[4-9]\d\d|20\d\d)(?:[01]\d[0-3]\d)?(?:\D|$)"
MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
DATE = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}.{0,22}|\d{4}-\d\d|.{0,12}" + MONTH + r".{0,28}\d{4}.{0,15}"


def text_columns(table: pd.DataFrame) -> list[str]:
    """The columns that hold words, likeliest first: many varied words, under a name like "text"."""
    scores = {}
    for name in table.columns:
        cells = table[name][table[name] != ""]
        sample = cells.iloc[:: max(len(cells) // 200, 1)].tolist()
        words = sum(len(WORD.findall(cell[:5_000])) for cell in set(sample))
        if words:
            bonus = 4 if TEXT_NAME.search(name) else 1
            scores[name] = words / len(sample) * len(cells) * bonus
    return sorted(scores, key=lambda name: -scores[name])


def find_column(table: pd.DataFrame, wanted: str) -> str | None:
    if wanted in table.columns:
        return wanted
    return next((c for c in table.columns if c.casefold() == wanted.strip().casefold()), None)


def typed(column: pd.Series) -> pd.Series:
    """Numbers as numbers, if every cell is one or is missing.

    Codes such as 007 stay text, and so does a column of 1,234s, which has two readings.
    """
    cells = column.fillna("")
    if not _present(cells.head(50)).str.fullmatch("[-+0-9.,eE \xa0\u202f']+").all():
        return cells
    present = _present(cells).str.replace("[ \xa0\u202f']", " ", regex=True)
    readings = []
    for thousands, point in (",", "."), (".", ","):
        whole = rf"(0|[1-9]\d{{0,14}}|[1-9]\d?\d?([{thousands} ]\d{{3}}){{1,4}})"
        number = rf"[-+]?({whole}|{whole}?[{point}]\d+)([eE][-+]?\d\d?)?"
        if present.str.fullmatch(number).all():
            plain = present.str.replace(thousands, "").str.replace(" ", "")
            readings.append(plain.str.replace(point, "."))
    ambiguous = len(readings) == 2 and present.str.contains(",").any()
    if present.empty or not readings or ambiguous:
        return cells
    numbers = readings[0].astype("float64[pyarrow]").astype(float).reindex(cells.index)
    return numbers.astype(int) if ((numbers % 1 == 0) & (numbers.abs() < 1e15)).all() else numbers


def _present(cells: pd.Series) -> pd.Series:
    return cells[~cells.str.lower().isin(MISSING)]


def years_of_dates(metadata: pd.DataFrame) -> pd.Series | None:
    """The years in the first column of dates. They do not depend on whether day or month leads."""
    for name in metadata.columns:
        if metadata[name].dtype != "str":
            continue
        sample = metadata[name][metadata[name] != ""].head(100)
        if (sample.str.fullmatch(DATE) & sample.str.contains(r"\d{4}")).mean() > 0.9:
            dates = metadata[name].astype("category")
            years = pd.to_numeric(dates.cat.categories.str.extract(YEAR)[0])
            return pd.Series(years.to_numpy()[dates.cat.codes], index=metadata.index)
    return None


def year_in_name(path: str) -> int | None:
    """From the file's name, else its folders'. Project Gutenberg's book numbers are not years."""
    for part in reversed(path.split("/")):
        if not re.match(r"pg\d+\b|\d+-[08h]\.", part) and (match := re.search(YEAR, part)):
            return int(match[1])
    return None
