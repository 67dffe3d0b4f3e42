import threading

import numpy as np
import pytest

import semantics
from semantics import Cancelled, Corpus, InputError
from semantics.models.methods import settings_for
from semantics.models.word2vec import batches, examples, merging, trainer

GENSIM = {"engine": "gensim", "threads": 1, "epochs": 20}
ENGINES = [
    ("skipgram", {}),
    ("cbow", {}),
    ("skipgram", GENSIM),
    ("cbow", GENSIM),
    ("skipgram", GENSIM | {"objective": "hierarchical"}),
    ("fasttext", GENSIM),
]


@pytest.fixture(scope="module")
def zipf():
    """Enough for eight threads: 20 topics of 30 words, among a few very frequent words."""
    random = np.random.default_rng(0)
    names = np.array([[f"t{t}w{w}" for w in range(30)] for t in range(20)])
    shares = 1 / np.arange(1, 31)
    topic = random.integers(20, size=(21_000, 1))
    words = names[topic, random.choice(30, (21_000, 8), p=shares / shares.sum())]
    common = random.choice(["the", "of", "a"], words.shape, p=[0.6, 0.3, 0.1])
    lines = np.where(random.random(words.shape) < 0.4, common, words).tolist()
    return Corpus.from_texts([" ".join(line) for line in lines])


@pytest.mark.parametrize(("method", "settings"), ENGINES)
def test_planted_topics_are_found_as_the_loss_falls(planted, topics, method, settings):
    space = semantics.build(planted, method, **settings)
    for nouns in topics.values():
        others = [noun for group in topics.values() if group is not nouns for noun in group]
        inside = min(space.similarity(nouns[0], noun) for noun in nouns[1:])
        assert inside > max(space.similarity(nouns[0], noun) for noun in others)
    losses = space.recipe["losses"]
    assert 20 <= len(losses) <= 100 and 0 < losses[-1] < losses[0]


@pytest.mark.parametrize("method", ["skipgram", "cbow"])
def test_quality_holds_on_any_number_of_threads(zipf, method, monkeypatch):
    monkeypatch.setattr("semantics.models.methods.processors", lambda: 8)
    settings = {"dimensions": 24, "epochs": 4, "subsample": 0, "learning_rate": 0.05}
    spaces = [semantics.build(zipf, method, threads=n, **settings) for n in (1, 2, 8)]
    topic = np.array([word.partition("w")[0] for word in spaces[0].words])
    for space in spaces:
        unit = space.unit(np.arange(len(topic)))
        nearest = np.argmax(unit @ unit.T - 9 * np.eye(len(topic)), axis=1)
        assert np.mean(topic[nearest] == topic) > 0.98
        assert np.mean(space.recipe["losses"][-10:]) == pytest.approx(
            np.mean(spaces[0].recipe["losses"][-10:]), rel=0.03
        )
    assert not np.array_equal(spaces[1].vectors, spaces[2].vectors)


@pytest.mark.parametrize("settings", [{"threads": 1}, {"threads": 3}, GENSIM])
def test_a_seed_repeats_the_vectors(zipf, settings):
    settings = settings | {"dimensions": 8, "epochs": 1}
    a, b, c = (semantics.build(zipf, "cbow", seed=seed, **settings) for seed in (1, 1, 2))
    np.testing.assert_array_equal(a.vectors, b.vectors)
    assert a.recipe["losses"] == b.recipe["losses"]
    assert not np.array_equal(a.vectors, c.vectors)


@pytest.mark.parametrize("engine", ["numba", "gensim"])
@pytest.mark.parametrize("negatives", [3, 13])
def test_the_loss_before_learning_is_that_of_coin_flips(zipf, engine, negatives):
    settings = {"learning_rate": 0.0001, "smoothing": 0, "epochs": 1, "subsample": 1e-4}
    space = semantics.build(zipf, "cbow", engine=engine, negatives=negatives, **settings)
    assert np.mean(space.recipe["losses"]) == pytest.approx((1 + negatives) * np.log(2), rel=0.01)


def test_both_engines_reach_the_same_loss(planted):
    settings = {"epochs": 10, "threads": 1, "subsample": 0}
    ours, theirs = (
        semantics.build(planted, "skipgram", engine=engine, **settings).recipe["losses"][-1]
        for engine in ("numba", "gensim")
    )
    assert ours == pytest.approx(theirs, rel=0.05)


