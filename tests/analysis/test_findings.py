import numpy as np
import pandas as pd
import pytest
from scipy import stats

import semantics
from semantics import Corpus, InputError
from semantics.corpus.tokens import TokenOptions

FILLER = [a + b for a in ("bal", "cor", "dim", "fen", "gor") for b in ("ath", "ek", "ion", "ul")]
NAMES = ["Anna", "Boris", "Clara", "Dmitri", "Emma", "Felix"]


def found(texts, language="en", metadata=None):
    options = TokenOptions(language=language)
    return semantics.findings(Corpus.from_texts(texts, metadata, options=options))


def sentences(random, n, words=FILLER):
    return [" ".join(row) + "." for row in random.choice(words, (n, 10))]


def ordinary(random, n):
    base = semantics.ready_made()
    return random.choice(base.words, n, p=base.counts / base.counts.sum()).tolist()


def test_a_planted_word_is_key_and_ordinary_english_has_none():
    words = ordinary(np.random.default_rng(0), 20_000)
    assert not found(" ".join(words)).key_words["key"].any()
    table = found(" ".join([*words, *["garden"] * 30])).key_words
    assert table["word"][table["key"]].tolist() == ["garden"]


def test_keyness_is_the_log_likelihood_of_the_two_counts():
    table = found(["chat " * 9 + "chien " * 11, "chat " * 2 + "chien " * 38], "fr").key_words
    row = table.set_index("word").loc["chat"]
    wanted = stats.power_divergence([9, 2], [11 / 3, 22 / 3], lambda_="log-likelihood").statistic
    assert (row["part"], row["count"], row["expected"]) == ("document 1", 9, 1)
    assert row["keyness"] == pytest.approx(wanted)


def test_one_foreign_document_is_compared_with_itself_and_shuffling_leaves_nothing():
    random = np.random.default_rng(0)
    lines = sentences(random, 600)
    lines[300:320] = [f"Orage {line}" for line in lines[300:320]]
    table = found(" ".join(map(str.capitalize, lines)), "fr").key_words
    assert table[table["key"]][["word", "part"]].to_numpy().tolist() == [["orage", "part 7"]]
    shuffled = " ".join(map(str.capitalize, random.permutation(lines)))
    assert not found(shuffled, "fr").key_words["key"].any()


def story(random, couple):
    """Scenes of 100 words, each with names drawn at random. A couple always comes together."""
    scenes = []
    for _ in range(200):
        cast = [name for name in NAMES if random.random() < 0.2]
        if couple and "Anna" in cast:
            cast.append("Felix")
        words = random.choice(FILLER, 100).tolist()
        words[2 : 2 + 2 * len(cast) : 2] = cast
        scenes.append("Then " + " ".join(words[1:]) + ".")
    return " ".join(scenes)


def test_only_a_planted_couple_goes_together():
    random = np.random.default_rng(0)
    names = found(story(random, couple=True)).names
    assert sorted(names.uses.index) == NAMES
    (pair,) = names.pairs[names.pairs["together"]][["first", "second"]].to_numpy()
    assert set(pair) == {"Anna", "Felix"}
    alarms = [found(story(random, couple=False)).names.pairs["together"].any() for _ in range(20)]
    assert sum(alarms) <= 1


def test_a_first_and_a_last_name_are_no_couple():
    text = story(np.random.default_rng(0), couple=True).replace("Felix", "Anna Felix", 15)
    names = found(text).names
    assert {"Anna", "Felix"} <= set(names.uses.index) and not names.pairs["together"].any()


@pytest.mark.parametrize(
    ("language", "text", "wanted"),
    [
        ("en", "Well, we met the Mock Turtle there. Dinner was late. ", {"Mock Turtle": 20}),
        ("en", "We saw Darcy and Darcy's dog. ", {"Darcy": 40}),
        ("de", "Dann sah Gregor oft die kleine Schwester an der Tür. ", {"Gregor": 20}),
        ("ru", "Тогда Пугачев уехал. Мы видели Пугачева там. ", {"Пугачев": 40}),
        ("zh", "孙悟空去了花果山。", {}),
    ],
)
def test_names_in_several_languages(language, text, wanted):
    assert found(text * 20, language).names.uses.sum(axis=1).to_dict() == wanted


def test_the_speakers_of_a_play_are_its_names():
    cast = pd.DataFrame({"speaker": ["Lear", "Fool", "Lear"] * 20})
    result = found(["Tell me, Cordelia, all."] * 60, metadata=cast)
    assert result.names.uses.sum(axis=1).to_dict() == {"Lear": 40, "Fool": 20}
    assert result.themes is None


@pytest.mark.parametrize("column", [{"year": range(1950, 1990)}, {"shop": ["a"] * 20 + ["b"] * 20}])
def test_a_contrast_is_found_only_where_it_was_planted(column):
    random = np.random.default_rng(0)
    texts = [" ".join(sentences(random, 10)) for _ in range(40)]
    assert not found(texts, metadata=pd.DataFrame(column)).contrast.words["distinct"].any()
    texts[20:] = [f"{text} Radio radio radio." for text in texts[20:]]
    contrast = found(texts, metadata=pd.DataFrame(column)).contrast
    assert contrast.dated == ("year" in column)
    assert contrast.words["word"][contrast.words["distinct"]].tolist() == ["radio"]


def test_every_part_on_a_sample():
    result = semantics.findings(corpus := semantics.sample_corpus("lee"))
    assert result.space.corpus is corpus and "arafat" in result.key_words["word"][:10].tolist()
    assert (result.unusual["written"].str.lower() == result.unusual["word"]).all()
    assert result.contrast is None and result.themes is None
    with pytest.raises(InputError, match="read_corpus"):
        semantics.findings("book.txt")
