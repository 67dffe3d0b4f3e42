import io
import pickle
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import semantics
from semantics import InputError, libraries, limits
from semantics.contextual import encoder as base
from semantics.contextual import network
from semantics.contextual.bilm import BiLM
from semantics.contextual.network import SPECIAL, Vocabulary, token_vectors
from semantics.contextual.training import untrained
from semantics.paths import DATA

neural = pytest.mark.skipif(
    bool(libraries.missing(*libraries.NEURAL)), reason="needs JAX, from the neural extra"
)
DRAMA = ["Her", "first", "play", "opened", "downtown", "."]
GAME = ["The", "children", "play", "a", "game", "."]


@pytest.fixture(scope="module")
def encoder():
    return semantics.load_encoder()


@pytest.fixture(scope="module")
def tiny(planted):
    return untrained(planted, size=8)


def test_lstm_follows_the_textbook_equations():
    weights = {
        "forward.input": np.array([[0.1, 0.2, 0.3, 0.4]]),
        "forward.state": np.array([[0.5, 0.6, 0.7, 0.8]]),
        "forward.bias": np.array([0.0, 1.0, 0.0, 0.0]),
    }
    h = c = 0.0
    expected = []
    for x in (1.0, -2.0):
        z = np.array([0.1 * x + 0.5 * h, 0.2 * x + 0.6 * h + 1, 0.3 * x + 0.7 * h])
        i, f, o = 1 / (1 + np.exp(-z))
        c = f * c + i * np.tanh(0.4 * x + 0.8 * h)
        expected.append(h := o * np.tanh(c))
    inputs, inside = np.array([1.0, -2, 1]).reshape(3, 1, 1), np.array([[1.0], [1], [0]])
    found = network.lstm(weights, "forward", inputs, inside, network.NUMPY)
    np.testing.assert_allclose(found.ravel(), [*expected, expected[0]])  # a boundary wipes memory


def test_only_layer_zero_ignores_the_sentence(encoder):
    a, b = encoder.encode(DRAMA), encoder.encode(GAME)
    assert a.shape == (3, 6, 384)
    np.testing.assert_array_equal(a[0, 2], b[0, 2])
    assert all(np.abs(a[layer, 2] - b[layer, 2]).max() > 0.1 for layer in (1, 2))


def test_the_layers_are_the_networks_own_in_saved_models_too(encoder, tiny):
    tiny.save(file := io.BytesIO())
    for model in (encoder, BiLM.load(file)):
        tokens = token_vectors(model.tokens, model.vocabulary.rows([SPECIAL[0], *GAME, SPECIAL[0]]))
        inside = np.float32([0, *[1] * len(GAME), 0])[:, None]
        halves = [
            network.layers(model.weights, way, tokens[:, None], inside)
            for way in network.DIRECTIONS
        ]
        expected = np.concatenate(halves, axis=-1)[:, 1:-1, 0]
        np.testing.assert_allclose(model.encode(GAME), expected, atol=1e-5)


def test_the_untrained_control_shares_only_layer_zero(encoder):
    trained, control = encoder.encode(GAME), encoder.untrained().encode(GAME)
    np.testing.assert_array_equal(trained[0], control[0])
    cosines = (base.unit(trained) * base.unit(control)).sum(axis=-1)
    assert np.abs(cosines[1:]).max() < 0.3
    assert encoder.untrained().key != encoder.key


def test_surrounding_words_by_hand(tiny):
    # The vectors cancel out, so centering leaves them as they are. Every word has a share of 1/4.
    vocabulary = Vocabulary(["east", "west", "north", "south"], buckets=1)
    vectors = np.float32([[1, 0], [-1, 0], [0, 1], [0, -1]])
    model = replace(tiny, vocabulary=vocabulary, outputs=vectors, prior=np.log([0.25] * 4))
    found = model.surroundings.encode_batch([["east", "north", "west", "east"]])[0][0, 0]
    rarity = 0.001 / 0.251
    np.testing.assert_allclose(found, rarity * np.array([np.exp(3) - np.exp(-3), 1]), rtol=1e-5)


