"""Write vectors for other tools. The formats are in docs/formats.md."""

import gzip
import json
import os
import re
import zipfile
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from semantics.core.similarity import dense
from semantics.errors import InputError
from semantics.files.documents import distinct
from semantics.files.metadata import as_text
from semantics.limits import DEFAULT, Limits
from semantics.space import Space
from semantics.storage import labeled, sharing
from semantics.storage.atomic import Target, writing

# These formats, and the Projector's, can hold other columns.
TABLES = {"parquet": "Parquet", "csv": "CSV", "jsonl": "JSON Lines", "npz": "NumPy"}
FORMATS = ("word2vec", "word2vec-binary", "glove", "projector", *TABLES)


def write_vectors(
    space: Space,
    path: Target,
    format: str | None = None,
    *,
    metadata: bool = False,
    limits: Limits = DEFAULT,
) -> None:
    """`format` is one of FORMATS: by default, that of the path's ending in TABLES, or "word2vec".

    `metadata` adds the items' other columns. A path that ends in .gz is compressed. "projector"
    writes NAME_metadata.tsv beside NAME.tsv, or both into a path that ends in .zip.
    """
    name = os.fspath(path) if isinstance(path, str | os.PathLike) else ""
    ending = name.lower().removesuffix(".gz").rpartition(".")[2]
    format = format or (ending if ending in TABLES else "word2vec")
    if format not in FORMATS:
        raise InputError(f"There is no format “{format}”. Use one of: {', '.join(FORMATS)}.")
    _check_size(space, limits)
    if format in TABLES or format == "projector":
        table = sharing.item_table(space, metadata)
        if space.counts is not None and table.shape[1] == 1:
            table = table.assign(count=space.counts)
    if format in ("parquet", "npz"):
        with writing(path) as file:
            (_parquet if format == "parquet" else _npz)(space, table, file)
    elif format != "projector":
        _write(
            path, _records(space, table, format) if format in TABLES else _word2vec(space, format)
        )
    elif name and not name.lower().endswith(".zip"):
        _write(path, _lines(space, None, "\t"))
        _write(labeled.metadata_path(Path(name)), _metadata(table))
    else:
        files = {"vectors.tsv": _lines(space, None, "\t"), "metadata.tsv": _metadata(table)}
        with writing(path) as file, zipfile.ZipFile(file, "w") as archive:
            for member, blocks in files.items():
                with archive.open(member, "w", force_zip64=True) as part:
                    part.writelines(blocks)


def to_gensim(space: Space) -> Any:
    from gensim.models import KeyedVectors

    _check_size(space, DEFAULT)
    vectors = KeyedVectors(space.vectors.shape[1])
    vectors.add_vectors(space.words, dense(space.vectors.astype(np.float32)))
    if space.counts is not None:
        vectors.expandos["count"] = np.array(space.counts)
    return vectors


def exportable(space: Space, limits: Limits = DEFAULT) -> bool:
    """These formats write out every zero, which a large sparse model has too many of."""
    return space.vectors.shape[0] * space.vectors.shape[1] <= limits.dense_cells


def _check_size(space: Space, limits: Limits) -> None:
    if not exportable(space, limits):
        shape = space.vectors.shape
        raise InputError(
            f"Written out in full, {shape[0]:,} words by {shape[1]:,} dimensions is over the limit "
            f"of {limits.dense_cells:,} numbers. Reduce it with SVD, or use a model file."
        )


def _write(path: Target, blocks: Iterator[bytes]) -> None:
    packed = isinstance(path, str | os.PathLike) and os.fspath(path).lower().endswith(".gz")
    with (
        writing(path) as file,
        gzip.GzipFile("", "wb", 3, file) if packed else nullcontext(file) as out,
    ):
        out.writelines(blocks)


def _labels(words: list[str], separators: str) -> list[str]:
    """These formats have no quoting, so a separator in a word becomes "_". Words stay distinct."""
    taken, labels, unfit = set(words), [], re.compile(f"[{separators}\r\n]|^$")
    for word in words:
        if (label := unfit.sub("_", word)) != word:
            while label in taken:
                label += "_"
            taken.add(label)
        labels.append(label)
    return labels


