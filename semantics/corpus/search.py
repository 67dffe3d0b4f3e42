"""Find the places in a text's tokens where a query is used."""

from typing import Protocol

import numpy as np

from semantics.corpus import tokens
from semantics.corpus.language import Vocabulary
from semantics.corpus.query import Query, find_word, unknown_word
from semantics.errors import InputError

_MOST_PHRASES = 100


class Text(Vocabulary, Protocol):
    """What a search needs of a Corpus."""

    ids: np.ndarray
    sentence_starts: np.ndarray

    def sentence_of(self, positions: np.ndarray) -> np.ndarray: ...


def positions(corpus: Text, text: str) -> np.ndarray:
    """Where each use of a typed query starts in `corpus.ids`. Raises if a word never occurs."""
    found = [
        followed_by(corpus, np.flatnonzero(first[corpus.ids]), others)
        for first, *others in phrase_masks(corpus, text)
    ]
    return found[0] if len(found) == 1 else np.unique(np.concatenate(found))


def phrase_masks(corpus: Text, text: str) -> list[list[np.ndarray]]:
    """For each word of each phrase, a mask of the ids that it stands for."""
    query, stops = Query(text, corpus), tokens.stop_set(corpus.options)
    if len(query.phrases) > _MOST_PHRASES:
        raise InputError(f"A search takes up to {_MOST_PHRASES} words or phrases. Give fewer.")
    # The corpus has no stop words, so a phrase is found without them.
    phrases = [[w for w in words if w.lower() not in stops] or words for words in query.phrases]
    return [[_mask(corpus, query.spellings(word)) for word in words] for words in phrases]


def _mask(corpus: Text, words: list[str]) -> np.ndarray:
    """It has one more entry than the vocabulary, for the id -1."""
    mask = np.zeros(len(corpus.words) + 1, bool)
    for word in words:
        if (found := find_word(word, corpus.index, corpus.options)) is None:
            raise unknown_word(word, corpus.words, corpus.options, 0, None)
        mask[found] = True
    return mask


def followed_by(corpus: Text, places: np.ndarray, masks: list[np.ndarray]) -> np.ndarray:
    for step, wanted in enumerate(masks, 1):
        places = places[wanted[around(corpus, places, np.array([step]))[:, 0]]]
    return places


def around(corpus: Text, places: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """The word ids at these steps from each place: a row a place, with -1 outside its sentence."""
    near, sentences = places[:, None] + steps, corpus.sentence_of(places)[:, None]
    starts = corpus.sentence_starts
    inside = (near >= starts[sentences]) & (near < starts[sentences + 1])
    return np.where(inside, corpus.ids.take(near, mode="clip"), -1)
