"""Join a table that describes the documents to them, by file name or by document name."""

from typing import Any

import pandas as pd

from semantics.errors import InputError, listed
from semantics.files import columns
from semantics.files.columns import typed
from semantics.files.matching import Matches, match, suffix_of

LOOSE = "was taken to be"  # in the note on each name that matches only loosely
_ROWS, _COLUMNS = 1_000, 20  # that are looked at, to tell what a table holds
_LABELS = 200  # different values among those rows, in a column that names groups

# The new cells of each document, by its name before any edit. A file's name stands for all of its
# documents.
Edits = dict[str, dict[str, Any]]


def lists_files(table: pd.DataFrame, own_name: str, names: list[str]) -> bool:
    """Whether a column of the table mostly names other files, each about once."""
    if len(table) > 2 * len(names) + _ROWS:
        return False
    files = [name for name in names[: 100 * _ROWS] if suffix_of(name) != suffix_of(own_name)]
    kinds = set(map(suffix_of, files)) - {""}
    for _, column in table.iloc[:, :_COLUMNS].items() if files else ():
        cells = [cell for cell in column if cell]
        if len(set(cells)) <= len(cells) / 2:
            continue
        if len(cells) / 2 < sum(suffix_of(cell) in kinds for cell in cells) <= 2 * len(files):
            return True  # even if its names are wrong, it is no text
        found = len(set(match(files, cells).rows.values())) if table.shape[1] > 1 else 0
        if found >= max(min(len(cells), len(files)) / 2, 1) and (found > 1 or len(cells) <= 2):
            return True
    return False


def sheets_of(options: dict[str, Any]) -> list[Any]:
    """The option `metadata` as a list. It may be one table, several, or none."""
    given = options.get("metadata")
    if given is None:
        return []
    return list(given) if type(given) in (list, tuple) else [given]


def joined(
    metadata: pd.DataFrame, table: pd.DataFrame, name: str, *, required: bool = True
) -> tuple[pd.DataFrame, list[str]]:
    """The metadata with the table's other columns, and notes on how the rows were matched.

    The table's cells are strings. In a column that the metadata has already, an empty cell of the
    table changes nothing. Unless the table is `required`, one that matches nothing gets a note.
    """
    table = table.reset_index(drop=True)
    names = {by: metadata[by].unique().tolist() for by in ("file", "name") if by in metadata}
    trials = [
        (column, by, match(names[by], table[column].tolist())) for by in names for column in table
    ]
    column, by, found = max(trials, key=lambda trial: trial[2].quality)
    if not found.rows:
        problem = (
            f"No column of “{name}” names the files or the documents. Add one with names such as "
            f"{listed(next(iter(names.values()))[:2])}."
        )
        if required:
            raise InputError(problem)
        return metadata, [problem]
    with_top = match(names[by], [*table[column], column])
    if len(table) in with_top.rows.values() and not column.startswith("column "):
        cells = pd.DataFrame([list(table.columns), *table.to_numpy().tolist()])  # it has no header
        return joined(metadata, cells.rename(columns=lambda i: f"column {i + 1}"), name)
    rows = metadata[by].map(found.rows).astype(float)
    others = table.drop(columns=column).reindex(rows).reset_index(drop=True)
    added = pd.DataFrame({label: typed(cells) for label, cells in others.items()})
    added = added.rename(columns=_label)
    if "year" not in added and (years := columns.years_of_dates(added)) is not None:
        added["year"] = years
    notes = _notes(name, table[column], names[by], found)
    for label in added.columns.intersection(metadata.columns):
        old, new = as_text(metadata[label]), as_text(added[label])
        if changed := ((old != new) & (old != "") & (new != "")).sum():
            notes.append(f"“{name}” replaces earlier values of “{label}” ({changed:,}).")
        added[label] = typed(new.where(new != "", old))
    return metadata.assign(**added), notes


def _notes(sheet: str, cells: pd.Series, names: list[str], found: Matches) -> list[str]:
    notes = [f"“{sheet}” describes the documents, by its column “{cells.name}”."]
    notes += [
        f"“{name}” {LOOSE} the row “{cells[found.rows[name]]}” of “{sheet}”."
        for name in found.loose
    ]
    if len(unused := cells.drop(list(set(found.rows.values())))):
        rows = listed([cell or "(blank)" for cell in unused])
        notes.append(f"These rows of “{sheet}” match nothing, or repeat an earlier row: {rows}.")
    if missed := [name for name in names if name not in found.rows]:
        notes.append(f"“{sheet}” has no row for {listed(missed)}.")
    return notes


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


def _label(label: str) -> str:
    if label.lower() == "year":
        return "year"
    return f"{label} (column)" if label in ("name", "file") else label
