"""Text that a template put into most documents: headers, notices, prompts and placeholders.

A sample of the documents shows what recurs near their starts and ends. A recurring `Label: value`
or date line becomes metadata. Other recurring text may be the author's own, such as a refrain or a
stock answer, so `_unwanted` leaves it out only where nothing suggests that.
"""

import random
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

_EDGE = 1_500  # characters that are looked at, at each end of a document
_SAMPLE, _GLANCE = 100, 12  # documents: all that are compared, and those of a quick first look
_FEWEST = 3  # documents that must share a line
_LONG = 8  # words: less may recur by chance
_SHORT_LINE = 60  # characters

_MONTH = (
    r"(?:jan|feb|f[eé]v|m[aä]r|apr|avr|abr|ma[iy]|ju[inl]|aug|ago|ao[uû]|sep|o[ck]t|nov|d[eéi][cz]"
    r"|ene)[^\W\d]{0,7}\.?"
)
_DATE = re.compile(
    rf"(?:\w+day,? )?(?:{_MONTH} \d\d?\w{{0,2}},? \d{{4}}|\d\d?\S{{0,2}} (?:de )?{_MONTH},? "
    r"(?:de )?\d{4}|\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4})"
    r"(?:,? \w+day)?(?:,? \d\d?:\d\d[\w :]{0,12})?",
    re.I,
)
_FIELD = re.compile(r"([^\W\d_][\w/-]{0,20}(?: [\w/-]{1,20}){0,2})(?::[ \t\xa0]++|：)(?=\S)")
_NOTICE = re.compile(r"(?:copyright|\(c\)) (?:©|\(c\)|\d{4})|©|.*all rights reserved\.?$", re.I)
_SENTENCE = re.compile(r"\S.*?(?:[.!?](?=\s)|[。！？]|$)")
_ANSWER = re.compile(r"(?i:yes|no|n/a)(?:[,.!]|$)|(?:I|My|Nothing|None)\b")
_PLACEHOLDER = re.compile(
    r"\[ ?(deleted|removed|redacted|unavailable|gelöscht|supprimé)( by \w+)? ?\]", re.I
)
_SECTION = re.compile(r"body|full text|end of \w+|(document |page )?# of #( documents)?", re.I)
_STOPS, _QUESTION = tuple(".!?。！？"), ("?", "？")


class Piece(NamedTuple):
    """A line or a sentence. Pieces with the same kind and key count as the same."""

    kind: str  # "field", "date", "notice" or "text"
    key: str
    text: str
    start: int
    end: int
    line: int  # where its line starts


@dataclass
class Template:
    recurring: set[tuple[str, str]]  # kinds and keys
    fields: set[str]  # the labels whose values describe a document, and are not its text
    prose: bool = False  # whether recurring sentences may be left out

    @property
    def is_form(self) -> bool:
        """Whether the documents have a header, and not just one line that looks like it."""
        return len(self.fields) + len(self.recurring & {("date", ""), ("notice", "")}) >= 2

    def is_heading(self, piece: Piece) -> bool:
        """Such as "Body". Without a publisher's notice, a short line may be a stock answer."""
        published = ("notice", "") in self.recurring
        return (
            self.is_form and _is_title(piece) and (published or bool(_SECTION.fullmatch(piece.key)))
        )

    def has(self, piece: Piece) -> bool:
        return (piece.kind, piece.key) in self.recurring


@dataclass
class Cleaned:
    texts: Any  # a list of strings, or an Arrow array of them
    fields: pd.DataFrame | None = None  # a row a document
    left_out: Counter[str] = field(default_factory=Counter)  # how often each was


def without_boilerplate(texts: Any, *, forms_only: bool = False) -> Cleaned:
    """`forms_only` is for the parts of one text, where an author may well repeat a sentence."""
    cleaned = _without_placeholders(texts)
    template = _template(cleaned.texts)
    if not template or (forms_only and not template.is_form):
        return cleaned
    documents = cleaned.texts if isinstance(cleaned.texts, list) else cleaned.texts.to_pylist()
    examples: dict[tuple[str, str], str] = {}
    kept, rows = [], []
    for text in documents:
        unwanted, row = _unwanted(_pieces(text), template)
        for piece in reversed(unwanted):
            text = text[: piece.start] + text[piece.end :]
        for piece in unwanted:
            example = f"{piece.key}:" if piece.kind == "field" else piece.text[:200]
            cleaned.left_out[examples.setdefault((piece.kind, piece.key), example)] += 1
        kept.append(text.strip())
        rows.append(row)
    return Cleaned(kept, pd.DataFrame(rows, dtype="str"), cleaned.left_out)


