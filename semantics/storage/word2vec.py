"""Files with a word and its numbers in each entry: word2vec's two formats, GloVe and fastText.

Lines of text are split from the right, so a word may hold spaces. Arrow splits and converts a block
of lines at a time, outside the interpreter lock. Python looks at single lines only to explain an
error. The binary format has a header line, then each word, a space and its 32-bit floats.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, takewhile
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from semantics.errors import InputError, shown
from semantics.files.decode import Decoder, checked
from semantics.storage.imported import BLOCK, LARGEST, Request, Rows, first_unusable

HEADER = re.compile(rb"\s*(\d{1,18})[ \t]+(\d{1,9})\s*")
NUMBER = re.compile(rb"[-+]?((\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?|nan|inf|infinity)", re.I)
_SAMPLE = 60  # lines

_LONGEST_WORD = 2_000  # bytes
_CONTROL = re.compile(rb"[\x00-\x08]")


def blocks_of_lines(file: Any, encoding: str | None) -> Iterator[bytes]:
    """Whole lines in UTF-8 that end in "\\n"."""
    decoder = Decoder(file.read(BLOCK), encoding)
    decoder.repairs &= not decoder.encoding.startswith("utf")  # a model's odd words are its own
    file.seek(0)
    text = decoder.open(file)
    start = text.read(1).removeprefix("\ufeff")
    while block := start + text.read(BLOCK) + text.readline(8 * BLOCK):
        if len(block) >= 9 * BLOCK:
            raise InputError("A line is too long to be a vector. Put each word on its own line.")
        start = ""
        yield decoder.repair(block).encode().removesuffix(b"\n") + b"\n"
    text.detach()


def numbers_at_end(line: bytes) -> int:
    return sum(1 for _ in takewhile(NUMBER.fullmatch, reversed(line.split())))


def sample_of(block: bytes) -> dict[int, bytes]:
    """The first lines that hold anything, by number."""
    lines = block[: BLOCK // 8].split(b"\n")[:-1][: 4 * _SAMPLE] or block.split(b"\n", 1)[:1]
    return dict([(n, line) for n, line in enumerate(lines, 1) if line.strip()][:_SAMPLE])


@dataclass
class Layout:
    start: int  # the first line of vectors
    dimensions: int
    promised: int | None
    labeled: bool  # whether a line starts with a word
    whole_numbers: bool  # whether values such as 11 occur. If not, "apollo 11" is a word.
    decimal_comma: bool
    titled: bool


def layout_of(block: bytes, labeled: bool) -> Layout:
    sample = sample_of(block)
    lines = {n: line for n, line in sample.items() if not line.startswith(b"# ") or _is_row(line)}
    start = next((n for n, line in lines.items() if numbers_at_end(line)), None)
    if start is None:
        raise InputError(
            "This is not a file of word vectors: its lines should each hold a word and then "
            "numbers. To learn vectors from text, add the file as a corpus."
        )
    titled = start > min(sample)
    header = HEADER.fullmatch(lines[start]) if labeled else None
    start += bool(header)
    body = [line for n, line in lines.items() if n >= start]
    widths = Counter(min(numbers_at_end(line), len(line.split()) - labeled) for line in body)
    dimensions = int(header[2]) if header else widths.most_common(1)[0][0]
    if not dimensions:
        raise InputError(f"Line {start - bool(header)} should hold a word and then its numbers.")
    values = [value for line in body for value in line.split()[1:][-dimensions:]]
    if labeled and body and all(_is_bare(line) for line in body):
        if header:
            raise InputError("This file has numbers but no words. Start each line with its word.")
        return layout_of(block, False)
    return Layout(
        start,
        dimensions,
        int(header[1]) if header else None,
        labeled,
        any(value.isdigit() and value != b"0" for value in values),
        any(re.match(rb"-?0,\d|-?\d+,(\d\d?|\d{4,})$", value) for value in values),
        titled,
    )


def _is_row(line: bytes) -> bool:
    return numbers_at_end(line) >= len(line.split()) - 1 > 1


def _is_bare(line: bytes) -> bool:
    first = line.split()[0]
    return numbers_at_end(line) == len(line.split()) and (not first.isdigit() or first == b"0")


def read_text(file: Any, done: Callable[[], float], request: Request, labeled: bool = True) -> Rows:
    blocks = blocks_of_lines(file, request.encoding)
    first = next(blocks, b"")
    layout = layout_of(first, labeled)
    rows = Rows(layout.dimensions, layout.promised, request)
    if layout.titled:
        rows.notes.append("The title or column names above the vectors were left out.")
    line, size = 1, 0
    for block in chain([first], blocks):
        lines = pc.split_pattern(pa.array([block[:-1]], pa.binary()), b"\n").flatten()
        lines = pc.ascii_rtrim_whitespace(lines.view(pa.string()))
        numbers = line + np.flatnonzero(pc.binary_length(lines).to_numpy())
        numbers = numbers[numbers >= layout.start][: rows.room]
        if len(numbers):
            rows.add(*_parse(lines.take(numbers - line), numbers, layout), done())
        line, size = line + len(lines), size + len(block)
        if rows.room == 0:
            break
        if size > 4 * BLOCK + rows.count * (40 * layout.dimensions + 300):
            raise InputError(f"By line {line:,} the file is mostly padding. Choose another.")
    return rows


def _parse(lines: pa.Array, numbers: np.ndarray, layout: Layout) -> tuple[list[str], np.ndarray]:
    labeled, width = layout.labeled, layout.dimensions + layout.labeled
    parts = pc.ascii_split_whitespace(
        lines if labeled else pc.ascii_ltrim_whitespace(lines), max_splits=width - 1, reverse=True
    )
    try:
        if pc.min(pc.list_value_length(parts)).as_py() < width:
            raise ValueError
        texts = parts.flatten().filter(np.tile(np.arange(width) >= labeled, len(lines)))
        texts = pc.replace_substring(texts, ",", ".") if layout.decimal_comma else texts
        values = texts.cast(pa.float32()).to_numpy().reshape(len(lines), -1)
        if first_unusable(values) is not None:
            raise ValueError
        words = pc.list_element(parts, 0).view(pa.binary()).to_pylist() if labeled else []
        if any(_ends_in_a_value(word, layout) for word in words):
            raise ValueError
    except ValueError:
        pairs = zip(numbers, lines.view(pa.binary()).to_pylist(), strict=True)
        problems = (
            f"Line {n:,} {problem}" for n, line in pairs if (problem := _problem(line, layout))
        )
        unknown = f"Lines {numbers[0]:,} to {numbers[-1]:,} hold a value that is not a number."
        raise InputError(f"{next(problems, unknown)} Correct or remove it.") from None
    return [word.lstrip(b" ").decode() for word in words], values


def _ends_in_a_value(word: bytes, layout: Layout) -> Any:
    *before, last = word.split() or [b""]
    in_a_name = last.isdigit() and last != b"0" and not layout.whole_numbers
    return before and NUMBER.fullmatch(last) and not in_a_name


def _problem(line: bytes, layout: Layout) -> str | None:
    wanted, fields = layout.dimensions, line.split()
    found = len(fields) - (layout.labeled and not line.startswith(b" "))
    if found >= wanted:
        for field in fields[-wanted:]:
            text = field.replace(b",", b".") if layout.decimal_comma else field
            if b"," in text or not NUMBER.fullmatch(text) or not abs(float(text)) < LARGEST:
                return f"has {shown(field)} where a number should be, one of {wanted:,}."
        word = line.rsplit(None, wanted)[0] if len(fields) > wanted else b""
        if not (_ends_in_a_value(word, layout) if layout.labeled else word):
            return None
        found = min(numbers_at_end(line), found)
    others = "the other lines have"
    if layout.promised is not None:
        others = f"the header on line {layout.start - 1} says"
    return f"has {found:,} {'number' if found == 1 else 'numbers'}, but {others} {wanted:,}."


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

    def bad_entry(entry: int) -> InputError:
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
            at = gap + 1 + size
            values.append(data[gap + 1 : at])
            if _CONTROL.search(words[-1]) or b"\n" in words[-1]:
                raise bad_entry(rows.count + len(words))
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
        raise bad_entry(rows.count + 1)
    return rows
