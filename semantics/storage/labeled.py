"""Vectors whose labels are kept apart: NumPy's arrays, and the Embedding Projector's two files.

The Projector's metadata has a line for each vector, and nothing is quoted. With several columns it
starts with their names; a single column has none.
"""

import math
import re
from pathlib import Path, PurePath
from typing import Any

import numpy as np
import pandas as pd

from semantics.errors import InputError, naming
from semantics.files.decode import decode
from semantics.files.documents import distinct
from semantics.files.records import read_records
from semantics.files.tables import TableReader
from semantics.files.unpack import CHUNK, Member, check_size, which_file
from semantics.storage.imported import BLOCK, Request, check_cells
from semantics.storage.item_tables import JSON, TABLE
from semantics.storage.items import Items, label_table, with_numbers
from semantics.storage.word2vec import numbers_at_end, read_text, sample_of

_HEADING = re.compile(r"(word|token|term|label|name|text|sentence|title|item)s?", re.I)
_LABEL_BYTES = 200_000_000


def is_array(member: Member) -> bool:
    with member.open() as (file, _):
        return file.read(6) == b"\x93NUMPY"


def read_arrays(
    arrays: list[Member], labels: Member | None, request: Request, chosen: str | None
) -> tuple[str, Items]:
    """The name of the matrix, and its items. A flat array as long as the matrix is a column."""
    shapes = {array: _shape(array) for array in arrays}
    matrices = [array for array, shape in shapes.items() if len(shape) == 2]
    if not matrices:
        raise InputError(
            f"“{arrays[0].name}” has the shape {shapes[arrays[0]]}. Save an array of numbers with "
            "a row for each item and a column for each dimension."
        )
    named = [array for array in matrices if f"/{array.name}".endswith(f"/{chosen}")]
    if len(named or matrices) > 1:
        raise which_file(matrices)
    matrix = (named or matrices)[0]
    count, dimensions = shapes[matrix]
    rows = min(count, request.words or count)
    check_cells(rows, dimensions, request)
    table = _labels(labels, matrix, count, request) if labels else pd.DataFrame(index=range(count))
    flat = {PurePath(a.name).stem: _column(a) for a in arrays if shapes[a] == (count,)}
    table = table.assign(**flat).head(rows).set_axis(range(1, rows + 1))
    notes = [f"Only the first {rows:,} rows were read."] if rows < count else []
    name = re.sub(r"(?i)(\.npz)/.*", r"\1", matrix.name)
    return name, Items(table, _matrix(matrix, rows, request), notes)


def _header(file: Any) -> tuple[tuple[int, ...], bool, np.dtype]:
    """An array's shape, whether it is stored column by column, and its type."""
    is_old = np.lib.format.read_magic(file) == (1, 0)
    read = np.lib.format.read_array_header_1_0 if is_old else np.lib.format.read_array_header_2_0
    shape, by_column, dtype = read(file)
    if dtype.hasobject:
        raise InputError(
            "It holds Python objects, which are stored as a pickle. A pickle can run any code, so "
            "it is never opened here. Save vectors as np.stack(vectors), and labels as "
            "np.array(labels, dtype=str) or in a text file with one on each line."
        )
    if min(shape, default=0) < 0 or not dtype.itemsize:
        raise InputError("It is damaged or incomplete. Get a fresh copy.")
    return shape, by_column, dtype


def _shape(array: Member) -> tuple[int, ...]:
    with naming(array.name), array.open() as (file, _):
        return _header(file)[0]


