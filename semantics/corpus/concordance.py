"""A word in its contexts: lines of the corpus, as they were written."""

import re

import numpy as np
import pandas as pd

from semantics.corpus import lookup, tokens
from semantics.corpus.corpus import Corpus

_SIDE = 70  # characters shown on each side


def positions(corpus: Corpus, text: str) -> np.ndarray:
    """Where a typed word or phrase starts in `corpus.ids`. Raises if a word never occurs."""
    ids = [_word_id(corpus, word) for word in _words(corpus, text)]
    found = np.flatnonzero(corpus.ids == ids[0])
    for offset, word in enumerate(ids[1:], 1):
        found = found[found + offset < corpus.sentence_starts[corpus.sentence_of(found) + 1]]
        found = found[corpus.ids[found + offset] == word]
    return found


def spread(places: np.ndarray, n: int) -> np.ndarray:
    """At most n of the places, evenly from first to last."""
    return places[np.linspace(0, len(places) - 1, min(n, len(places))).round().astype(int)]


def window(reach: int, side: str | None = "both") -> np.ndarray:
    """The steps from a word to its neighbors: a reach of 2 gives -2, -1, 1, 2."""
    left, right = np.arange(-reach, 0), np.arange(1, reach + 1)
    return left if side == "left" else right if side == "right" else np.append(left, right)


def around(corpus: Corpus, places: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """The word ids at these steps from each place: a row a place, with -1 outside its sentence."""
    near, sentences = places[:, None] + steps, corpus.sentence_of(places)[:, None]
    starts = corpus.sentence_starts
    inside = (near >= starts[sentences]) & (near < starts[sentences + 1])
    return np.where(inside, corpus.ids.take(near, mode="clip"), -1)


def meeting(corpus: Corpus, places: np.ndarray, other: str, reach: int = 10) -> np.ndarray:
    """Those of the places that have another typed word within reach, in the same sentence."""
    ids = np.unique(corpus.ids[positions(corpus, other)])
    return places[np.isin(around(corpus, places, window(reach)), ids).any(axis=1)]


def within(corpus: Corpus, places: np.ndarray, documents: np.ndarray) -> np.ndarray:
    """Those of the places that lie in these documents (numbers, or a mask)."""
    chosen = np.zeros(len(corpus.metadata), bool)
    chosen[documents] = True
    return places[chosen[corpus.document_of(corpus.sentence_of(places))]]


def concordance(corpus: Corpus, word: str, n: int = 20) -> pd.DataFrame:
    """Up to n uses from all over the corpus: left, word, right, document."""
    return lines(corpus, spread(positions(corpus, word), n), len(_words(corpus, word)))


def lines(corpus: Corpus, places: np.ndarray, length: int = 1) -> pd.DataFrame:
    """The text around the `length` tokens at each place: left, word, right, document."""
    sentences = corpus.sentence_of(places)
    rows = [_line(corpus, p, s, length) for p, s in zip(places, sentences, strict=True)]
    table = pd.DataFrame(rows, columns=["left", "word", "right"], dtype=str)
    table["document"] = corpus.metadata["name"].iloc[corpus.document_of(sentences)].to_numpy()
    return table


def _line(corpus: Corpus, place: int, sentence: int, length: int) -> tuple[str, str, str]:
    text = tokens.normalize(corpus.sentences[int(sentence)].as_py(), lowercase=False)
    words = [corpus.words[i] for i in corpus.ids[place : place + length]]
    earlier = np.count_nonzero(
        corpus.ids[corpus.sentence_starts[sentence] : place] == corpus.ids[place]
    )
    matches = _matches(words[0], text, corpus.options.lowercase)
    if not matches:  # a marker or a merged number has no spelling in the text
        around = corpus.tokens(sentence)
        at = place - corpus.sentence_starts[sentence]
        left, word, right = " ".join(around[:at]), " ".join(words), " ".join(around[at + length :])
    else:
        start, end = matches[min(int(earlier), len(matches) - 1)]
        for later in words[1:]:
            end += next((e for _, e in _matches(later, text[end:], True)), 0)
        left, word, right = text[:start].rstrip(), text[start:end], text[end:].lstrip()
    return (
        "…" + left[-_SIDE:].split(" ", 1)[-1] if len(left) > _SIDE else left,
        word,
        right[:_SIDE].rsplit(" ", 1)[0] + "…" if len(right) > _SIDE else right,
    )


def _matches(word: str, text: str, any_case: bool) -> list[tuple[int, int]]:
    """Where a token stands in a text: as a whole word, or anywhere in scripts without spaces."""
    spelling = r"[\W_]+".join(map(re.escape, word.split("_"))) if word.strip("_") else word
    flags = re.IGNORECASE if any_case else 0
    whole = re.finditer(rf"(?<![^\W_])(?<!\w'){spelling}(?![^\W_]|'\w)", text, flags)
    return [m.span() for m in whole] or [m.span() for m in re.finditer(spelling, text, flags)]


def _words(corpus: Corpus, text: str) -> list[str]:
    if lookup.find(text, corpus.index, corpus.options) is not None:
        return [text]
    stops = tokens.stop_set(corpus.options)
    return [w for w in tokens.tokenize(text, corpus.options) if w.lower() not in stops] or [text]


def _word_id(corpus: Corpus, word: str) -> int:
    found = lookup.find(word, corpus.index, corpus.options)
    if found is None:
        raise lookup.unknown(word, corpus.words, corpus.options, 0, None)
    return found
