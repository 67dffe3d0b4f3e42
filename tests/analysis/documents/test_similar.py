import tracemalloc

import numpy as np
import pytest

import semantics
from semantics import Corpus, InputError


@pytest.fixture(params=["tfidf", "lsa", "dense_space", "sparse_space"])
def vectors(request, planted):
    if request.param.endswith("space"):
        space = request.getfixturevalue(request.param)
        return semantics.document_vectors(planted, "average", space=space)
    return semantics.document_vectors(planted, request.param, dimensions=5)


def test_tfidf_by_hand_on_two_documents():
    corpus = Corpus.from_texts(["tea tea tea cup", "tea pot"])
    ids = corpus.ids.copy()
    a, b = np.array([[2 * np.log(1.5), np.log(3), 0], [np.log(1.5), 0, np.log(3)]])
    found = semantics.nearest_documents(semantics.document_vectors(corpus), "document 1")
    assert found["similarity"][1] == pytest.approx(a @ b / np.sqrt((a @ a) * (b @ b)))
    assert (corpus.ids == ids).all()


def test_lsa_is_the_svd_of_tfidf(planted):
    u, s, _ = np.linalg.svd(semantics.document_vectors(planted).weights.toarray())
    rows = u[:, :4] * s[:4] / np.linalg.norm(u[:, :4] * s[:4], axis=1, keepdims=True)
    ours = semantics.document_similarities(semantics.document_vectors(planted, "lsa", dimensions=4))
    np.testing.assert_allclose(ours, rows @ rows.T, atol=1e-4)


def test_topics_are_found(vectors):
    assert semantics.nearest_documents(vectors, "drink 1", 19)["document"].str[:5].eq("drink").all()
    table = semantics.document_extremes(vectors)
    topic = table[["document", "most similar", "least similar"]].map(lambda name: name[0])
    assert (topic["document"] == topic["most similar"]).all()
    assert (topic["document"] != topic["least similar"]).all()
    far = semantics.nearest_documents(vectors, 7, 1, farthest=True)
    assert far["similarity"].iloc[0] == pytest.approx(table["lowest"][7], abs=1e-5)
    spread = semantics.document_map(vectors, "pca")[["x", "y"]].groupby(np.arange(60) % 3)
    assert spread.std().max().max() * 3 < spread.mean().std().min()


def test_clusters_are_the_topics_and_bear_their_words(vectors, planted):
    table = semantics.cluster_documents(vectors, 3)
    assert table["document"].tolist() == planted.metadata["name"].tolist()
    assert len(set(zip(table["cluster"], planted.metadata["topic"], strict=True))) == 3
    own = set(planted.select(planted.metadata["topic"] == "drink").words) - {"the"}
    assert len(set(table["name"][1].lower().replace(",", "").split()) & own) >= 2


def test_news_that_shares_few_words_makes_no_cluster_of_leftovers():
    vectors = semantics.document_vectors(semantics.sample_corpus("lee"))
    sizes = semantics.cluster_documents(vectors, 12)["cluster"].value_counts()
    assert len(sizes) == 12 and sizes.max() < 75  # of 300


def test_empty_documents_change_no_cosine():
    texts = ["red tea", "red car", "old red car"]
    plain, padded = (
        semantics.document_vectors(Corpus.from_texts(texts + [""] * n)).cosines(0) for n in (0, 5)
    )
    assert padded[:3] == pytest.approx(plain)


def test_copies_make_one_cluster():
    vectors = semantics.document_vectors(Corpus.from_texts(["red tea", "", *["old car"] * 3]))
    table = semantics.cluster_documents(vectors, 4)
    assert table["cluster"].tolist() == [2, 0, 1, 1, 1]
    with pytest.raises(InputError, match="1 to 4 clusters"):
        semantics.cluster_documents(vectors, 5)


def test_a_long_document_is_read_whole():
    tea, car = "We drink tea. " * 500, "They drive cars. " * 500
    hidden = tea[:700] + car[:1_700] + tea
    vectors = semantics.document_vectors(Corpus.from_texts([tea + car, tea, car, "", hidden]), "lm")
    mixed = 550 * vectors.encoded[1] + 100 * vectors.encoded[2]
    assert vectors.encoded[4] @ mixed / np.linalg.norm(mixed) > 0.999 > vectors.cosines(4)[1]
    both = vectors.cosines(0)
    assert both[1] == pytest.approx(both[2], abs=0.03) and both[1] > vectors.cosines(1)[2]
    assert vectors.usable.tolist() == [0, 1, 2, 4]


@pytest.mark.parametrize("other", [3, 4])
def test_contributions_add_up_to_the_cosine(vectors, other):
    total = semantics.explain_match(vectors, 0, other, 1_000)["contribution"].sum()
    assert total == pytest.approx(semantics.document_similarities(vectors).iloc[0, other], abs=1e-5)


def test_documents_without_a_vector(dense_space):
    corpus = Corpus.from_texts(["cat dog", "", "qqq", "Horse"])
    vectors = semantics.document_vectors(corpus, "average", space=dense_space)
    assert semantics.nearest_documents(vectors, 0).index.tolist() == [3]
    assert vectors.coverage == 0.75
    with pytest.raises(InputError, match="no word with a vector"):
        semantics.nearest_documents(vectors, 2)
    with pytest.raises(InputError, match="knows none"):
        semantics.document_vectors(Corpus.from_texts(["qqq"]), "average", space=dense_space)
    with pytest.raises(InputError, match="Fewer than two"):
        semantics.document_map(semantics.document_vectors(Corpus.from_texts(["cat"])))


def test_many_rows_need_no_table_of_all_pairs(planted, dense_space):
    rows = np.random.default_rng(0).choice(planted.words, (30_000, 4))
    corpus = Corpus.from_texts([" ".join(row) for row in rows])
    tracemalloc.start()
    vectors = semantics.document_vectors(corpus, "average", space=dense_space)
    assert len(semantics.nearest_documents(vectors, 29_999)) == 10
    assert len(semantics.document_extremes(vectors)) == 2_000
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 150e6  # all pairs would take 3.6 GB
