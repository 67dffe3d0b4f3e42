"""Cut texts into sentences of pieces: the runs of characters between spaces.

No word spans a space, and pieces repeat (six million hold about 300,000 distinct ones), so all
that is slow happens once for each distinct piece.

A sentence ends at a full stop, question mark or exclamation mark of any script, unless it closes
an abbreviation, and at a blank line. An initial ends it only before a function word ("an A. She").
A single line end is a space, except beside a line too long to have been wrapped, or in a text that
has hardly any sentence punctuation.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from semantics import libraries
from semantics._fast.release import LARGE, release_memory
from semantics.corpus.tokens import ADDRESS
from semantics.errors import InputError
from semantics.progress import Progress

_CLOSERS = "\"'”’»«“)\\]」』）_*"
_STOP = f"[.!?。！？।॥؟۔።။។։][{_CLOSERS}]*$"
_ABBREVIATION = (
    r"(^|[^\pL\pN'’])("
    r"(?i:mr|mrs|ms|messrs|dr|prof|st|mt|jr|sr|vs|cf|etc|approx|fig|vol|pp)|Gen|Gov|Sen|Rev|Capt"
    r"|[^\P{Lu}I]|(\pL\.)+\pL)\.$"  # an initial; e.g. and U.S.
)
_MAY_END = r"^[^\pL\pN]*((\p{Lu}\.)+|etc\.)$"  # unlike Mr. and e.g.
# A pattern for each mark: a search for one fixed character is several times as fast.
_GLUED = {m: re.compile(rf"\{m}(?=[^\W\d_a-z])(?<=[^\W\d_]{{2}}.)") for m in ".!?"}
_TEXT_END = "\x1e"  # a control character, which counts as a space
_UNSPACED_STOP = re.compile(f"[。！？]+[{_CLOSERS.replace('“', '')}]*")
_UNSPACED_WRAP = re.compile("(?<=[\u3001-\u9fff，])\n(?=[\u3001-\u9fff，])")
SHORT_BYTES = 1_000_000  # so short a text is cut before the compiled loops have loaded
_CONTROLS_AS_SPACES = bytes(32 if byte < 32 and byte != 10 else byte for byte in range(256))
_UNWRAPPED = 200  # characters in a line
_OTHER_SPACES = "\x85\xa0\u2009\u2028\u2029\u202f\u3000"

Texts: TypeAlias = Sequence[str] | pa.Array | pa.ChunkedArray


class Pieces(NamedTuple):
    distinct: pa.Array
    ids: np.ndarray  # the whole text, as positions in `distinct`
    sentence_starts: np.ndarray  # positions in `ids`, and its length
    document_starts: np.ndarray  # positions in `sentence_starts`
    sentences: pa.Array  # as they were written, with single spaces


def cut(texts: Texts, openers: set[str], progress: Progress) -> Pieces:
    """`openers` are the language's function words."""
    data, line_counts = bytearray(), []
    for batch in _joined(texts, progress):
        data += batch
        codes = np.frombuffer(batch, np.uint8)
        last_lines = np.flatnonzero(codes[np.flatnonzero(codes == 10) - 1] == ord(_TEXT_END))
        line_counts.append(np.diff(last_lines, prepend=-1))
    if len(data) >= 2**31:
        raise InputError("The text is over 2 GB. Use a part of it.")
    first_bytes, hashes, line_starts, widths = _scan(data)
    first_lines = offsets(np.concatenate(line_counts))

    def strings(edges: np.ndarray) -> pa.Array:
        return pa.StringArray.from_buffers(len(edges) - 1, pa.py_buffer(edges), pa.py_buffer(data))

    # Equal hashes count as equal pieces: among a million, the chance of a mix-up is 3 in 10⁸.
    progress(0.6, "Finding sentences")
    ids = pa.array(hashes).dictionary_encode().indices.to_numpy()  # in order of first use
    del hashes
    if len(ids) > LARGE:
        release_memory()
    firsts = np.searchsorted(
        np.maximum.accumulate(ids), np.arange(ids.max(initial=-1) + 1, dtype="i4")
    )
    distinct = _trimmed(strings(first_bytes).take(firsts))
    progress(0.8, "Finding sentences")
    stops = _stops(distinct, ids, openers)
    text_starts = line_starts[first_lines]
    text_of_line = np.repeat(np.arange(len(texts)), np.diff(first_lines))
    stops_in_text = np.diff(np.searchsorted(stops, text_starts, side="right"))
    lines_in_text = np.bincount(text_of_line, widths > 0, len(texts))
    unpunctuated = (stops_in_text * 20 < lines_in_text)[text_of_line]
    long = widths > _UNWRAPPED
    breaks = (widths == 0) | long | np.roll(long, -1) | unpunctuated

    is_start = np.zeros(len(ids) + 1, bool)
    is_start[np.concatenate([stops, line_starts[1:][breaks], text_starts])] = True
    starts = np.flatnonzero(is_start)
    sentences = _trimmed(strings(first_bytes[starts]))
    return Pieces(distinct, ids, starts, np.searchsorted(starts, text_starts), sentences)


