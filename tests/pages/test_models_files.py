import io

import pytest

from pages.views.models import files
from semantics import limits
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


def test_a_fault_is_shown(visitor):
    at = upload(visitor, "pets.txt", GLOVE + b"cow 1\n")
    assert at.error and "Line 5 has 1 number" in visitor.text


@pytest.mark.parametrize(("owner", "bound"), [(files, "_HUGE"), (limits, "IMPORTED_WORDS")])
def test_a_huge_file_offers_its_first_words(visitor, monkeypatch, owner, bound):
    monkeypatch.setattr(owner, bound, 3)
    upload(visitor, "pets.txt", GLOVE).number_input(key="first").set_value(2)
    visitor.click("Import the first words")
    assert active(visitor).words == ["cat", "*dog*"]


def test_a_large_sparse_model_is_not_written_out_in_full(visitor, monkeypatch, sparse_space):
    visitor.use(sparse_space)
    monkeypatch.setattr(limits, "DENSE_CELLS", 10)
    visitor.open("models", view="My models", format="word2vec text")
    assert "writes out every zero" in visitor.text
