"""A text as numbers: each word is replaced by its place in the vocabulary.

Left out (see semantics/corpus): file formats, abbreviations such as "Dr.", scripts without spaces
between words, lemmas, phrases, stop words and documents.
"""

import re
import unicodedata
from collections import Counter
from typing import NamedTuple

import numpy as np

SENTENCE_END = re.compile(r"[.!?।؟]|\n\s*\n")  # a full stop, or a blank line


class Text(NamedTuple):
    words: list[str]  # (V) the vocabulary, most frequent first
    counts: np.ndarray  # (V) how often each word occurs
    ids: np.ndarray  # the running text, as places in `words`
    starts: np.ndarray  # where each sentence starts in `ids`, and where the last one ends


def tokenize(text: str) -> list[list[str]]:
    """The sentences of a text, each as a list of words in lower case."""
    text = unicodedata.normalize("NFC", text).lower().replace("’", "'")
    sentences = []
    for sentence in SENTENCE_END.split(text):
        # A word is made of letters (L), their marks (M) and digits (N), and may have apostrophes.
        kept = (c if c == "'" or unicodedata.category(c)[0] in "LMN" else " " for c in sentence)
        words = [word.strip("'") for word in "".join(kept).split() if word.strip("'")]
        if words:
            sentences.append(words)
    return sentences


def encode(sentences: list[list[str]], min_count: int = 1) -> Text:
    """Number the words that occur at least `min_count` times, and drop the others."""
    # Count the words, and number them from the most frequent down.
    counter = Counter(word for sentence in sentences for word in sentence)
    words = [word for word, count in counter.most_common() if count >= min_count]
    index = {word: number for number, word in enumerate(words)}

    # Lay the sentences end to end, and note where each one starts.
    ids: list[int] = []
    starts = [0]
    for sentence in sentences:
        ids += [index[word] for word in sentence if word in index]
        starts.append(len(ids))
    counts = np.array([counter[word] for word in words])
    return Text(words, counts, np.array(ids, int), np.array(starts))


def keep_probabilities(counts: np.ndarray, threshold: float) -> np.ndarray:
    """word2vec's chance of keeping a word: sqrt(t / f) + t / f, for its share f of the text."""
    if not threshold:
        return np.ones(len(counts))
    rarity = threshold * counts.sum() / counts
    return np.minimum(np.sqrt(rarity) + rarity, 1)


def survivors(ids: np.ndarray, counts: np.ndarray, threshold: float, seed: int) -> np.ndarray:
    """For each word of the running text, a random choice of whether it is kept."""
    chances = keep_probabilities(counts, threshold).astype(np.float32)  # (V)
    return np.random.default_rng(seed).random(len(ids), np.float32) < chances[ids]


def subsample(text: Text, threshold: float, seed: int = 0) -> Text:
    """Skip a random share of the uses of frequent words, which say little about their neighbors."""
    kept = survivors(text.ids, text.counts, threshold, seed)
    kept_before = np.append(0, np.cumsum(kept))  # a sentence now starts after this many words
    return text._replace(ids=text.ids[kept], starts=kept_before[text.starts])
