"""A Parquet file whose vectors are a column of lists, or a column for each dimension."""

from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from semantics.errors import InputError, listed
from semantics.files.unpack import CHUNK, check_size
from semantics.limits import Limits
from semantics.storage.imported import Request, check_cells
from semantics.storage.items import Items, empty_note, numbered_run, uneven, vector_column
from semantics.storage.number_lists import holds_lists

_BATCH = 2_000  # rows


def read_parquet_items(
    file: Any, request: Request, limits: Limits, vectors: str | None
) -> Items | None:
    """A batch at a time, so that the vectors are held once. None if they are written as text."""
    notes: list[str] = []
    values, tables, size, dimensions = bytearray(), list[pd.DataFrame](), 0, 0
    try:
        parquet = pyarrow.parquet.ParquetFile(file, buffer_size=CHUNK, pre_buffer=False)
        chosen, others = _columns(parquet, vectors, notes)
        if not chosen:
            return None
        done, rows = 0, min(parquet.metadata.num_rows, request.words or np.inf)
        for batch in parquet.iter_batches(_BATCH, columns=[*chosen, *others]):
            if done >= rows:
                break
            request.progress(done / rows, "Reading vectors")
            batch = batch.slice(0, min(rows - done, _BATCH))
            table = _plain_table(pa.table(batch.select(others)), done + 1, len(batch))
            block, kept = _vectors(batch.select(chosen), dimensions, table.index)
            dimensions, done = block.shape[1], done + len(batch)
            check_cells(done, dimensions, request)
            check_size(size := size + table.memory_usage().sum(), limits.text_bytes)
            values += block.tobytes()
            tables.append(table[kept])
    except (pa.ArrowException, OSError):
        raise InputError("It is not a readable Parquet file. Get a fresh copy.") from None
    if not values:
        raise InputError("It has no vectors. Choose another file.")
    matrix = np.frombuffer(values, "f4").reshape(-1, dimensions)
    return Items(pd.concat(tables), matrix, notes + empty_note(done - len(matrix)))


def _columns(parquet: Any, vectors: str | None, notes: list[str]) -> tuple[list[str], list[str]]:
    """The column of lists or those of the dimensions, and the other columns."""
    schema = parquet.schema_arrow
    inner = {f.name: f.type.value_type for f in schema if hasattr(f.type, "value_field")}
    decimals = [name for name, kind in inner.items() if pa.types.is_floating(kind)]
    lists = decimals or [name for name, kind in inner.items() if pa.types.is_integer(kind)]
    if lists:
        chosen = [vector_column(lists, vectors, notes)]
    elif any(
        holds_lists(str(top.to_pylist()).encode()) for top in islice(parquet.iter_batches(1), 1)
    ):
        return [], []
    else:
        floats = [field.name for field in schema if pa.types.is_floating(field.type)]
        chosen = numbered_run(schema.names) or floats
        if len(chosen) < 2:
            raise InputError("It has no column of vectors. Save each as a list of numbers.")
        notes.append(f"The dimensions are the columns {listed(chosen, 3)}.")
    return chosen, [name for name in schema.names if name not in {*chosen, *lists}]


def _vectors(
    batch: pa.RecordBatch, dimensions: int, rows: pd.Index
) -> tuple[np.ndarray, np.ndarray]:
    """The vectors, and a mask of the rows that have one. `dimensions` is 0 until it is known."""
    if batch.num_columns > 1:
        columns = [column.to_numpy(zero_copy_only=False) for column in batch.columns]
        return np.column_stack(columns).astype("f4"), np.ones(len(batch), bool)
    lengths = pc.list_value_length(batch[0]).fill_null(0).to_numpy()
    kept = lengths > 0
    if not dimensions and kept.any():
        dimensions = int(np.median(lengths[kept]))
    if (wrong := kept & (lengths != dimensions)).any():
        raise uneven("row", rows[wrong.argmax()], dimensions)
    numbers = batch[0].flatten().to_numpy(zero_copy_only=False)
    with np.errstate(over="ignore"):  # an infinity is reported later
        return numbers.astype("f4").reshape(kept.sum(), dimensions), kept


def _plain_table(table: pa.Table, first: int, rows: int) -> pd.DataFrame:
    """Numbers stay numbers, and all else becomes text. Pictures and the like are left out."""
    table, columns = table.flatten().flatten(), {}
    for name, cells in zip(table.column_names, table.columns, strict=True):
        if pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type):
            columns[name] = cells.to_numpy()
        elif not pa.types.is_nested(cells.type) and "binary" not in str(cells.type):
            columns[name] = cells.cast(pa.string()).fill_null("").to_pandas().array
        elif "list" in str(cells.type) and "string" in str(getattr(cells.type, "value_type", "")):
            columns[name] = pd.array(
                [", ".join(map(str, c or ())) for c in cells.to_pylist()], "str"
            )
    return pd.DataFrame(columns, pd.RangeIndex(first, first + rows))
