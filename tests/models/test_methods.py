import numpy as np
import pytest

import semantics
from semantics import Cancelled, Corpus, InputError
from semantics.measures import dense
from semantics.models.methods import METHODS


@pytest.mark.parametrize("method", METHODS)
def test_defaults_find_planted_topics(planted, topics, method):
    space = semantics.build(planted, method)
    for own, other in (("animal", "drink"), ("drink", "vehicle"), ("vehicle", "animal")):
        word, *same = topics[own]
        near = min(space.similarity(word, mate) for mate in same)
        assert near > max(space.similarity(word, stranger) for stranger in topics[other])
    assert space.recipe["method"] == method
    assert space.recipe["settings"]["min_count"] >= 1


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("text", ["word", "word word word word", "a. b. c.", "a b", "a b. c. a b."])
def test_degenerate_text_gives_vectors_or_a_message(method, text):
    try:
        space = semantics.build(Corpus.from_texts([text]), method, dimensions=50)
    except InputError as error:
        assert "Use " in str(error)  # the remedy
    else:
        assert np.isfinite(dense(space.vectors)).all()
        assert space.recipe["notes"]


def test_more_dimensions_than_words_is_adjusted_and_stated():
    space = semantics.build(semantics.sample_corpus("pets"), "svd", dimensions=300)
    assert space.vectors.shape[1] == space.recipe["settings"]["dimensions"] <= 8
    assert "lowered from 300" in space.recipe["notes"][0]


def test_a_word_with_no_contexts_says_so():
    space = semantics.build(Corpus.from_texts(["Cats chase mice. Dogs chase cats. Alone."]), "svd")
    with pytest.raises(InputError, match="no telling contexts"):
        space.neighbors("alone")
    assert "alone" not in space.neighbors("cats", 99)["word"].tolist()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"window": 0}, "from 1 to 50"),
        ({"window": 2.5}, "whole number"),
        ({"smoothing": float("nan")}, "from 0 to 1"),
        ({"side": "up"}, "one of both"),
        ({"windw": 2}, "no setting “windw”"),
        ({"min_count": 10_000}, "Lower the minimum count"),
    ],
)
def test_bad_settings(planted, settings, message):
    with pytest.raises(InputError, match=message):
        semantics.build(planted, "svd", **settings)


@pytest.mark.parametrize("method", ["svd", "skipgram"])
def test_the_callback_can_cancel(planted, method):
    def stop(done, step, **live):
        if done > 0:
            raise Cancelled

    with pytest.raises(Cancelled):
        semantics.build(planted, method, progress=stop)
