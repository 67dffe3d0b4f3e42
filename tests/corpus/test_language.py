import pytest

from semantics import Corpus
from semantics.corpus.language import content_words, example_word, stop_words
from semantics.corpus.lookup import near_spellings

GERMAN = "Der Hund sah den Hund, und das Kind gab dem Hund das Brot, weil es nicht schlafen konnte."


@pytest.mark.parametrize(
    ("text", "language", "example", "stop"),
    [
        (GERMAN, "de", "hund", "dem"),
        ("The fire and the man who saw the fire were not there in 1901.", "en", "fire", "the"),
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
    assert near_spellings("zzzz", words) == []
