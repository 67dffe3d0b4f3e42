import numpy as np
import pytest

import semantics
from semantics import Corpus
from semantics.analysis.maps.layout import unevenness
from semantics.analysis.words.evidence import associates, pair_lines
from semantics.corpus.concordance import quotations
from semantics.corpus.language import content_words
from semantics.corpus.tokens import TokenOptions

SCENES = [
    "cat cats mouse mice tail whisker milk basket grin vanished paw",
    "tea cup cups butter bread spoon sugar table kettle cake plate",
    "judge jury witness trial verdict court slate oath clerk prisoner law",
]
EVERYWHERE = "the of and don't 1865 x look"


def book(language="en"):
    random = np.random.default_rng(0)
    sentences = [
        " ".join(random.choice(f"{scene} {EVERYWHERE}".split(), 10)).capitalize() + "."
        for scene in SCENES
        for _ in range(200)
    ]
    return Corpus.from_texts(" ".join(sentences), options=TokenOptions(language=language))


@pytest.fixture(scope="module")
def space():
    return semantics.build(book(), "topical", dimensions=3)


def test_neighbors_are_content_words_of_the_same_scene(space):
    assert set(space.neighbors("tea", 5)["word"]) < set(SCENES[1].split())
    assert {"the", "don't", "1865", "x"}.isdisjoint(space.neighbors("tea", 99)["word"])
    assert {"the", "don't"} < set(space.neighbors("tea", 99, function_words=True)["word"])
    assert "the" not in set(associates(space, "tea", 99)["context"])


def test_forms_count_as_one_and_are_found_after_saving(space, tmp_path):
    counts = space.corpus.word_counts
    assert space.counts[space.row("mouse")] == counts["mouse"] + counts["mice"]
    assert space.words[space.row("vanish")] == "vanished"  # its only form here
    space.save(tmp_path / "book.semantics")
    loaded = semantics.load(tmp_path / "book.semantics")
    assert loaded.neighbors("Mice").equals(space.neighbors("mouse"))


def test_a_lemma_is_quoted_in_all_its_forms(space):
    assert set(quotations(space.text, "mouse", 50)["word"].str.lower()) == {"mouse", "mice"}
    assert len(pair_lines(space, "cats", "mice")[""])


def test_regions_are_named_by_words_that_gather_in_parts_of_the_text(space):
    spread = unevenness(space)
    assert spread[space.row("look")] < 2 < 5 < spread[space.row("tea")]
    table = semantics.word_atlas(space)
    assert "the" not in set(table["word"])
    assert set(" · ".join(table["region"]).split(" · ")) <= set(" ".join(SCENES).split())
    assert "the" in set(semantics.word_atlas(space, function_words=True)["word"])


def test_a_language_with_no_dictionary_or_list_works():
    space = semantics.build(book("yi"), "topical", dimensions=3)
    assert set(space.neighbors("cats", 3)["word"]) < set(SCENES[0].split())
    assert "no dictionary" in space.recipe["notes"][0]


def test_textbook_methods_list_function_words_unless_asked():
    space = semantics.build(book(), "counts")
    assert "the" in set(space.neighbors("tea", 99)["word"])
    assert "the" not in set(space.neighbors("tea", 99, function_words=False)["word"])


@pytest.mark.parametrize(
    ("language", "text", "content"),
    [
        ("ru", "Отец и мать тотчас у сей двери, г. 1772", ["отец", "мать", "двери"]),
        ("hi", "मैं उसने घर क्यों गाय", ["घर", "गाय"]),
        ("en", "She won't say what they've won.", ["say", "won"]),
        ("zh", "山 的", ["山"]),
    ],
)
def test_content_words(language, text, content):
    corpus = Corpus.from_texts(text, options=TokenOptions(language=language))
    assert list(content_words(corpus)) == content


def test_lemmas_keep_contractions_whole():
    options = TokenOptions(language="en", lemmas=True)
    corpus = Corpus.from_texts("Cats don't bark, and it's true we'll purr.", options=options)
    assert {"cat", "don't", "it's", "we'll"} < set(corpus.words)
