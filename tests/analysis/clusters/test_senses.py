import numpy as np
import pytest

import semantics
from semantics.analysis.clusters.grouping import purity
from semantics.analysis.clusters.senses import cue_words, group_uses


@pytest.fixture(scope="module")
def merged(planted):
    """Three words from different topics, all spelled "blick"."""
    texts = [planted.text(i) for i in range(len(planted.metadata))]
    for word in ("dog", "tea", "bus"):
        texts = [text.replace(f" {word} ", " blick ") for text in texts]
    return semantics.Corpus.from_texts(texts, planted.metadata)


@pytest.mark.parametrize(("method", "settings"), [("ppmi", {}), ("svd", {"dimensions": 6})])
def test_a_made_up_word_falls_into_its_senses(merged, method, settings):
    table = semantics.word_senses(semantics.build(merged, method, **settings), "blick")
    assert len(table) == merged.word_counts["blick"]
    assert table["group"].max() == 3
    assert purity(table["group"], table["document"].str.split().str[0]) == 1
    assert table["group"].value_counts(sort=False).is_monotonic_decreasing
    assert table.groupby("group")["typicality"].is_monotonic_decreasing.all()
    drinks = table["group"][table["document"].str.startswith("drink")].iloc[0]
    assert set(cue_words(table, merged)[drinks]) < {
        "cup",
        "pours",
        "glass",
        "sips",
        "warm",
        "bottle",
    }


def test_a_model_can_sort_the_uses_in_another_text(merged, dense_space):
    assert semantics.word_senses(dense_space, "blick", 2, corpus=merged)["group"].max() == 2
    foreign = semantics.Corpus.from_texts(["un chat noir", "le chat dort", "mon chat mange"])
    with pytest.raises(semantics.InputError, match="too few of the words around"):
        semantics.word_senses(dense_space, "chat", corpus=foreign)


def test_too_few_or_identical_uses(merged):
    lines = semantics.concordance(merged, "blick", 4)
    with pytest.raises(semantics.InputError, match="only 4 uses"):
        group_uses(np.eye(4), lines, 5)
    with pytest.raises(semantics.InputError, match="same context"):
        group_uses(np.ones((4, 3)), lines)


def test_cue_words_skip_the_function_words_of_the_texts_language():
    texts = ["Der Hund schläft auf der Bank und träumt.", "Das Geld liegt bei einer Bank in Bern."]
    corpus = semantics.Corpus.from_texts(texts * 3)
    table = semantics.concordance(corpus, "bank").assign(group=[1, 2] * 3)
    assert cue_words(table, corpus)[1] == ["hund", "schläft", "träumt"]