def records(blocks: list[str]) -> list[str]:
    """The articles of a database's export, each of which ends with the same line; or none."""
    last = blocks[-1][-_EDGE:].strip().rpartition("\n")[2]
    if not 0 < len(last) <= _SHORT_LINE or last.endswith(_STOPS):
        return []
    if sum(bool(_FIELD.match(line)) for line in blocks[0][:_EDGE].split("\n")) < 2:
        return []
    if sum(block.count(last) for block in blocks) < _FEWEST:
        return []
    *parts, rest = ("".join(blocks).strip() + "\n").split(f"\n{last}\n")
    found = [f"{part.strip()}\n{last}" for part in parts]
    template = None if rest else _template(found)
    return found if template and template.is_form else []


def _without_placeholders(texts: Any) -> Cleaned:
    """A forum's export has "[deleted]" in place of a post. Its row stays, as an empty document."""
    if isinstance(texts, list):
        bracketed = [text for text in texts if text.startswith("[")]
    else:
        bracketed = texts.filter(pc.starts_with(texts, "[")).to_pylist()
    found = Counter(filter(_PLACEHOLDER.fullmatch, bracketed))
    if not found:
        return Cleaned(texts)
    array = pa.array(texts, pa.large_string())
    gone = pc.is_in(array, pa.array(list(found), pa.large_string()))
    return Cleaned(pc.if_else(gone, "", array), left_out=found)


def _pieces(text: str) -> list[Piece]:
    """Those at the two ends of a document, in order."""
    spans = [(0, len(text))]
    if len(text) > 3 * _EDGE:
        spans = [(0, _EDGE), (len(text) - _EDGE, len(text))]
    pieces: list[Piece] = []
    for first, last in spans:
        for line in re.compile(r"\S.*").finditer(text, first, last):
            pieces += _pieces_of_line(line[0].rstrip(), line.start())
        if last < len(text):  # stands for the middle, and differs from one document to the next
            pieces.append(Piece("middle", "", "", last, last, last))
    return pieces


def _pieces_of_line(line: str, start: int) -> Iterator[Piece]:
    place = (start, start + len(line), start)
    if len(line) < 200 and _NOTICE.match(line):
        yield Piece("notice", "", line, *place)
    elif _DATE.fullmatch(line):
        yield Piece("date", "", line, *place)
    elif label := _FIELD.match(line):
        value = line[label.end() :]
        yield Piece("field", label[1], value, *place)
        if _is_sentence(value):
            yield from _sentences(line, start, label.end())
    else:
        yield from _sentences(line, start, 0)


def _sentences(line: str, start: int, skipped: int) -> Iterator[Piece]:
    for found in _SENTENCE.finditer(line, skipped):
        # Numbers may vary in what is no sentence, as in "Page 3 of 12".
        key = found[0] if found[0].endswith(_STOPS) else re.sub(r"\d+", "#", found[0])
        yield Piece("text", key, found[0], start + found.start(), start + found.end(), start)


def _template(texts: Any) -> Template | None:
    """What more than half of the documents have exactly once, if anything."""
    chosen = random.Random(0).sample(range(len(texts)), min(len(texts), _SAMPLE))
    sample = [texts[i] if isinstance(texts, list) else texts[i].as_py() for i in chosen]
    documents: list[list[Piece]] = []
    once: Counter[tuple[str, str]] = Counter()
    for text in filter(None, sample):
        documents.append(_pieces(text))
        uses = Counter((piece.kind, piece.key) for piece in documents[-1] if piece.text)
        once.update(key for key, count in uses.items() if count == 1 or key[0] == "notice")
        if len(documents) == _GLANCE and max(once.values(), default=0) < _FEWEST:
            return None
    recurring = {key for key, n in once.items() if n >= _FEWEST and n > len(documents) / 2}
    template = Template(recurring, set())
    own = [[p for p in pieces if p.text and not template.has(p)] for pieces in documents]
    if not recurring or sum(map(bool, own)) < 0.8 * len(own):  # it is all that they have
        return None
    values = [p for pieces in documents for p in pieces if p.kind == "field" and template.has(p)]
    spoken = Counter(p.key for p in values if _is_sentence(p.text))
    template.fields = {p.key for p in values if spoken[p.key] < once["field", p.key] / 2}
    verse = sum(_is_verse(pieces[1:] if template.is_form else pieces) for pieces in own)
    template.prose = verse < len(own) / 2
    return template


