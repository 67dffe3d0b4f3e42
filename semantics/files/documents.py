"""Texts and tables as a list of named documents, with a row of metadata for each.

One long text is split into many, so that tf-idf and LSA have something to compare. No way of
splitting changes which words there are.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from semantics import limits
from semantics.files import columns
from semantics.files.books import are_plain, chapters
from semantics.files.columns import typed
from semantics.files.rows import check_rows
from semantics.files.turns import Turn, year_of
from semantics.files.unpack import TooLarge
from semantics.progress import Progress, silent

_SAMPLE = 300_000  # characters, from which the split is chosen
SHORT = 12_000  # characters: too few to cut into passages
BLANK_LINE = re.compile(r"\n\s*\n")
LINE_END = re.compile(r"\n\s*")
SENTENCE_END = re.compile(  # the mark comes first, which makes a search many times as fast
    r"[.!?。！？।؟](?:(?<![.!?])[”」]?|(?<!\b[A-Z].)(?<!\b[DMS][rst].)(?<!Mrs.)[\"'”’»)]*\s)"
)
UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]")  # Thai, Japanese and Chinese
STOPS = tuple(".!?。！？।؟\"”'’»")

LABELS = ("title", "headline", "name", "id", "key")  # columns that can name a document
LABELED = 50_000  # rows. Those of a longer table go by their numbers, not their first words.

Texts: TypeAlias = list[str] | pd.Series  # a table's column stays in Arrow


def plain_chapters(blocks: list[str], headings: Sequence[str]) -> list[tuple[str, str]]:
    """The chapters, if they divide the whole text. A long one is searched if its start has some."""
    is_long = sum(map(len, blocks)) > _SAMPLE
    if is_long and not headings and not are_plain(chapters(_sample(blocks))):
        return []
    found = chapters("".join(blocks), headings)
    return found if are_plain(found) else []


def choose_split(blocks: list[str]) -> str:
    """Without chapters: a book by length, articles by paragraph, and a list of texts by line."""
    sample = _sample(blocks)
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
            boundary = LINE_END if split == "line" else BLANK_LINE
            found = boundary.split(block, limits.TABLE_ROWS + 1)
        pieces += filter(None, map(str.strip, found))
        if len(pieces) > limits.TABLE_ROWS:
            raise TooLarge(
                f"Splitting by {split} gives more than {limits.TABLE_ROWS:,} documents, the limit. "
                "Split into longer pieces."
            )
    return pieces


def label(text: str) -> str:
    """A name for a piece: its title, or its first words."""
    if "\n" in text and _has_title(text):
        title, below = (line.strip() for line in text[:400].split("\n", 2)[:2])
        goes_on = title[:1].isupper() and below[:1].islower()  # a sentence, over two lines
        if len(title) <= 80 and not goes_on:
            return title
    start = " ".join(text[:80].split())
    return start if len(start) <= 40 else start[:41].rsplit(" ", 1)[0] + "…"


def _has_title(block: str) -> bool:
    lines = block[:400].split("\n", 2)
    if len(lines) < 2:
        return False
    title, below = lines[0].strip(), lines[1].strip()
    return len(title) * 1.5 < len(below) and len(title) < 100 and title[-1:] not in ".,:;"


def _sample(blocks: list[str]) -> str:
    return "".join(block[:_SAMPLE] for block in blocks[:2])[:_SAMPLE].strip()


def _is_list(sample: str) -> bool:
    """With no blank lines, each line is a paragraph, unless the lines are hard-wrapped."""
    return not BLANK_LINE.search(sample) and not _is_wrapped(sample.split("\n"))


def _is_wrapped(lines: list[str]) -> bool:
    """Whether many lines stop mid-sentence: at about the same margin, or before a small letter."""
    if len(lines) < 2:
        return False
    if len(lines) >= 100 and _run_over(lines):
        return True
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


def _run_over(lines: list[str]) -> bool:
    """Whether many lines are full, and go on in an indented one, as a dictionary's entries do."""
    margin = np.percentile([len(line) for line in lines], 99)
    full = sum(
        b[:1].isspace() and len(a) + 1 + len(b.lstrip().partition(" ")[0]) > margin
        for a, b in pairwise(lines)
    )
    entries = sum(not line[:1].isspace() for line in lines)
    return 35 <= margin <= 140 and full >= 0.2 * len(lines) and entries > 1


def _passages(text: str, words: int) -> list[str]:
    """Cut at the next paragraph end, or failing that at a sentence end, a line end or a space."""
    sample = text[:100_000]
    unspaced = 0 if sample.isascii() else len(UNSPACED.findall(sample))
    count = len(sample.split()) + unspaced / 1.6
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


