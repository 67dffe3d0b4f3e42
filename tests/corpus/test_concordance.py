import numpy as np

from semantics import Corpus
from semantics.corpus import concordance as c


def test_windows_stop_at_sentence_ends_and_uses_can_be_narrowed():
    corpus = Corpus.from_texts(["Red cat sat. Cat ran.", "Big red old cat."])
    places = c.positions(corpus, "cat")
    near = c.around(corpus, places, c.window(1))
    assert np.array([*corpus.words, "-"])[near].tolist() == [
        ["red", "sat"],
        ["-", "ran"],
        ["old", "-"],
    ]
    assert c.meeting(corpus, places, "Red", 1).tolist() == [1]
    assert c.meeting(corpus, places, "Red", 2).tolist() == [1, 8]
    assert c.within(corpus, places, [1]).tolist() == [8]
