import numpy as np

import semantics


def test_an_unknown_word_offers_near_spellings(visitor, dense_space, topics):
    visitor.use(dense_space)
    visitor.open("neighbors", word="cofee")
    assert "“cofee” does not occur in the corpus" in visitor.text
    visitor.click("coffee")
    assert visitor.result.table["word"][0] in topics["drink"]


def test_jaccard_is_offered_only_where_it_applies(visitor, dense_space, sparse_space):
    visitor.use(dense_space)
    assert "Jaccard" not in visitor.open("neighbors").segmented_control("measure").options
    visitor.use(sparse_space)
    visitor.open("neighbors", word="cat", measure="Jaccard")
    assert visitor.result.table.equals(sparse_space.neighbors("cat", measure="jaccard"))


def test_an_analogy_ranks_the_expected_word(visitor):
    visitor.use(semantics.build(semantics.sample_corpus("royals"), "ppmi"))
    visitor.open("analogies", pairs="boy girl")
    assert "**queen**, ranks **1**" in visitor.text
    assert visitor.check_code() == 1


def test_compare_opens_on_a_model_of_like_size(visitor):
    visitor.workspace.add_model(semantics.Space(["a", "b"], np.eye(2), name="Tiny"))
    assert visitor.open("compare").multiselect("with").value == ["wikipedia-svd"]
