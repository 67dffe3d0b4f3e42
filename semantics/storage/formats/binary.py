"""word2vec's binary format: a header line, then each word, a space and its 32-bit floats."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from semantics.errors import InputError
from semantics.files.decode import checked
from semantics.files.unclear import shown
from semantics.storage.formats.rows import BLOCK, Request, Rows, first_unusable
from semantics.storage.formats.text import HEADER, numbers_at_end, sample_of

_LONGEST_WORD = 2_000  # bytes
_CONTROL = re.compile(rb"[\x00-\x08]")


def is_binary(start: bytes) -> bool:
    header, _, body = start.partition(b"\n")
    if not HEADER.fullmatch(header) or (body.isascii() and not _CONTROL.search(body)):
        return False
    lines = sample_of(body).values()
    return sum(bool(numbers_at_end(line)) for line in lines) * 2 < len(lines)


def read_binary(file: Any, done: Callable[[], float], request: Request) -> Rows:
    header = file.readline()
    promised, dimensions = map(int, header.split())
    size, held = 4 * dimensions, b""
    if not 0 < dimensions <= 1_000_000:
        raise InputError(f"The header on line 1 says {dimensions:,} dimensions. Correct it.")
    encoding = checked(request.encoding or "utf-8", header)  # as word2vec and gensim write
    rows = Rows(dimensions, promised, request)

    def misfit(entry: int) -> InputError:
        return InputError(
            f"Entry {entry:,} is not a word and {dimensions:,} numbers. Either the header on "
            f"line 1 ({promised} {dimensions}) is wrong, or the file is cut short. Get it again."
        )

    while block := file.read(BLOCK):
        data, at, room = held + block, 0, rows.room
        words, values = list[bytes](), []
        while len(words) != room:
            gap = data.find(b" ", at, at + _LONGEST_WORD)
            if gap < 0 or gap + 1 + size > len(data):
                break
            words.append(data[at:gap].lstrip(b"\n"))
            values.append(data[gap + 1 : (at := gap + 1 + size)])
            if _CONTROL.search(words[-1]) or b"\n" in words[-1]:
                raise misfit(rows.count + len(words))
        matrix = np.frombuffer(b"".join(values), "<f4").reshape(-1, dimensions)
        if (bad := first_unusable(matrix)) is not None:
            raise InputError(
                f"Entry {rows.count + bad + 1:,}, {shown(words[bad])}, holds NaN or a huge value. "
                "Remove it, or check the header on line 1."
            )
        rows.add([word.decode(encoding, "replace") for word in words], matrix, done())
        held = data[at:]
        if rows.room == 0:
            return rows
        if len(held) > _LONGEST_WORD + size:
            break
    if held.strip() or len(held) > _LONGEST_WORD:
        raise misfit(rows.count + 1)
    return rows
