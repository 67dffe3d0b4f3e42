import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semantics import Corpus, InputError
from semantics.corpus import concordance as c
from semantics.corpus.tokens import TokenOptions, tokenize


def test_windows_stop_at_sentence_ends_and_uses_can_be_narrowed():
    corpus = Corpus.from_texts(["Red cat sat. Cat ran.", "Big red old cat."])
    places = c.positions(corpus, "cat")
    near = c.around(corpus, places, c.window(1))
    assert np.array([*corpus.words, "-"])[near].tolist() == [
        ["red", "sat"],
        ["-", "ran"],
        ["old", "-"],
    ]
    assert c.within(corpus, places, [1]).tolist() == [8]


def test_a_star_stands_for_any_letters_and_lines_sort_by_context():
    corpus = Corpus.from_texts(["Zeal honours all. My Honour bleeds.", "A dishonoured crown."])
    assert c.concordance(corpus, "Honour*")["word"].tolist() == ["honours", "Honour"]
    assert c.concordance(corpus, "*our*", order="left")["left"].tolist() == ["A", "My", "Zeal"]
    assert c.concordance(corpus, "*our*", order="right")["right"].str[0].tolist() == list("abc")
    assert c.concordance(corpus, "my hon*")["word"].tolist() == ["My Honour"]
    assert c.concordance(corpus, "*our*", None, documents=[1])["word"].tolist() == ["dishonoured"]
    assert c.concordance(corpus, "crown zeal", order="left").empty
    assert c.dispersion(corpus, c.positions(corpus, "honour*"), 3)["uses"].tolist() == [1, 1, 0]
    with pytest.raises(InputError, match="No word here fits"):
        c.positions(corpus, "x[*")


@given(
    st.lists(
        st.sampled_from(["The", "cat", "7", ",", "l'eau_x", "İ", "我们喜欢", "a@b.c", "."]),
        max_size=20,
    ),
    st.fixed_dictionaries({"markers": st.booleans(), "punctuation": st.booleans()}),
)
def test_every_token_is_found_where_it_is_written(words, options):
    options = TokenOptions(language="fr", numbers="merge", stop_words=["the"], **options)
    corpus = Corpus.from_texts([" ".join(["cat", *words])], options=options)
    shown = c.lines(corpus, np.arange(len(corpus.ids)))["word"]
    for word, written in zip(np.array(corpus.words)[corpus.ids], shown, strict=True):
        assert written == word or tokenize(written, options) == [word]
