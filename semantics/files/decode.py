"""Bytes to text. chardet names the encoding, and ftfy repairs UTF-8 that was read as another."""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import filterfalse, islice
from typing import Any

import pyarrow as pa

from semantics.errors import InputError, Unclear
from semantics.progress import Progress, silent

BLOCK = 1 << 19  # characters
COMMON_ENCODINGS = """utf-8 windows-1252 mac-roman utf-16-le utf-16-be iso-8859-15 cp850
windows-1250 iso-8859-2 windows-1251 koi8-r cp866 windows-1253 windows-1254 windows-1255
windows-1256 windows-1257 windows-1258 cp874 gb18030 big5 cp932 euc-jp cp949""".split()  # noqa: SIM905
REPAIRED = "Garbled letters, such as Ã© for é, were repaired."
_SURE = 0.3  # of chardet's confidence. Its wrong names for damaged UTF-8 mostly get less.
# Given all that it knows, chardet takes short Windows-1252 texts for its rare look-alikes.
_CANDIDATES = """ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be
cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 cp874 cp850 cp866 mac-roman koi8-r
koi8-u iso-8859-1 iso-8859-2 iso-8859-5 iso-8859-7 iso-8859-8 iso-8859-9 iso-8859-13 big5hkscs
gb18030 cp932 shift_jis_2004 euc_jis_2004 iso2022_jp_2 cp949"""
_TRIAL_LINES = 300


def find_encoding(data: bytes) -> str:
    """chardet's answer. An unsure Windows-1252 is taken, as browsers do; any other is unclear.

    chardet rules out UTF-8 for one damaged byte, so an unsure answer gives way to near UTF-8.
    """
    import chardet

    found = chardet.detect(
        data, max_bytes=len(data) or 1, prefer_superset=True, include_encodings=_CANDIDATES.split()
    )
    if not (encoding := (found["encoding"] or "").lower()):
        raise InputError("It does not hold text. If it should, save it again as UTF-8 text.")
    if encoding in ("windows-1252", "iso-8859-1"):  # ASCII may be the start of a UTF-8 file
        return "utf-8" if data.isascii() else "windows-1252"
    if found["confidence"] > _SURE or data.isascii():
        return encoding
    start = max(re.match(rb"[\0-\x7f]*", data).end() - 20, 0)  # type: ignore[union-attr]
    sample = data[start : start + BLOCK].decode(errors="replace")
    if len(re.findall("[^\0-\x7f\ufffd]", sample)) > 10 * sample.count("\ufffd") + 1:
        return "utf-8"
    line = b" ".join(data[start : start + 50].split())
    offered = ["utf-8", encoding, *COMMON_ENCODINGS]
    raise Unclear(
        "Its encoding is unclear. Choose the one in which its letters look right.",
        {"encoding": {name: f"{name}: {line.decode(name, 'replace')}" for name in offered}},
    )


def repaired(text: str) -> str:
    from ftfy import fix_encoding

    return "\n".join(line if line.isascii() else fix_encoding(line) for line in text.split("\n"))


def _trial(stream: io.TextIOWrapper) -> Iterator[str]:
    """The first lines that are not ASCII. A long line counts as several."""
    chunks = filterfalse(str.isascii, iter(lambda: stream.read(BLOCK // 8), ""))
    lines = (line for chunk in chunks for line in re.findall(".{1,1000}", chunk))
    return islice(filterfalse(str.isascii, lines), _TRIAL_LINES)


class Decoder:
    """Reads a file that starts with `data`. If `encoding` is given, nothing is repaired."""

    def __init__(self, data: bytes, encoding: str | None = None) -> None:
        self.detected = not encoding
        self.encoding = checked(encoding, data) if encoding else find_encoding(data)
        self.repairs, self.repaired = self.detected and not data.isascii(), False
        if self.repairs:  # ftfy is slow, so it gets the whole file only if it changes a sample
            lines = _trial(self.open(io.BytesIO(data)))
            self.repairs = any(repaired(line) != line for line in lines)

    def open(self, file: Any) -> io.TextIOWrapper:
        if self.detected and self.encoding == "windows-1252":
            import ftfy.bad_codecs  # noqa: F401 (its codec keeps the five bytes that have no letter)

            return io.TextIOWrapper(file, "sloppy-windows-1252")
        return io.TextIOWrapper(file, self.encoding, "replace")

    def repair(self, text: str) -> str:
        if not self.repairs:
            return text
        fixed = repaired(text)
        self.repaired |= fixed != text
        return fixed

    def text(self, data: bytes, progress: Progress = silent) -> tuple[list[str], list[str]]:
        """The text in blocks that end at blank lines, and notes on how it was read.

        Python stores a whole string at the width of its widest character, so as one string a large
        file with a single emoji would take four times its size.
        """
        stream = self.open(raw := io.BytesIO(data))
        blocks, held = [], [stream.read(1).removeprefix("\ufeff")]
        while chunk := stream.read(BLOCK):
            progress(raw.tell() / len(data), "Reading text")
            head, gap, tail = chunk.rpartition("\n\n")
            if gap and len(chunk) == BLOCK:
                blocks.append(self.repair("".join([*held, head, gap])))
                held, chunk = [], tail
            held.append(chunk)
        blocks.append(self.repair("".join(held)))
        notes = [REPAIRED] if self.repaired else []
        if any("\ufffd" in block for block in blocks):
            notes.append(f"Some characters are damaged, or are not {self.encoding}.")
        elif self.detected and not self.encoding.startswith("utf"):
            notes.append(
                f"It was read as {self.encoding}. If letters look wrong, choose another encoding."
            )
        return blocks, notes

    def utf8(self, data: bytes, progress: Progress) -> tuple[bytes, list[str]]:
        """The same text as UTF-8. Most files need no decoding."""
        is_clean = self.detected and not self.repairs and self.encoding.startswith("utf-8")
        if is_clean and _is_utf8(data):
            data = data.removeprefix(codecs.BOM_UTF8)
            return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n"), []
        blocks, notes = self.text(data, progress)
        return b"".join(map(str.encode, blocks)), notes


def _is_utf8(data: bytes) -> bool:
    """Checked in place, since a decoded copy could take four times the memory."""
    bounds = pa.array([0, len(data)], pa.int64()).buffers()[1]
    text = pa.Array.from_buffers(pa.large_string(), 1, [None, bounds, pa.py_buffer(data)])
    try:
        text.validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text with "\\n" line ends and no byte order mark. Bytes that do not fit become U+FFFD."""
    return "".join(Decoder(data, encoding).text(data)[0])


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