def test_copies_add_up_unless_they_agree():
    blocks, needed = np.zeros((5, 6, 16), np.float32), np.ones((4, 6), bool)
    shared, copies, contested = blocks[0], blocks[1:], np.array([0, 2, 3, 5])
    copies[range(4), 0, range(4)] = 1  # four different changes
    copies[:, 1, 0] = 1  # the same change four times
    copies[:, 2, 15] = 1  # the same change, along the common direction
    copies[range(4), 3, range(4)], needed[[0, 2], 5] = 1, False  # two copies are stale
    shared[[1, 4]] = 7  # trained in place
    axes = np.eye(16, dtype=np.float32)[[15, 15]]
    merging.merge(blocks.reshape(-1, 16), contested, needed, axes, 0, 4)
    assert shared[0, :4].tolist() == [1, 1, 1, 1]
    assert shared[2, 0] == 1.5
    assert shared[3, 15] == 1
    assert shared[5, :4].tolist() == [0, 1, 0, 1]
    assert (shared[[1, 4]] == 7).all()


@pytest.mark.parametrize("cbow", [False, True])
@pytest.mark.parametrize("negatives", [2, 5, 7])
def test_a_thread_uses_no_vector_that_another_may_be_changing(cbow, negatives):
    """All such rows are made NaN, which would spread to whatever was computed from them."""
    corpus = Corpus.from_texts(["a a"] * 50 + [f"w{i} w{i + 1} w{i + 2}" for i in range(300)])
    size, random = len(corpus.words), np.random.default_rng(0)
    drawn = examples.examples_of(corpus, size, settings_for(corpus, "cbow", subsample=0), random)
    batch = batches.draw_batch(drawn, drawn.sentences[60:70], negatives, random)
    table = np.full((3 * 2 * size, 16), np.nan, np.float32)
    mine = np.flatnonzero(batch.needed)
    table[mine] = random.random((len(mine), 16)) / 10
    start, contested = table.copy(), mine[::2]

    rows = trainer._copy_rows(table, 1, contested, batch.needed)
    work = trainer.work_space(16, negatives)
    loss, predictions = trainer._learn(batch, drawn, cbow, negatives, 0.1, 0.1, table, rows, work)
    assert predictions >= 30 and np.isfinite(loss) and np.isfinite(table[rows[mine]]).all()
    assert (table[rows[mine]] != start[mine]).any(axis=1).all()  # each needed vector was trained
    assert (table[contested] == start[contested]).all() and (rows[contested] >= 4 * size).all()


@pytest.mark.parametrize("method", ["skipgram", "cbow"])
@pytest.mark.parametrize(("side", "twin", "other"), [("left", "b", "c"), ("right", "c", "b")])
def test_a_one_sided_vector_describes_that_side(method, side, twin, other):
    corpus = Corpus.from_texts(["p a x", "p b y", "q c x", "q d y"] * 30)
    space = semantics.build(corpus, method, side=side, window=1, subsample=0, epochs=30)
    assert space.similarity("a", twin) > 0.9 > space.similarity("a", other)


@pytest.mark.parametrize(
    ("distance", "weights"),
    [("flat", [1, 1, 1]), ("linear", [1, 2 / 3, 1 / 3]), ("harmonic", [1, 1 / 2, 1 / 3])],
)
def test_windows_are_weighted_and_stop_at_sentence_ends(monkeypatch, distance, weights):
    predictions = []
    record = trainer.Monitor.record

    def spy(self, done, loss, count, vectors):
        predictions.append(count)
        record(self, done, loss, count, vectors)

    monkeypatch.setattr(trainer.Monitor, "record", spy)
    corpus = Corpus.from_texts(["One two three four five. " * 2_000])
    semantics.build(corpus, "skipgram", window=3, distance=distance, subsample=0, epochs=1)
    assert sum(predictions) == pytest.approx(2_000 * 2 * np.dot(weights, [4, 3, 2]), rel=0.015)


def test_noise_and_subsampling_follow_their_formulas():
    corpus = Corpus.from_texts(["a " * 81 + "b " * 16 + "c d"])
    settings = settings_for(corpus, "skipgram", subsample=0.01)
    drawn = examples.examples_of(corpus, 3, settings, np.random.default_rng(0))
    shares = np.bincount(drawn.noise) / len(drawn.noise)
    np.testing.assert_allclose(shares, np.array([27, 8, 1]) / 36, atol=1e-4)
    assert drawn.keep.tolist() == pytest.approx([0.1221, 0.3087, 1], abs=1e-4)


@pytest.mark.parametrize("engine", ["numba", "gensim"])
def test_the_end_of_a_very_long_sentence_is_trained(engine):
    corpus = Corpus.from_texts(["a b " * 6_000 + "x y " * 200])
    assert len(corpus.sentences) == 1
    space = semantics.build(corpus, "skipgram", engine=engine, subsample=0, epochs=2, dimensions=50)
    assert np.linalg.norm(space.extras["word_vectors"][space.row("y")]) > 0.5


