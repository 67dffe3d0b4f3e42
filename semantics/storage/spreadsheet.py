"""Tables as CSV files that are safe to open in a spreadsheet."""

import re
from typing import Any

import pandas as pd

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")


def to_csv(table: pd.DataFrame) -> bytes:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    if not pd.api.types.is_integer_dtype(table.index):
        table = table.reset_index(allow_duplicates=True)
    safe = table.set_axis(range(table.shape[1]), axis=1)
    for column in safe.select_dtypes(exclude=["number", "bool"]):
        safe[column] = safe[column].astype(object).map(_inert)
    header = [_inert(str(name)) for name in table.columns]
    # Excel needs the byte order mark to read UTF-8.
    return safe.to_csv(index=False, header=header, lineterminator="\r\n").encode("utf-8-sig")


def _inert(cell: Any) -> Any:
    return "'" + cell if isinstance(cell, str) and _FORMULA.match(cell) else cell
