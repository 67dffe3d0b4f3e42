import numpy as np
import pytest

import semantics
from semantics import Cancelled, Corpus, InputError, cli
from semantics.core.similarity import dense
from semantics.limits import Limits
from semantics.models.methods import METHODS, Method, estimate, method_of


@pytest.mark.parametrize("method", METHODS)
def test_defaults_find_planted_topics(planted, topics, method):
    space = semantics.build(planted, method)
    for own, other in (("animal", "drink"), ("drink", "vehicle"), ("vehicle", "animal")):
        word, *same = topics[own]
        near = min(space.similarity(word, mate) for mate in same)
        assert near > max(space.similarity(word, stranger) for stranger in topics[other])
    assert space.recipe["method"] == method
    assert space.recipe["settings"]["min_count"] >= 1


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("text", ["word", "word word word word", "a. b. c.", "a b", "a b. c. a b."])
def test_degenerate_text_gives_vectors_or_a_message(method, text):
    epochs = 5 if METHODS[method].learns else None
    try:
        space = semantics.build(Corpus.from_texts([text]), method, dimensions=50, epochs=epochs)
    except InputError as error:
        assert "Use " in str(error)  # the remedy
    else:
        assert np.isfinite(dense(space.vectors)).all()
        assert space.recipe["notes"]


def test_more_dimensions_than_words_is_adjusted_and_stated():
    space = semantics.build(semantics.sample_corpus("pets"), "svd", dimensions=300)
    assert space.vectors.shape[1] == space.recipe["settings"]["dimensions"] <= 8
    assert "lowered from 300" in space.recipe["notes"][0]


def test_a_word_with_no_contexts_says_so():
    space = semantics.build(Corpus.from_texts(["Cats chase mice. Dogs chase cats. Alone."]), "svd")
    with pytest.raises(InputError, match="no telling contexts"):
        space.neighbors("alone")
    assert "alone" not in space.neighbors("cats", 99)["word"].tolist()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"window": 0}, "from 1 to 50"),
        ({"window": 2.5}, "whole number"),
        ({"smoothing": float("nan")}, "from 0 to 1"),
        ({"side": "up"}, "one of both"),
        ({"windw": 2}, "no setting “windw”"),
        ({"min_count": 10_000}, "Lower the minimum count"),
    ],
)
def test_bad_settings(planted, settings, message):
    with pytest.raises(InputError, match=message):
        semantics.build(planted, "svd", **settings)


@pytest.mark.parametrize("method", ["svd", "skipgram"])
def test_the_callback_can_cancel(planted, method):
    def stop(done, step, **live):
        if done > 0:
            raise Cancelled

    with pytest.raises(Cancelled):
        semantics.build(planted, method, progress=stop)


def test_a_new_method_is_a_function_and_a_line(planted, monkeypatch, tmp_path):
    def random_vectors(task):
        shape = task.checked_size(), task.settings.dimensions
        vectors = np.random.default_rng(task.settings.seed).normal(size=shape)
        return semantics.Space(task.corpus.words[: task.size], vectors)

    line = Method("Random", "Noise.", random_vectors, ("dimensions", "min_count", "seed"))
    monkeypatch.setitem(METHODS, "random", line)

    space = semantics.build(planted, "random", dimensions=7, window=3)
    assert space.name == "Planted · Random, dimensions 7" and method_of(space) is line
    assert space.recipe["settings"] == {"dimensions": 7, "min_count": 1, "seed": 0}
    assert space.recipe["notes"] == ["This kind of model does not use: window."]
    assert len(space.neighbors("tea")) == 10 and estimate(planted, "random").seconds > 0

    (tmp_path / "a.txt").write_text("The cat sat. The dog sat.")
    out = tmp_path / "a.semantics"
    cli.main(["build", str(tmp_path / "a.txt"), "--method", "random", "--out", str(out)])
    assert semantics.load(out).recipe["method"] == "random"


@pytest.mark.parametrize("method", [n for n, m in METHODS.items() if "dimensions" in m.settings])
def test_what_is_too_large_is_refused_before_any_work(planted, method):
    steps = []
    with pytest.raises(InputError, match="fewer dimensions"):
        small = Limits(dense_cells=100)
        semantics.build(planted, method, limits=small, progress=lambda *step: steps.append(step))
    assert not steps


def test_a_trained_model_counts_both_of_its_matrices(planted):
    limits = Limits(dense_cells=2 * len(planted.words) * 10)
    semantics.build(planted, "cbow", epochs=1, limits=limits)
    with pytest.raises(InputError, match="in 3 matrices"):
        estimate(planted, "cbow", vectors="sum", limits=limits)


def test_an_estimate_grows_with_the_work_and_names_the_remedy(planted):
    usual = estimate(planted, "skipgram")
    huge = estimate(planted, "skipgram", epochs=5_000, dimensions=1_000, window=50)
    assert huge.seconds > 100 * usual.seconds and huge.bytes > 10 * usual.bytes
    assert "epochs" in huge.faster and huge.leaner.startswith("fewer dimensions")


def test_there_are_no_more_threads_than_processors(planted, monkeypatch):
    monkeypatch.setattr("semantics.models.methods.processors", lambda: 3)
    assert semantics.build(planted, "cbow", threads=64).recipe["settings"]["threads"] == 3
