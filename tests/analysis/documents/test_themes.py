import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

import semantics
from semantics import Corpus, InputError
from semantics.analysis.documents import themes
from semantics.analysis.documents.embedding import sentence_model
from semantics.analysis.documents.theme_tests import chi_squares, words_go_together

TOPICS = ["the bus is late", "my rent is high", "cold food", "a noisy library", "slow wifi"]
TRUTH = np.arange(100) % 5


def salad(seed, words=3):
    letters = np.random.default_rng(seed).choice([*"bcdfgkl"], (100, words, 3))
    return [" ".join("x" + "".join(word) for word in text) for text in letters]


@pytest.fixture(scope="module")
def corpus():
    return Corpus.from_texts(
        [f"Well, {TOPICS[t]}. {s}" for t, s in zip(TRUTH, salad(0, 1), strict=True)]
    )


@pytest.fixture(scope="module")
def found(corpus):
    vectors = semantics.document_vectors(corpus)
    return vectors, semantics.cluster_documents(vectors)


def test_the_number_of_themes_is_found_and_phrases_name_them(found):
    names = ["Bus is late", "Rent is high", "Cold food", "Noisy library", "Slow wifi"]
    assert found[1]["name"].tolist() == names * 20


def test_documents_beyond_the_sample_join_their_themes(found, monkeypatch):
    monkeypatch.setattr(themes, "_SAMPLE", 43)
    assert semantics.cluster_documents(found[0], 5)["name"].equals(found[1]["name"])


def test_modularity_of_two_pairs():
    links = sparse.csr_array(np.eye(4)[[1, 0, 3, 2]])
    assert themes.modularity(links, np.array([0, 0, 1, 1])) == 0.5
    assert themes.modularity(links, np.array([0, 1, 0, 1])) == -0.5


def test_edits(found):
    def names(*edits):
        return semantics.edit_themes(*found, edits)["name"].tolist()

    merge = ["merge", "Cold food", "Slow wifi"]
    assert names(merge)[2] == "Slow wifi"
    assert names(merge, ["split", "Slow wifi"]) == names()
    edited = names(["rename", "Cold food", " Meals "], ["move", 1, "Meals"], ["add", "the rent"])
    assert edited[1:3] == ["Meals", "Meals"] and edited[6::5] == ["the rent"] * 19
    assert edited.count("the rent") == 19
    for edit, message in [
        (["rename", "Cold food", "Slow wifi"], "already"),
        (["merge", "Cats", "Slow wifi"], "no theme"),
        (["move", 100, "Slow wifi"], "no document"),
        (["add", "zebras"], "No text is close"),
        (["split"], "not an edit"),
    ]:
        with pytest.raises(InputError, match=message):
            names(edit)


def test_shuffled_words_have_no_themes(corpus):
    assert words_go_together(corpus)
    assert sum(words_go_together(Corpus.from_texts(salad(seed))) for seed in range(20)) <= 2


def by_group(corpus, found, groups):
    grouped = corpus.changed(metadata=corpus.metadata.assign(age=groups))
    return semantics.themes_by_group(grouped, found[1], "age")


def test_groups_differ_only_where_that_was_planted(corpus, found):
    groups, random = np.array(["old", "young"] * 50), np.random.default_rng(0)
    shuffled = (by_group(corpus, found, random.permutation(groups)) for _ in range(40))
    assert sum(table["p_value"].min() < 0.05 for table in shuffled) <= 4
    table = by_group(corpus, found, np.where(TRUTH == 0, "old", groups))
    differing = table[table["p_value"] < 0.05].iloc[:, :4].to_numpy().tolist()
    assert differing == [["Bus is late", "old", 20, 20 / 60], ["Bus is late", "young", 0, 0]]


def test_the_statistic_is_scipys():
    counts = np.array([[9, 2, 4], [3, 8, 1], [5, 5, 7]])
    expected = stats.chi2_contingency([counts[0], counts[1:].sum(axis=0)], lambda_=0).statistic
    assert chi_squares(counts)[0] == pytest.approx(expected)


def test_many_numbers_become_ranges_and_blanks_are_left_out(corpus, found):
    table = by_group(corpus, found, pd.Series(range(1, 101)).where(lambda age: age <= 80))
    sizes = table.groupby("group", sort=False)["count"].sum().to_dict()
    assert sizes == {"1 to 20": 20, "21 to 40": 20, "41 to 60": 20, "61 to 80": 20}


def test_other_and_mixed_languages_take_the_multilingual_model():
    english, french = "The bus is always late in the morning.", "Le bus est toujours en retard."
    texts = [english] * 10, [french], [english] * 9 + [french]
    models = [sentence_model(Corpus.from_texts(own)) for own in texts]
    assert models == ["minilm", "multilingual", "multilingual"]