@dataclass
class Documents:
    count: int = 0
    pieces: list[Texts] = field(default_factory=list)  # the texts of each file
    names: list[Texts] = field(default_factory=list)
    files: dict[str, int] = field(default_factory=dict)  # how many documents each gave
    tables: list[pd.DataFrame] = field(default_factory=list)  # indexed by document number

    def add_pieces(self, file: str, pieces: list[str], *, numbered: bool = False) -> None:
        """Pieces go by their titles or first words, or else by their place in the file."""
        stem = _stem(file)
        if len(pieces) == 1:
            self.add(file, pieces, [stem])
        elif numbered:
            self.add(file, pieces, [f"{stem}, part {i + 1}" for i in range(len(pieces))])
        else:
            self.add(file, pieces, [label(piece) or "(empty)" for piece in pieces])

    def add_turns(self, file: str, turns: list[Turn]) -> None:
        """Each has a `speaker`, and an `act`, `scene`, `date` and `year` where there are any."""
        table = pd.DataFrame(turns, columns=Turn._fields, dtype="str")
        table["year"] = table["date"].map({date: year_of(date) for date in set(table["date"])})
        texts = table.pop("text")
        self.add_rows(file, texts, table.loc[:, (table != "").any()])

    def add_rows(self, file: str, texts: pd.Series, others: pd.DataFrame) -> None:
        numbered = others.set_axis(pd.RangeIndex(self.count, self.count + len(texts)))
        self._add_named(file, texts, others)
        self.tables.append(numbered)  # last, so that a file that fails leaves nothing behind

    def _add_named(self, file: str, texts: pd.Series, others: pd.DataFrame) -> None:
        by_name = {name.lower(): name for name in others.columns}
        for cells in (others[by_name[name]] for name in LABELS if name in by_name):
            if not cells.head(1_000).str.isdigit().all() and (cells != "").all():
                names = cells.str.slice(0, 80)
                if names.head(1_000).is_unique and names.is_unique:
                    return self.add(file, texts, names)
        if len(texts) <= LABELED:
            return self.add_pieces(file, texts.tolist())
        numbers = pa.array(np.arange(1, len(texts) + 1)).cast(pa.large_string()).to_pandas()
        self.add(file, texts, f"{_stem(file)}, row " + numbers)

    def add(self, file: str, texts: Texts, names: Texts) -> None:
        """A Series of names is taken to have no repeats."""
        self.count += len(texts)
        check_rows(self.count)
        self.pieces.append(texts)
        self.names.append(names)
        self.files[file] = len(texts)

    @property
    def texts(self) -> Any:
        """A list of strings, or an Arrow array of them."""
        return _joined(self.pieces)

    def metadata(self, fields: pd.DataFrame | None = None) -> pd.DataFrame:
        """`name`, `file`, then `folder` and `year` where there are any, then tables' columns.

        `fields` holds further columns, which were found in the texts.
        """
        counts = list(self.files.values())
        about = pd.DataFrame({"file": list(self.files)}, dtype="str")
        folders = [file.rpartition("/")[0].rpartition("/")[2] for file in self.files]
        if len(set(folders)) > 1:
            about["folder"] = pd.array(folders, dtype="str")
        years = pd.Series(map(columns.year_in_name, self.files), dtype=float)
        if years.notna().mean() >= 0.5 and not _are_serial_numbers(list(self.files)):
            about["year"] = years if years.hasnans else years.astype(int)
        about = about.take(np.repeat(about.index, counts)).reset_index(drop=True)
        names = _joined(self.names)
        about.insert(0, "name", pd.array(distinct(names) if type(names) is list else names, "str"))
        if not self.tables and fields is None:
            return about
        cells = pd.concat(self.tables or [pd.DataFrame()]).reindex(about.index)
        if fields is not None:
            twice = {name: f"{name} (in the text)" for name in fields if name in cells}
            cells = cells.join(fields.rename(columns=twice))
        others = pd.DataFrame({name: typed(cells[name]) for name in cells}, about.index)
        year = next((name for name in others if name.lower() == "year"), None)
        if year and others[year].dtype.kind in "if":
            about["year"] = others.pop(year)
        elif (dated := columns.years_of_dates(others)) is not None:
            about["year"] = dated
        return about.join(others.rename(columns={name: f"{name} (column)" for name in about}))


def _stem(file: str) -> str:
    name = file.rpartition("/")[2]
    return name.rpartition(".")[0] or name


def _joined(parts: list[Texts]) -> Any:
    if len(parts) == 1 and isinstance(parts[0], pd.Series):
        return pa.array(parts[0])
    return [text for part in parts for text in (part if isinstance(part, list) else part.tolist())]


def distinct(names: list[str]) -> list[str]:
    """The same names, with repeats numbered: "essay", "essay (2)"."""
    taken = set(names)
    if len(taken) == len(names):
        return names
    seen: dict[str, int] = {}
    result = []
    for name in names:
        number = seen.get(name, 0) + 1
        while number > 1 and f"{name} ({number})" in taken:
            number += 1
        seen[name] = number
        result.append(name if number == 1 else f"{name} ({number})")
    return result


def _are_serial_numbers(files: list[str]) -> bool:
    """Among 1398.txt, 1399.txt and 1400.txt, the last is no more a year than the others."""
    stems = (file.rpartition("/")[2].partition(".")[0] for file in files)
    return any(stem.isdecimal() and not columns.year_in_name(stem) for stem in stems) and not any(
        columns.year_in_name(file.rpartition("/")[0]) for file in files
    )
