"""Bytes to text. chardet names the encoding, unless the user does."""

from semantics.errors import InputError


def find_encoding(data: bytes) -> str:
    import chardet

    encoding = chardet.detect(data, max_bytes=max(len(data), 1), prefer_superset=False)["encoding"]
    if encoding is None:
        raise InputError("It does not hold text. If it should, save it again as UTF-8 text.")
    return encoding.lower()


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text with "\\n" line ends and no byte order mark. Bytes that do not fit become U+FFFD."""
    try:
        text = data.decode(encoding or find_encoding(data), "replace")
    except (LookupError, UnicodeError):
        raise InputError(
            f"“{encoding}” is not a text encoding. Try utf-8, windows-1252 or utf-16."
        ) from None
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.removeprefix("\ufeff")
