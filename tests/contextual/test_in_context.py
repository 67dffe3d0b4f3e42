from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import semantics
from benchmarks.context import triplet_scores
from semantics import InputError
from semantics.analysis.clusters.senses import corpus_uses, nearest_uses
from semantics.contextual import classifiers, in_context, probes, tagged
from semantics.contextual.encoder import SURROUNDING
from semantics.files.unpack import File

SENSES = pd.read_csv(tagged.BUILT_IN_SENSES, sep="\t")
PLAY = SENSES[SENSES["word"] == "play"]


@pytest.fixture(scope="module")
def encoder():
    return semantics.load_encoder()


def planted_layers(telling):
    """Three layers of noise, of which one also holds the label."""
    random = np.random.default_rng(0)
    labels = random.integers(3, size=300)
    vectors = random.normal(size=(3, 300, 10))
    vectors[telling] += 2 * np.eye(10)[labels]
    return in_context.unit(vectors.astype(np.float32)), labels


def test_the_mix_by_hand():
    layers = np.array([[[3.0, 4]], [[0, 10]]])
    np.testing.assert_allclose(in_context.mix(layers, [3, 1]), [[0.45, 0.85]])
    for lambdas in ([0, 0], [1], [1, -1], [1, np.nan]):
        with pytest.raises(InputError, match="λ"):
            in_context.mix(layers, lambdas)


def test_two_senses_of_play(encoder):
    sentences = PLAY["sentence"].iloc[8:20].tolist()  # six of each sense
    table = semantics.word_in_context(encoder, "Play", sentences, [0, 1, 0])
    pairs, chance = table.iloc[:-1], table.iloc[-1]
    first, second = np.triu_indices(12, 1)
    same = (first < 6) == (second < 6)
    assert (pairs["Layer 0"] == 1).all()
    for layer in ("Layer 1", "Layer 2"):
        assert pairs[layer].max() < 0.99
        assert pairs[layer][same].mean() - 0.05 > pairs[layer][~same].mean() > chance[layer]
    np.testing.assert_allclose(table["Mix"], table["Layer 1"], atol=1e-4)
    uses = in_context.typed_uses("play", sentences)
    a, b = (encoder.encode(tokens)[2, at[0]] for tokens, at in uses[:2])
    assert table["Layer 2"][0] == pytest.approx(a @ b / np.sqrt((a @ a) * (b @ b)), abs=1e-4)


def test_surrounding_words_tell_senses_apart_and_noise_does_not(encoder):
    noise = np.random.default_rng(0).normal(size=encoder.outputs.shape).astype(np.float32)
    real, control = (
        triplet_scores(model.surroundings, "tuning")["Mix"]
        for model in (encoder, replace(encoder, outputs=noise))
    )
    assert real > 0.8 > 0.65 > control


def test_the_surrounding_words_are_no_part_of_the_layers_or_the_mix(encoder):
    shuffled = replace(encoder, outputs=encoder.outputs[::-1])
    a, b = (
        semantics.word_in_context(model, "play", PLAY["sentence"][:3].tolist())
        for model in (encoder, shuffled)
    )
    assert a.columns[(a != b).any()].tolist() == [SURROUNDING]


@pytest.mark.parametrize(("second", "nearest"), [(0.79, [2, 3]), (0.75, [2])])
def test_a_small_gap_is_a_near_tie(second, nearest):
    table = pd.DataFrame({"first": ["1", "1", "2", "random"], "Mix": [0.8, second, 0.3, 0.1]})
    assert in_context.nearest_of_each(table) == [nearest, [1], [1]]


def test_an_inflection_stands_for_its_word():
    uses = in_context.typed_uses("Bank", ["Banks lend.", "The bank's doors", "Banks, a bank"])
    assert [tokens[at[0]] for tokens, at in uses] == ["banks", "bank's", "bank"]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("Immigra*", ["immigrants", "immigration"]),
        ("New York", ["new york"]),
        ("hatter, queen, zebr*", ["queen", "hatter"]),
    ],
)
def test_a_typed_sentence_is_searched_like_a_corpus(query, found):
    sentence = "The Queen met new immigrants in New York, and the Hatter spoke of immigration."
    uses = in_context.typed_uses(query, [sentence])
    assert [" ".join(tokens[i] for i in at) for tokens, at in uses] == found


def test_a_phrase_is_the_mean_of_its_words(encoder):
    corpus = semantics.Corpus.from_texts(["We love New York now"])
    whole = encoder.encode(["we", "love", "new", "york", "now"])
    vectors = corpus_uses(encoder, corpus, "new york").vectors
    np.testing.assert_allclose(vectors[:, 0], whole[:, 2:4].mean(axis=1), atol=1e-5)


@pytest.mark.parametrize(
    ("word", "sentences", "message"),
    [
        ("play", ["We play.", "She sings."], "not in the sentence “She sings.”"),
        ("play", ["We play."], "at least two"),
        (" ", ["a play"] * 2, "Type a word"),
        ("play", ["play " * 13], "13 times"),
        ("play", ["play" + " on" * 300], "301 tokens"),
    ],
)
def test_unfit_sentences(encoder, word, sentences, message):
    with pytest.raises(InputError, match=message):
        semantics.word_in_context(encoder, word, sentences)


