import io

from scipy import sparse

import semantics
from pages.views.models import files
from semantics.storage.model_file import save

GLOVE = b"cat 1 0.5\n*dog* 0.5 1\ntea -1 0.5\n*dog* 2 2\n"


def upload(visitor, name, data, **query):
    visitor.open("models", view="Import", **query).file_uploader[0].upload(name, data)
    return visitor.run()


def active(visitor):
    return visitor.workspace.model(visitor.workspace.active_model)


def test_vectors_become_the_active_model_and_duplicates_are_reported(visitor):
    upload(visitor, "pets.txt", GLOVE)
    assert active(visitor).words == ["cat", "*dog*", "tea"]
    assert "3 words × 2 dimensions" in visitor.text and "(1: “*dog*”)" in visitor.text


def test_a_table_of_counts(visitor):
    upload(visitor, "table.csv", b",eat,purr\ncat,1,5\ndog,4,0\n", kind="Table of counts")
    assert active(visitor).contexts == ["eat", "purr"]


def test_a_model_file_brings_its_text(visitor, dense_space):
    save(dense_space, file := io.BytesIO(), corpus=True)
    upload(visitor, "renamed.zip", file.getvalue())
    assert active(visitor).corpus.text(0) == dense_space.corpus.text(0)


def test_a_faulty_upload_is_named_and_waits_to_be_deleted(visitor):
    upload(visitor, "pets.txt", GLOVE + b"cow 1\n")
    assert "Line 5 has 1 number" in visitor.text and "Not imported yet" in visitor.text
    visitor.click("Delete")
    assert "pets.txt" not in [file.name for file in visitor.workspace.files.list()]


def test_a_huge_file_offers_its_first_words_also_after_a_reload(visitor, monkeypatch):
    monkeypatch.setattr(files, "_HUGE", 3)
    upload(visitor, "pets.txt", GLOVE)
    visitor.open("models", view="Import").number_input[0].set_value(2)
    visitor.click("Import the first words")
    assert active(visitor).words == ["cat", "*dog*"] and not visitor.workspace.files.list()


def test_a_large_sparse_model_is_not_written_out_in_full(visitor):
    words = [f"w{i}" for i in range(20_000)]
    visitor.use(semantics.Space(words, sparse.eye_array(20_000, format="csr"), contexts=words))
    visitor.open("models", view="My models", format="word2vec text")
    assert "writes out every cell" in visitor.text


def test_build_choose_rename_and_delete(visitor, planted):
    visitor.workspace.active_corpus = visitor.workspace.add_corpus(planted)
    visitor.open("models", method="PPMI", min_count=100)
    assert f"**{planted.vocabulary_size(100)}** of 37 distinct words" in visitor.text
    assert "It will take about 1 s" in visitor.text
    visitor.click("Build PPMI")
    assert "Active model: **Planted · PPMI, min count 100**" in visitor.text

    key = active(visitor).key
    visitor.open("models", view="My models")
    visitor.click("Wikipedia · SVD")
    assert visitor.address["model"] == visitor.workspace.active_model == "wikipedia-svd"
    visitor.open("models", view="My models", model=key).text_input[0].set_value("Mine")
    visitor.click("Save")
    assert visitor.workspace.models()[0].name == "Mine"
    visitor.click("Yes, delete it")
    assert all(entry.shared for entry in visitor.workspace.models())


def test_a_setting_that_cannot_work_is_refused_and_builds_nothing(visitor, planted):
    visitor.workspace.active_corpus = visitor.workspace.add_corpus(planted)
    for query, remedy in [({"min_count": 9_999}, "Lower the"), ({"window": 80}, "from 1 to 50")]:
        visitor.open("models", **query)
        assert remedy in visitor.click("Build SVD").warning[0].value
    visitor.at.number_input("window").set_value(3)
    visitor.run()
    assert all(entry.shared for entry in visitor.workspace.models())


def test_a_table_of_counts_serves_several_builds(visitor):
    visitor.use(semantics.read_counts(semantics.File("t.csv", b"word,x,y\na,3,1\nb,0,2\nc,1,1\n")))
    for method in ("PPMI", "SVD"):
        visitor.open("models", method=method)
        visitor.click(f"Build {method}")
        assert f"· {method}**. 3 words" in visitor.text


def test_adapted_vectors_say_what_comes_from_where(visitor, dense_space):
    base = visitor.use(dense_space)
    visitor.open("models", method="adapted", base=base.key, mix=0.25)
    visitor.click("Build Adapted")
    assert active(visitor).recipe["base"]["name"] == base.name
    assert "75% of a word’s vector comes from the words around it" in visitor.text


def test_a_link_opens_a_folded_method(visitor):
    visitor.open("models", method="fastText", corpus="pets")
    assert "Build fastText" in visitor.text and not visitor.at.warning
