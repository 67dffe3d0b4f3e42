import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge

import semantics
from semantics import Corpus, InputError, Space
from semantics.models import adapted
from semantics.models.adapted import unlike_base
from semantics.models.base import default_base

NEW = "The fur wampimuk tail paws. The barn wampimuk feeds runs. The cup tezvo pours glass."


@pytest.fixture(scope="module")
def news():
    return semantics.sample_corpus("lee")


def texts_of(corpus):
    return [corpus.text(i) for i in range(len(corpus.metadata))]


@pytest.mark.parametrize("kind", ["svd", "ppmi", "skipgram", "no text"])
def test_a_word_that_the_base_lacks_lands_among_its_kind(planted, topics, kind):
    base = semantics.build(planted, kind.replace("no text", "svd"))
    base.corpus = None if kind == "no text" else planted
    space = semantics.build(Corpus.from_texts([*texts_of(planted)[:6], NEW]), "adapted", base=base)
    for word, topic, other in [("wampimuk", "animal", "drink"), ("tezvo", "drink", "animal")]:
        near, far = ([space.similarity(word, w) for w in topics[t]] for t in (topic, other))
        assert min(near) > max(far)
    assert space.recipe["base"]["name"] == base.name
    assert any("lacks 2 of the words" in note for note in space.recipe["notes"])


def test_the_map_is_ridge_regression_and_can_leave_a_word_out():
    u, v = np.random.default_rng(0).normal(size=(2, 30, 4)).astype(np.float32)
    a, leverage = adapted._fit(u, v)
    assert_allclose(a - np.eye(4), Ridge(1, fit_intercept=False).fit(u, v - u).coef_.T, atol=1e-5)
    without = u[0] @ adapted._fit(u[1:], v[1:])[0]
    assert_allclose((u[0] @ a - leverage[0] * v[0]) / (1 - leverage[0]), without, atol=1e-5)


def test_the_text_gets_no_credit_for_the_base(news):
    """With the words shuffled the text knows nothing, whatever is mixed in."""
    words = np.random.default_rng(0).permutation(" ".join(texts_of(news)).split())
    mixed = semantics.build(Corpus.from_texts([" ".join(words)]), "adapted", mix=0.7)
    alone, own = adapted.from_text(mixed), mixed.extras["from_base"]
    assert np.sum(mixed.vectors * own, axis=1).mean() > 0.8
    assert abs(np.sum(alone.vectors * own, axis=1).mean()) < 0.02
    assert alone.recipe["settings"]["mix"] == 0 and alone.key != mixed.key
    assert adapted.from_text(alone) is alone


def test_a_use_is_the_sum_of_its_contexts_in_the_bases_space():
    corpus = Corpus.from_texts(["She played a concerto for ___ and orchestra in D minor."])
    base = default_base(corpus)
    nearest = base.ranked(base.scores(adapted.context_table(corpus, base).sum(axis=0)), 10)
    assert {"violin", "piano", "cello"} & set(nearest["word"])


def test_swapped_words_are_the_most_unlike(news):
    swap = {"minister": "fire", "fire": "minister"}
    texts = [
        re.sub(r"\b(minister|fire)\b", lambda m: swap[m[0]], t.lower()) for t in texts_of(news)
    ]
    before, after = (semantics.build(c, "adapted") for c in (news, Corpus.from_texts(texts)))
    assert not set(swap) & set(unlike_base(before, 50)["word"])
    assert set(swap) <= set(unlike_base(after, 10)["word"])


@pytest.mark.parametrize(
    ("method", "settings"), [("skipgram", {}), ("cbow", {}), ("cbow", {"engine": "gensim"})]
)
def test_fine_tuning_starts_at_the_base(planted, method, settings):
    base = semantics.ready_made()
    slow, usual = (
        semantics.build(planted, method, base=base, learning_rate=rate, **settings)
        for rate in (0.0001, None)
    )
    rows = [row for row, word in enumerate(slow.words) if word in base]
    start = base.unit([base.row(slow.words[row]) for row in rows])
    kept = [np.sum(space.unit(rows) * start, axis=1).mean() for space in (slow, usual)]
    assert kept[0] > 0.999 > kept[1] > 0.5
    assert usual.name.endswith(("fine-tuned", "fine-tuned, engine gensim"))


def test_fine_tuning_takes_any_model_and_any_width(planted, sparse_space):
    own = semantics.build(planted, "skipgram")
    again = semantics.build(planted, "skipgram", base=own, epochs=1)
    assert again.recipe["losses"][0] < 0.8 * own.recipe["losses"][0]  # its contexts came along
    for base, width in [(sparse_space, 5), (own, 4), (own, 30)]:
        space = semantics.build(planted, "cbow", base=base, dimensions=width, epochs=1)
        assert space.vectors.shape[1] == width
        assert space.similarity("tea", "wine") > space.similarity("tea", "bus")


def test_a_base_that_cannot_serve_is_refused(planted, dense_space):
    german = Corpus.from_texts(["Der Hund schläft im Garten, und die Katze sitzt auf dem Dach."])
    stranger = Space(["der", "die"], np.eye(2, dtype=np.float32), name="Klein")
    for corpus, method, base, message in [
        (german, "adapted", None, "for the language “en”, and this text is in “de”"),
        (planted, "adapted", stranger, "“Klein” knows only 0%"),
        (planted, "svd", dense_space, "Use one of: skipgram, cbow, adapted"),
        (planted, "cbow", "wikipedia", "must be a model"),
    ]:
        with pytest.raises(InputError, match=message):
            semantics.build(corpus, method, base=base)
    with pytest.raises(InputError, match="needs an adapted model"):
        unlike_base(dense_space)