def test_corpus_uses_fall_into_senses(encoder):
    corpus = semantics.Corpus.from_texts(
        PLAY["sentence"].tolist(), PLAY[["sense"]].set_axis(["name"], axis=1)
    )
    table = semantics.contextual_senses(encoder, corpus, "play", 2)
    assert pd.crosstab(table["group"], table["document"]).max(axis=1).sum() >= 25
    uses = corpus_uses(encoder, corpus, "play")
    near = nearest_uses(encoder, uses, "play", "Both boys play soccer.", None)
    assert set(near["document"]) == {"game"}


def test_corpus_uses_are_read_with_their_marks_and_stop_words(encoder):
    text = "They play, and the play ends."
    options = semantics.corpus.tokens.TokenOptions(stop_words=("the", "and"))
    corpus = semantics.Corpus.from_texts([text, "on " * 400 + "play"], options=options)
    vectors = corpus_uses(encoder, corpus, "play").vectors
    whole = encoder.encode(["they", "play", ",", "and", "the", "play", "ends", "."])
    assert vectors.shape[1] == 3
    np.testing.assert_allclose(vectors[:, :2], whole[:, [1, 5]], atol=1e-4)


def test_the_linear_classifier_equals_scikit_learns():
    vectors, labels = planted_layers(0)
    theirs = LogisticRegression(C=1 / classifiers.PENALTY, tol=1e-8).fit(vectors[0], labels)
    ours = classifiers.softmax(classifiers.fit_linear(vectors[:1], labels).scores(vectors[:1]), 1)
    np.testing.assert_allclose(ours, theirs.predict_proba(vectors[0]), atol=0.01)


@pytest.mark.parametrize("telling", [0, 2])
def test_learned_lambdas_find_the_telling_layer(telling):
    vectors, labels = planted_layers(telling)
    linear = classifiers.fit_linear(vectors, labels).lambdas
    for lambdas in (linear, classifiers.centroid_lambdas([(vectors, labels)])):
        assert lambdas[telling] > 0.7
        assert lambdas.sum() == pytest.approx(1)


def test_nearest_centroid_by_hand():
    train, labels = np.array([[1.0, 0], [0, 1], [0, 3]]), np.array(["a", "b", "b"])
    test = np.array([[2.0, 1], [1, 2], [1, 1]])
    assert classifiers.nearest_centroid(train, labels, test).tolist() == ["a", "b", "b"]


def test_copies_of_a_sentence_stay_on_one_side():
    data = tagged.read_senses(File("s.csv", pd.concat([PLAY] * 3).to_csv().encode()))
    train, test = (
        {tuple(side.sentences[i]) for i in side.items["sentence"]} for side in probes.split(data)
    )
    assert (len(train), len(test), len(train & test)) == (19, 9, 0)


@pytest.mark.parametrize("probe", [probes.probe_tags, probes.probe_senses])
def test_training_beats_the_controls_on_the_built_in_sets(encoder, probe):
    found = probe(encoder)
    rows = found.table.set_index("features")
    for layer in ("Layer 1", "Layer 2", probes.LEARNED):
        assert (
            rows["accuracy"][layer]
            > max(rows["accuracy"][:2].max(), rows["untrained"][layer]) + 0.02
        )
    assert rows["accuracy"]["Layer 0"] == rows["untrained"]["Layer 0"]
    assert rows.index[-1] == SURROUNDING
    assert sum(found.lambdas) == pytest.approx(1)


def test_a_gain_is_found_when_it_is_there_and_seldom_otherwise():
    random, sentences = np.random.default_rng(0), np.arange(600) // 3

    def fires(ours, theirs):
        """The three items of a sentence are right or wrong together."""
        right = [np.repeat(random.random(200) < share, 3) for share in (ours, theirs)]
        size, margin = probes.gain(*right, sentences)
        return abs(size) > margin

    assert np.mean([fires(0.7, 0.7) for _ in range(1_000)]) < 0.06
    assert np.mean([fires(0.85, 0.7) for _ in range(200)]) > 0.9


def test_what_training_lacks_is_named_and_left_out(encoder):
    def file(rows):
        return File("s.csv", rows.to_csv().encode())

    train, test = file(PLAY.iloc[::2]), PLAY.iloc[1::2]
    extra = [PLAY.iloc[:3].assign(sense="leeway"), SENSES[SENSES["word"] == "bank"]]
    found = probes.probe_senses(encoder, train, file(pd.concat([test, *extra])))
    assert found.unknown == {"bank": 28, "play: leeway": 3}
    assert found.table.equals(probes.probe_senses(encoder, train, file(test)).table)
    with pytest.raises(InputError, match=r"“play: drama”.*the test has “play: 1”"):
        probes.probe_senses(encoder, train, file(test.assign(sense="1")))


def test_a_tag_that_training_lacks_is_left_out_too(encoder):
    data = tagged.read_tags(tagged.BUILT_IN_TAGS)
    train = data._replace(items=data.items[:100])
    test = data._replace(items=data.items[:3].assign(label=["new", *data.items["label"][1:3]]))
    found = probes.probe_tags(encoder, train, test)
    assert (found.unknown, found.tested) == ({"new": 1}, 2)


def test_layer_zero_can_only_guess_the_commonest_sense(encoder):
    train, test = (
        File("s.csv", rows.to_csv().encode())
        for rows in (PLAY.iloc[:20], PLAY.iloc[[0, 20, 21, 22]])
    )
    found = probes.probe_senses(encoder, train, test)
    assert found.table["accuracy"][:2].tolist() == [0.25, 0.25]
    assert (found.trained, found.tested, found.left_out) == (20, 4, 0)
    assert probes.probe_senses(encoder, train, test, most=10).left_out == 10
