"""How far the neighbors from one book can be trusted: do its two halves agree?

    python -m benchmarks.one_book BOOK [BOOK ...]

Stretches of about 1,000 words are dealt in turn to two halves, and a model is built from each.
Agreement is the share of a test word's 10 nearest test words that both halves give. The test words
are the same for every recipe: up to 300 common content words as written, one for each lemma and
stem, so that no recipe gains by its vocabulary. The control is the book with its words shuffled,
where only frequency is left to agree on.
"""

import sys
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import Stemmer

import semantics
from semantics import Corpus, Space
from semantics.core.similarity import dense
from semantics.corpus.language import content_words
from semantics.models.topical import lemmatized
from semantics.progress import silent

Recipe = Callable[[Corpus], Space]
STRETCH, TEST_WORDS, LEAST, NEIGHBORS, COMMONEST = 1_000, 300, 5, 10, 20
RECIPES: dict[str, Recipe] = {
    "SVD": semantics.build,
    "Skip-gram": partial(semantics.build, method="skipgram"),
    "Topical": partial(semantics.build, method="topical"),
}


def halves(book: Corpus) -> list[Corpus]:
    stretches = book.sentence_starts[:-1] // STRETCH
    starts = np.append(np.unique(stretches, return_index=True)[1], len(stretches))
    names = pd.DataFrame({"name": np.arange(len(starts) - 1).astype(str)})
    cut = book.changed(document_starts=starts, metadata=names)
    return [cut.select(np.arange(first, len(names), 2)) for first in (0, 1)]


def shuffled(half: Corpus, seed: int) -> Corpus:
    return half.changed(ids=np.random.default_rng(seed).permutation(half.ids))


def words_to_test(book: Corpus, parts: list[Corpus]) -> list[str]:
    least = pd.concat([part.word_counts for part in parts], axis=1).fillna(0).min(axis=1)
    text = lemmatized(book, silent)
    content = set(content_words(text))
    words = pd.Series([word for word in content_words(book) if least[word] >= LEAST])
    lemmas = words.map(lambda word: text.options.forms.get(word, word))
    try:
        stems = words.map(Stemmer.Stemmer(book.language).stemWord)
    except KeyError:  # no stemmer for this language
        stems = words
    return words[lemmas.isin(content) & ~lemmas.duplicated() & ~stems.duplicated()].tolist()[
        :TEST_WORDS
    ]


def agreement(recipe: Recipe, parts: list[Corpus], words: list[str]) -> np.ndarray:
    """For each word. One that a model lacks agrees on nothing."""
    near = []
    for space in map(recipe, parts):
        rows = [space.find(word) for word in words]
        known = np.array([row is not None for row in rows])
        unit = dense(space.unit([row or 0 for row in rows]))
        cosines = np.where(known & ~np.eye(len(words), dtype=bool), unit @ unit.T, -np.inf)
        nearest = np.argsort(-cosines, axis=1)[:, :NEIGHBORS]
        near.append([set(row) if has else set() for row, has in zip(nearest, known, strict=True)])
    return np.array([len(first & second) / NEIGHBORS for first, second in zip(*near, strict=True)])


def compare(path: Path, recipes: Mapping[str, Recipe]) -> pd.DataFrame:
    book = semantics.read_corpus(path)
    parts = halves(book)
    words, controls = words_to_test(book, parts), [shuffled(p, i) for i, p in enumerate(parts)]
    rows = []
    for name, recipe in recipes.items():
        real, control = agreement(recipe, parts, words), agreement(recipe, controls, words)
        gain = real - control
        rows.append((path.stem, name, real.mean(), control.mean(), gain[:COMMONEST].mean()))
    table = pd.DataFrame(rows, columns=["book", "recipe", "agreement", "control", "commonest"])
    return table.assign(score=table["agreement"] - table["control"])


if __name__ == "__main__":
    results = pd.concat([compare(Path(name), RECIPES) for name in sys.argv[1:]])
    print(results.pivot(index="book", columns="recipe", values="score").round(3), end="\n\n")
    print(results.groupby("recipe").mean(numeric_only=True).round(3))
