"""A text as numbers: each word is replaced by its place in the vocabulary.

Left out (see semantics/corpus): file formats, abbreviations such as "Dr.", scripts with combining
marks or without spaces, lemmas, phrases, stop words and documents.
"""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

SENTENCE_END = re.compile(r"[.!?]|\n\s*\n")  # a full stop, or a blank line
WORD = re.compile(r"\w+(?:'\w+)*")  # letters and digits, perhaps joined by apostrophes


class Text(NamedTuple):
    words: list[str]  # (V) the vocabulary, most frequent first
    counts: np.ndarray  # (V) how often each word occurs
    ids: np.ndarray  # the running text, as places in `words`
    starts: np.ndarray  # where each sentence starts in `ids`, and where the last one ends


def tokenize(text: str) -> list[list[str]]:
    """The sentences of a text, each as a list of words in lower case."""
    text = text.lower().replace("’", "'")
    sentences = [WORD.findall(sentence) for sentence in SENTENCE_END.split(text)]
    return [sentence for sentence in sentences if sentence]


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


def subsample(text: Text, threshold: float, seed: int = 0) -> Text:
    """Skip a random share of the uses of frequent words, which say little about their neighbors."""
    draws = np.random.default_rng(seed).random(len(text.ids), np.float32)
    kept = draws < keep_probabilities(text.counts, threshold)[text.ids]
    kept_before = np.append(0, np.cumsum(kept))  # a sentence now starts after this many words
    return text._replace(ids=text.ids[kept], starts=kept_before[text.starts])
