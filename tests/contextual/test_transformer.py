"""All that needs the real MiniLM, which is downloaded once for the machine."""

import pickle

import numpy as np
import pytest

import semantics
from semantics import Corpus, InputError
from semantics.analysis.documents import search
from semantics.storage import hub

QUERIES = [
    "How do I get my money back?",
    "Which way is the station?",
    "I would like a refund.",
    "",
    "Where can we catch a train?",
    "Please reimburse this purchase.",
    "Directions to the railway, please.",
]


@pytest.fixture(autouse=True)
def minilm(monkeypatch):
    monkeypatch.delenv("SEMANTICS_DOWNLOAD_DIR")
    try:
        return semantics.load_encoder("minilm")
    except InputError as error:
        pytest.skip(str(error))


def test_the_transformer_pools_pieces_into_words(minilm):
    a, b = (
        minilm.encode(["Her", "first", "play", "opened", "downtown", "."]),
        minilm.encode(["We", "play", "a", "snowboarding", "game"]),
    )
    assert a.shape == (7, 6, 384)
    np.testing.assert_array_equal(a[0, 2], b[0, 1])
    assert np.abs(a[-1, 2] - b[-1, 1]).max() > 0.1
    whole, first, second = minilm.encode(["well-known", "well", "-known"])[0]
    assert len(minilm.pieces("well-known")) == 3
    np.testing.assert_allclose(whole, (first + 2 * second) / 3, atol=1e-6)
    assert minilm.encode_batch([["a.b.c.d", " "] * 125])[0].shape == (7, 250, 384)
    assert minilm.doubt([["Die", "Kinder", "spielen", "heute", "draußen"]])
    assert pickle.loads(pickle.dumps(minilm)) is minilm


def test_a_texts_vector_does_not_depend_on_the_other_texts():
    def cosine(*texts):
        return semantics.document_vectors(Corpus.from_texts(texts), "sentence").cosines(0)[1]

    pair = QUERIES[0:3:2]
    table = semantics.compare_sentences(*pair, semantics.ready_made(), sentence=True)
    assert cosine(*pair) == pytest.approx(table["cosine"].iloc[-1], abs=1e-6)
    assert cosine(*pair) == pytest.approx(cosine(*pair, *QUERIES[1:]), abs=1e-6)


def test_the_untrained_transformer_keeps_layer_zero_and_loses_the_senses(minilm):
    found = semantics.probe_senses(minilm)
    rows = found.table.set_index("features")
    assert rows["accuracy"]["Layer 0"] == rows["untrained"]["Layer 0"]
    assert found.over_untrained.size > found.over_untrained.margin


def test_texts_with_no_word_in_common_fall_into_topics():
    vectors = semantics.document_vectors(Corpus.from_texts(QUERIES), "sentence")
    labels = semantics.cluster_documents(vectors, 2)["cluster"].tolist()
    money, trains = labels[:2]
    assert money != trains and labels[2:] == [money, 0, trains, money, trains]
    assert set(semantics.nearest_documents(vectors, 0, 2).index) == {2, 5}
    with pytest.raises(InputError, match="no sum over words"):
        semantics.explain_match(vectors, 0, 2)


def test_search_finds_a_passage_with_none_of_the_words(monkeypatch):
    corpus = Corpus.from_texts(QUERIES)
    assert semantics.search_passages(corpus, "repayment").empty
    found = semantics.search_passages(corpus, "repayment", n=3, sentence=True)
    assert set(found["passage"]) == {QUERIES[0], QUERIES[2], QUERIES[5]}
    monkeypatch.setattr(search, "EMBEDDED_WORDS", 0)
    found = semantics.search_passages(corpus, "please repay", sentence=True)
    assert found["passage"].tolist() == QUERIES[5:]


def test_a_paraphrase_stands_out_only_by_meaning():
    table = semantics.compare_sentences(*QUERIES[0:3:2], semantics.ready_made(), sentence=True)
    gaps = table.set_index("vectors").eval("cosine - unrelated")
    assert gaps["Sentence embeddings"] > 0.4 > 0.2 > gaps["tf-idf"]


def test_a_typed_theme_takes_texts_with_none_of_its_words():
    vectors = semantics.document_vectors(Corpus.from_texts(QUERIES), "sentence")
    themes = semantics.cluster_documents(vectors, 1)
    names = semantics.edit_themes(vectors, themes, [["add", "Returning payments"]])["name"]
    assert {0, 2} <= set(np.flatnonzero(names == "Returning payments")) <= {0, 2, 5}


def test_a_question_finds_answers_in_other_languages():
    if not hub.MULTILINGUAL.is_here():
        pytest.skip("The multilingual model is too large to download for a test.")
    corpus = Corpus.from_texts(QUERIES)
    for question in "Где находится вокзал?", "Wie komme ich zum Bahnhof?":
        found = semantics.search_passages(corpus, question, n=3, sentence=True)
        assert set(found["passage"]) == {QUERIES[1], QUERIES[4], QUERIES[6]}
