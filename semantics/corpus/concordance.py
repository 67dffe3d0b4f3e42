"""A word in its contexts: lines of the corpus, as they were written."""

from collections.abc import Callable
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from semantics.corpus import tokens
from semantics.corpus.corpus import Corpus, side_by_side
from semantics.corpus.search import around, followed_by, phrase_masks, positions
from semantics.corpus.tokens import lower
from semantics.errors import InputError

ORDERS = ("text", "left", "right")
_SIDE = 70  # characters shown on each side


class Uses(NamedTuple):
    total: int
    lines: pd.DataFrame  # as `concordance` gives them, with metadata
    dispersion: pd.DataFrame
    forms: pd.Series  # how often each word is the first of a use, commonest first


def _lengths(corpus: Corpus, places: np.ndarray, text: str) -> np.ndarray:
    """How many tokens the query covers at each place. With no query, one."""
    lengths = np.ones(len(places), int)
    for first, *others in sorted(phrase_masks(corpus, text), key=len) if text else ():
        starts = followed_by(corpus, places[first[corpus.ids[places]]], others)
        lengths[np.isin(places, starts)] = 1 + len(others)
    return lengths


def spread(places: np.ndarray, n: int) -> np.ndarray:
    """At most n of the places, evenly from first to last."""
    return places[np.linspace(0, len(places) - 1, min(n, len(places))).round().astype(int)]


def window(reach: int, side: str | None = "both") -> np.ndarray:
    """The steps from a word to its neighbors: a reach of 2 gives -2, -1, 1, 2."""
    left, right = np.arange(-reach, 0), np.arange(1, reach + 1)
    return left if side == "left" else right if side == "right" else np.append(left, right)


def within(corpus: Corpus, places: np.ndarray, documents: np.ndarray) -> np.ndarray:
    """Those of the places that lie in these documents (numbers, or a mask)."""
    chosen = np.zeros(len(corpus.metadata), bool)
    chosen[documents] = True
    return places[chosen[corpus.document_of(corpus.sentence_of(places))]]


def ordered(corpus: Corpus, places: np.ndarray, order: str, text: str = "") -> np.ndarray:
    """The places by the alphabetical order of the tokens to their left or right, nearest first."""
    if order not in ORDERS:
        raise InputError(f"There is no order “{order}”. Use one of: {', '.join(ORDERS)}.")
    if order == "text":
        return places
    if order == "right":
        near = around(corpus, places + _lengths(corpus, places, text) - 1, 1 + np.arange(3))
    else:
        near = around(corpus, places, -1 - np.arange(3))
    ids, columns = np.unique(near, return_inverse=True)
    spellings = np.array([corpus.words[i].casefold() if i >= 0 else "" for i in ids], object)
    ranks = np.unique(spellings, return_inverse=True)[1]
    return places[np.lexsort(ranks[columns.reshape(-1, 3)].T[::-1])]


