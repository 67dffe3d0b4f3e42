"""Labels that are kept apart from their vectors: lines, a table, or the Projector's metadata.

The Projector's metadata has a line for each vector, and nothing is quoted. With several columns it
starts with their names; a single column has none.
"""

import csv
import io
import json
import re
from contextlib import suppress
from pathlib import Path

import pandas as pd

from semantics.errors import InputError, naming
from semantics.files.decode import decode
from semantics.files.documents import distinct
from semantics.files.records import read_records
from semantics.files.tables import TableReader
from semantics.files.unpack import Member
from semantics.storage.imported import Request
from semantics.storage.item_tables import JSON, TABLE
from semantics.storage.items import UNNAMED, Items, with_numbers

LABEL_BYTES = 200_000_000
_HEADING = re.compile(r"0|(word|token|term|label|name|text|sentence|title|item|id)s?", re.I)
_QUOTED_NAMES = re.compile(rb'("[^"\n]*"\t)+"[^"\n]*"\r?\n')  # as R writes a table


def metadata_path(path: Path) -> Path:
    return path.with_name(f"{path.name.removesuffix('.gz').removesuffix('.tsv')}_metadata.tsv")


def labels_beside(path: Path) -> list[Path]:
    """Under our names for it, or those of gensim, TensorBoard and TensorFlow's tutorials."""
    names = [
        *(f"{path.stem}_{end}" for end in ("labels.txt", "labels.csv", "metadata.tsv")),
        re.sub(r"tensors?|vectors", "metadata", path.name),
        path.name.replace("vecs", "meta"),
    ]
    found = [metadata_path(path), *(path.with_name(name) for name in names if name != path.name)]
    return [file for file in found if file.is_file()][:1]


def with_labels(
    name: str, items: Items, labels: Member, request: Request, count: int | None = None
) -> Items:
    """`count` is the number of vectors in the file `name`, of which these may be the first."""
    rows = len(items.vectors)
    count = count or (None if rows == request.words else rows)
    with naming(labels.name):
        table = _table(labels, count, request.encoding)
    if len(table) < rows or count not in (None, len(table)):
        raise InputError(
            f"“{name}” has {count or rows:,} vectors, but “{Path(labels.name).name}” has "
            f"{len(table):,} labels. They must match line for line, and the labels need a "
            "header only if they have several columns."
        )
    table = with_numbers(table.head(rows).set_axis(items.table.index))
    table = pd.concat([table, items.table], axis=1)
    return items._replace(table=table.set_axis(distinct(list(table.columns)), axis=1))


def _table(labels: Member, count: int | None, encoding: str | None) -> pd.DataFrame:
    data = labels.read(LABEL_BYTES)
    if JSON.search(labels.name):
        return _json(decode(data, encoding))
    if not TABLE.search(labels.name) and not _QUOTED_NAMES.match(data):
        table = _lines(decode(data, encoding), count)
        if count in (None, len(table)) or table.shape[1] == 1:  # else it may have a title
            return table
    table = TableReader(header=False, encoding=encoding).read(data).cells
    if len(table) == count:
        return table
    return TableReader(header=True if count else None, encoding=encoding).read(data).cells


def _json(text: str) -> pd.DataFrame:
    """A list of labels or of records, or an object that pairs each label with its row."""
    with suppress(ValueError, RecursionError):
        if isinstance(pairs := json.loads(text), dict):
            for labels in pairs, {str(row): label for label, row in pairs.items()}:
                if labels.keys() == set(rows := list(map(str, range(len(pairs))))):
                    text = json.dumps([labels[row] for row in rows])
    table = read_records(text)[0]
    return table.set_axis([UNNAMED], axis=1) if list(table.columns) == ["text"] else table


def _lines(text: str, count: int | None) -> pd.DataFrame:
    """A label on each line, or the Projector's columns."""
    rows = _tabbed(text.rstrip("\n") + "\n")
    names = rows.pop(0) if len(rows[0]) > 1 else []
    if count is not None and len(rows) != count:
        rows = [row for row in rows if "".join(row).strip()]
    if count == len(rows) - 1 and not names and _HEADING.fullmatch(rows[0][0].strip()):
        names = rows.pop(0)
    if not names:
        rows, names = [["\t".join(row)] for row in rows], [UNNAMED]
    padding = [""] * len(names)
    cells = [[cell.strip(" ") for cell in (row + padding)[: len(names)]] for row in rows]
    names = distinct([name.strip() or f"column {n}" for n, name in enumerate(names, 1)])
    return pd.DataFrame(cells, columns=names, dtype="str")


def _tabbed(text: str) -> list[list[str]]:
    """Each line's cells. Quote marks are text, unless all are where pandas would put them."""
    with suppress(csv.Error):
        rows, again = list(csv.reader(io.StringIO(text), "excel-tab")), io.StringIO()
        csv.writer(again, "excel-tab", lineterminator="\n").writerows(rows)
        if again.getvalue() == text:
            return [row or [""] for row in rows]
    return [line.split("\t") for line in text.split("\n")[:-1]]
