"""Passages that two documents nearly share: quotations, borrowings and close paraphrases.

Both are cut into short, overlapping windows. Windows with the same phrases or with like words are
seeds. Each seed is aligned word by word and grown for as long as the match goes on. Similar
words earn part of what identical ones do. A paraphrase in another word order is missed.
Sentences that most documents of the corpus have are left out.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from semantics import limits
from semantics.analysis.documents import vectors
from semantics.analysis.documents.overlap import common_text
from semantics.analysis.documents.search import plain_words
from semantics.core.similarity import top
from semantics.corpus import tokens
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.progress import Progress, part, silent
from semantics.space import Space

SAME, SIMILAR = "same", "similar"
_FIRST_STEPS, _REACH = 3, 300  # steps and words around a seed; a longer match comes in parts
_CONTENT, _FUNCTION, _ALIKE, _OTHER, _GAP = 2.0, 1.0, 1.3, -1.2, 1.0  # what a pair of words earns
_LEAST = 10  # the score of a passage: about seven identical words
_COMMON = 0.8  # of a sentence's words: if so many are common text, it is left out
_COLUMNS = ["first", "second", "score", "identical", "similar"]
Marked = list[tuple[str, str]]  # pieces of text, each with SAME, SIMILAR or ""


class Shared(NamedTuple):
    table: pd.DataFrame
    marked: list[list[Marked]]  # the two sides of each row
    cosine: float  # from which words count as similar
    common: int  # sentences of the two that were left out, since most documents have them


class _Text(NamedTuple):
    pieces: list[str]  # words, marks and spaces, as written
    places: np.ndarray  # which of them are words
    ids: np.ndarray
    free: np.ndarray  # the words that are in no passage yet
    common: int  # sentences that were left out


def shared_passages(
    corpus: Corpus,
    first: str | int,
    second: str | int,
    space: Space | None = None,
    n: int | None = 20,
    *,
    progress: Progress = silent,
) -> pd.DataFrame:
    """first, second, score, and how many of the aligned words are identical and similar.

    A passage has about seven identical words or more. `n=None` gives all.
    """
    return find_shared(corpus, first, second, space, progress=progress).table[:n]


def find_shared(
    corpus: Corpus,
    first: str | int,
    second: str | int,
    space: Space | None = None,
    *,
    progress: Progress = silent,
) -> Shared:
    from semantics.analysis.documents.alignment import STEP, align, find_seeds  # loads numba

    names, index = corpus.metadata["name"].astype(str).to_numpy(object), dict[str, int]()
    numbers = [vectors.find_document(names, document) for document in (first, second)]
    if numbers[0] == numbers[1]:
        raise InputError("Choose two different documents.")
    starts = corpus.sentence_starts
    common = np.add.reduceat(common_text(corpus), starts[:-1]) >= _COMMON * np.diff(starts)
    a, b = (_read(corpus, number, common, index, part(progress, 0, 0.1)) for number in numbers)
    plain = plain_words(corpus)
    content = np.array([word not in plain for word in index], bool)
    unit, cosine = _word_vectors(list(index), content, space, part(progress, 0.1, 0.2))
    seeds = find_seeds(a.ids, b.ids, content, unit, cosine, part(progress, 0.2, 0.7))

    def aligned(seed: np.ndarray, reach: int) -> tuple[float, np.ndarray]:
        starts = np.maximum(seed - reach, 0)
        left, right = (slice(s, middle + reach) for s, middle in zip(starts, seed, strict=True))
        x, y = a.ids[left], b.ids[right]
        scores = np.where(unit[x] @ unit[y].T >= cosine, _ALIKE, _OTHER)
        scores = np.where(x[:, None] == y, np.where(content[y], _CONTENT, _FUNCTION), scores)
        scores[~a.free[left]] = scores[:, ~b.free[right]] = -1e6
        total, pairs = align(scores, _GAP)
        return total, pairs + starts

    totals = np.zeros(len(seeds))
    for i, seed in enumerate(seeds):
        progress(0.7 + 0.25 * i / len(seeds), "Aligning passages")
        totals[i] = aligned(seed, _FIRST_STEPS * STEP)[0]
    found: list[tuple[float, np.ndarray]] = []
    for seed in seeds[top(np.where(totals >= _LEAST, totals, -np.inf), len(seeds))]:
        progress(0.95, "Growing passages")
        reach = _FIRST_STEPS * STEP
        total, pairs = aligned(seed, reach)
        while total >= _LEAST and reach < _REACH:
            reach = min(2 * reach, _REACH)
            longer = aligned(seed, reach)
            if longer[0] <= total or not np.isin(longer[1][:, 0], pairs[:, 0]).any():
                break
            total, pairs = longer
        if total >= _LEAST:
            a.free[pairs[0, 0] : pairs[-1, 0] + 1] = b.free[pairs[0, 1] : pairs[-1, 1] + 1] = False
            found.append((total, pairs))

    rows, marked = [], []
    for total, pairs in sorted(found, key=lambda match: -match[0]):
        x, y = a.ids[pairs[:, 0]], b.ids[pairs[:, 1]]
        alike = (unit[x] * unit[y]).sum(axis=1) >= cosine
        marks = np.where(x == y, SAME, np.where(alike, SIMILAR, "")).tolist()
        marked.append([_marked(a, pairs[:, 0], marks), _marked(b, pairs[:, 1], marks)])
        texts = ["".join(piece for piece, _ in side) for side in marked[-1]]
        rows.append((*texts, round(total, 1), marks.count(SAME), marks.count(SIMILAR)))
    return Shared(pd.DataFrame(rows, columns=_COLUMNS), marked, cosine, a.common + b.common)


def mark_words(corpus: Corpus, text: str, same: list[str], similar: list[str]) -> Marked:
    """`same` and `similar` are words as the corpus counts them, such as lemmas."""
    marks = dict.fromkeys(similar, SIMILAR) | dict.fromkeys(same, SAME)
    pieces = tokens.segments(text, corpus.options)
    read = ("".join(tokens.tokenize(piece, corpus.options)).lower() for piece in pieces)
    return [(piece, marks.get(word, "")) for piece, word in zip(pieces, read, strict=True)]


def _read(
    corpus: Corpus, number: int, common: np.ndarray, index: dict[str, int], progress: Progress
) -> _Text:
    """From the text as written, since the corpus's options may have dropped or joined words."""
    start, end = corpus.document_token_starts[number : number + 2]
    if end - start > limits.SHARED_WORDS:
        raise InputError(
            f"A document of {end - start:,} words is over the limit of {limits.SHARED_WORDS:,} for "
            "finding shared passages. Compare smaller documents."
        )
    progress(0, "Reading")
    own = slice(*corpus.document_starts[number : number + 2])
    sentences = zip(corpus.sentences[own].to_pylist(), common[own], strict=True)
    text = " ".join("[…]" if left_out else sentence for sentence, left_out in sentences)
    pieces = tokens.segments(text, corpus.options)
    progress(0.5, "Reading")
    words = {piece: piece.strip("_").lower() for piece in set(pieces) if tokens.is_word(piece)}
    places = [place for place, piece in enumerate(pieces) if piece in words]
    ids = np.array([index.setdefault(words[pieces[p]], len(index)) for p in places], np.int32)
    return _Text(
        pieces, np.array(places, int), ids, np.ones(len(ids), bool), int(common[own].sum())
    )


