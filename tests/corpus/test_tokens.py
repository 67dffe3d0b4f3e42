import string
import unicodedata
from collections import Counter
from itertools import pairwise

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import semantics
from semantics import Corpus, InputError
from semantics.analysis.words import arithmetic
from semantics.corpus import stream
from semantics.corpus.sentences import _prepared
from semantics.corpus.tokens import TokenOptions, tokenize


def sentences(text, **options):
    corpus = Corpus.from_texts([text], options=TokenOptions(**options))
    return [" ".join(corpus.tokens(i)) for i in range(len(corpus.sentences))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don’t stop, don't!", ["don't", "stop", "don't"]),
        (unicodedata.normalize("NFD", "Café naïve"), ["café", "naïve"]),
        ("ﬁne oﬃce hy\u00adphen ＡＢＣ", ["fine", "office", "hyphen", "abc"]),
        ("_very_ well-known 3.14 new_york", ["very", "well-known", "3.14", "new_york"]),
        ("मैं किताब पढ़ता हूँ।", ["मैं", "किताब", unicodedata.normalize("NFC", "पढ़ता"), "हूँ"]),
        ("كَتَبَ الولد", ["كتب", "الولد"]),
        ("שָׁלוֹם за́мок мой ёж ѓавол", ["שלום", "замок", "мой", "ёж", "ѓавол"]),
        ("See https://x.example/a?b=3, www.Tea.org or Al.Bo@x.org.", ["see", "or"]),
        ("#DeepLearning 😍😍 👩‍🔬 @al_b © • ➢", ["deeplearning", "😍", "😍", "👩‍🔬", "al_b"]),
        ("我们喜欢学习", ["我们", "喜欢", "学习"]),
        ("ฉันดื่มน้ำ", ["ฉัน", "ดื่ม", "น้ำ"]),
        ("İstanbul Straße", ["istanbul", "straße"]),
    ],
)
def test_words_in_any_script_and_spelling(text, expected):
    assert tokenize(text) == expected
    assert " ".join(sentences(text)).split() == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The cat sat\non the mat. It slept.", ["the cat sat on the mat", "it slept"]),
        ("One two\r\nthree.\rFour.", ["one two three", "four"]),
        ("A title\n\nThe text.", ["a title", "the text"]),
        ("cats purr\ndogs bark", ["cats purr", "dogs bark"]),
        ("the cat sat. the dog ran.", ["the cat sat", "the dog ran"]),
        (
            "Dr. Li met J. Doe, e.g. here. So did I. Go!",
            ["dr li met j doe e.g here", "so did i", "go"],
        ),
        ("I got an A. She got a B.", ["i got an a", "she got a b"]),
        ("In the U.S. It is J. K. Doe's.", ["in the u.s", "it is j k doe's"]),
        ("Dogs bark.Cats meow!I use node.js.", ["dogs bark", "cats meow", "i use node.js"]),
        ("Он спит.Она нет.", ["он спит", "она нет"]),
        ("“Stop!” He did.", ["stop", "he did"]),
        ("我们学\n习。你好！", ["我们 学习", "你好"]),
        ("Title\n" + "word " * 50 + "end.", ["title", "word " * 50 + "end"]),
    ],
)
def test_sentence_ends(text, expected):
    assert sentences(text) == expected


def test_options():
    text = "The 2 cats, of Rome."
    assert sentences(text, lowercase=False, punctuation=True) == ["The 2 cats , of Rome ."]
    assert sentences(text, numbers="drop") == ["the cats of rome"]
    assert sentences(text, numbers="merge") == ["the <num> cats of rome"]
    assert sentences(text, stop_words=["THE", "of"], lowercase=False) == ["2 cats Rome"]
    assert sentences("A b! The. C.", markers=True, stop_words=["the"]) == [
        "<s> a b </s>",
        "<s> c </s>",
    ]


def test_phrases_are_joined_and_found():
    text = " ".join(f"{a} New York {b}." for a, b in zip("abcdef", "ghijkl", strict=True))
    corpus = Corpus.from_texts([text], options=TokenOptions(phrases=True))
    assert corpus.word_counts["new_york"] == 6
    space = semantics.build(corpus, "counts")
    assert space.words[space.row("New York")] == "new_york"
    assert semantics.concordance(corpus, "new york")["word"].tolist() == ["New York"] * 6


@pytest.mark.parametrize("sign", string.punctuation)
def test_no_sign_around_a_word_changes_its_tokens_on_the_fast_path(sign):
    text = " ".join(f"{sign}{word} {word}{sign}" for word in ["a", "1", "_b_", "C#", "c++", "e-"])
    options = TokenOptions(language="fr")
    assert Corpus.from_texts(text, options=options).word_counts.to_dict() == Counter(
        tokenize(text, options)
    )


@pytest.mark.parametrize("language", ["en", "fr", "tr", "ru", "la", "el"])
@pytest.mark.parametrize("lowercase", [True, False])
def test_every_letter_has_the_same_tokens_on_the_fast_path(language, lowercase):
    letters = [chr(code) for code in [*range(0xA1, 0x700), *range(0x1E00, 0x2000)]]
    text = " ".join(f"{c} a{c}Σ ({c}'{c}) ж{c}\u0301," for c in letters)
    options = TokenOptions(language=language, lowercase=lowercase)
    corpus = Corpus.from_texts(text, options=options)
    assert [corpus.words[i] for i in corpus.ids] == tokenize(_prepared(text).decode(), options)


