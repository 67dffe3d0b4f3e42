"""The text of a PDF, through PDFium, without running heads or line-end hyphenation.

Pictures of text are not read: there is no character recognition.
"""

import re
import threading
from collections import Counter

from semantics.errors import InputError
from semantics.files.unpack import check_size
from semantics.progress import Progress, silent

LOCK = threading.Lock()  # PDFium may be used by only one thread at a time
BREAK = "\ufffe"  # PDFium's mark for a hyphen at the end of a line
WORD = r"[^\W\d_]{1,40}"


def pdf_text(data: bytes, *, progress: Progress = silent) -> tuple[str, list[str]]:
    """The text, and notes on what was left out."""
    pages = [
        [line.strip() for line in page.splitlines() if line.strip()]
        for page in _pages(data, progress)
    ]
    blank = sum(not page for page in pages)
    if blank == len(pages):
        raise InputError(
            "It has no text, only pictures of pages, as a scan does. "
            "Run it through text recognition (OCR) first."
        )
    notes = [f"Pages with no text, which may be scans: {blank} of {len(pages)}."] * (blank > 0)
    lines = without_running_heads(pages)
    if len(lines) < sum(map(len, pages)):
        notes.append("Page numbers and running heads were left out.")
    return join_broken_words(_paragraphs(lines)), notes


def _pages(data: bytes, progress: Progress) -> list[str]:
    import pypdfium2 as pdfium

    pages: list[str] = []
    size = 0
    try:
        with LOCK:
            document = pdfium.PdfDocument(data)
            count = len(document)
        try:
            for index in range(count):
                progress(index / count, "Reading pages")
                with LOCK:
                    page = document[index]
                    pages.append(page.get_textpage().get_text_range().replace(BREAK, BREAK + "\n"))
                    page.close()
                check_size(size := size + len(pages[-1]))
        finally:
            with LOCK:
                document.close()
    except pdfium.PdfiumError as error:
        if "password" in str(error).lower():
            raise InputError("It is locked with a password. Save a copy without one.") from None
        raise InputError("It is not a readable PDF. Get a fresh copy.") from None
    return pages


def without_running_heads(pages: list[list[str]]) -> list[str]:
    """All lines but those that, numbers aside, recur at the top or foot of many pages."""

    def edges(page: list[str]) -> dict[int, str]:
        depth = 2 if len(page) > 8 else 1
        places = [*range(len(page))[:depth], *range(len(page))[-depth:]] if len(page) > 1 else []
        return {place: re.sub(r"\d+", "0", page[place]) for place in places}

    seen = Counter(shape for page in pages for shape in set(edges(page).values()))
    often = max(3, min(len(pages) / 3, 8))
    lines = []
    for page in pages:
        heads = {i for i, shape in edges(page).items() if seen[shape] >= often}
        lines += [line for place, line in enumerate(page) if place not in heads]
    return lines


def _paragraphs(lines: list[str]) -> str:
    """A PDF has no paragraphs, but a line that stops well short of the margin ends one."""
    full = sorted(map(len, lines))[len(lines) * 3 // 4] if lines else 0
    text = []
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        share = 0.85 if line.rstrip("\"'”’)").endswith(tuple(".!?:。।")) else 0.5
        ends = len(line) < share * full and not following[:1].islower()
        text.append(line + ("\n\n" if ends else "\n"))
    return "".join(text)


def join_broken_words(text: str) -> str:
    """Join "exam-ple" but not "well-known", judging by the document's other words."""
    text = re.sub(rf"(?<=[^\W\d_])(?:[{BREAK}\x02\xad]\n*|[-\u2010]\n)(?=[^\W\d_])", BREAK, text)
    broken = re.compile(rf"({WORD}){BREAK}({WORD})")
    if BREAK not in text:
        return text
    rest = broken.sub(" ", text).lower()
    words = Counter(re.findall(WORD, rest))
    compounds = Counter(re.findall(rf"\b(?=({WORD}-{WORD}))", rest))

    def evidence(left: str, right: str) -> int:
        """Positive if the document writes the word solid elsewhere, negative if with a hyphen."""
        return words[(left + right).lower()] - compounds[f"{left}-{right}".lower()]

    # Many documents never divide words, and break lines only at hyphens that were already there.
    seen = [evidence(*pair) for pair in broken.findall(text)]
    divides = max(seen, default=0) > 0 or min(seen, default=0) == 0

    def mend(match: re.Match[str]) -> str:
        left, right = match.groups()
        both_words = all(len(half) > 2 and words[half.lower()] for half in (left, right))
        compound = not divides or both_words or (right.istitle() and not left.isupper())
        solid = evidence(left, right) > 0 or (evidence(left, right) == 0 and not compound)
        return left + right if solid else f"{left}-{right}"

    return broken.sub(mend, text).replace(BREAK, "-")
