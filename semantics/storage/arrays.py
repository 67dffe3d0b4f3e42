"""NumPy's arrays, alone in .npy files or together in an .npz file. No pickle is ever opened."""

import math
import re
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from semantics.errors import InputError, naming
from semantics.files.unpack import Member, check_size, which_file
from semantics.storage import labeled
from semantics.storage.imported import Request, check_cells
from semantics.storage.items import Items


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
    matrix, *others = [m for m in matrices if f"/{m.name}".endswith(f"/{chosen}")] or matrices
    if others:
        raise which_file(matrices)
    vectors, count = _matrix(matrix, request), shapes[matrix][0]
    flat = {PurePath(a.name).stem: _column(a) for a in arrays if shapes[a] == (count,)}
    table = pd.DataFrame(flat, pd.RangeIndex(1, count + 1)).head(len(vectors))
    notes = [f"Only the first {len(vectors):,} rows were read."] if len(vectors) < count else []
    name, items = re.sub(r"(?i)(\.npz)/.*", r"\1", matrix.name), Items(table, vectors, notes)
    return name, labeled.with_labels(name, items, labels, request, count) if labels else items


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
    if len(shape) == 3 and shape[1] == 1:  # each item was encoded as a batch of one
        shape = shape[::2]
    return shape, by_column, dtype


def _shape(array: Member) -> tuple[int, ...]:
    with naming(array.name), array.open() as (file, _):
        return _header(file)[0]


def _matrix(array: Member, request: Request) -> np.ndarray:
    """The rows that were asked for, as 32-bit numbers."""
    with naming(array.name), array.open() as (file, _), np.errstate(over="ignore"):
        (count, dimensions), by_column, dtype = _header(file)
        if dtype.kind not in "biuf" or not count * dimensions:
            raise InputError("It holds no numbers. Save the vectors as an array of floats.")
        rows = count if by_column else min(count, request.words or count)
        check_cells(rows, dimensions, request)
        values = np.frombuffer(file.read(rows * dimensions * dtype.itemsize), dtype)
        matrix = values.reshape((rows, dimensions), order="F" if by_column else "C")
        return np.ascontiguousarray(matrix[: request.words], "f4")


def _column(array: Member) -> Any:
    with naming(array.name), array.open() as (file, _):
        shape, _, dtype = _header(file)
        check_size(size := math.prod(shape) * dtype.itemsize, 5 * labeled.LABEL_BYTES)
        cells = np.frombuffer(file.read(size), dtype).reshape(shape)
        if dtype.kind in "iuf":
            return cells.astype(dtype.newbyteorder("="))
        texts = (c.decode(errors="replace") if dtype.kind == "S" else str(c) for c in cells)
        return pd.array(list(texts), dtype="str")
