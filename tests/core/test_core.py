"""The core from end to end: on planted topics, on the same words shuffled, and as a command."""

import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.decomposition import PCA

from semantics import Space
from semantics.core import glove, text
from semantics.core.__main__ import METHODS, main, vectors_of
from semantics.core.projection import pca
from semantics.core.similarity import analogy, neighbors
from semantics.paths import APP


def planted(sentences, strays=0.0):
    """4 topics of 8 words; t2w5 is word 5 of topic 2. A sentence has one topic, and strays."""
    random, shape = np.random.default_rng(0), (sentences, 4)
    own = np.arange(sentences)[:, None] % 4
    topics = np.where(random.random(shape) < strays, random.integers(4, size=shape), own)
    return [[f"t{topic}w{random.integers(8)}" for topic in row] for row in topics]


@pytest.mark.parametrize("method", METHODS)
def test_neighbors_share_a_planted_topic_and_not_a_shuffled_one(method):
    def agreement(sentences):
        encoded = text.encode(sentences)
        vectors, topics = vectors_of(encoded, method), [word[:2] for word in encoded.words]
        pairs = [(a, b) for a in range(32) for b, _ in neighbors(vectors, a, 3)]
        return np.mean([topics[a] == topics[b] for a, b in pairs])

    # GloVe as published learns nothing from pairs that never meet, so there all pairs must meet.
    sentences = planted(3_000, strays=0.3) if method == "glove" else planted(120)
    shuffled = np.random.default_rng(1).permutation(np.ravel(sentences)).reshape(-1, 4).tolist()
    assert agreement(sentences) > 0.95
    assert agreement(shuffled) < 0.4  # chance is 7 / 31


def test_a_text_by_hand():
    sentences = text.tokenize("The cat’s out. Out!\n\nthe\nend out")
    assert sentences == [["the", "cat's", "out"], ["out"], ["the", "end", "out"]]
    words, counts, ids, starts = text.encode(sentences, min_count=2)
    assert (words, counts.tolist()) == (["out", "the"], [3, 2])
    assert (ids.tolist(), starts.tolist()) == ([1, 0, 0, 1, 0], [0, 2, 3, 5])


def test_marks_stay_in_their_words():
    found = text.tokenize("होरी ने कहा। 'Cafe\u0301' _no_ '")
    assert found == [["होरी", "ने", "कहा"], ["caf\u00e9", "no"]]


def test_subsampling_thins_frequent_words_within_their_sentences():
    whole = text.encode([["the", f"w{i}", "the", "the"] for i in range(1_000)])
    thin = text.subsample(whole, 0.0075)  # t / f is 0.01, so "the" keeps 0.1 + 0.01 of its uses
    assert np.mean(thin.ids == 0) * len(thin.ids) == pytest.approx(330, abs=50)
    assert [ids.max() for ids in np.split(thin.ids, thin.starts[1:-1])] == list(range(1, 1_001))


def test_the_glove_step_by_hand():
    # The prediction is 1 x 2 = 2, so the miss is 1.5 and the error 0.75.
    model = glove.Model(np.array([[1.0], [2]]), np.zeros(2), np.full((2, 1), 4.0), np.ones(2))
    assert glove.step(model, 0, 1, target=0.5, weight=0.5, rate=0.1) == 0.5625
    assert_allclose(model.vectors, [[1 - 0.15 / 2], [2 - 0.075 / 2]])
    assert_allclose(model.vector_squares, [[4 + 0.15**2], [4 + 0.075**2]])
    assert_allclose(model.biases, -0.75)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_neighbors_and_analogies_equal_gensims(form):
    vectors, words = np.random.default_rng(1).random((20, 5)), list("abcdefghijklmnopqrst")
    theirs = Space(words, vectors).to_gensim()
    for found, expected in [
        (neighbors(form(vectors), 0), theirs.most_similar("a")),
        (analogy(form(vectors), 0, 1, 2), theirs.most_similar(["b", "c"], ["a"])),
    ]:
        assert [words[row] for row, _ in found] == [word for word, _ in expected]
        assert_allclose([s for _, s in found], [s for _, s in expected], atol=1e-5)


@pytest.mark.parametrize("rows", [8, 200])
def test_pca_equals_scikit_learns(rows):
    vectors = np.random.default_rng(2).normal(size=(rows, 5)) * [1, 5, 2, 3, 1]
    assert_allclose(pca(vectors)[0], PCA(2).fit_transform(vectors), atol=1e-9)


def test_the_command_needs_only_numpy_and_scipy(tmp_path):
    (tmp_path / "text.txt").write_text(". ".join(map(" ".join, planted(120))))
    code = """
import runpy, sys
class OnlyThese:
    def find_spec(name, path, target=None):
        if not path and not name.startswith("_") and name not in ALLOWED:
            raise ModuleNotFoundError(name)
ALLOWED = {"numpy", "scipy", "semantics", *sys.stdlib_module_names}
sys.meta_path.insert(0, OnlyThese)
runpy.run_module("semantics.core", run_name="__main__")
print(*(m for m in sys.modules if m.startswith("semantics.") and ".core" not in m), end="")
"""
    command = [sys.executable, "-c", code, tmp_path / "text.txt", "T1w0"]
    lines = subprocess.check_output(command, cwd=APP, text=True).splitlines()
    assert {line.split()[1] for line in lines[:7]} == {f"t1w{i}" for i in range(1, 8)}
    assert "semantics" not in lines[-1]


@pytest.mark.parametrize(
    ("content", "word", "message"),
    [
        (None, "cat", "Cannot read"),
        (b"\xff\xfe c\0a\0t\0", "cat", "not plain text in UTF-8"),
        (b"", "cat", "too few different words"),
        (b"the cats sleep", "cat", "does not occur .* such as: cats"),
        (b"a b c. " * 2_000 + b"a cat", "cat", "fewer than 3 times"),
        (b"Cat. Dogs bark.", "cat", "never shares a sentence"),
        (b"A black cat.", "black cat", "not a single word"),
        (b"A cat.", "cat", "No word is used like"),
    ],
)
def test_the_command_says_what_is_wrong(content, word, message, tmp_path, monkeypatch):
    if content is not None:
        (tmp_path / "text.txt").write_bytes(content)
    monkeypatch.setattr(sys, "argv", ["core", str(tmp_path / "text.txt"), word])
    with pytest.raises(SystemExit, match=message):
        main()


def test_the_core_stays_small():
    files = (APP / "semantics/core").glob("*.py")
    assert sum(len(path.read_text("utf-8").splitlines()) for path in files) <= 1_200