@given(
    st.lists(st.text("ab É'.!,_-+#*&1@\0\x1e\n\t é", max_size=60), min_size=1, max_size=6),
    st.booleans(),
)
def test_the_fast_path_equals_tokenizing_each_text(texts, punctuation):
    options = TokenOptions(punctuation=punctuation, language="en")
    expected = [tokenize(_prepared(text).decode(), options) for text in texts]
    assume(any(expected))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(stream, "_BATCH", 3)
        corpus = Corpus.from_texts(texts, options=options)
        for module in ("sentences", "stream"):
            patch.setattr(f"semantics.corpus.{module}.SHORT_BYTES", 0)
        compiled = Corpus.from_texts(texts, options=options)
    assert compiled.sentences == corpus.sentences and compiled.words == corpus.words
    for field in ("ids", "sentence_starts", "document_starts"):
        assert getattr(compiled, field).tolist() == getattr(corpus, field).tolist()
    starts = corpus.document_token_starts
    found = [[corpus.words[i] for i in corpus.ids[a:b]] for a, b in pairwise(starts)]
    assert found == expected
    assert corpus.word_counts.to_dict() == Counter(word for words in expected for word in words)
    assert corpus.word_counts.is_monotonic_decreasing


def test_texts_may_be_a_column_of_pandas_or_arrow():
    for texts in (
        pd.Series(["A b.", "", "C."], [7, 8, 9]),
        pa.chunked_array([["A b."], ["", "C."]]),
    ):
        assert Corpus.from_texts(texts).document_token_starts.tolist() == [0, 2, 2, 3]


def test_no_token_is_lost_from_a_long_line():
    assert len(Corpus.from_texts(["a b " * 60_000]).ids) == 120_000


@pytest.mark.parametrize("texts", [[], [""], [" \n"], ["?!"]])
def test_no_words_is_an_input_error(texts):
    with pytest.raises(InputError, match=r"no text|no words"):
        Corpus.from_texts(texts)


def test_select_and_group():
    metadata = pd.DataFrame(
        {"name": list("123"), "who": list("aba"), "age": [5, 7, 5], "n": [1, 2, 3]}
    )
    corpus = Corpus.from_texts(["One two.", "Three.", "Two four."], metadata)
    assert corpus.select([2, 2]).word_counts.to_dict() == {"two": 2, "four": 2}
    grouped = corpus.grouped("who")
    assert [grouped.text(i) for i in range(2)] == ["One two. Two four.", "Three."]
    assert grouped.metadata.to_dict("list") == {
        "name": ["a", "b"],
        "who": ["a", "b"],
        "age": [5, 7],
    }


def test_concordance_shows_the_text_as_written():
    corpus = Corpus.from_texts(["The King met a king's kingly king, twice."])
    lines = semantics.concordance(corpus, "KING ")
    assert lines.iloc[:, :3].to_numpy().tolist() == [
        ["The", "King", "met a king's kingly king, twice."],
        ["The King met a king's kingly", "king", ", twice."],
    ]


def test_samples():
    assert len(semantics.sample_corpus("lee").metadata) == 300
    addresses = semantics.sample_corpus("sotu").metadata
    assert addresses["name"].is_unique
    assert addresses.loc[0, ["year", "president"]].tolist() == [1790, "Washington"]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "SARS-CoV-2, e‑mail, C++/C# and R&D", "sars-cov-2 e-mail c++ c# and r&d"),
        ("en", "no--yes no—yes no–yes no - yes no- -yes", "no yes " * 5),
        (
            "en",
            "1914-1918 issue#4 a+b salt&pepper *very* 2*3",
            "1914 1918 issue 4 a b salt pepper very 2 3",
        ),
        ("en", "said-and left-she rock-and-roll", "said and left she rock-and-roll"),
        ("de", "Lehrer*innen, Kund:innen", "lehrer*innen kund:innen"),
        ("fr", "A-t-il l'arc-en-ciel, ami⋅e⋅s ami·e·s", "a t il l' arc-en-ciel ami·e·s ami·e·s"),
        ("zh", "北京-上海", "北京 上海"),
    ],
)
def test_terms_stay_whole_and_dashes_separate(language, text, expected):
    assert tokenize(text, TokenOptions(language=language)) == expected.split()
    assert " ".join(sentences(text, language=language)).split() == expected.split()


def test_terms_in_queries_and_sums():
    text = (
        "Hot ice and cream. Lehrer*innen, Lehrerinnen and C++ had COVID-19. A well-\nknown co-op."
    )
    corpus = semantics.read_corpus(semantics.File("a.txt", text.encode()))
    space = semantics.build(corpus, "counts", min_count=1)
    assert "well-known" in corpus.words
    assert space.terms("ice-cream") == ["ice", "cream"]
    assert space.terms("co-*") == ["co-op"]
    assert sorted(space.terms("lehrer*")) == ["lehrer*innen", "lehrerinnen"]
    assert semantics.concordance(corpus, "Lehrer*innen")["word"].tolist() == ["Lehrer*innen"]
    found = arithmetic.parse("(COVID-19 + C++) - ice-cream", space.index)
    assert found.terms == [(1, "COVID-19"), (1, "C++"), (-1, "ice-cream")]