def test_surrounding_words_reach_a_worker(tiny):
    built_in = semantics.load_encoder("surroundings")
    assert len(pickle.dumps(built_in)) < 1_000
    for sums in (built_in, tiny.surroundings):
        again = pickle.loads(pickle.dumps(sums))
        np.testing.assert_array_equal(again.encode(GAME), sums.encode(GAME))


def test_each_direction_sees_only_its_own_side(encoder):
    a, b = encoder.encode(GAME), encoder.encode([*GAME[:3], "the", "piano", "."])
    np.testing.assert_allclose(a[:, :3, :192], b[:, :3, :192], atol=1e-6)
    assert np.abs(a[1:, :3, 192:] - b[1:, :3, 192:]).max() > 0.1
    one, other = (encoder.predict([*GAME[:2], word, *GAME[3:]], 2) for word in ("play", "eat"))
    assert one.query("rank <= 10")["word"].tolist() == other.query("rank <= 10")["word"].tolist()


@given(st.lists(st.lists(st.text(max_size=6), min_size=1, max_size=6), min_size=1, max_size=4))
def test_a_batch_equals_single_sentences(tiny, sentences):
    together = tiny.encode_at(sentences, [range(len(s)) for s in sentences])
    alone = np.concatenate([tiny.encode_batch([s])[0] for s in sentences], axis=1)
    np.testing.assert_allclose(together, alone, atol=1e-5, equal_nan=False)


def test_unseen_words_get_vectors_from_their_spelling(encoder):
    words = ["blorfingly", "snarpingly", "blorfations"]
    assert not any(word in encoder.vocabulary.index for word in words)
    adverb, other, noun = encoder.encode(words)[0]
    assert other @ adverb > other @ noun


def test_perplexity_agrees_with_the_predictions(tiny):
    tokens = ["the", "cup", "tea", "zzz"]
    steps = [tiny.predict([*tokens, "(sentence boundary)"], i, n=999) for i in range(5)]
    forward = [table[table["direction"] == "forward"] for table in steps]
    assert forward[0]["probability"].sum() == pytest.approx(1, abs=1e-5)
    chances = [table.loc[table["actual"], "probability"].item() for table in forward]
    found = tiny.perplexity([tokens])
    assert found.forward == pytest.approx(np.prod(chances) ** -0.2, rel=1e-4)
    ids = [tiny.vocabulary.index[word] for word in tokens[:3]] + [1, 0]
    assert found.unigram == pytest.approx(np.exp(-tiny.prior[ids].mean()), rel=1e-4)


def test_the_shipped_model_is_small_and_knows_english(encoder):
    assert (DATA / "context" / "bilm.npz").stat().st_size <= 20_000_000
    news = semantics.sample_corpus("lee", punctuation=True)
    found = encoder.perplexity([news.tokens(i) for i in range(20)])
    assert max(found.forward, found.backward) < found.unigram / 3
    control = encoder.untrained().perplexity([news.tokens(i) for i in range(5)])
    assert min(control.forward, control.backward) > control.unigram
    guesses = encoder.predict(["He", "lives", "in", "the", "United", "States", "."], 5, n=2)
    assert "states" in guesses.query("direction == 'forward' and rank <= 2")["word"].tolist()


@pytest.mark.parametrize(
    ("tokens", "message"),
    [
        ([], "no words"),
        ("The play", "list of words"),
        ([1], "list of"),
        (["a"] * 251, "251 tokens"),
    ],
)
def test_bad_sentences_are_refused(encoder, tokens, message):
    with pytest.raises(InputError, match=message):
        encoder.encode(tokens)


@pytest.mark.parametrize(
    "text",
    [
        "Die Kinder spielen heute Nachmittag im Garten",
        "Le chat dort sur la table de la cuisine",
        "Los niños juegan en el parque por la tarde",
        "Дети играют",
        "孩子 在 公园 玩",
    ],
)
def test_other_languages_get_a_message(encoder, text):
    with pytest.warns(UserWarning, match="language that the model never saw"):
        assert np.isfinite(encoder.encode(text.split())).all()


@pytest.mark.parametrize(
    "text", ["Zebras munch juicy kumquats", "Mitochondria synthesize ATP via chemiosmosis", "Ada"]
)
def test_rare_english_words_get_none(encoder, text):
    assert not encoder.doubt([text.split()])


