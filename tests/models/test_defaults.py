import pytest
from hypothesis import given
from hypothesis import strategies as st

import semantics
from semantics.models.methods import METHODS
from semantics.models.settings import ModelSettings


def chosen(method, tokens, given):
    return METHODS[method].defaults(tokens, given)


@given(st.sampled_from(list(METHODS)), st.floats(0, 8.5))
def test_every_open_setting_gets_a_valid_value(method, power):
    values = chosen(method, int(10**power), {})
    unset = {name for name, about in ModelSettings.describe().items() if about.default is None}
    assert set(values) == unset
    assert None not in vars(ModelSettings(**values)).values()


def test_more_text_gets_more_dimensions_and_fewer_epochs():
    values = [chosen("skipgram", 10**power, {}) for power in range(1, 9)]
    for name, falling in [("dimensions", False), ("min_count", False), ("epochs", True)]:
        row = [value[name] for value in values]
        assert row == sorted(row, reverse=falling) and row[0] != row[-1]


@pytest.mark.parametrize("tokens", [20, 50_000, 6_000_000])
def test_svd_and_ppmi_count_alike_so_that_they_share_counts(tokens):
    svd, ppmi = chosen("svd", tokens, {}), chosen("ppmi", tokens, {})
    assert all(svd[name] == ppmi[name] for name in ("window", "min_count", "distance", "subsample"))


def test_a_recipe_without_within_keeps_its_windows_inside_sentences():
    assert chosen("svd", 6_000_000, {})["within"] == "document"
    assert chosen("svd", 6_000_000, {"window": 5, "distance": "linear"})["within"] == "sentence"


def test_raw_counts_are_plain_at_any_size():
    values = chosen("counts", 60_000_000, {})
    assert (values["distance"], values["subsample"]) == ("flat", 0)


def test_gensim_is_chosen_where_only_it_will_do():
    assert chosen("cbow", 100, {})["engine"] == "numba"
    assert chosen("cbow", 100, {"objective": "hierarchical"})["engine"] == "gensim"
    assert chosen("fasttext", 100, {})["engine"] == "gensim"


@pytest.mark.parametrize("method", ["svd", "skipgram", "cbow"])
def test_four_sentences_are_enough(method):
    text = "The cat eats fish. The dog eats fish. A car needs fuel. A bus needs fuel."
    space = semantics.build(semantics.Corpus.from_texts([text]), method)
    assert space.neighbors("cat", 1)["word"].item() == "dog"
    assert space.neighbors("car", 1)["word"].item() == "bus"