def test_the_vectors_to_keep(planted):
    def kept(choice):
        return semantics.build(planted, "skipgram", vectors=choice, epochs=2).vectors

    words, contexts = kept("word"), kept("context")
    assert not np.allclose(words, contexts)
    np.testing.assert_array_equal(kept("sum"), words + contexts)
    np.testing.assert_array_equal(kept("concatenation"), np.hstack([words, contexts]))


@pytest.mark.parametrize("settings", [{}, GENSIM])
def test_live_results_end_at_the_final_ones(planted, settings):
    seen = []

    def progress(done, step, **live):
        if live:
            seen.append((done, live))

    space = semantics.build(planted, "skipgram", watch="Tea ", progress=progress, **settings)
    assert [done for done, _ in seen] == sorted(done for done, _ in seen)
    assert 0 < len(seen[len(seen) // 2][1]["losses"]) < len(space.recipe["losses"])
    assert seen[-1][1]["losses"] == space.recipe["losses"]
    assert seen[-1][1]["neighbors"] == space.neighbors("tea", 8)["word"].tolist()


@pytest.mark.parametrize("engine", ["numba", "gensim"])
def test_cancel_stops_inside_the_first_epoch(zipf, engine):
    seen, before = [], set(threading.enumerate())

    def progress(done, step, **live):
        seen.append(done)
        if done > 0:
            raise Cancelled

    with pytest.raises(Cancelled):
        semantics.build(zipf, "skipgram", engine=engine, epochs=20, progress=progress)
    assert max(seen) < 1 / 20
    for thread in set(threading.enumerate()) - before:
        thread.join(20)
        assert not thread.is_alive()


@pytest.mark.parametrize(("method", "settings"), ENGINES)
@pytest.mark.parametrize("text", ["a b", "a a a a a a a a a a a b " * 20, "One. Two words. Three."])
def test_tiny_texts_give_finite_vectors(method, settings, text):
    space = semantics.build(Corpus.from_texts([text]), method, **settings | {"epochs": 5})
    assert np.isfinite(space.vectors).all() and np.isfinite(space.recipe["losses"]).all()


def test_a_word_with_no_context_has_no_direction():
    space = semantics.build(Corpus.from_texts(["Hello. The cat sat. The dog sat."]), "skipgram")
    assert [word for word, i in space.index.items() if not space.norms[i]] == ["hello"]


@pytest.mark.parametrize(
    ("method", "settings", "message"),
    [
        ("fasttext", {"engine": "numba"}, "needs the gensim engine"),
        ("cbow", {"engine": "numba", "objective": "hierarchical"}, "needs the gensim engine"),
        ("cbow", {"engine": "gensim", "side": "left"}, "look both ways"),
        ("cbow", {"engine": "gensim", "distance": "harmonic"}, "flat or linear"),
        ("cbow", {"objective": "hierarchical", "vectors": "sum"}, "no context vectors"),
        ("cbow", {"watch": "zebra"}, "“zebra” does not occur"),
        ("cbow", {"watch": "tea", "max_words": 3}, "not among the 3 words"),
        ("cbow", {"subsample": 1e-15, "epochs": 1}, "nothing to learn"),
        ("cbow", {"subsample": 1e-15, **GENSIM}, "nothing to learn"),
        ("skipgram", {"learning_rate": 0.5, "negatives": 50, "max_words": 20}, "blew up"),
    ],
)
def test_settings_that_cannot_work_say_why(planted, method, settings, message):
    with pytest.raises(InputError, match=message):
        semantics.build(planted, method, **settings)


def test_fasttext_makes_unseen_words_from_their_pieces_also_after_saving(planted, topics, tmp_path):
    semantics.build(planted, "fasttext", **GENSIM).save(tmp_path / "a.semantics")
    space = semantics.load(tmp_path / "a.semantics")
    assert "coffeee" not in space
    assert space.neighbors("Coffeee", 1)["word"].item() == "coffee"
    assert space.similarity("trucks", "bus") > space.similarity("trucks", "milk")
    assert {"<co", "<coffe", "ffee"} < dict(space.pieces("coffeee")).keys()
    assert "eee" not in dict(space.pieces("coffeee"))
    with pytest.raises(InputError, match="not in this model"):
        space.vector("жжж")


def test_subwords_are_gensims():
    from gensim.models import FastText

    from semantics.models.word2vec.gensim_engine import _subwords

    wv = FastText([["größer", "größte", "राजा", "राजाओं"]], min_count=1, bucket=500).wv
    space = semantics.Space(["x"], np.ones((1, 100), np.float32), extras=_subwords(wv))
    for word in ("größer", "राजा"):
        expected = wv.vectors_ngrams[wv.buckets_word[wv.key_to_index[word]]].mean(axis=0)
        np.testing.assert_allclose(space.vector(word), expected, atol=1e-7)
