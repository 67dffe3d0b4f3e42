"""Project Gutenberg wraps each book in a header and a license, which are not the author's words."""

import re

MARK = re.compile(
    r"\*\*\* ?(START|END) OF (?:THE|THIS) PROJECT\s+GUTENBERG[^*]{0,300}(?:\*\*\*)?"
    r"|\*END\*? ?THE SMALL PRINT.*",
    re.I,
)
CREDIT = re.compile(r"\s*(Produced by|E-?text prepared by|Transcribed from)\b.*(\n.+){0,5}", re.I)
CLOSING = re.compile(r"^\W*End of (the |this )?Project\s+Gutenberg", re.I | re.M)


def is_gutenberg(start: str, end: str) -> bool:
    """A quick test on the two ends of a text."""
    return "gutenberg" in (start[:30_000] + end[-30_000:]).lower()


def without_gutenberg(text: str) -> str:
    """The book alone, or each book if several were pasted together. Other text is unchanged."""
    books: list[str] = []
    start: int | None = 0
    for mark in MARK.finditer(text):
        if (mark[1] or "START").upper() == "START":
            start = mark.end()
        elif start is not None:
            books.append(_trimmed(text[start : mark.start()]))
            start = None
    if start:
        books.append(_trimmed(text[start:]))
    return "\n\n".join(books) if books else text


def _trimmed(book: str) -> str:
    credit = CREDIT.match(book)
    closing = CLOSING.search(book, max(len(book) - 30_000, 0))
    start = credit.end() if credit and len(credit[0].strip()) < 300 else 0
    end = closing.start() if closing else len(book)
    if "\n\n" not in book[start : start + 4] and credit:  # a PDF may have lost the blank line
        start = credit.start(1) + len(credit[0].strip().partition("\n")[0])
    return book[start:end].strip()
