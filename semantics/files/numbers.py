"""Numbers as a spreadsheet shows them: 1,234.5 or 1 234,5 or −0,5."""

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
    return (
        numbers.astype(int)
        if numbers.notna().all() and numbers.equals(numbers.round())
        else numbers
    )
