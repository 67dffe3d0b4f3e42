"""Bytes to text. chardet names the encoding, and where it is unsure the user does."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from semantics.errors import InputError, Unclear
from semantics.progress import Progress, silent

BLOCK = 1 << 19  # characters
COMMON_ENCODINGS = """utf-8 windows-1252 mac-roman utf-16-le utf-16-be iso-8859-15 cp850
windows-1250 iso-8859-2 windows-1251 koi8-r cp866 windows-1253 windows-1254 windows-1255
windows-1256 windows-1257 windows-1258 cp874 gb18030 big5 cp932 euc-jp cp949""".split()  # noqa: SIM905


class Text(NamedTuple):
    blocks: list[str]
    encoding: str
    notes: list[str]


def find_encoding(data: bytes) -> str:
    """ASCII counts as UTF-8, since `data` may be only the start of a file."""
    import chardet

    found = chardet.detect(data, max_bytes=len(data) or 1, prefer_superset=True)
    if not (encoding := (found["encoding"] or "").lower()):
        raise InputError("It does not hold text. If it should, save it again as UTF-8 text.")
    if encoding.startswith("utf") or data.isascii():
        return "utf-8" if encoding == "windows-1252" else encoding
    start = max(re.match(rb"[\0-\x7f]*", data).end() - 20, 0)  # type: ignore[union-attr]
    # chardet rules UTF-8 out at one damaged byte, however many of its letters are whole.
    letters = re.sub("[\0-\x7f]+", "", data[start : start + BLOCK].decode(errors="replace"))
    like_utf8 = letters.count("\ufffd") <= len(letters) / 2
    if found["confidence"] > chardet.MINIMUM_THRESHOLD and not like_utf8:
        return encoding
    line = b" ".join(data[start : start + 50].split())
    offered = [*COMMON_ENCODINGS[:2], encoding, *COMMON_ENCODINGS]
    raise Unclear(
        "Its encoding is unclear. It is most often utf-8 or windows-1252.",
        {"encoding": {name: f"{name}: {line.decode(name, 'replace')}" for name in offered}},
    )


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text with "\\n" line ends and no byte order mark. Bytes that do not fit become U+FFFD."""
    return "".join(decode_text(data, encoding).blocks)


def decode_text(data: bytes, encoding: str | None = None, progress: Progress = silent) -> Text:
    """The same text in blocks that end at blank lines, with notes on how it was read.

    Python stores a whole string at the width of its widest character, so as one string a large
    file with a single emoji would take four times its size.
    """
    return _text(data, encoding or find_encoding(data), not encoding, progress)


def as_utf8(data: bytes, encoding: str | None, progress: Progress) -> tuple[bytes, str, list[str]]:
    """The same text as UTF-8, with its encoding and the notes. Most files need no decoding."""
    used = encoding or find_encoding(data)
    # chardet has checked all but a cut-off last letter.
    if not encoding and used.startswith("utf-8") and data[-1:].isascii():
        lines = data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        return lines, used, []
    blocks, used, notes = _text(data, used, not encoding, progress)
    return b"".join(map(str.encode, blocks)), used, notes


def _text(data: bytes, used: str, detected: bool, progress: Progress) -> Text:
    blocks, notes = list(_blocks(data, used if detected else checked(used, data), progress)), []
    if any("\ufffd" in block for block in blocks):
        notes.append(f"Some characters are damaged, or are not {used}.")
    elif detected and not used.startswith("utf"):
        notes.append(f"It was read as {used}. If letters look wrong, choose another encoding.")
    return Text(blocks, used, notes)


def checked(encoding: str, data: bytes) -> str:
    """The same name, if Python knows it and the data has any byte order mark that it needs."""
    try:
        io.TextIOWrapper(io.BytesIO(data[:8]), encoding, "replace").read()
    except (LookupError, ValueError):
        raise InputError(
            f"It cannot be read as “{encoding}”. Try another encoding, such as utf-8, "
            "windows-1252 or utf-16-le."
        ) from None
    return encoding


def _blocks(data: bytes, encoding: str, progress: Progress) -> Iterator[str]:
    raw = io.BytesIO(data)
    stream = io.TextIOWrapper(raw, encoding, "replace")
    held = [stream.read(1).removeprefix("\ufeff")]
    while chunk := stream.read(BLOCK):
        progress(raw.tell() / len(data), "Reading text")
        head, gap, tail = chunk.rpartition("\n\n")
        if gap and len(chunk) == BLOCK:
            yield "".join([*held, head, gap])
            held, chunk = [], tail
        held.append(chunk)
    yield "".join(held)
