"""Bytes to text. chardet names the encoding, unless the user does."""

import io
from collections.abc import Iterator

from semantics.errors import InputError
from semantics.progress import Progress, silent

BLOCK = 1 << 19  # characters
COMMON_ENCODINGS = """utf-8 utf-16-le utf-16-be windows-1252 iso-8859-1 iso-8859-15 mac-roman cp850
windows-1250 iso-8859-2 windows-1251 koi8-r cp866 windows-1253 windows-1254 windows-1255
windows-1256 windows-1257 windows-1258 cp874 gb18030 big5 cp932 euc-jp cp949""".split()  # noqa: SIM905


def find_encoding(data: bytes) -> str:
    import chardet

    encoding = chardet.detect(data, max_bytes=max(len(data), 1), prefer_superset=False)["encoding"]
    if encoding is None:
        raise InputError("It does not hold text. If it should, save it again as UTF-8 text.")
    return encoding.lower()


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text with "\\n" line ends and no byte order mark. Bytes that do not fit become U+FFFD."""
    return "".join(decode_blocks(data, encoding))


def decode_blocks(
    data: bytes, encoding: str | None = None, progress: Progress = silent
) -> Iterator[str]:
    """The same text in blocks that end at blank lines.

    Python stores a whole string at the width of its widest character, so as one string a large
    file with a single emoji would take four times its size.
    """
    raw, held = io.BytesIO(data), []
    try:
        stream = io.TextIOWrapper(raw, encoding or find_encoding(data), "replace")
        held.append(stream.read(1).removeprefix("\ufeff"))
        while chunk := stream.read(BLOCK):
            progress(raw.tell() / len(data), "Reading text")
            head, gap, tail = chunk.rpartition("\n\n")
            if gap and len(chunk) == BLOCK:
                yield "".join([*held, head, gap])
                held, chunk = [], tail
            held.append(chunk)
    except (LookupError, UnicodeError):
        raise InputError(
            f"It cannot be read as “{encoding}”. Try another encoding, such as utf-8, "
            "windows-1252 or utf-16-le."
        ) from None
    yield "".join(held)
