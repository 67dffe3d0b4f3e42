import pandas as pd
import pytest

import semantics
from semantics import Corpus, InputError


def test_one_string_is_one_document():
    corpus = Corpus.from_texts("The cat sat on the mat.")
    assert corpus.metadata["name"].tolist() == ["document 1"]
    assert corpus.tokens(0) == ["the", "cat", "sat", "on", "the", "mat"]


@pytest.mark.parametrize(
    ("texts", "metadata", "message"),
    [
        (["a b", "c d"], pd.DataFrame({"name": ["x"]}), "2 and 1"),
        (["a b"], pd.DataFrame({"year": [1, 2]}), "1 and 2"),
        (pd.DataFrame({"text": ["a b"]}), None, "just the texts"),
        ({"title": "a b"}, None, "just the texts"),
        (["a b", None], None, "Text 2 is of type NoneType"),
    ],
)
def test_what_would_be_misread_is_refused(texts, metadata, message):
    with pytest.raises(InputError, match=message):
        Corpus.from_texts(texts, metadata)


def test_documents_always_have_names_in_the_first_column(planted, dense_space):
    texts, mine = [planted.text(i) for i in range(60)], planted.metadata[["topic"]]
    corpus = Corpus.from_texts(texts, mine)
    assert corpus.metadata.iloc[1].tolist() == ["document 2", "drink"]
    assert list(mine) == ["topic"]
    assert corpus.grouped("topic").metadata["name"].tolist() == ["animal", "drink", "vehicle"]
    found, expected = (
        semantics.compare_groups(each, "the", by="topic", base=dense_space)
        for each in (corpus, planted)
    )
    pd.testing.assert_frame_equal(found, expected)
    named_last = Corpus.from_texts(texts, planted.metadata[["topic", "name"]])
    assert list(named_last.metadata) == ["name", "topic"]
