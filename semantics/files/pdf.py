"""The text of a PDF, through PDFium, without running heads.

Pictures of text are not read: there is no character recognition.
"""

import re
import threading
from collections import Counter
from contextlib import closing
from itertools import pairwise
from statistics import median_low
from typing import Any, NamedTuple

from semantics.errors import InputError
from semantics.files.unpack import check_size
from semantics.limits import TEXT_BYTES
from semantics.progress import Progress, silent

LOCK = threading.Lock()  # PDFium may be used by only one thread at a time
BREAK = "\ufffe"  # PDFium's mark for a hyphen at the end of a line
PAGE_NUMBER = re.compile(
    r"\W*((page|p\.|seite|página|стр\.?) ?)?0( ?(of|/|von|de|sur) ?0)?\W*", re.I
)
MARGIN = 0.17  # of a page's height, at the top and at the foot
FULL_PAGE = 20  # lines


class Line(NamedTuple):
    text: str
    height: float  # above the foot of the page, from 0 to 1


def pdf_text(
    data: bytes, running_heads: bool = False, most: int = TEXT_BYTES, progress: Progress = silent
) -> tuple[str, list[str]]:
    """The text, and notes on what was left out."""
    pages = _pages(data, most, progress)
    blank = sum(not page for page in pages)
    if blank == len(pages):
        raise InputError(
            "It has no text, only pictures of pages, as a scan does. "
            "Run it through text recognition (OCR) first."
        )
    notes = [f"Pages with no text, which may be scans: {blank} of {len(pages)}."] if blank else []
    kept = pages if running_heads else _without_running_heads(pages)
    if kept != pages:
        notes.append("Page numbers and running heads were left out.")
    text = _paragraphs([line.text for page in kept for line in page])
    return re.sub(f"[{BREAK}\x02\xad]\n+", "-\n", text), notes


def _pages(data: bytes, most: int, progress: Progress) -> list[list[Line]]:
    import pypdfium2 as pdfium

    pages: list[list[Line]] = []
    size = 0
    try:
        with LOCK, closing(pdfium.PdfDocument(data)) as document:
            for page in document:
                progress(len(pages) / len(document), "Reading pages")
                pages.append(_lines(page))
                page.close()
                check_size(size := size + sum(len(line.text) for line in pages[-1]), most)
    except pdfium.PdfiumError as error:
        if "password" in str(error).lower():
            raise InputError("It is locked with a password. Save a copy without one.") from None
        raise InputError("It is not a readable PDF. Get a fresh copy.") from None
    return pages


def _lines(page: Any) -> list[Line]:
    from pypdfium2.raw import FPDFText_GetCharIndexFromTextIndex as character_at

    text, (_, foot, _, top), lines = page.get_textpage(), page.get_bbox(), []
    for line in re.finditer(rf"\S[^\r\n{BREAK}]*{BREAK}?", text.get_text_range()):
        height = text.get_charbox(max(character_at(text, line.start()), 0), loose=True)[1]
        lines.append(Line(line[0].strip(), (height - foot) / (top - foot or 1)))
    return lines


def _without_running_heads(pages: list[list[Line]]) -> list[list[Line]]:
    """Without the page numbers, and the lines that recur in a margin, apart from the text."""
    steps = [a.height - b.height for page in pages for a, b in pairwise(page)]
    gap = 1.4 * median_low([step for step in steps if step > 0.005] or [0])
    full = max(map(len, pages)) >= FULL_PAGE  # else "Sonnet 12" is a title, not a page number

    def edges(page: list[Line]) -> dict[Line, str]:
        found = {}
        for lines in sorted(page, key=lambda x: x.height), sorted(page, key=lambda x: -x.height):
            gaps = [abs(a.height - b.height) > gap for a, b in pairwise(lines[:4])]
            apart = gaps.index(True) + 1 if True in gaps else 0
            for place, line in enumerate(lines[: apart or len(lines) > 1]):
                shape = re.sub(r"\d+", "0", line.text)
                if PAGE_NUMBER.fullmatch(shape):
                    found[line] = shape
                elif place < apart and abs(line.height - 0.5) > 0.5 - MARGIN:
                    found[line] = shape if full else line.text
        return found

    shapes = list(map(edges, pages))
    seen = Counter(shape for page in shapes for shape in set(page.values()))
    often = max(3, min(len(pages) / 3, 8))
    return [
        [line for line in page if seen[found.get(line, "")] < often]
        for page, found in zip(pages, shapes, strict=True)
    ]


def _paragraphs(lines: list[str]) -> str:
    """A PDF has no paragraphs, but a line that stops well short of the margin ends one."""
    full = sorted(map(len, lines))[len(lines) * 3 // 4] if lines else 0
    text = []
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        share = 0.85 if line.rstrip("\"'”’)").endswith(tuple(".!?:。।")) else 0.5
        ends = len(line) < share * full and not following[:1].islower()
        text.append(line + ("\n\n" if ends else "\n"))
    return "".join(text)
