"""One long text as many documents, so that tf-idf and LSA have something to compare.

No way of splitting changes which words there are.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from semantics import limits
from semantics.files.chapters import are_plain, chapters
from semantics.files.unpack import TooLarge
from semantics.progress import Progress, silent

SHORT = 12_000  # characters: too few to cut into passages
BLANK_LINE = re.compile(r"\n\s*\n")
LINE_END = re.compile(r"\n\s*")
SENTENCE_END = re.compile(
    r"(?<!\b[A-Z])(?<!\b[DMS][rst])(?<!Mrs)[.!?][\"'”’»)]*\s|[。！？।؟][”」]?"
)
UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]")  # Thai, Japanese and Chinese
STOPS = tuple(".!?。！？।؟\"”'’»")


def choose_split(blocks: list[str], headings: Sequence[str] = ()) -> str:
    """A book by chapter or else by length, articles by paragraph, and a list of texts by line."""
    sample = _sample(blocks)
    if (headings or are_plain(chapters(sample))) and are_plain(chapters("".join(blocks), headings)):
        return "chapter"
    paragraphs = BLANK_LINE.split(sample)
    if len(paragraphs) > 1 and sum(map(_has_title, paragraphs)) > 0.6 * len(paragraphs):
        return "paragraph"
    lines = [line for line in sample.split("\n") if line.strip()]
    if len(sample) < SHORT:
        return "paragraph" if _is_wrapped(lines) else "line"
    listed = len(paragraphs) <= 1 + len(lines) / 100 and len(lines) >= 10 and not _is_wrapped(lines)
    if listed and sum(block.count("\n") for block in blocks) < limits.TABLE_ROWS:
        return "line"
    return "length"


def split_text(blocks: list[str], split: str, words: int, progress: Progress = silent) -> list[str]:
    """The non-empty pieces of a text that comes in blocks of whole paragraphs.

    `words` is roughly the length of each piece, when splitting by length.
    """
    if split in ("file", "chapter"):
        return ["".join(blocks).strip()]
    if split == "paragraph" and _is_list(_sample(blocks)):
        split = "line"
    pieces: list[str] = []
    for index, block in enumerate(blocks):
        progress(index / len(blocks), "Finding documents")
        if split == "length":
            found = _passages(block, words)
        else:
            found = (LINE_END if split == "line" else BLANK_LINE).split(
                block, limits.TABLE_ROWS + 1
            )
        pieces += filter(None, map(str.strip, found))
        if len(pieces) > limits.TABLE_ROWS:
            raise TooLarge(
                f"Splitting by {split} gives more than {limits.TABLE_ROWS:,} documents, the limit. "
                "Split into longer pieces."
            )
    return pieces


def label(text: str) -> str:
    """A name for a piece: its title, or its first words."""
    if "\n" in text and _has_title(text) and len(title := text[: text.index("\n")].strip()) <= 80:
        return title
    start = " ".join(text[:80].split())
    return start if len(start) <= 40 else start[:41].rsplit(" ", 1)[0] + "…"


def _has_title(block: str) -> bool:
    lines = block[:400].split("\n", 2)
    if len(lines) < 2:
        return False
    title = lines[0].strip()
    return (
        len(title) * 1.5 < len(lines[1].strip()) and len(title) < 100 and title[-1:] not in ".,:;"
    )


def _sample(blocks: list[str]) -> str:
    return "".join(block[:300_000] for block in blocks[:2])[:300_000].strip()


def _is_list(sample: str) -> bool:
    """With no blank lines, each line is a paragraph, unless the lines are hard-wrapped."""
    return not BLANK_LINE.search(sample) and not _is_wrapped(sample.split("\n"))


def _is_wrapped(lines: list[str]) -> bool:
    """Whether many lines stop mid-sentence: at about the same margin, or before a small letter."""
    if len(lines) < 2:
        return False
    continued = sum(not a.rstrip().endswith(STOPS) and b[:1].islower() for a, b in pairwise(lines))
    if continued >= 0.6 * (len(lines) - 1) and lines[0][:1].isupper() and lines[-1].endswith(STOPS):
        return True
    open_lines = [len(line) for line in lines[:-1] if not line.rstrip().endswith(STOPS)]
    if len(open_lines) < 0.4 * (len(lines) - 1):
        return False
    margin = median(open_lines)
    near = sum(abs(length - margin) < 0.2 * margin for length in open_lines)
    punctuated = any(mark in line for line in lines[:200] for mark in ".!?。।")
    return punctuated and 35 <= margin <= 140 and near >= 0.65 * len(open_lines)


def _passages(text: str, words: int) -> list[str]:
    """Cut at the next paragraph end, or failing that at a sentence end, a line end or a space."""
    sample = text[:100_000]
    count = len(sample.split()) + len(UNSPACED.findall(sample)) / 1.6
    size = max(int(words * len(sample) / max(count, 1)), 1)
    pieces: list[str] = []
    start = 0
    while len(text) - start > 1.5 * size and len(pieces) <= limits.TABLE_ROWS:
        early, late = start + int(0.95 * size), start + int(1.5 * size)
        cut = (
            BLANK_LINE.search(text, early, late)
            or SENTENCE_END.search(text, early, late)
            or LINE_END.search(text, early, late)
            or re.compile(r"[\s。]").search(text, early)
        )
        if not cut:
            break
        pieces.append(text[start : cut.end()])
        start = cut.end()
    return [*pieces, text[start:]]