def _is_sentence(value: str) -> bool:
    return len(value) > 200 or (value.endswith(_STOPS) and len(value.split()) > 2)


def _is_verse(pieces: list[Piece]) -> bool:
    """Whether most of the text is in lines that are short, or that end at a comma."""
    lines = {piece.line: piece for piece in pieces}  # the last piece of each
    sizes = {line: piece.end - line for line, piece in lines.items()}
    verse = [n for line, n in sizes.items() if n <= _SHORT_LINE or lines[line].text[-1] in ",;"]
    return len(verse) >= 2 and sum(verse) > sum(sizes.values()) / 2


def _unwanted(pieces: list[Piece], template: Template) -> tuple[list[Piece], dict[str, str]]:
    """What to leave out of one document, in order, and the metadata that this gives."""
    unwanted, row = [], {}
    for index, piece in enumerate(pieces):
        if piece.kind == "text" or not template.has(piece):
            continue
        if piece.kind == "notice":
            unwanted.append(piece)
        elif piece.kind == "date" and "date" not in row:
            above = pieces[index - 1]
            if template.is_form and index > 1 and _is_title(above):  # under the headline
                unwanted.append(above._replace(kind="source", key=above.text))
                row["source"] = above.text
            unwanted.append(piece)
            row["date"] = piece.text
        elif piece.key in template.fields and piece.key.lower() not in row:
            unwanted.append(piece)
            row[piece.key.lower()] = piece.text
        elif piece.kind == "field":  # as in "Methods: We asked…", where the rest is the text
            unwanted.append(piece._replace(end=piece.end - len(piece.text)))
    if template.prose:
        unwanted += _fixed_sentences(pieces, template)
    apart: list[Piece] = []
    for piece in sorted(unwanted, key=lambda piece: piece.start):
        if not apart or piece.start >= apart[-1].end:
            apart.append(piece)
    return apart, row


def _is_title(piece: Piece) -> bool:
    alone = piece.kind == "text" and piece.start == piece.line
    return alone and len(piece.text) <= _SHORT_LINE and not piece.text.endswith(_STOPS)


def _fixed_sentences(pieces: list[Piece], template: Template) -> list[Piece]:
    """A prompt before the author's text, a footer after it, and a form's questions and headings."""
    answers = _answers(pieces)
    fixed = {p for p in pieces if template.has(p) and (p.kind != "text" or p.line not in answers)}
    fixed -= {p for p in fixed if p.kind == "text" and _ANSWER.match(p.text)}
    own = sum(len(piece.text) for piece in pieces if piece not in fixed)
    titles = list(takewhile(lambda piece: piece not in fixed and _is_title(piece), pieces[:3]))
    opening = list(takewhile(fixed.__contains__, pieces[len(titles) :]))
    closing = list(takewhile(fixed.__contains__, reversed(pieces)))
    asking = {p.line for p in pieces[:-1] if p.text.endswith(_QUESTION) and p.text.count(" ") >= 3}
    asking -= {piece.line for piece in pieces if piece not in fixed}
    found = [p for p in fixed if p.line in asking or template.is_heading(p)]
    inner = fixed.difference(opening, closing, found)
    # Drafts and editions of one text have sentences in common all through.
    if not any(piece.kind == "text" and len(piece.text.split()) >= _LONG for piece in inner):
        for run, times in (opening, 1), (closing, 2):
            words = " ".join(piece.text for piece in run if piece.kind == "text")
            if len(words.split()) >= _LONG and own >= times * len(words):
                found += run
    return [piece for piece in found if piece.kind == "text"] if own else []


def _answers(pieces: list[Piece]) -> set[int]:
    """The lines that follow a question, by where they start."""
    return {b.line for a, b in pairwise(pieces) if a.text.endswith(_QUESTION) and a.line < b.line}