def dispersion(corpus: Corpus, places: np.ndarray, slices: int = 60) -> pd.DataFrame:
    """The uses in equal slices of the corpus: start and end (percentages), uses, and document."""
    size = len(corpus.ids)
    edges = np.linspace(0, size, min(slices, size) + 1)
    middles = corpus.document_of(corpus.sentence_of((edges[:-1] + edges[1:]) // 2))
    return pd.DataFrame(
        {
            "start": 100 * edges[:-1] / size,
            "end": 100 * edges[1:] / size,
            "uses": np.histogram(places, edges)[0],
            "document": corpus.metadata["name"].iloc[middles].to_numpy(),
        }
    )


def concordance(
    corpus: Corpus,
    word: str,
    n: int | None = 20,
    *,
    order: str = "text",
    documents: np.ndarray | None = None,
    metadata: bool = False,
) -> pd.DataFrame:
    """Up to n uses from all over the corpus, or all for None: left, word, right, document.

    `order` may be "left" or "right". `documents` (numbers, or a mask) limits the search.
    `metadata` adds the other columns of each line's document.
    """
    table = find_uses(corpus, word, n, order=order, documents=documents).lines
    return table if metadata else table.iloc[:, :4]


def find_uses(
    corpus: Corpus, word: str, n: int | None, *, order: str, documents: np.ndarray | None
) -> Uses:
    """Up to n lines, with counts of all the uses."""
    places = positions(corpus, word)
    places = places if documents is None else within(corpus, places, documents)
    shown = places if n is None else spread(places, n)
    shown = ordered(corpus, shown, order, word)
    about = corpus.metadata.iloc[corpus.document_of(corpus.sentence_of(shown)), 1:]
    table = side_by_side(lines(corpus, shown, word), about.reset_index(drop=True))
    table = table.assign(left=table["left"].str.rstrip(), right=table["right"].str.lstrip())
    forms = pd.Series(corpus.ids[places]).value_counts().rename(corpus.words.__getitem__)
    return Uses(len(places), table, dispersion(corpus, places), forms)


def quotations(corpus: Corpus, text: str, n: int) -> pd.DataFrame:
    """The `lines` of up to n uses of a typed word or phrase, from all over the corpus."""
    return lines(corpus, spread(positions(corpus, text), n), text)


def lines(corpus: Corpus, places: np.ndarray, query: str = "") -> pd.DataFrame:
    """The text around the query, or the one token, at each place: left, word, right, document.

    The first three keep their spaces, so that joined they read as written.
    """
    sentences, locate = corpus.sentence_of(places), lru_cache(1)(_locator(corpus))
    rows, lengths = [("", "", "")] * len(places), _lengths(corpus, places, query)
    for row in np.argsort(places).tolist():
        text, spans = locate(int(sentences[row]))
        at = places[row] - corpus.sentence_starts[sentences[row]]
        start, end = spans[at][0], spans[at : at + lengths[row]][-1][1]
        left, right = text[max(start - _SIDE, 0) : start], text[end : end + _SIDE]
        rows[row] = (
            "…" + left.split(" ", 1)[-1] if start > _SIDE else left,
            text[start:end] or corpus.words[corpus.ids[places[row]]],  # a marker is not written
            right.rsplit(" ", 1)[0] + "…" if len(text) - end > _SIDE else right,
        )
    table = pd.DataFrame(rows, columns=["left", "word", "right"], dtype=str)
    table["document"] = corpus.metadata["name"].iloc[corpus.document_of(sentences)].to_numpy()
    return table


def _locator(corpus: Corpus) -> Callable[[int], tuple[str, list[tuple[int, int]]]]:
    """A function from a sentence to its text and the span of each of its tokens in that text."""
    from rapidfuzz.distance import Levenshtein

    options, stops = corpus.options, tokens.stop_set(corpus.options)

    @cache
    def counted(segment: str) -> list[str]:
        token = tokens.token_of(segment, options)
        words = filter(None, (options.forms.get(w, w) for w in tokens.replaced([token], options)))
        return [p for w in words if lower(w, options.language) not in stops for p in w.split("_")]

    def locate(sentence: int) -> tuple[str, list[tuple[int, int]]]:
        segments = tokens.segments(corpus.sentences[sentence].as_py(), options)
        written, spans, end = [], [], 0
        for segment in segments:
            start, end = end, end + len(segment)
            for word in counted(segment):
                written.append(word)
                spans.append((start, end))
        phrases = [token.split("_") for token in corpus.tokens(sentence)]
        stored = [word for phrase in phrases for word in phrase]
        if stored != written:  # markers, and replacements of several words
            aligned = []
            for run in Levenshtein.opcodes(stored, written):
                gap = spans[run.dest_start - 1][1] if run.dest_start else 0
                if run.tag == "delete":  # stored, but not written
                    aligned += [(gap, gap)] * (run.src_end - run.src_start)
                elif run.tag != "insert":
                    aligned += spans[run.dest_start : run.dest_end]
            spans = aligned
        edges = pairwise(accumulate(map(len, phrases), initial=0))
        return "".join(segments), [(spans[a][0], spans[b - 1][1]) for a, b in edges]

    return locate