def test_a_saved_model_opens_again(tiny, tmp_path):
    tiny.save(tmp_path / "mine.npz")
    again = semantics.load_encoder(tmp_path / "mine.npz")
    np.testing.assert_allclose(again.encode(["tea"]), tiny.encode(["tea"]), atol=0.03)


def test_damaged_files_are_refused(tiny, monkeypatch):
    tiny.save(whole := io.BytesIO())
    arrays = dict(np.load(io.BytesIO(whole.getvalue())))
    damaged = [b"", b"text", whole.getvalue()[:-200]]
    for change in ({"prior": arrays["prior"][1:]}, {"prior": arrays["prior"] * np.nan},
                   {"about": np.array([{}], object)}):  # fmt: skip
        np.savez(file := io.BytesIO(), **arrays | change)
        damaged.append(file.getvalue())
    for data in damaged:
        with pytest.raises(InputError, match="not a language model"):
            BiLM.load(io.BytesIO(data))
    monkeypatch.setattr(limits, "ENCODER_BYTES", 1_000)
    with pytest.raises(InputError, match="larger than"):
        BiLM.load(whole)


def test_inference_needs_no_neural_library():
    code = """import sys, semantics
semantics.load_encoder().encode(["The", "play"])
assert not {"jax", "optax", "onnxruntime", "scipy", "requests"} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", code], check=True, cwd=DATA.parent)


def test_without_the_extra_the_message_names_the_library(planted, monkeypatch):
    monkeypatch.setitem(sys.modules, "jax", None)
    with pytest.raises(InputError, match="jax, which is not installed"):
        semantics.train_encoder(planted)


@neural
def test_jax_computes_what_numpy_does(tiny):
    from semantics.contextual.optimizer import JAX

    tokens = np.random.default_rng(0).normal(size=(5, 2, 8)).astype(np.float32)
    inside = np.float32([[0, 0], [1, 1], [1, 0], [1, 1], [0, 1]])
    ours, theirs = (
        network.layers(tiny.weights, "backward", tokens, inside, b) for b in (network.NUMPY, JAX)
    )
    np.testing.assert_allclose(ours, theirs, atol=1e-5)


@neural
def test_sampled_rivals_estimate_the_whole_sum():
    from semantics.contextual.optimizer import sample_rivals

    random, prior = np.random.default_rng(0), -np.log(np.arange(1, 3001))
    draws = [sample_rivals(prior, random) for _ in range(100)]
    assert np.mean([np.exp(-chance).sum() for _, chance in draws]) == pytest.approx(3000, rel=0.02)


@neural
def test_training_learns_planted_topics(planted, topics):
    model = semantics.train_encoder(planted, fine_tune=False, epochs=8, minutes=60)
    assert "tea" not in str(model.recipe)  # no sentence of the text
    found = model.recipe["perplexity"]
    assert max(found["forward"], found["backward"]) < found["unigram"] / 2
    guesses = model.predict(["the", "cup", "tea", "sips", "warm", "."], 2, n=6)
    best = guesses.query("direction == 'forward' and rank <= 6")["word"]
    assert set(best) == set(topics["drink"])


@neural
def test_training_can_be_cancelled_and_refuses_unfit_text(planted):
    def cancel(done, step, **live):
        if "losses" in live:
            raise semantics.Cancelled

    with pytest.raises(semantics.Cancelled):
        semantics.train_encoder(planted, fine_tune=False, progress=cancel)
    with pytest.raises(InputError, match="at least 1,000"):
        semantics.train_encoder(semantics.sample_corpus("pets"))
    with pytest.raises(InputError, match="Train a new model"):
        semantics.train_encoder(semantics.Corpus.from_texts(["Дети играют в парке."] * 300))


@neural
def test_fine_tuning_helps_and_leaves_the_built_in_model_alone(encoder, planted):
    before = encoder.encode(GAME)
    recipe = semantics.train_encoder(planted, epochs=2, minutes=60).recipe
    assert recipe["perplexity"]["forward"] < recipe["perplexity_before"]["forward"] / 2
    np.testing.assert_array_equal(encoder.encode(GAME), before)