def _word_vectors(
    words: list[str], content: np.ndarray, space: Space | None, progress: Progress
) -> tuple[np.ndarray, float]:
    """Vectors for the content words, and the cosine that only 1 in 200 random pairs reaches."""
    if space is None:
        return np.zeros((len(words), 1), np.float32), 1.0
    sample = np.random.default_rng(0).permutation(np.flatnonzero(space.norms)[:10_000])[:500]
    known, found = vectors.word_vectors(
        [*words, *(space.words[r] for r in sample)], space, progress
    )
    unit = np.zeros((len(words) + len(sample), found.shape[1]), np.float32)
    unit[known] = found
    unit, random = unit[: len(words)] * content[:, None], unit[len(words) :]
    cosines = (random @ random.T)[np.triu_indices(len(random), len(random) > 1)]
    return unit, float(np.clip(np.quantile(cosines, 0.995), 0.3, 0.8))


def _marked(text: _Text, words: np.ndarray, marks: list[str]) -> Marked:
    places = text.places[words].tolist()
    at = dict(zip(places, marks, strict=True))
    marked: Marked = []
    for place in range(places[0], places[-1] + 1):
        piece, mark = text.pieces[place], at.get(place, "")
        if piece.isspace() and at.get(place - 1) == at.get(place + 1) == SAME:
            mark = SAME
        if marked and marked[-1][1] == mark:  # a run is easier to read than single words
            piece = marked.pop()[0] + piece
        marked.append((piece, mark))
    return marked
