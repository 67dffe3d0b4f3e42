import numpy as np
import pytest
from rapidfuzz.distance import DamerauLevenshtein

import semantics
from semantics import Corpus, InputError, Space
from semantics.analysis.evaluation import spelling
from semantics.analysis.evaluation.spelling import BOTH, COMMONEST, ELSEWHERE, SHUFFLED

# Each word has a twin in every other topic that differs only in its first letter.
TOPICS = [[first + a + b for a in "aeiou" for b in "klmn"] for first in "bcd"]
WORDS = [word for topic in TOPICS for word in topic]


def text(seed, name=""):
    random = np.random.default_rng(seed)
    lines = [" ".join(random.choice(TOPICS[i % 3], 8)) for i in range(120)]
    return Corpus.from_texts(lines, name=name)


def model(signal, seed=0, **more):
    noise = np.random.default_rng(seed).normal(size=(60, 20))
    return Space(WORDS, signal * np.eye(20)[np.arange(60) // 20] + noise, **more)


def gains(space, **options):
    return semantics.evaluate(space, "spelling", **options).gains().set_index("statistic")


def test_typos_are_one_edit_away_and_keep_their_context():
    items = spelling.plant_typos(Corpus.from_texts("a bb cats 1984 ee ff gg hh ii")).items
    assert items[["before", "after", "expected"]].values.tolist() == [
        ["a bb", "1984 ee ff gg hh", "cats"]
    ]
    items = spelling.plant_typos(text(0)).items
    assert set(map(DamerauLevenshtein.distance, items["typo"], items["expected"])) == {1}
    assert set(items["typo"].str.len()) == {2, 3, 4}


def test_planted_topics_give_a_gain_that_the_controls_lose():
    table = gains(model(10, counts=np.ones(60)), text=text(0))
    others = table.loc[[COMMONEST, SHUFFLED, ELSEWHERE]]
    assert (others["gap"] > others["margin"]).all() and table["gap"][COMMONEST] > 0.15
    assert np.ptp(others["score"]) < 0.06


def test_random_vectors_gain_nothing():
    tables = [gains(model(0, seed, counts=np.ones(60)), text=text(seed)) for seed in range(5)]
    assert not any(table["gap"][COMMONEST] > table["margin"][COMMONEST] for table in tables)


def test_the_commonest_word_is_that_with_the_highest_count():
    space = model(1, counts=np.random.default_rng(0).permutation(60) + 1)
    result = semantics.evaluate(space, "spelling", text=text(0))
    for item in result.items.itertuples():
        near = [word for word in WORDS if DamerauLevenshtein.distance(word, item.typo) == 1]
        assert len(near) > 1 and item.typo not in WORDS
        assert item.commonest == max(near, key=lambda word: space.counts[space.index[word]])
    assert len(result.errors()) == round((1 - result.score) * len(result.items))


def test_a_typed_sentence_by_hand():
    vectors = np.array([[1.0, 0], [3, 4], [0, 2], [1, 1]])
    space = Space(["she", "Ship", "sea", "ship"], vectors, counts=np.array([80, 10, 9, 1]))
    table = spelling.correct_spelling(space, "Sea shp 42 zzzz", weight=5)
    assert table["candidate"].tolist() == ["Ship", "she", ""]
    np.testing.assert_allclose(table["score"][:2], [np.log(0.1) + 5 * 0.8, np.log(0.8)], 1e-6)
    assert spelling.correct_spelling(space, "sea shp", weight=0)["candidate"][0] == "she"


def test_the_note_says_whether_the_model_saw_the_text():
    def note(space):
        return semantics.evaluate(space, "spelling", text=text(0, "Notes")).note

    assert "has seen 100%" in note(model(1, corpus=text(0)))
    assert "has seen 50%" in note(model(1, corpus=text(0).select(range(60))))
    assert "has seen 100%" in note(model(1, recipe={"corpus": {"name": "Notes"}}))
    assert "is held out:" in note(model(1, corpus=text(1, "Notes")))
    assert "cannot check" in note(model(1))


def test_models_are_compared_on_the_same_typos():
    table = semantics.evaluate_models([model(10), model(0)], "spelling", text=text(0))
    assert table["behind"].tolist() == [False, True] and set(table["statistic"]) == {BOTH}


def test_bad_input():
    assert (
        "Too few" in semantics.evaluate(model(1), "spelling", text=Corpus.from_texts("dog")).problem
    )
    with pytest.raises(InputError, match="three letters"):
        semantics.evaluate(model(1), "spelling", text=Corpus.from_texts("1 a"))
    with pytest.raises(InputError, match="must be a Corpus"):
        semantics.evaluate(model(1), "spelling", text="some words")
    with pytest.raises(InputError, match="measure"):
        semantics.evaluate(model(1), "spelling", measure="dot")
