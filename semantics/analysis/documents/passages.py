"""Cut documents into passages of a chosen size, and give passages vectors made of word vectors."""

import re
from dataclasses import dataclass
from itertools import accumulate
from typing import Self

import numpy as np

from semantics import limits
from semantics.analysis.documents.vectors import word_vectors
from semantics.core.similarity import Matrix, ratio, row_norms, unit_rows
from semantics.corpus.corpus import Corpus
from semantics.corpus.tokens import is_word, segments
from semantics.errors import InputError
from semantics.progress import Progress, part, silent
from semantics.space import Space

UNSPACED = "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]"  # such as Thai and Chinese
_WORD_START = re.compile(r"(?<!\S)[^\w\s]*+\w")
_BLOCK = 10_000  # passages


def cut_passages(
    corpus: Corpus, size: int | None, overlap: int = 0, *, progress: Progress = silent
) -> Corpus:
    """A corpus whose documents are passages of `size` words, each named as its own document is.

    A passage repeats the last `overlap` words of the one before it. It ends where its document
    does, so the last one may be shorter.
    """
    if size is None or size < 1 or size % 1:
        raise InputError("Give a passage size as a whole number of words, such as 100.")
    if not 0 <= overlap < size or overlap % 1:
        raise InputError(
            f"The overlap must be less than the passage size. Use 0 to {size - 1:,} words."
        )
    size, overlap = int(size), int(overlap)
    longer = np.maximum(np.diff(corpus.document_token_starts) - size, 0)
    repeated = int(np.ceil(longer / (size - overlap)).sum()) * overlap
    if (words := len(corpus.ids) + repeated) > limits.PASSAGE_WORDS:
        raise InputError(
            f"These passages would hold about {words:,} words, and the limit is "
            f"{limits.PASSAGE_WORDS:,}. Use less overlap or fewer documents, or search sentences."
        )
    texts, owners = [], []
    for document in range(len(corpus.metadata)):
        progress(0.4 * document / len(corpus.metadata), "Cutting passages")
        text, starts = _word_starts(corpus, document)
        edges = [0, *starts[1:], len(text)]
        for first in range(0, max(len(starts) - overlap, 1), size - overlap):
            texts.append(text[edges[first] : edges[min(first + size, len(edges) - 1)]].strip())
            owners.append(document)
    names, rest = corpus.metadata[["name"]].iloc[owners], part(progress, 0.4, 1)
    return Corpus.from_texts(texts, names, options=corpus.options, name=corpus.name, progress=rest)


def _word_starts(corpus: Corpus, document: int) -> tuple[str, list[int]]:
    """A document's text, and where each word starts. Words that the corpus leaves out count too."""
    text = corpus.text(document)
    if text.isascii() or not re.search(UNSPACED, text):
        return text, [match.start() for match in _WORD_START.finditer(text)]
    pieces = segments(text, corpus.options)
    places = zip(accumulate(map(len, pieces), initial=0), pieces, strict=False)
    return "".join(pieces), [place for place, piece in places if is_word(piece)]


@dataclass(eq=False, repr=False)
class WordSums:
    """Each passage's vector as a weighted sum of its words' vectors.

    The sums themselves are not kept, since those of a million passages would fill the memory.
    """

    words: dict[str, int]  # those that have a vector
    unit: np.ndarray  # words x dimensions
    weights: Matrix  # passages x words
    lengths: np.ndarray  # of the sums

    @classmethod
    def of(cls, words: list[str], weights: Matrix, space: Space, progress: Progress) -> Self:
        """`weights` is words x passages."""
        known, unit = word_vectors(words, space, part(progress, 0, 0.5))
        weights, lengths = weights[known].T.tocsr(), []
        for start in range(0, weights.shape[0], _BLOCK):
            progress(0.5 + 0.5 * start / weights.shape[0], "Adding up word vectors")
            lengths.append(row_norms(weights[start : start + _BLOCK] @ unit))
        rows = {words[place]: row for row, place in enumerate(known.tolist())}
        return cls(rows, unit, weights, np.concatenate(lengths))

    def vectors(self, passages: np.ndarray) -> np.ndarray:
        return unit_rows(self.weights[passages] @ self.unit)

    def cosines(self, weights: dict[str, float], space: Space | None) -> np.ndarray:
        """Every passage's cosine with the sum of these words, which the passages may lack."""
        total = np.zeros(self.unit.shape[1], np.float32)
        for word, weight in weights.items():
            if word in self.words:
                total += weight * self.unit[self.words[word]]
            elif self.words and space is not None and not space.is_sparse and word in space:
                total += weight * unit_rows(space.vector(word)[None])[0]
        return ratio(self.weights @ (self.unit @ unit_rows(total[None])[0]), self.lengths)
