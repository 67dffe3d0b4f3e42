"""Bytes to text. chardet names the encoding, and ftfy repairs UTF-8 that was read as another."""

import codecs
import io
import re
from typing import Any

import pyarrow as pa

from semantics.errors import InputError, Unclear
from semantics.progress import Progress, silent

BLOCK = 1 << 19  # characters
COMMON_ENCODINGS = """utf-8 windows-1252 mac-roman utf-16-le utf-16-be iso-8859-15 cp850
windows-1250 iso-8859-2 windows-1251 koi8-r cp866 windows-1253 windows-1254 windows-1255
windows-1256 windows-1257 windows-1258 cp874 gb18030 big5 cp932 euc-jp cp949""".split()  # noqa: SIM905
REPAIRED = "Garbled letters, such as Ã© for é, were repaired."
_SAMPLE = 1_000_000  # bytes
_SURE = 0.3  # of chardet's confidence. It gives up to 0.26 to wrong names for damaged UTF-8.
_UTF8_LETTER = re.compile(rb"[\xc2-\xf4][\x80-\xbf]")
_ENCODED_TWICE = re.compile("Ã|Â|Ð|â€".encode())  # how the commonest letters then start


def find_encoding(data: bytes) -> str:
    """ASCII counts as UTF-8, since `data` may be only the start of a file.

    chardet is seldom sure of Windows-1252, whose texts have few accents. It is the commonest legacy
    encoding, so it is taken if it is at least half as likely as chardet's first choice.
    """
    import chardet

    ranked = chardet.detect_all(data, True, max_bytes=len(data) or 1, prefer_superset=True)
    best = ranked[0]["confidence"]
    likely = [(r["encoding"] or "").lower() for r in ranked if r["confidence"] >= best / 2]
    if not (encoding := likely[0]):
        raise InputError("It does not hold text. If it should, save it again as UTF-8 text.")
    if encoding in ("windows-1252", "iso-8859-1"):
        return "utf-8" if data.isascii() else "windows-1252"
    if encoding.startswith("utf") or data.isascii() or best > _SURE:
        return encoding
    sample = data[:_SAMPLE]  # chardet rules out UTF-8 for a single damaged byte
    if len(_UTF8_LETTER.findall(sample)) > 10 * sample.decode(errors="replace").count("\ufffd") + 1:
        return "utf-8"
    if "windows-1252" in likely:
        return "windows-1252"
    start = max(re.match(rb"[\0-\x7f]*", data).end() - 20, 0)  # type: ignore[union-attr]
    line = b" ".join(data[start : start + 50].split())
    offered = [*COMMON_ENCODINGS[:2], encoding, *COMMON_ENCODINGS]
    raise Unclear(
        "Its encoding is unclear. It is most often utf-8 or windows-1252.",
        {"encoding": {name: f"{name}: {line.decode(name, 'replace')}" for name in offered}},
    )


def repaired(text: str) -> str:
    from ftfy import fix_encoding

    return "\n".join(line if line.isascii() else fix_encoding(line) for line in text.split("\n"))


class Decoder:
    """Reads a file that starts with `data`. If `encoding` is given, nothing is repaired."""

    def __init__(self, data: bytes, encoding: str | None = None) -> None:
        self.detected = not encoding
        self.encoding = checked(encoding, data) if encoding else find_encoding(data)
        # ftfy is slow, so it is run only on a file with signs of what it repairs.
        if self.encoding == "windows-1252":
            signs = _UTF8_LETTER.search(data)
        else:
            signs = _ENCODED_TWICE.search(data, 0, 100_000) if "utf-8" in self.encoding else None
        self.repairs, self.repaired = self.detected and bool(signs), False

    def open(self, file: Any) -> io.TextIOWrapper:
        if self.repairs and self.encoding == "windows-1252":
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
