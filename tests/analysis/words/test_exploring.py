import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import semantics
from semantics import InputError
from semantics.analysis.words import examples
from semantics.analysis.words.arithmetic import parse
from semantics.analysis.words.evidence import evidence_lines, pair_lines
from semantics.analysis.words.similarity import place, tied_words


@pytest.mark.parametrize(
    ("text", "read", "expected"),
    [
        ("paris-france+new york", "paris − france + new york", ""),
        ("−0.5*(a - b) + Well-known", "− 0.5 × a + 0.5 × b + Well-known", ""),
        ("king - man + woman = queen", "king − man + woman", "queen"),
        ("ice-cream + hot", "ice-cream + hot", ""),
        ("honor* - 2*war", "honor* − 2 × war", ""),
        ("king-man+woman=?", "king − man + woman", ""),
        ("a + 0.5 woman - 2 (b + c) + 3×d", "a + 0.5 × woman − 2 × b − 2 × c + 3 × d", ""),
        ("1984 election - 12 + 1,000", "1984 election − 12 + 1,000", ""),
    ],
)
def test_sums_are_parsed(text, read, expected):
    parsed = parse(text, {"well-known"})
    assert (str(parsed), parsed.expected) == (read, expected)


@given(st.lists(st.tuples(st.integers(-9, 9), st.sampled_from("abc")), min_size=1, max_size=5))
def test_a_written_sum_reads_back(terms):
    assert parse(" ".join(f"{n:+}*{word}" for n, word in terms)).terms == terms


@given(st.text("ab1 +-*().=,", max_size=12))
def test_any_text_is_a_sum_or_an_input_error(text):
    try:
        terms = parse(text).terms
    except InputError:
        return
    assert terms and all(np.isfinite(weight) and word for weight, word in terms)


@pytest.mark.parametrize(
    "text",
    [
        *("", "a +", "(a", "a)", "a * b", "__import__('os')", "(" * 999, "a / 2", "a, b"),
        *("a = b + c", "= a", "a + 0.5b", "a + b 0.5", "a + 0,5 b", "a : b :: c"),
    ],
)
def test_bad_sums(text):
    with pytest.raises(InputError):
        parse(text)


def test_shared_contexts_add_up_to_the_cosine(sparse_space):
    table = semantics.shared_contexts(sparse_space, "cat", "dog", 99)
    assert table["contribution"].sum() == pytest.approx(
        sparse_space.similarity("cat", "dog"), abs=1e-5
    )


def test_evidence_for_a_dense_model_comes_from_the_corpus(dense_space):
    context = semantics.shared_contexts(dense_space, "tea", "wine")["context"][0]
    assert context in {"cup", "pours", "glass", "sips", "warm", "bottle"}
    lines = evidence_lines(dense_space, "tea", context)
    assert len(lines) == 3
    assert (lines["left"] + lines["right"]).str.contains(context).all()


def test_first_order_differs_from_second_order(sparse_space, topics):
    nearby = semantics.associates(sparse_space, "car", 5)
    assert not set(nearby["context"]) & set(topics["vehicle"])
    assert set(sparse_space.neighbors("car", 3)["word"]) <= set(topics["vehicle"])


def test_a_dense_models_evidence_is_the_ppmi_models(dense_space, sparse_space):
    cells = dict(zip(sparse_space.contexts, sparse_space.vector("car"), strict=True))
    for context, weight in semantics.associates(dense_space, "car").itertuples(index=False):
        assert weight == pytest.approx(cells[context], abs=1e-5)
    parts = semantics.shared_contexts(dense_space, "car", "bus", None)["contribution"]
    assert parts.sum() == pytest.approx(sparse_space.similarity("car", "bus"), abs=1e-5)


@pytest.mark.parametrize("measure", ["cosine", "euclidean", "jaccard"])
def test_lists_and_pairs(sparse_space, measure):
    words = ["cat", "tea", "dog", "horse"]
    assert semantics.odd_one_out(sparse_space, words, measure=measure)["word"].iloc[-1] == "tea"
    assert semantics.rank_words(sparse_space, "wine", words, measure=measure)["word"][0] == "tea"
    nearest = sparse_space.neighbors("cat", measure=measure)["word"][0]
    pair = semantics.compare_words(sparse_space, "cat", nearest, measure=measure).iloc[0]
    assert pair["rank"] == 1
    assert pair["beats"] > 0.8


def test_examples_are_content_words_of_the_texts_language():
    text = "Es war einmal ein Hund, und der Hund war müde, denn es war spät und er war alt."
    space = semantics.build(semantics.Corpus.from_texts([text]), "ppmi")
    assert examples.example_words(space) == ["hund"]  # and not the English favorite "war"


def test_ties_share_their_places():
    vectors = np.array([[1, 0], [3, 3], [0.1, 0.1], [0, 1], [7, 7]], "f4")
    space = semantics.Space(list("abcde"), vectors)
    assert set(tied_words(space.neighbors("a"))) == {"b", "c", "e"}
    assert tied_words(space.neighbors("a"), -1) == ["d"]
    scores = space.scores(space.vector("a"))
    assert [place(space, word, scores, [0]) for word in "acd"] == ["", "1 to 3 (a tie)", "4"]


def test_a_pairs_lines_show_it_together_and_then_apart():
    text = "Tea and coffee are hot. We sip tea slowly. They sip coffee daily. Dogs bark at night."
    space = semantics.build(semantics.Corpus.from_texts([text]), "ppmi")
    found = pair_lines(space, "tea", "coffee")
    assert {context: lines["right"].tolist() for context, lines in found.items()} == {
        "": [" and coffee are hot."],
        "sip": [" slowly.", " daily."],
    }
    assert pair_lines(space, "tea", "bark") == {}
