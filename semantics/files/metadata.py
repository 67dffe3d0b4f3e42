"""Join a table that describes the documents to them, by file name or by document name."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

import pandas as pd

from semantics.errors import InputError, listed
from semantics.files import columns
from semantics.files.columns import typed

_ROWS = 1_000  # that are looked at, to tell what a column holds
_LABELS = 200  # different values among those rows, in a column that names groups

# The new cells of each document, by its name before any edit. A file's name stands for all of its
# documents.
Edits = dict[str, dict[str, Any]]


def lists_files(table: pd.DataFrame, own_name: str, names: list[str]) -> bool:
    """Whether a column of the table mostly names other files, each about once."""
    if len(table) > 2 * len(names) + _ROWS or len(table.columns) < 2:
        return False
    files = {_keys(name)[-1] for name in names[: 100 * _ROWS] if _suffix(name) != _suffix(own_name)}
    for _, cells in table.items() if files else ():
        keys = [_keys(cell)[-1] for cell in cells if cell]
        found = len(files.intersection(keys))
        if len(set(cells)) > len(keys) / 2 and found >= max(min(len(keys), len(files)) / 2, 1):
            return found > 1 or len(keys) <= 2
    return False


def sheets_of(options: dict[str, Any]) -> list[Any]:
    """The option `metadata` as a list. It may be one table, several, or none."""
    given = options.get("metadata")
    if given is None:
        return []
    return list(given) if type(given) in (list, tuple) else [given]


def joined(
    metadata: pd.DataFrame, table: pd.DataFrame, name: str
) -> tuple[pd.DataFrame, list[str]]:
    """The metadata with the table's other columns, and notes on what found no partner.

    The table's cells are strings. A name matches in any case, with or without folder and extension.
    In a column that the metadata has already, an empty cell of the table changes nothing.
    """
    table = table.reset_index(drop=True)
    trials = [
        (column, by, _rows(metadata[by], table[column]))
        for by in ("name", "file")
        if by in metadata
        for column in table
    ]
    column, by, rows = max(trials, key=lambda t: (t[2].nunique(), t[2].count(), t[1] == "file"))
    if not rows.count():
        raise InputError(
            f"No column of “{name}” names the files or the documents. Add one with names such as "
            f"{listed(list(metadata.get('file', metadata['name']).unique()[:2]))}."
        )
    if _rows(metadata[by], [column]).count() and not column.startswith("column "):
        cells = pd.DataFrame([list(table.columns), *table.to_numpy().tolist()])  # it has no header
        return joined(metadata, cells.rename(columns=lambda i: f"column {i + 1}"), name)
    others = table.drop(columns=column).reindex(rows).reset_index(drop=True)
    added = pd.DataFrame({label: typed(cells) for label, cells in others.items()})
    added = added.rename(columns=_label)
    if "year" not in added and (years := columns.years_of_dates(added)) is not None:
        added["year"] = years
    notes = [f"“{name}” describes the documents, by its column “{column}”."]
    unused = table[column].drop(rows.dropna().unique())
    if len(unused):
        names = listed([cell or "(blank)" for cell in unused])
        notes.append(f"These rows of “{name}” match nothing, or repeat an earlier row: {names}.")
    if rows.hasnans:
        missed = list(metadata[by][rows.isna()].unique())
        notes.append(f"“{name}” has no row for {listed(missed)}.")
    for label in added.columns.intersection(metadata.columns):
        old, new = as_text(metadata[label]), as_text(added[label])
        if changed := ((old != new) & (old != "") & (new != "")).sum():
            notes.append(f"“{name}” replaces earlier values of “{label}” ({changed:,}).")
        added[label] = typed(new.where(new != "", old))
    return metadata.assign(**added), notes


def with_one_spelling(metadata: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Labels that differ only in case or spacing get their commonest spelling, with a note.

    Case matters in short codes such as "Aa" and mixed ones such as "dQw4", so they stay.
    """
    result, notes = metadata.copy(deep=False), []
    for column, cells in metadata.drop(columns=["name", "file"], errors="ignore").items():
        if cells.dtype != "str" or cells.head(_ROWS).nunique() > _LABELS:
            continue
        commonest: dict[str, str] = {}
        changes = {}
        for label in cells.value_counts().index[:_ROWS]:
            if len(label) > 3 and label in (
                label.lower(),
                label.upper(),
                label.title(),
                label.capitalize(),
            ):
                usual = commonest.setdefault(" ".join(label.casefold().split()), label)
                if usual != label:
                    changes[label] = usual
        if changes:
            result[column] = cells.replace(changes)
            names = listed(list(dict.fromkeys(changes.values())), 3)
            notes.append(f"Under “{column}”, other spellings of {names} were counted as the same.")
    return result, notes


def edited(metadata: pd.DataFrame, edits: Edits) -> pd.DataFrame:
    """The metadata with cells changed or columns added. A column's type follows its cells."""
    result = metadata.copy(deep=False)
    for column, cells in edited_cells(metadata, edits).items():
        cells = cells.fillna(as_text(metadata[column]) if column in metadata else "")
        result[column] = cells if column == "name" else typed(cells)
    return result


def edited_cells(metadata: pd.DataFrame, edits: Edits) -> dict[str, pd.Series]:
    """Each column that the edits touch, as text. Cells that they leave alone are missing."""
    found = {}
    for column in dict.fromkeys(column for cells in edits.values() for column in cells):
        new = {name: cells[column] for name, cells in edits.items() if column in cells}
        cells = metadata["name"].map(new).astype("str")
        if "file" in metadata and column != "name":
            cells = cells.fillna(metadata["file"].map(new).astype("str"))
        found[column] = cells
    return found


def first_names(edits: Edits) -> dict[str, str]:
    """The name that each renamed document had before any edit."""
    return {cells["name"]: name for name, cells in edits.items() if "name" in cells}


def merged(earlier: Edits, later: Edits) -> Edits:
    """Both sets of cells. Where both have one, the later counts."""
    return earlier | {name: earlier.get(name, {}) | cells for name, cells in later.items()}


def as_text(cells: pd.Series) -> pd.Series:
    """Cells as a spreadsheet shows them: 1601 for 1601.0, and nothing for a missing value."""
    text = cells.astype("str").fillna("")
    return text.str.removesuffix(".0") if cells.dtype.kind == "f" else text


def _rows(names: pd.Series, cells: Iterable[str]) -> pd.Series:
    """For each name, the first row whose cell matches it most closely, or NaN."""
    index: dict[str, int] = {}
    for row, cell in enumerate(cells):
        index.setdefault(_keys(cell)[0], row)
    index.pop("", None)
    found = {name: next((index[k] for k in _keys(name) if k in index), None) for name in set(names)}
    return names.map(found).astype(float)


def _keys(name: str) -> list[str]:
    """Ever shorter ends of a path: "Plays/Henry_V.txt" gives "plays/henry v" and "henry v"."""
    path = unicodedata.normalize("NFC", name).casefold().strip().removesuffix(_suffix(name))
    parts = [
        " ".join(re.sub(r"[-_.,:;!?]", " ", re.sub("['’]", "", part)).split())
        for part in re.split(r"[/\\]", path.removeprefix("./"))
    ]
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _suffix(name: str) -> str:
    found = re.search(r"\.[a-z][a-z0-9]{1,5}$", name.strip()) or re.search(r"\.[A-Z]{3,4}$", name)
    return found[0].lower() if found else ""


def _label(label: str) -> str:
    if label.lower() == "year":
        return "year"
    return f"{label} (column)" if label in ("name", "file") else label
