import numpy as np

import semantics


def test_an_unknown_word_offers_near_spellings(visitor, dense_space, topics):
    visitor.use(dense_space)
    visitor.open("neighbors", word="cofee")
    assert "“cofee” does not occur in the corpus" in visitor.text
    visitor.click("coffee")
    assert visitor.shared[0][0]["word"][0] in topics["drink"]


def test_jaccard_is_offered_only_where_it_applies(visitor, dense_space, sparse_space):
    visitor.use(dense_space)
    assert "Jaccard" not in visitor.open("neighbors").segmented_control("measure").options
    visitor.use(sparse_space)
    visitor.open("neighbors", word="cat", measure="Jaccard")
    assert visitor.shared[0][0].equals(sparse_space.neighbors("cat", measure="jaccard"))


def test_an_analogy_ranks_the_expected_word(visitor):
    visitor.use(semantics.build(semantics.sample_corpus("royals"), "ppmi"))
    visitor.open("analogies", pairs="boy girl")
    assert "**queen**, ranks **1**" in visitor.text
    assert visitor.check_code() == 1


def test_build_rename_and_delete(visitor, planted):
    visitor.workspace.active_corpus = visitor.workspace.add_corpus(planted)
    at = visitor.open("models", method="PPMI")
    at.number_input("build-min_count").set_value(100)
    visitor.run()
    assert f"**{planted.vocabulary_size(100)}** of 37 distinct words" in visitor.text
    visitor.click("Build PPMI")
    assert "Active model: **Planted · PPMI, min count 100**" in visitor.text

    visitor.open("models", view="My models").text_input[0].set_value("Mine")
    visitor.click("Save")
    assert visitor.workspace.models()[0].name == "Mine"
    visitor.click("Yes, delete it")
    assert all(entry.shared for entry in visitor.workspace.models())


def test_a_damaged_model_can_be_deleted(visitor, dense_space):
    from semantics.web.memory import MEMORY

    visitor.use(dense_space)
    entry = visitor.workspace.models()[0]
    entry.path.write_bytes(b"damaged")
    MEMORY.drop(visitor.workspace._place(entry))
    assert visitor.open("models", view="My models").warning
    visitor.click("Yes, delete it")
    assert not entry.path.exists()


def test_a_failed_build_says_why(visitor, planted):
    visitor.workspace.active_corpus = visitor.workspace.add_corpus(planted)
    visitor.open("models").number_input("build-min_count").set_value(9_999)
    visitor.run()
    assert "Lower the minimum count" in visitor.click("Build SVD").error[0].value


def test_a_table_of_counts_serves_several_builds(visitor):
    visitor.use(semantics.read_counts(semantics.File("t.csv", b"word,x,y\na,3,1\nb,0,2\nc,1,1\n")))
    for method in ("PPMI", "SVD"):
        visitor.open("models", method=method)
        visitor.click(f"Build {method}")
        assert f"· {method}**. 3 words" in visitor.text


def test_compare_opens_on_a_model_of_like_size(visitor):
    visitor.workspace.add_model(semantics.Space(["a", "b"], np.eye(2), name="Tiny"))
    assert visitor.open("compare").multiselect("with").value == ["wikipedia-svd"]