def offsets(lengths: np.ndarray) -> np.ndarray:
    """Where each of a row of runs starts, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def spans(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The ranges from each start, one after another: [5, 1], [2, 3] gives [5, 6, 1, 2, 3]."""
    edges = offsets(lengths)
    return np.repeat(starts - edges[:-1], lengths) + np.arange(edges[-1])


def batches(starts: np.ndarray, size: int) -> list[tuple[int, int]]:
    """Ranges of whole runs that each hold about `size` items; at least one range."""
    inner = np.searchsorted(starts, np.arange(size, starts[-1], size))
    return list(pairwise(sorted({0, *inner.tolist(), len(starts) - 1}))) or [(0, 0)]


def _scan(data: bytearray) -> tuple[np.ndarray, Any, np.ndarray, np.ndarray]:
    """What `scan` in _fast/scan.py does. In a short text, each piece serves as its own hash."""
    if len(data) > SHORT_BYTES and not libraries.problem("numba"):
        from semantics._fast.scan import scan  # loads numba

        return scan(np.frombuffer(data, np.uint8))
    lines = [line.split() for line in bytes(data).translate(_CONTROLS_AS_SPACES).split(b"\n")[:-1]]
    pieces = [piece for line in lines for piece in line]
    spaced = [b" ".join([*line, b""]) for line in lines]
    data[:] = b"".join(spaced)
    first_bytes = offsets(np.fromiter(map(len, pieces), int) + 1).astype(np.int32)
    widths = np.array([len(line.decode()) for line in spaced], int)
    return first_bytes, pieces, offsets(np.fromiter(map(len, lines), int)), widths


def _joined(texts: Texts, progress: Progress) -> Iterator[bytes]:
    """The texts in batches, in which each ends with _TEXT_END and a line end."""
    listed = isinstance(texts, Sequence)
    lengths = np.fromiter(map(len, texts), int) if listed else pc.binary_length(texts).to_numpy()
    for first, last in batches(offsets(lengths), 500_000):
        progress(0.4 * first / max(len(texts), 1), "Finding sentences")
        batch = texts[first:last] if isinstance(texts, Sequence) else texts[first:last].to_pylist()
        if _TEXT_END in "".join(batch):
            batch = [text.replace(_TEXT_END, " ") for text in batch]
        yield _prepared(f"{_TEXT_END}\n".join([*batch, ""]))


def _prepared(text: str) -> bytes:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not text.isascii():
        text = text.replace("\u00ad\n", "") if "\u00ad" in text else text
        for space in _OTHER_SPACES:
            text = text.replace(space, " ")
        if "。" in text or "！" in text or "？" in text:  # scripts that put no space after a stop
            text = _UNSPACED_STOP.sub(r"\g<0> ", _UNSPACED_WRAP.sub("", text))
    for mark, glued in _GLUED.items():
        text = glued.sub(_unglued, text) if mark in text else text
    return text.encode(errors="replace")


def _unglued(stop: re.Match[str]) -> str:
    """With the space that "bark.Cats" has lost, and "example.com" never had."""
    text, at = stop.string, stop.start()
    if not (text[at - 1].islower() and text[at + 1 : at + 3].istitle()):
        return stop[0]
    piece = text[max(at - 200, 0) : at].split()[-1] + text[at : at + 100].split()[0]
    return stop[0] if ADDRESS.search(piece) else stop[0] + " "


def _trimmed(strings: pa.Array) -> pa.Array:
    return pc.ascii_rtrim(strings.cast(pa.large_string()), " ")


def _stops(distinct: pa.Array, ids: np.ndarray, openers: set[str]) -> np.ndarray:
    """The places in `ids` that follow the last piece of a sentence."""

    def matching(pattern: str, among: np.ndarray) -> np.ndarray:
        found = among.copy()
        found[among] = np.asarray(pc.match_substring_regex(distinct.filter(among), pattern))
        return found

    stopped = matching(_STOP, np.ones(len(distinct), bool))
    abbreviated = matching(_ABBREVIATION, stopped)
    places = np.flatnonzero(stopped[ids[:-1]])
    ends, doubtful = ~abbreviated[ids[places]], matching(_MAY_END, abbreviated)[ids[places]]
    following = pc.utf8_trim(distinct.take(ids[places[doubtful] + 1]), _CLOSERS + "(,")
    capitalized = pa.array([word.capitalize() for word in openers], following.type)
    ends[doubtful] = np.asarray(pc.is_in(following, capitalized))
    last = [len(ids)] if stopped[ids[-1:]].any() else []
    return np.append(places[ends] + 1, last).astype(int)
