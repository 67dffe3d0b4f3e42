from math import log2, sqrt

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import semantics
from semantics.analysis.clusters.nouns import noun_model

WORDS = ["dog", "cat", "horse", "river", "idea"]
CONTEXTS = ["run/subject", "eat/subject", "run/object"]
COUNTS = [[4, 4, 0], [2, 4, 0], [0, 4, 0], [2, 0, 0], [0, 0, 9]]


@pytest.fixture
def counts():
    recipe = {"method": "counts", "settings": {"contexts": "verbs"}}
    return semantics.Space(
        WORDS, sparse.csr_array(np.array(COUNTS, float)), recipe, contexts=CONTEXTS
    )


def test_resniks_association_by_hand(counts):
    clusters = pd.DataFrame({"word": WORDS, "cluster": [1, 1, 1, 2, 3], "name": list("aaabc")})
    table = semantics.preferences(counts, clusters, "Run", "subject")
    bits = [0.25 * log2(0.25 / 0.1), 0.75 * log2(0.75 / 0.9)]
    assert table["nouns"].tolist() == ["river", "dog, cat"]
    assert table["probability"].tolist() == [0.25, 0.75]
    assert table["association"].tolist() == pytest.approx([b / sum(bits) for b in bits])
    assert table["bits"].tolist() == pytest.approx(bits)


def test_fit_and_surprise_by_hand(counts):
    space = semantics.Space(WORDS, np.array([[1, 0, 0]] * 3 + [[0, 2, 0], [0, 0, 1]], "f4"))
    table = semantics.noun_fit(
        space, "run", "nsubj", ["horse", "River", "idea", "x"], counts=counts
    )
    assert table["count"].tolist() == [0, 2, 0, 0]
    np.testing.assert_allclose(table["fit"], [6 / sqrt(40), 2 / sqrt(40), 0, np.nan], atol=1e-6)
    odd = semantics.unexpected_arguments(space, "run", "subject", counts=counts)
    assert odd["noun"].tolist() == ["river", "dog", "cat"]
    assert odd["fit"].tolist() == pytest.approx([0, 2 / sqrt(8), 4 / sqrt(20)])


def test_features_by_hand(counts):
    table = semantics.word_features(counts, "cat")
    assert table["context"].tolist() == ["eat/subject", "run/subject"]
    assert table["ppmi"].tolist() == pytest.approx([log2(4 / 6 * 29 / 12), log2(2 / 6 * 29 / 8)])


@pytest.mark.parametrize(
    ("verb", "relation", "message"),
    [
        ("runs", "subject", "base form"),
        ("eat", "object", "not seen"),
        ("run", "amod", "Use subject"),
    ],
)
def test_refusals(counts, verb, relation, message):
    with pytest.raises(semantics.InputError, match=message):
        semantics.noun_fit(counts, verb, relation, ["dog"])


def test_the_noun_experiment_on_the_ready_made_model():
    space = semantics.build(noun_model(), "ppmi")
    clusters = semantics.cluster_words(space, semantics.top_nouns(space, 2_000), 200)
    assert (len(clusters), clusters["cluster"].nunique()) == (2_000, 200)
    of = clusters.set_index("word")["cluster"]
    assert of["week"] == of["month"] != of["brother"] == of["sister"]
    senses = semantics.preferences(noun_model(), clusters, "run", "subject").head(15)["cluster"]
    assert len({of[noun] for noun in ("computer", "road", "train", "player")} & set(senses)) == 4
    fit = semantics.noun_fit(space, "drink", "object", ["juice", "theory"])["fit"]
    assert fit[0] > 5 * fit[1]


def test_any_english_model_has_top_nouns():
    words = ["the", "will", "city", "make", "cities", "big", "water", "france", "use"]
    space = semantics.Space(words, np.ones((len(words), 2)))
    assert semantics.top_nouns(space, 2) == ["city", "water"]
    with pytest.raises(semantics.InputError, match="too few English nouns"):
        semantics.top_nouns(semantics.Space(["猫", "狗"], np.eye(2)))


def test_a_verb_that_draws_its_nouns_at_random_favors_no_cluster():
    random, nouns = np.random.default_rng(0), [f"n{i}" for i in range(60)]
    cells = random.poisson(6 / np.arange(1, 61)[:, None], (60, 41)).astype(float)
    cells[7::10, 40] += 3
    contexts = [f"v{i}/object" for i in range(41)]
    counts = semantics.Space(nouns, sparse.csr_array(cells), contexts=contexts)
    clusters = pd.DataFrame({"word": nouns, "cluster": np.arange(60) % 10, "name": "x"})
    *chance, planted = (
        semantics.preferences(counts, clusters, f"v{i}", "object").query("p_value < 0.05")
        for i in range(41)
    )
    assert sum(len(table) > 0 for table in chance) <= 2
    assert planted["cluster"].tolist() == [7]
