"""Numbers as a spreadsheet shows them: 1,234 or 1 234 or 0,5."""

import re

import numpy as np

from semantics.errors import InputError
from semantics.storage.formats.rows import LARGEST, shown

NUMERIC = re.compile(r"[-+−]?[.,]?\d[\d.,'’\s]*([eE][-+]?\d+)?")
_GROUPS = {mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+") for mark in ".,"}


class Numbers:
    """A sample of a table's cells, each with its line, settles which mark is the decimal point."""

    def __init__(self, sample: list[tuple[int, str]]) -> None:
        marked = [(line, c) for line, c in sample if re.search("[.,]", c) and NUMERIC.fullmatch(c)]
        points = {
            cell[max(cell.rfind("."), cell.rfind(","))]
            for _, cell in marked
            if not any(groups.fullmatch(cell) for groups in _GROUPS.values())
        }
        self._comma = points == {","}
        self._blanks = 0
        dotted = [(line, cell) for line, cell in marked if "." in cell]
        if dotted and not points and len(marked) < len(sample):
            line, cell = dotted[0]
            raise InputError(
                f"Line {line:,} has {shown(cell)}, in which the dot may be a decimal point or may "
                "mark thousands. Save the numbers without thousands separators."
            )

    def read(self, cells: list[str], line: int) -> np.ndarray:
        try:
            if self._comma:
                raise ValueError
            row = np.array(cells, np.float64)
        except ValueError:
            row = np.array([self._one(cell) for cell in cells])
        if not (usable := np.abs(row) < LARGEST).all():
            raise InputError(
                f"Line {line:,} has {shown(cells[usable.argmin()])} where a number should be. "
                "Correct it, or put 0."
            )
        return row

    def _one(self, cell: str) -> float:
        if cell in ("", "-"):
            self._blanks += 1
            return 0
        mark = "." if self._comma else ","
        whole, point, fraction = re.sub(r"(?<=\d)['’\s](?=\d{3})", "", cell).partition(
            "," if self._comma else "."
        )
        whole = whole.replace("−", "-")
        if mark in whole and not _GROUPS[mark].fullmatch(whole):
            return np.nan
        try:
            return float(whole.replace(mark, "") + "." * bool(point) + fraction)
        except ValueError:
            return np.nan

    def notes(self) -> list[str]:
        return [f"Empty cells ({self._blanks:,}) were read as 0."] * bool(self._blanks)