def _chunks(space: Space) -> Iterator[tuple[slice, np.ndarray]]:
    step = max(250_000 // space.vectors.shape[1], 1)
    for start in range(0, len(space.words), step):
        rows = slice(start, start + step)
        yield rows, np.ascontiguousarray(dense(space.vectors[rows]), "<f4")


def _joined(values: np.ndarray, gap: str) -> pa.Array:
    """Each row as text. Arrow writes the shortest digits that read back as the same number."""
    numbers = pa.array(values.ravel()).cast(pa.string())
    starts = np.arange(0, values.size + 1, values.shape[1])
    return pc.binary_join(pa.ListArray.from_arrays(starts, numbers), gap)


def _lines(space: Space, labels: list[str] | None, gap: str) -> Iterator[bytes]:
    for rows, values in _chunks(space):
        lines = _joined(values, gap)
        if labels:
            lines = pc.binary_join_element_wise(pa.array(labels[rows]), lines, gap)
        yield "\n".join([*lines.to_pylist(), ""]).encode()


def _word2vec(space: Space, format: str) -> Iterator[bytes]:
    labels = _labels(space.words, " ")
    if format != "glove":
        yield b"%d %d\n" % space.vectors.shape
    if format != "word2vec-binary":
        yield from _lines(space, labels, " ")
        return
    for rows, values in _chunks(space):
        pairs = zip(labels[rows], values, strict=True)
        yield b"".join(b"%s %s\n" % (word.encode(), row.tobytes()) for word, row in pairs)


def _metadata(table: pd.DataFrame) -> Iterator[bytes]:
    """The Projector's metadata, which has a header only if it has several columns."""
    cells = table.apply(lambda column: as_text(column).str.replace("[\t\r\n]", "_", regex=True))
    header = [_labels(list(table.columns), "\t")] if table.shape[1] > 1 else []
    lines = ("\t".join(row) or "_" for row in header + cells.to_numpy().tolist())
    yield "\n".join([*lines, ""]).encode()


def _vector_name(table: pd.DataFrame) -> str:
    return distinct([*table.columns, "embedding"])[-1]


def _records(space: Space, table: pd.DataFrame, format: str) -> Iterator[bytes]:
    """CSV or JSON Lines, with each vector as a list in the last field."""
    name = _vector_name(table)
    for rows, values in _chunks(space):
        lists = [f"[{numbers}]" for numbers in _joined(values, ", ").to_pylist()]
        if format == "csv":
            yield sharing.to_csv(table[rows].assign(**{name: lists}), header=not rows.start)
            continue
        records = table[rows].to_json(orient="records", lines=True, double_precision=15)
        pairs = zip(records.split("\n"), lists, strict=False)
        yield "".join(f"{r[:-1]},{json.dumps(name)}:{vector}}}\n" for r, vector in pairs).encode()


def _parquet(space: Space, table: pd.DataFrame, file: Any) -> None:
    values = np.ascontiguousarray(dense(space.vectors.astype("f4", copy=False)))
    lists = pa.FixedSizeListArray.from_arrays(values.ravel(), values.shape[1])
    columns = pa.Table.from_pandas(table, preserve_index=False).replace_schema_metadata()
    whole = columns.append_column(_vector_name(table), lists)
    pyarrow.parquet.write_table(whole, file, 10_000, use_dictionary=False)


def _npz(space: Space, table: pd.DataFrame, file: Any) -> None:
    """An array for each column. Text is saved as text, so that no pickle is needed to load it."""
    arrays = {_vector_name(table): dense(space.vectors.astype("f4", copy=False))}
    for name, cells in table.items():
        is_numeric = isinstance(cells.dtype, np.dtype) and cells.dtype.kind in "iuf"
        arrays[str(name)] = cells.to_numpy() if is_numeric else as_text(cells).to_numpy(str)
    names = distinct([re.sub(r"[/\\]|^[.~]", "_", name) for name in arrays])
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, array in zip(names, arrays.values(), strict=True):
            with archive.open(f"{name}.npy", "w", force_zip64=True) as part:
                np.lib.format.write_array(part, array, allow_pickle=False)