def _matrix(array: Member, rows: int, request: Request) -> np.ndarray:
    """The first rows, as 32-bit numbers. The header is not trusted to allocate memory."""
    with naming(array.name), array.open() as (file, done), np.errstate(over="ignore"):
        (count, dimensions), by_column, dtype = _header(file)
        if dtype.kind not in "biuf" or not count * dimensions:
            raise InputError("It holds no numbers. Save the vectors as an array of floats.")
        stored = count if by_column else rows
        check_cells(stored, dimensions, request)
        values, left = bytearray(), stored * dimensions
        while left and (data := file.read(min(left, CHUNK) * dtype.itemsize)):
            request.progress(done(), "Reading vectors")
            values += np.frombuffer(data, dtype).astype("f4", copy=False).tobytes()
            left -= len(data) // dtype.itemsize
        shape, order = (stored, dimensions), "F" if by_column else "C"
        return np.ascontiguousarray(np.frombuffer(values, "f4").reshape(shape, order=order)[:rows])


def _column(array: Member) -> Any:
    with naming(array.name), array.open() as (file, _):
        shape, _, dtype = _header(file)
        check_size(size := math.prod(shape) * dtype.itemsize, 5 * _LABEL_BYTES)
        cells = np.frombuffer(file.read(size), dtype).reshape(shape)
        if dtype.kind in "iuf":
            return cells.astype(dtype.newbyteorder("="))
        texts = (c.decode(errors="replace") if dtype.kind == "S" else str(c) for c in cells)
        return pd.array(list(texts), dtype="str")


def read_projector(members: list[Member], request: Request) -> tuple[str, Items]:
    """The name of the file of vectors, and its items."""
    labels, vectors = sorted(members, key=only_numbers)
    with vectors.open() as (file, done):
        rows = read_text(file, done, request, labeled=False)
    table = _labels(labels, vectors, rows.count, request, is_cut=rows.room == 0)
    return vectors.name, Items(table, rows.matrix(), rows.notes)


def only_numbers(member: Member) -> int:
    """How many numbers the lines hold, if they hold nothing else."""
    with member.open() as (file, _):
        start = file.read(BLOCK // 16) + file.readline(BLOCK // 16) + b"\n"
    plain = re.sub(rb"^(\xef\xbb\xbf|\xff\xfe)|\0", b"", start).replace(b"\r", b"\n")
    lines = list(sample_of(plain).values())
    numeric = all(numbers_at_end(line) == len(line.split()) for line in lines)
    return len(lines[0].split()) if lines and numeric else 0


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


def _labels(
    labels: Member, vectors: Member, count: int, request: Request, is_cut: bool = False
) -> pd.DataFrame:
    """A row for each of `count` vectors. If they are only the first ones, it `is_cut`."""
    with naming(labels.name):
        data = labels.read(_LABEL_BYTES)
        if JSON.search(labels.name):
            table = read_records(decode(data, request.encoding))[0]
        elif TABLE.search(labels.name):
            table = TableReader(header=False, encoding=request.encoding).read(data).cells
            if len(table) != count:
                table = TableReader(header=True, encoding=request.encoding).read(data).cells
        else:
            table = _lines(decode(data, request.encoding), None if is_cut else count)
    if len(table) < count or (len(table) > count and not is_cut):
        raise InputError(
            f"“{vectors.name}” has {count:,} vectors, but “{Path(labels.name).name}” has "
            f"{len(table):,} labels. They must match line for line, and the labels need a "
            "header only if they have several columns."
        )
    return with_numbers(table.head(count).set_axis(range(1, count + 1)))


def _lines(text: str, count: int | None) -> pd.DataFrame:
    """A label on each line, or the Projector's columns."""
    lines = text.rstrip("\n").split("\n")
    names = lines.pop(0).split("\t") if "\t" in lines[0] else []
    if count is not None and len(lines) != count:
        lines = [line for line in lines if line.strip()]
    if count == len(lines) - 1 and not names and _HEADING.fullmatch(lines[0].strip()):
        names = [lines.pop(0)]
    if not names:
        return label_table([line.strip(" ") for line in lines])
    rows = [[cell.strip(" ") for cell in line.split("\t")[: len(names)]] for line in lines]
    cells = pd.DataFrame(rows, dtype="str").reindex(columns=range(len(names)), fill_value="")
    names = distinct([name.strip() or f"column {n}" for n, name in enumerate(names, 1)])
    return cells.fillna("").set_axis(names, axis=1)
