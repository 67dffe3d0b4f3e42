"""A word, a phrase, a * and a list mean the same to the concordance and to a model."""

import numpy as np
import pytest

import semantics
from semantics.corpus.query import Query

TEXT = "The hatter met the queen in New York. Hats suit a hatter. The new queen left York."


@pytest.fixture(scope="module")
def corpus():
    return semantics.Corpus.from_texts([TEXT])


@pytest.mark.parametrize(
    ("typed", "terms", "uses"),
    [
        ("Hatter ", ["Hatter "], ["hatter", "hatter"]),
        ("hat*", ["hatter", "hats"], ["hatter", "Hats", "hatter"]),
        ("new york", ["new", "york"], ["New York"]),
        ("hatter, queen", ["hatter", "queen"], ["hatter", "queen", "hatter", "queen"]),
        ('"new y*"; hats', ["new", "york", "hats"], ["New York", "Hats"]),
    ],
)
def test_every_form_is_read_alike(corpus, typed, terms, uses):
    assert Query(typed, corpus).terms() == terms
    assert semantics.concordance(corpus, typed)["word"].tolist() == uses
    space = semantics.build(corpus, "counts")
    units = [space.vector(term) / np.linalg.norm(space.vector(term)) for term in terms]
    mean, vector = np.mean(units, axis=0), space.vector(typed)
    assert np.allclose(vector / np.linalg.norm(vector), mean / np.linalg.norm(mean))
    assert not {term.strip().lower() for term in terms} & set(space.neighbors(typed, 50)["word"])


@pytest.mark.parametrize("typed", ["zebra*", "hatter, zebra", "new zebra"])
def test_an_item_that_is_not_there_is_named(corpus, typed):
    with pytest.raises(semantics.InputError, match="zebra"):
        semantics.concordance(corpus, typed)
    with pytest.raises(semantics.InputError, match="zebra"):
        semantics.build(corpus, "counts").neighbors(typed)
