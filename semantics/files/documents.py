"""The contents of files as a list of documents, with a row of metadata for each."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from semantics.files import columns
from semantics.files.numbers import typed
from semantics.files.rows import check_rows
from semantics.files.split import label

LABELS = ("title", "headline", "name", "id", "key")  # columns that can name a document
LABELED = 50_000  # rows. Those of a longer table go by their numbers, not their first words.

Texts: TypeAlias = list[str] | pd.Series  # a table's column stays in Arrow


@dataclass
class Documents:
    count: int = 0
    pieces: list[Texts] = field(default_factory=list)  # the texts of each file
    names: list[Texts] = field(default_factory=list)
    files: dict[str, int] = field(default_factory=dict)  # how many documents each gave
    tables: list[pd.DataFrame] = field(default_factory=list)  # indexed by document number

    def add_pieces(self, file: str, pieces: list[str], *, numbered: bool = False) -> None:
        """Pieces go by their titles or first words, or else by their place in the file."""
        stem = _stem(file)
        if len(pieces) == 1:
            self.add(file, pieces, [stem])
        elif numbered:
            self.add(file, pieces, [f"{stem}, part {i + 1}" for i in range(len(pieces))])
        else:
            self.add(file, pieces, list(map(label, pieces)))

    def add_rows(self, file: str, texts: pd.Series, others: pd.DataFrame) -> None:
        self.tables.append(others.set_axis(pd.RangeIndex(self.count, self.count + len(texts))))
        by_name = {name.lower(): name for name in others.columns}
        for cells in (others[by_name[name]] for name in LABELS if name in by_name):
            if not cells.head(1_000).str.isdigit().all() and (cells != "").all():
                names = cells.str.slice(0, 80)
                if names.head(1_000).is_unique and names.is_unique:
                    return self.add(file, texts, names)
        if len(texts) <= LABELED:
            return self.add_pieces(file, texts.tolist())
        numbers = pa.array(np.arange(1, len(texts) + 1)).cast(pa.large_string()).to_pandas()
        self.add(file, texts, f"{_stem(file)}, row " + numbers)

    def add(self, file: str, texts: Texts, names: Texts) -> None:
        """A Series of names is taken to have no repeats."""
        self.count += len(texts)
        check_rows(self.count)
        self.pieces.append(texts)
        self.names.append(names)
        self.files[file] = len(texts)

    @property
    def texts(self) -> Any:
        """A list of strings, or an Arrow array of them."""
        return _joined(self.pieces)

    def metadata(self) -> pd.DataFrame:
        """`name`, `file`, then `folder` and `year` where there are any, then tables' columns."""
        counts = list(self.files.values())
        about = pd.DataFrame({"file": list(self.files)}, dtype="str")
        folders = [file.rpartition("/")[0].rpartition("/")[2] for file in self.files]
        if len(set(folders)) > 1:
            about["folder"] = pd.array(folders, dtype="str")
        years = pd.Series(map(columns.year_in_name, self.files), dtype=float)
        if years.notna().mean() >= 0.5 and not _are_serial_numbers(list(self.files)):
            about["year"] = years if years.hasnans else years.astype(int)
        about = about.take(np.repeat(about.index, counts)).reset_index(drop=True)
        names = _joined(self.names)
        about.insert(0, "name", pd.array(distinct(names) if type(names) is list else names, "str"))
        if not self.tables:
            return about
        cells = pd.concat(self.tables).reindex(about.index)
        others = pd.DataFrame({name: typed(cells[name]) for name in cells}, about.index)
        year = next((name for name in others if name.lower() == "year"), None)
        if year and others[year].dtype.kind in "if":
            about["year"] = others.pop(year)
        elif (dated := columns.years_of_dates(others)) is not None:
            about["year"] = dated
        return about.join(others.rename(columns={name: f"{name} (column)" for name in about}))


def _stem(file: str) -> str:
    name = file.rpartition("/")[2]
    return name.rpartition(".")[0] or name


def _joined(parts: list[Texts]) -> Any:
    if len(parts) == 1 and isinstance(parts[0], pd.Series):
        return pa.array(parts[0])
    return [text for part in parts for text in (part if isinstance(part, list) else part.tolist())]


def distinct(names: list[str]) -> list[str]:
    """The same names, with repeats numbered: "essay", "essay (2)"."""
    taken = set(names)
    if len(taken) == len(names):
        return names
    seen: Counter[str] = Counter()
    result = []
    for name in names:
        seen[name] += 1
        while seen[name] > 1 and f"{name} ({seen[name]})" in taken:
            seen[name] += 1
        result.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return result


def _are_serial_numbers(files: list[str]) -> bool:
    """Among 1398.txt, 1399.txt and 1400.txt, the last is no more a year than the others."""
    stems = (file.rpartition("/")[2].partition(".")[0] for file in files)
    return any(stem.isdecimal() and not columns.year_in_name(stem) for stem in stems) and not any(
        columns.year_in_name(file.rpartition("/")[0]) for file in files
    )
