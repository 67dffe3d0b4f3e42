"""Lists of numbers in a text file, such as the cell "[0.12, -0.4]" of a CSV file or a JSON field.

They are nearly all of such a file, and would take many times their size as Python's objects. So
the file is read in blocks, each list goes into an array, and a short numbered mark takes its place.
The usual readers of tables then read the little that is left.
"""

import codecs
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from semantics.files.unpack import CHUNK, Member, check_size
from semantics.storage.imported import Request, check_cells

_MARK = "7310094825"  # digits, so that a mark is still a list of numbers to a reader of JSON
_MARKED = rf"\[?{_MARK}(\d+)\]?"
# A cell that holds a vector, perhaps as [[...]], array([...], dtype=float32) or tensor([...]).
VECTOR = rf"(?:\w+\()?\[?{_MARKED}\]?(?:(?:,[^\[\]]*)?\))?"
_START = re.compile(rb"\s*([-+]?\.?\d|np\.|-?nan|null|-?inf)", re.I)
_LETTERS = b"0123456789.+-eE ,\t\r\nNaIinfulty"  # those of numbers, NaN, Infinity and null
_TYPE_NAME = re.compile(rb"np\.float\d\d\(|\)")  # NumPy 2 prints np.float32(0.5) inside a list
_SPACES = bytes.maketrans(b",", b" ")
_NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
_UTF16 = codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE
_KEPT_BYTES = 30_000_000  # of lists as they were written, since some are no vectors
_LONGEST = 16 * CHUNK  # bytes of one list


class NumberLists:
    """Reads a file. `text` is the file with a mark in the place of each vector."""

    def __init__(self, member: Member, request: Request, most_bytes: int) -> None:
        self._request = request
        self._values: dict[int, bytearray] = defaultdict(bytearray)  # by the lists' length
        self._lengths: list[int] = []
        self._weights: Counter[tuple[bool, int]] = Counter()
        self._written: list[bytes] = []
        self._kept = 0
        rest = bytearray()
        with member.open() as (file, done):
            for block in _blocks(file):
                request.progress(0.9 * done(), "Reading vectors")
                rest += self._take(block)
                check_size(len(rest), most_bytes)
        # The vectors are the lists of the length that holds most numbers. Decimals come first.
        decimals = [kind for kind in self._weights if kind[0]]
        self.dimensions = max(decimals or self._weights, key=self._weights.__getitem__)[1]
        self._is_vector = np.array(self._lengths) == self.dimensions
        self.text = re.sub(_MARKED.encode(), self._mark_or_list, bytes(rest))

    def vectors(self, cells: pd.Series) -> np.ndarray:
        """Those that a column of marks stands for."""
        numbers = cells.str.extract(_MARKED)[0].to_numpy(int)
        rows = np.cumsum(self._is_vector)[numbers] - 1
        check_cells(rows.max(initial=0) + 1, self.dimensions, self._request)
        stored = np.frombuffer(self._values[self.dimensions], "f4").reshape(-1, self.dimensions)
        return stored if np.array_equal(rows, np.arange(len(stored))) else stored[rows]

    def restored(self, cells: pd.Series) -> pd.Series:
        """A column of text, in which something may have looked like a vector."""
        if not cells.str.contains(_MARK, regex=False).any():
            return cells
        return cells.str.replace(_MARKED, lambda m: self._written[int(m[1])].decode(), regex=True)

    def _mark_or_list(self, mark: re.Match[bytes]) -> bytes:
        number = int(mark[1])
        return mark[0] if self._is_vector[number] else self._written[number]

    def _take(self, block: bytes) -> bytes:
        """The block with marks in the place of its lists, whose numbers are stored."""
        *pieces, last = block.split(b"]")
        rest, lists = [], []
        for piece in pieces:
            before, bracket, inside = piece.rpartition(b"[")
            if not bracket or (numbers := _plain(inside)) is None:
                rest.append(piece)
                continue
            rest.append(b"%s[%s%d" % (before, _MARK.encode(), len(self._written)))
            lists.append(numbers)
            self._kept += len(inside)
            is_kept = self._kept < _KEPT_BYTES or len(inside) < 200
            self._written.append(b"[%s]" % inside if is_kept else b"[]")
        if lists:
            self._store(lists)
        return b"]".join([*rest, last])

    def _store(self, lists: list[bytes]) -> None:
        texts = pc.ascii_split_whitespace(pa.array(lists, pa.large_string()))
        cells, starts = texts.values, texts.offsets.to_numpy().tolist()
        try:
            numbers = cells.cast(pa.float32())
        except pa.ArrowInvalid:  # what is no number becomes NaN, and is reported with its row
            cells = pc.if_else(pc.match_substring_regex(cells, _NUMBER), cells, "nan")
            numbers = cells.cast(pa.float32())
        values = numbers.to_numpy()
        for text, start, end in zip(lists, starts, starts[1:], strict=False):
            length, stored = end - start, self._values[end - start]
            self._lengths.append(length)
            self._weights[length > 1 and b"." in text, length] += length
            if len(stored) < 4 * self._request.cells:
                stored += values[start:end].tobytes()
            elif not self._request.words:
                check_cells(len(stored) // 4 // length + 1, length, self._request)


def holds_lists(start: bytes) -> bool:
    """Whether the start of a file has a list of several numbers."""
    if start.startswith(_UTF16):
        start = start.decode("utf-16", "replace").encode()
    lists = (_plain(inside) for inside in re.findall(rb"\[([^\[\]]*)\]", start))
    return any(len(numbers.split()) > 1 for numbers in lists if numbers)


def _plain(inside: bytes) -> bytes | None:
    """What stands between two brackets as numbers with spaces between them, if it is such."""
    if not _START.match(inside):
        return None
    if b"(" in inside:
        inside = _TYPE_NAME.sub(b"", inside)
    if inside.translate(None, _LETTERS) or b"..." in inside:
        return None
    return inside.translate(_SPACES).strip()


def _blocks(file: Any) -> Iterator[bytes]:
    """The file in blocks that cut no list in two. UTF-16 becomes UTF-8, with a byte order mark."""
    is_wide = file.read(2) in _UTF16
    file.seek(0)
    decoder = codecs.getincrementaldecoder("utf-16")("replace")
    held = codecs.BOM_UTF8 if is_wide else b""
    while chunk := file.read(CHUNK):
        block = held + (decoder.decode(chunk).encode() if is_wide else chunk)
        end = block.rfind(b"[")
        if end < 0 or len(block) - end > _LONGEST:
            end = len(block)
        held = block[end:]
        yield block[:end]
    yield held
