"""From a text file to a word's nearest neighbors, by the core alone."""

import argparse
import sys
from difflib import get_close_matches
from pathlib import Path

import numpy as np

from semantics.core import glove, word2vec
from semantics.core.counts import count_windows, distance_weights
from semantics.core.ppmi import ppmi
from semantics.core.similarity import Matrix, neighbors
from semantics.core.svd import svd_vectors
from semantics.core.text import Text, encode, subsample, tokenize

METHODS = ("svd", "ppmi", "skipgram", "cbow", "glove")


def vectors_of(text: Text, method: str = "svd") -> Matrix:
    """A row for each word. A short text fills fewer dimensions, and needs more passes."""
    size, epochs = len(text.words), int(np.clip(200_000 // len(text.ids), 3, 20))
    dimensions = int(np.clip(size // 10, 5, 100))
    if len(text.ids) > 20_000:
        text = subsample(text, 1e-3)
    if method in ("skipgram", "cbow"):
        return word2vec.train(text, dimensions, epochs, cbow=method == "cbow")
    counts = count_windows(text.ids, text.starts, size, distance_weights(5, "linear"))
    if method == "glove":
        return glove.train(counts, dimensions, 3 * epochs)
    table = ppmi(counts, smoothing=0.75)
    return table if method == "ppmi" else svd_vectors(table, dimensions)


def read(path: Path, word: str) -> Text:
    """The text of a file, if the word can have neighbors in it."""
    try:
        sentences = tokenize(path.read_text("utf-8"))
    except OSError as error:
        sys.exit(f"Cannot read {path}: {error.strerror}. Give the path of a plain text file.")
    except UnicodeDecodeError:
        sys.exit(f"{path} is not plain text in UTF-8. Save it so, or use `semantics build`.")
    min_count = 3 if sum(map(len, sentences)) > 5_000 else 1
    text = encode(sentences, min_count)
    if len(text.words) < 2:
        sys.exit(f"{path} has too few different words. Use a longer text.")
    if word not in text.words:
        cause = "does not occur" if min_count == 1 else f"occurs fewer than {min_count} times"
        others = get_close_matches(word, text.words) or text.words[:3]
        sys.exit(f"“{word}” {cause} in {path}. Try another word, such as: {', '.join(others)}.")
    row = text.words.index(word)
    if not any(row in ids and len(ids) > 1 for ids in np.split(text.ids, text.starts)):
        sys.exit(f"“{word}” never shares a sentence with another word. Use running prose.")
    return text


def main() -> None:
    parser = argparse.ArgumentParser("python -m semantics.core", description=__doc__)
    parser.add_argument("file", type=Path, help="plain text in UTF-8, such as a book")
    parser.add_argument("word")
    parser.add_argument("--method", choices=METHODS, default="svd", help="the last three are slow")
    given = parser.parse_args()

    words = [word for sentence in tokenize(given.word) for word in sentence]
    if len(words) != 1:
        sys.exit(f"“{given.word}” is not a single word. Give one, without spaces or punctuation.")
    word = words[0]
    text = read(given.file, word)
    found = neighbors(vectors_of(text, given.method), text.words.index(word))
    if not found:
        sys.exit(f"No word is used like “{word}”. Try another word, or a longer text.")
    for row, cosine in found:
        print(f"{cosine:.3f}  {text.words[row]}")


if __name__ == "__main__":
    main()
