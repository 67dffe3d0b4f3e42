import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import semantics
from pages.views.learn.counting import clue_frames
from semantics import InputError
from semantics.lessons.tables import count_table
from semantics.lessons.windows import guess_word, puzzle_words, short_sentences, tally, toy_corpus

SENTENCES = st.lists(st.lists(st.sampled_from("abcde"), min_size=1, max_size=7), max_size=4)


@given(SENTENCES, st.sampled_from([None, 1, 2, 5]), st.booleans())
def test_the_walk_ends_on_the_real_models_counts(sentences, reach, markers):
    assume(any(len(set(words)) > 1 for words in sentences))
    corpus = toy_corpus("\n".join(map(" ".join, sentences)), markers=markers)
    settings = {"window": reach} if reach else {"contexts": "sentences"}
    space = semantics.build(corpus, "counts", **settings)
    table = count_table(space, corpus.words, space.contexts)
    *_, (_, walked, _) = tally(corpus, table, reach)
    assert walked.equals(table)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" ", "no text"),
        ("one\ntwo", "has a context"),
        ("a a a", "has a context"),
        ("a b " * 76, "152 words"),
    ],
)
def test_unfit_text_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        toy_corpus(text)


@pytest.mark.parametrize("text", ["我喜欢喝茶。他喜欢喝咖啡。", " ".join(map(str, range(900)))])
def test_any_corpus_gives_sentences_that_fit(text):
    corpus = semantics.Corpus.from_texts([text])
    assert set(toy_corpus(short_sentences(corpus)).words) <= set(corpus.words)


def test_the_unknown_drink_is_guessed_and_never_shown():
    counts = semantics.build(semantics.sample_corpus("drinks"), "counts", window=2)
    assert puzzle_words(counts)[0] == "tezvo"
    puzzle = guess_word(counts, "tezvo")
    assert len(puzzle.clues) == 4
    assert set(puzzle.guesses.query("clues == 4")["word"].head(2)) == {"beer", "wine"}
    assert "tezvo" not in "".join(clue_frames(puzzle, None))
    assert "tezvo" in clue_frames(puzzle, "tezvo")[0]
    # With every clue in, the guesses are the real PPMI model's neighbors.
    neighbors = semantics.build(counts, "ppmi").neighbors("tezvo", 5)["similarity"]
    assert puzzle.guesses["similarity"].tail(5).tolist() == pytest.approx(list(neighbors), abs=1e-5)
