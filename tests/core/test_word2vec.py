import numpy as np
import pytest
from numpy.testing import assert_allclose

import semantics
from semantics import InputError
from semantics.core.word2vec import learn, predict
from semantics.lessons.training import TOY_WORLD, explain_word2vec, factorizes, shifted_pmi, tasks
from semantics.lessons.windows import toy_corpus

NOISE = np.array([4, 0, 5])
REPEATED = np.array([4, 0, 4, 5, 2, 0, 4])  # with the target


@pytest.mark.parametrize("noise", [None, NOISE, REPEATED])
@pytest.mark.parametrize("inputs", [[1], [2], [1, 3, 1, 2]])
def test_a_step_follows_the_finite_difference_gradient(inputs, noise):
    start = np.random.default_rng(0).normal(size=(2, 6, 3))
    slope = np.zeros_like(start)
    for cell in np.ndindex(start.shape):
        nudge = np.zeros_like(start)
        nudge[cell] = 1e-6
        up, down = (predict(*(start + sign * nudge), inputs, 2, noise).loss for sign in (1, -1))
        slope[cell] = (up - down) / 2e-6
    slope[0] *= len(inputs)  # each of CBOW's inputs takes the whole change

    moved = start.copy()
    p = predict(*moved, inputs, 2, noise)
    learn(*moved, inputs, p, 0.1)
    assert_allclose(moved - start, -0.1 * slope, atol=1e-8)
    assert (moved != start)[1].any(axis=1).sum() == (6 if noise is None else 4)


def test_losses_by_hand():
    w, c = np.array([[1.0, 0]]), np.array([[np.log(3), 9], [0, 9]])
    assert_allclose(predict(w, c, [0], 0, None).loss, -np.log(3 / 4))
    assert_allclose(predict(w, c, [0], 0, np.array([1])).loss, -np.log(3 / 4) - np.log(1 / 2))


def test_who_predicts_whom():
    corpus = toy_corpus("a b c\nd")
    pairs = {m: [(t.inputs, t.target) for t in tasks(corpus, m, 1)] for m in ("skipgram", "cbow")}
    assert pairs["skipgram"] == [([0], 1), ([1], 0), ([1], 2), ([2], 1)]
    assert pairs["cbow"] == [([1], 0), ([0, 2], 1), ([1], 2)]


@pytest.mark.parametrize("negatives", [2, None])
@pytest.mark.parametrize("method", ["skipgram", "cbow"])
def test_like_words_settle_together(method, negatives):
    settings = {"dimensions": 2, "learning_rate": 0.2, "passes": 60}
    training = explain_word2vec(TOY_WORLD, method, negatives=negatives, **settings)
    nouns = training.vectors.loc[["cats", "dogs", "kings", "queens", "tea", "coffee"]]
    nearest = semantics.explain_cosine(nouns).distance.to_numpy().argsort(axis=1)[:, 1]
    assert nearest.tolist() == [1, 0, 3, 2, 5, 4]
    assert training.losses[-1] < 0.7 * training.losses[0]


def test_steps_follow_on_and_noise_is_never_the_target():
    steps = explain_word2vec("a b c", negatives=15).steps
    for step, following in zip(steps, steps[1:], strict=False):  # noqa: RUF007
        assert (step.after == following.before).all()
        assert sorted(step.prediction.rows) == [0, 1, 2]
        assert step.loss_after < step.prediction.loss


@pytest.mark.parametrize("subsample", [0, 0.01])
def test_a_roomy_skipgram_lands_on_shifted_pmi(subsample):
    """Not just in correlation: a wrong base, shift or noise distribution would leave the line."""
    rng = np.random.default_rng(0)
    follows = rng.dirichlet(np.linspace(3, 0.3, 12), 12)
    firsts = rng.choice(12, 20_000, p=follows.mean(axis=0))
    seconds = (rng.random((len(firsts), 1)) > follows.cumsum(axis=1)[firsts]).sum(axis=1)
    lines = [f"w{a} rare{i} w{b}" for i, (a, b) in enumerate(zip(firsts, seconds, strict=True))]
    corpus = semantics.Corpus.from_texts(lines)
    settings = {"dimensions": 16, "window": 1, "min_count": 2, "epochs": 20, "threads": 1}
    space = semantics.build(corpus, "skipgram", subsample=subsample, learning_rate=0.02, **settings)
    pairs = shifted_pmi(space, 20)
    assert len(pairs) > 60
    assert pairs["dot"].corr(pairs["shifted_pmi"]) > 0.9
    slope, _ = np.polyfit(pairs["shifted_pmi"], pairs["dot"], 1)
    assert abs(slope - 1) < 0.2
    assert abs((pairs["dot"] - pairs["shifted_pmi"]).mean()) < 0.2


def test_other_models_factorize_nothing(dense_space):
    assert not factorizes(dense_space)
    with pytest.raises(InputError, match="skip-gram"):
        shifted_pmi(dense_space)
