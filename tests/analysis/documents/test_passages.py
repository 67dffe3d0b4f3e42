from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import semantics
from semantics import Corpus, InputError, Space
from semantics.analysis.documents.alignment import align
from semantics.analysis.documents.shared import find_shared
from semantics.corpus.tokens import TokenOptions

FILLER = [f"w{i}" for i in range(400)]


@pytest.fixture(scope="module")
def space():
    """Unrelated words, but for three pairs of near synonyms."""
    pairs = ["tall", "height", "quick", "fast", "dog", "hound"]
    vectors = np.random.default_rng(0).normal(size=(406, 100)).astype("f4")
    vectors[1:6:2] = vectors[0:6:2] + 0.4 * vectors[1:6:2]
    return Space([*pairs, *FILLER], vectors)


def noise(seed, n):
    return " ".join(np.random.default_rng(seed).choice(FILLER, n))


def test_keyword_scores_are_bm25():
    corpus = Corpus.from_texts(["tea tea cup", "tea", "pot lid"])
    idf = np.log(1 + 1.5 / 2.5)
    expected = [idf * tf * 1.9 / (tf + 0.9 * (0.6 + 0.4 * n / 2)) for tf, n in [(2, 3), (1, 1)]]
    assert semantics.search_passages(corpus, "the tea?")["score"].tolist() == pytest.approx(
        expected
    )


@pytest.mark.parametrize("options", [{}, {"lowercase": False}, {"phrases": True}])
@pytest.mark.parametrize("unit", ["sentences", "documents"])
def test_how_tall_finds_height(space, options, unit):
    texts = ["Everest is cold.", "", "The Height of Everest is 8,849 meters.", "Tea is hot."]
    corpus = Corpus.from_texts(texts, options=TokenOptions(**options))
    best = semantics.search_passages(corpus, "How tall is Everest?", space, unit=unit).iloc[0]
    assert best.drop("score").tolist() == [texts[2], "document 3", "everest", "height"]
    assert semantics.search_passages(corpus, "How tall is Everest?")["passage"][0] == texts[0]
    assert semantics.search_passages(corpus, "zebra", space, ranking="all", vectors=True).empty
    with pytest.raises(InputError, match="Type a question"):
        semantics.search_passages(corpus, "?", space)


def test_a_planted_paraphrase_is_the_only_find(space):
    first = "The quick brown fox jumps over the lazy dog. Nobody saw it happen"
    second = "the fast brown fox jumps right over the lazy hound; nobody saw it happen"
    texts = [
        f"{noise(1, 900)} {first} {noise(2, 500)}",
        f"{noise(3, 203)} {second} {noise(4, 700)}",
    ]
    table, marked, *_ = find_shared(Corpus.from_texts(texts), 0, "document 2", space)
    assert table.drop(columns="score").to_numpy().tolist() == [[first, second, 11, 2]]
    marked = marked[0][1]
    assert [text for text, mark in marked if mark == "similar"] == ["fast", "hound"]
    assert (" right ", "") in marked


def test_a_passage_of_similar_words_alone_is_found():
    vectors = np.random.default_rng(0).normal(size=(420, 100)).astype("f4")
    vectors[10:20] = vectors[:10] + 0.3 * vectors[10:20]
    words = [f"{side}{i}" for side in "xy" for i in range(10)]
    texts = [f"{noise(i, 300)} {' '.join(words[i : i + 10])} {noise(i + 1, 99)}" for i in (0, 10)]
    space = Space([*words, *FILLER], vectors)
    assert semantics.shared_passages(Corpus.from_texts(texts), 0, 1, space)["similar"][0] == 10


def test_the_documents_that_share_text_are_found_unasked():
    texts, long, short = [noise(i, 200) for i in range(30)], noise(40, 20), noise(41, 8)
    for i, copy in (3, long), (17, f"{long} x {long}"), (5, short), (29, short):
        texts[i] += f" only{i} {copy}"
    halves = short.split()  # a run across two documents is none
    texts += ["", " ".join(halves[:4]), " ".join(halves[4:])]
    table = semantics.sharing_documents(Corpus.from_texts(texts))
    score = 4 / 2 + 3 + 1 / 2  # three documents have the first run, and three the last
    assert table.iloc[:, 2:].to_numpy().tolist() == [[20, 20, 3, 17], [8, score, 5, 29]]
    assert semantics.sharing_documents(Corpus.from_texts(["a b c", "a b"])).empty


def essays(prompts):
    return [f"{prompts[i % len(prompts)]}. Only{i} {noise(i, 300)}." for i in range(16)]


def test_a_prompt_that_all_essays_have_is_not_shared_text():
    texts, paragraph = essays([noise(50, 150)]), noise(51, 40)
    assert semantics.sharing_documents(Corpus.from_texts(texts)).empty
    for i in 2, 14:
        texts[i] += f" End{i} {paragraph}"
    corpus = Corpus.from_texts(texts)
    assert semantics.sharing_documents(corpus).iloc[:, 2:].to_numpy().tolist() == [[40, 40, 2, 14]]
    found = find_shared(corpus, 2, 14)
    assert found.table["first"].tolist() == [paragraph] and found.common == 2
    assert semantics.shared_passages(corpus, 0, 1).empty


def test_a_prompt_that_half_of_the_essays_have_counts_less_than_a_copied_paragraph():
    texts = essays([noise(50, 140), noise(52, 140)])
    for i in 2, 13:
        texts[i] += f" End{i} {noise(51, 40)}"
    table = semantics.sharing_documents(Corpus.from_texts(texts))
    assert table.iloc[:2, 2:].to_numpy().tolist() == [[40, 40, 2, 13], [140, 20, 0, 2]]


@pytest.mark.parametrize("change", ["other", "", "two others"])
def test_a_copy_with_every_fifth_word_changed_is_listed(change):
    texts, words = essays([noise(50, 150)]), noise(51, 100).split()
    texts[4] += f" End4 {' '.join(words)}"
    words[4::5] = [change] * 20
    texts[9] += f" End9 {' '.join(words)}"
    table = semantics.sharing_documents(Corpus.from_texts(texts))
    assert table.iloc[:, 2:].to_numpy().tolist() == [[80, 80, 4, 9]]


def test_a_long_copy_is_covered_once():
    copy = noise(0, 1_500)
    corpus = Corpus.from_texts([f"{noise(1, 50)} {copy}", f"{copy} {noise(2, 50)}"])
    table = semantics.shared_passages(corpus, 0, 1)
    assert 1_490 <= table["identical"].sum() <= 1_500 and len(table) < 7


@pytest.mark.parametrize(
    "texts", [["cat", "dog"], ["the of", "the of"], ["cat", ""], ["a b c", "d e f g"]]
)
def test_tiny_documents_share_nothing(space, texts):
    assert semantics.shared_passages(Corpus.from_texts(texts), 0, 1, space).empty


@given(st.text("abc", min_size=1, max_size=7), st.text("abc", min_size=1, max_size=7))
def test_alignment_equals_the_recursive_definition(a, b):
    scores = np.array([[2.0 if x == y else -1.5 for y in b] for x in a])

    @cache
    def best(i, j):
        if i < 0 or j < 0:
            return 0
        return max(0, best(i - 1, j - 1) + scores[i, j], best(i - 1, j) - 1, best(i, j - 1) - 1)

    total, pairs = align(scores, 1.0)
    assert total == max(best(i, j) for i in range(len(a)) for j in range(len(b)))
    assert total == scores[tuple(pairs.T)].sum() - (np.diff(pairs, axis=0) - 1).sum()
