from pathlib import Path

import pytest

import semantics
from semantics import Corpus, InputError
from semantics.corpus.language import content_words, example_word, stop_words
from semantics.corpus.query import near_spellings
from semantics.corpus.tokens import TokenOptions, tokenize

GERMAN = "Der Hund sah den Hund, und das Kind gab dem Hund das Brot, weil es nicht schlafen konnte."


@pytest.mark.parametrize(
    ("text", "language", "example", "stop"),
    [
        (GERMAN, "de", "hund", "dem"),
        ("The fire and the man who saw the fire were not there in 1901.", "en", "fire", "the"),
        ("He said that the fire was out, and she said that it was not.", "en", "fire", "the"),
        ("И он сказал, что крепость не сдалась, и крепость была цела.", "ru", "крепость", "что"),
    ],
)
def test_the_language_decides_function_words_and_examples(text, language, example, stop):
    corpus = Corpus.from_texts([text])
    assert corpus.language == language
    assert example_word(corpus, ["absent"]) == example
    assert stop in stop_words(corpus)
    assert not {stop, "1901"} & set(content_words(corpus))


def test_near_spellings_put_fewer_slips_first_and_then_frequent_words():
    words = ["the", "kind", "King", "kong", "ring", "queen"]
    assert near_spellings("kign", words) == ["King"]
    assert near_spellings("king", words) == ["King", "kind", "kong", "ring"]
    assert near_spellings("qeen", ["been", *words]) == ["queen", "been"]
    assert near_spellings("zzzz", words) == []


def counts(text, **options):
    return Corpus.from_texts([text], options=TokenOptions(**options)).word_counts.to_dict()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "L’arbre qu’aujourd’hui j’aime est un arbre que quelqu’un a planté près de l’eau.",
            {"arbre": 2, "l'": 2, "aujourd'hui": 1, "quelqu'un": 1, "eau": 1},
        ),
        ("L'anno scorso era la fine dell'anno, e un'amica venne.", {"anno": 2, "amica": 1}),
        ("Irmak çok uzun. Bu ırmak güzel. IRMAK İzmir'e gider.", {"ırmak": 3, "izmir'e": 1}),
        ("I think it's o'clock and I'm late.", {"i": 1, "it's": 1, "o'clock": 1}),
    ],
    ids=["French", "Italian", "Turkish", "English"],
)
def test_the_language_decides_elision_and_lowercasing(text, expected):
    assert expected.items() <= counts(text).items()


def test_a_given_language_wins():
    assert counts("l'eau", language="French") == {"l'": 1, "eau": 1}
    assert counts("Il boit de l'eau fraîche.", language="en-GB")["l'eau"] == 1
    with pytest.raises(InputError, match="no language “Elvish”"):
        TokenOptions(language="Elvish")


def test_lemmas_join_forms_and_a_saved_model_reads_them(tmp_path):
    text = "He honours the king. She was honoured by kings. Honour is all. He saw a saw."
    options = TokenOptions(lemmas=True, replacements=["king=monarch"], stop_words=["was"])
    corpus = Corpus.from_texts([text], options=options)
    assert corpus.word_counts[["honour", "monarch"]].tolist() == [3, 2]
    assert "be" not in corpus.words
    written = semantics.concordance(corpus, "honoured")["word"].tolist()
    assert written == ["honours", "honoured", "Honour"]
    semantics.build(corpus, "counts").save(tmp_path / "m")
    space = semantics.load(tmp_path / "m")
    assert space.words[space.row("Honours")] == "honour"


def test_a_name_is_not_taken_for_a_form_of_another_word():
    text = "Miss Bates met Mr. Banks by the bank. " * 5 + "Walking is Miss Bates's joy."
    corpus = Corpus.from_texts([text], options=TokenOptions(lemmas=True, language="en"))
    assert corpus.word_counts[["bates", "banks", "bank", "walk"]].tolist() == [6, 5, 5, 1]
    space = semantics.build(Corpus.from_texts([text]), "topical", min_count=1)
    assert {"bates", "banks", "bank"} <= set(space.words)


def test_the_cases_of_a_name_that_no_dictionary_has_become_one_word():
    text = "Швабрин ушёл. Нет Швабрина. Дай Швабрину. Иди со Швабриным. Думай о Швабрине."
    assert counts(text, lemmas=True, language="ru")["швабрин"] == 5
    with pytest.raises(InputError, match=r"no lemmas .*Chinese"):
        counts("我们喜欢学习", lemmas=True)


def test_replacements_take_words_and_phrases():
    rules = ["Colour=color", "New York=nyc", "new=fresh", "don't=do not", "um="]
    options = TokenOptions(replacements=rules)
    corpus = Corpus.from_texts(["Um, I don’t like the new colour of New York."], options=options)
    assert " ".join(corpus.tokens(0)) == "i do not like the fresh color of nyc"
    assert semantics.concordance(corpus, "colour").iloc[0, 1:3].tolist() == [
        "colour",
        "of New York.",
    ]
    assert semantics.concordance(corpus, "not")["word"].tolist() == ["don't"]
    with pytest.raises(InputError, match="“colour color” is not a replacement"):
        TokenOptions(replacements=["colour color"])


def test_version_1_models_read_queries_as_they_did():
    text = "L'eau كَتَبَ за́мок IŞIK 😍 https://x.example/a"
    old = ["l'eau", "كَتَبَ", "за́мок", "işik", "https", "x.example", "a"]
    fixture = semantics.load(Path(__file__).parents[1] / "storage/fixtures/version1.semantics")
    for options in (fixture.options, fixture.corpus.options):
        assert tokenize(text, options) == old


def test_a_tagged_word_is_suggested():
    assert near_spellings("dog", ["dig", "cat_NOUN", "dog_NOUN"]) == ["dog_NOUN", "dig"]
