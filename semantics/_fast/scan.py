"""The passes over every byte and every piece of a corpus, compiled."""

import numpy as np

from semantics._fast.compiled import kernel

_SPACE, _LINE_END = 32, 10
_FNV_START, _FNV_PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)


@kernel
def scan(text: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Rewrite UTF-8 `text`, which ends with a line end, so that one space follows each piece.

    Returns each piece's first byte and 64-bit FNV-1a hash, and each line's first piece and its
    width in characters. The two lists of firsts also hold the end.
    """
    pieces = lines = 0
    for i in range(len(text) - 1):
        pieces += (text[i] > _SPACE) & (text[i + 1] <= _SPACE)
        lines += text[i] == _LINE_END
    starts, hashes = np.zeros(pieces + 1, np.int32), np.empty(pieces, np.uint64)
    line_starts, widths = np.zeros(lines + 2, np.int64), np.zeros(lines + 1, np.int64)

    piece = line = written = width = 0
    digest = _FNV_START
    for byte in text:
        if byte > _SPACE:
            text[written] = byte
            written += 1
            width += byte & 0xC0 != 0x80  # not the continuation of a character
            digest = (digest ^ np.uint64(byte)) * _FNV_PRIME
            continue
        if written > starts[piece]:
            text[written] = _SPACE
            written, width, piece = written + 1, width + 1, piece + 1
            starts[piece], hashes[piece - 1], digest = written, digest, _FNV_START
        if byte == _LINE_END:
            line_starts[line + 1], widths[line] = piece, width
            line, width = line + 1, 0
    return starts, hashes, line_starts, widths


@kernel
def expand(
    pieces: np.ndarray, sentence_starts: np.ndarray, bounds: np.ndarray, tokens: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each piece's tokens, `tokens[first:end]` by its `bounds`, and where sentences then start."""
    size = 0
    for piece in pieces:
        size += bounds[piece, 1] - bounds[piece, 0]
    ids, starts = np.empty(size, np.int32), np.zeros(len(sentence_starts), np.int64)
    written = 0
    for sentence in range(1, len(starts)):
        for piece in pieces[sentence_starts[sentence - 1] : sentence_starts[sentence]]:
            for token in range(bounds[piece, 0], bounds[piece, 1]):
                ids[written] = tokens[token]
                written += 1
        starts[sentence] = written
    return ids, starts
