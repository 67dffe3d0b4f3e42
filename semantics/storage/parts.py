"""The parts of a model file: arrays, texts, matrices and tables, as members of a ZIP archive.

Writing a part returns a JSON description of it, and reading takes that description. Members are
plain .npy or JSON and are not compressed, so nothing in a file can run, or outgrow the file.
A Reader raises ValueError, or the like, on anything that a Writer would not have written.
"""

import json
import math
import zipfile
from collections.abc import Sequence
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa

from semantics.core.similarity import Matrix

_JSON_BYTES = 50_000_000
_CHUNK = 1 << 20


def require(holds: Any, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else str(value)


class Writer:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive

    def open(self, name: str) -> IO[bytes]:
        # A ZipInfo carries a fixed date, so the same model always gives the same bytes.
        return self._archive.open(zipfile.ZipInfo(name), "w", force_zip64=True)

    def json(self, name: str, value: Any) -> str:
        with self.open(f"{name}.json") as member:
            member.write(json.dumps(value, indent=1, default=_plain).encode())
        return f"{name}.json"

    def array(self, name: str, values: np.ndarray) -> str:
        values = np.asarray(values, dtype=values.dtype.newbyteorder("<"), order="C")
        with self.open(f"{name}.npy") as member:
            np.lib.format.write_array(member, values, version=(1, 0), allow_pickle=False)
        return f"{name}.npy"

    def texts(self, name: str, texts: Sequence[str] | pa.Array) -> dict[str, str]:
        array = pa.array(texts, pa.large_string()) if isinstance(texts, list) else texts
        array = pa.chunked_array(array if isinstance(array, pa.ChunkedArray) else [array])
        array = array.cast(pa.large_string()).combine_chunks()
        _, starts, data = array.buffers()
        starts = np.frombuffer(starts, np.int64)[array.offset : array.offset + len(array) + 1]
        utf8 = np.frombuffer(data or b"", np.uint8)[starts[0] : starts[-1]]
        return {
            "utf8": self.array(f"{name}/utf8", utf8),
            "starts": self.array(f"{name}/starts", starts - starts[0]),
        }

    def matrix(self, name: str, matrix: Matrix) -> dict[str, Any]:
        if isinstance(matrix, np.ndarray):
            return {"dense": self.array(name, matrix)}
        rows = matrix.tocsr()
        arrays = {"data": rows.data, "indices": rows.indices, "indptr": rows.indptr}
        members = {part: self.array(f"{name}/{part}", values) for part, values in arrays.items()}
        return {"shape": list(rows.shape), **members}

    def rounded(self, name: str, vectors: np.ndarray) -> dict[str, Any]:
        """Each row as whole numbers from -127 to 127, and the scale that they are multiplied by."""
        scales = np.abs(vectors).max(axis=1).astype(np.float32) / 127
        steps = np.rint(vectors / np.where(scales, scales, 1)[:, None]).astype(np.int8)
        return {"steps": self.array(name, steps), "scales": self.array(f"{name}/scales", scales)}

    def table(self, name: str, table: pd.DataFrame) -> list[dict[str, Any]]:
        return [
            {"name": label, **self._column(f"{name}/{i}", column)}
            for i, (label, column) in enumerate(table.items())
        ]

    def _column(self, name: str, column: pd.Series) -> dict[str, Any]:
        dtype = column.dtype
        if isinstance(dtype, np.dtype) and dtype.kind in "biufmM":
            return {"array": self.array(name, column.to_numpy())}
        if isinstance(dtype, pd.CategoricalDtype):
            return {
                "codes": self.array(f"{name}/codes", column.cat.codes.to_numpy()),
                "categories": self._column(name, dtype.categories.to_series()),
                "ordered": bool(dtype.ordered),
            }
        missing = column.isna().to_numpy()
        about = {"dtype": str(dtype), "missing": self.array(f"{name}/missing", missing)}
        if pd.api.types.infer_dtype(column) == "string":
            return about | {"texts": self.texts(name, pa.array(column.fillna("")))}
        return about | {"values": self.json(name, column.astype(object)[~missing].tolist())}


class Reader:
    def __init__(self, archive: zipfile.ZipFile, size: int) -> None:
        self._archive = archive
        self._unread = size  # so that no description can have the same bytes read over and over

    def open(self, name: str) -> tuple[IO[bytes], int]:
        info = self._archive.getinfo(name)
        require(info.compress_type == zipfile.ZIP_STORED, "it was unpacked and packed again")
        self._unread -= info.file_size
        require(self._unread >= 0, "its parts are larger than the file")
        return self._archive.open(info), info.file_size

    def json(self, name: str) -> Any:
        member, size = self.open(name)
        require(size <= _JSON_BYTES, "a description is too long")
        return json.loads(member.read())

    def array(self, name: str, kinds: str = "biufmM", ndim: int | None = 1) -> np.ndarray:
        member, size = self.open(name)
        require(np.lib.format.read_magic(member) == (1, 0), "an array is of an unknown version")
        shape, fortran, dtype = np.lib.format.read_array_header_1_0(member)
        require(dtype.kind in kinds and not fortran, "an array is of the wrong type")
        require(ndim in (None, len(shape)), "an array has the wrong shape")
        require(math.prod(shape) * dtype.itemsize == size - member.tell(), "an array is cut short")
        data = np.empty(size - member.tell(), np.uint8)
        for start in range(0, len(data), _CHUNK):  # the last read checks the CRC
            data[start : start + _CHUNK] = np.frombuffer(member.read(_CHUNK), np.uint8)
        return data.view(dtype).reshape(shape).astype(dtype.newbyteorder("="), copy=False)

    def texts(self, about: dict[str, str]) -> pa.Array:
        starts = self.array(about["starts"], "i").astype(np.int64, copy=False)
        utf8 = self.array(about["utf8"], "u")
        require(len(starts) and starts[0] == 0 and starts[-1] == utf8.nbytes, "a text is cut short")
        buffers = [None, pa.py_buffer(starts), pa.py_buffer(utf8)]
        texts = pa.Array.from_buffers(pa.large_string(), len(starts) - 1, buffers)
        texts.validate(full=True)
        return texts

    def matrix(self, about: dict[str, Any]) -> Matrix:
        if "dense" in about:
            return self._numbers(about["dense"], None)
        if "steps" in about:
            steps, scales = self.array(about["steps"], "i", 2), self._numbers(about["scales"], 1)
            require(steps.dtype == np.int8 and len(steps) == len(scales), "its scales are wrong")
            require(np.abs(scales).max(initial=0) < 1e36, "its scales are too large")
            return steps * scales.astype(np.float32)[:, None]
        from scipy import sparse

        indices, starts = self.array(about["indices"], "i"), self.array(about["indptr"], "i")
        require((np.diff(starts) >= 0).all(), "a sparse matrix is out of order")
        arrays = (self._numbers(about["data"], 1), indices, starts)
        matrix = sparse.csr_array(arrays, shape=tuple(about["shape"]))
        matrix.check_format(full_check=True)
        return matrix

    def _numbers(self, name: str, ndim: int | None) -> np.ndarray:
        values = self.array(name, "biuf", ndim)
        values = values.astype(np.float32) if values.dtype == np.float16 else values
        ends = [values.min(initial=0), values.max(initial=0)]
        require(np.isfinite(ends).all(), "it holds values that are not numbers")
        return values

    def table(self, about: list[dict[str, Any]]) -> pd.DataFrame:
        columns = {column["name"]: self._column(column) for column in about}
        require(len({len(c) for c in columns.values()}) <= 1, "a table has uneven columns")
        return pd.DataFrame(columns, copy=False)

    def _column(self, about: dict[str, Any]) -> pd.Series:
        if "array" in about:
            return pd.Series(self.array(about["array"]), copy=False)
        if "codes" in about:
            dtype = pd.CategoricalDtype(self._column(about["categories"]), about["ordered"])
            return pd.Series(
                pd.Categorical.from_codes(self.array(about["codes"], "i"), dtype=dtype)
            )
        missing = self.array(about["missing"], "b")
        if "texts" in about:
            column = pd.Series(self.texts(about["texts"]), dtype="str").mask(missing)
        else:
            column = pd.Series(self.json(about["values"]), np.flatnonzero(~missing), object)
            column = column.reindex(range(len(missing)))
        return column.astype(about["dtype"])
