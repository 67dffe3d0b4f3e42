from collections import Counter
from itertools import combinations, pairwise
from math import log2

import numpy as np
import pytest
from sklearn.metrics import mutual_info_score

import semantics
from semantics.models.brown import brown_clusters, paths_file


def random_corpus(seed, words=14):
    rng = np.random.default_rng(seed)
    follows = rng.dirichlet(np.full(words, 0.4), words)
    sentences = []
    for _ in range(150):
        ids = [rng.integers(words)]
        while rng.random() < 0.85:
            ids.append(rng.choice(words, p=follows[ids[-1]]))
        sentences.append(" ".join(f"w{i}" for i in ids))
    return semantics.Corpus.from_texts(sentences)


def pairs_of(corpus):
    sentences = (["|", *corpus.tokens(i), "|"] for i in range(len(corpus.sentences)))
    return Counter(pair for sentence in sentences for pair in pairwise(sentence))


def information(pairs, classes):
    """Straight from the definition. Words in no class share the class None."""
    class_of = {word: i for i, members in enumerate([*classes, "|"]) for word in members}
    joint, first, second = Counter(), Counter(), Counter()
    for (a, b), n in pairs.items():
        joint[class_of.get(a), class_of.get(b)] += n
        first[class_of.get(a)] += n
        second[class_of.get(b)] += n
    total = pairs.total()
    return sum(n / total * log2(n * total / (first[a] * second[b])) for (a, b), n in joint.items())


def merge_exhaustively(pairs, classes):
    options = [(classes - {a, b}) | {a | b} for a, b in combinations(classes, 2)]
    return max(options, key=lambda option: information(pairs, option))


@pytest.mark.parametrize(("seed", "k", "words"), [(0, 14, 14), (1, 5, 14), (2, 3, 14), (3, 4, 9)])
def test_equals_exhaustive_merging(seed, k, words):
    corpus = random_corpus(seed)
    pairs, classes = pairs_of(corpus), set()
    for word in corpus.words[:words]:
        classes.add(frozenset([word]))
        if len(classes) > k:
            classes = merge_exhaustively(pairs, classes)
    table = brown_clusters(corpus, k, words=words, passes=0)
    assert set(table.groupby("path")["word"].agg(frozenset)) == classes
    assert table.attrs["bits"] == pytest.approx(information(pairs, classes))

    nodes = set(classes)
    while len(classes) > 1:
        classes = merge_exhaustively(pairs, classes)
        nodes |= classes
    prefixes = {path[:i] for path in table["path"] for i in range(len(path) + 1)}
    assert {frozenset(table["word"][table["path"].str.startswith(p)]) for p in prefixes} == nodes


@pytest.mark.parametrize("seed", range(4))
def test_moving_words_reaches_a_partition_that_no_move_improves(seed):
    corpus = random_corpus(seed, 25)
    pairs, table = pairs_of(corpus), brown_clusters(corpus, 5, passes=10)
    classes = list(table.groupby("path")["word"].agg(set))
    bits = table.attrs["bits"]
    assert len(classes) == 5
    assert bits >= brown_clusters(corpus, 5, passes=0).attrs["bits"] - 1e-12
    for word in corpus.words:
        for target in classes:
            moved = [c | {word} if c is target else c - {word} for c in classes]
            assert information(pairs, moved) <= bits + 1e-9
    path = dict(zip(table["word"], table["path"], strict=True)) | {"|": "edge"}
    sides = zip(*((path[a], path[b]) for a, b in pairs.elements()), strict=True)
    assert bits == pytest.approx(mutual_info_score(*sides) / np.log(2))


def test_finds_parts_of_speech_and_writes_paths():
    kinds = [("the", "a"), ("cat", "dog", "cow"), ("sleeps", "eats")]
    texts = [f"{a} {b} {c}" for a in kinds[0] for b in kinds[1] for c in kinds[2]]
    table = semantics.brown_clusters(semantics.Corpus.from_texts(texts), 3)
    assert set(table.groupby("path")["word"].agg(frozenset)) == set(map(frozenset, kinds))
    lines = [line.split("\t") for line in paths_file(table).splitlines()]
    assert {(word, count) for _, word, count in lines} >= {("the", "6"), ("cat", "4")}
    assert sum(2.0 ** -len(path) for path in {line[0] for line in lines}) == 1


@pytest.mark.parametrize(
    ("texts", "k", "message"),
    [
        (["a b c"], 4, "3 words cannot make 4"),
        (["a b c"], 1, "Ask for 2"),
        (["a", "b"], 2, "one word long"),
    ],
)
def test_refusals(texts, k, message):
    with pytest.raises(semantics.InputError, match=message):
        brown_clusters(semantics.Corpus.from_texts(texts), k)
