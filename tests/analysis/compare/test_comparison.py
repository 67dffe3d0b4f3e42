import dataclasses
import weakref

import numpy as np
import pandas as pd
import pytest

import semantics


def test_lists_side_by_side(sparse_space, dense_space, topics):
    other = semantics.Space(["x", "y"], np.eye(2))
    table = semantics.compare_neighbors({"a": sparse_space, "b": dense_space, "c": other}, "cat", 5)
    assert (
        table.query("model == 'a'")["word"].tolist()
        == sparse_space.neighbors("cat", 5)["word"].tolist()
    )
    assert set(table["word"]) == set(topics["animal"][1:])
    assert (table["lists"] == 2).all()
    assert set(table["model"]) == {"a", "b"}


def test_the_word_that_moved_disagrees_most():
    centers = np.repeat(np.eye(4), 6, axis=0)
    vectors = centers + np.random.default_rng(0).normal(0, 0.01, centers.shape)
    words, moved = [f"w{i}" for i in range(24)], np.hstack([vectors, vectors])
    moved[[0, 23]] = moved[[23, 0]]
    spaces = {"a": semantics.Space(words, vectors), "b": semantics.Space(words[::-1], moved[::-1])}
    table = semantics.neighbor_overlap(spaces, 5)
    assert set(table["word"][:2]) == {"w0", "w23"}
    assert table["overlap"].tolist() == [0] * 2 + [0.8] * 10 + [1] * 12


def test_a_rotated_copy_lands_on_the_same_points(dense_space):
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(6, 6)))[0]
    models = {"a": dense_space, "b": semantics.Space(dense_space.words, dense_space.vectors @ turn)}
    aligned = {name: semantics.align(model, dense_space) for name, model in models.items()}
    points = semantics.aligned_map(aligned, ["cat", "tea", "car"])[["x", "y"]].to_numpy()
    assert points[:3] == pytest.approx(points[3:], abs=1e-3)
    assert np.linalg.norm(points[0] - points[1]) > 1


def test_stability_tells_a_topic_from_an_accident_of_one_document(planted, topics):
    table = semantics.resample(semantics.build(planted, "ppmi")).neighbors("cat", 5)
    assert set(table["word"]) == set(topics["animal"][1:])
    assert (table["verdict"] == "holds").all()

    texts = [planted.text(i) for i in range(60)]
    accident = semantics.Corpus.from_texts(
        [*texts, " ".join(texts[0].replace("cat", "zog").split()[:60])]
    )
    held = semantics.resample(semantics.build(accident, "ppmi"), 20).neighbors("cat", 12)
    held = held.set_index("word")["held"]
    assert held["zog"] < 0.85 < held["dog"]


def test_few_neighbors_hold_in_scrambled_text():
    news = semantics.sample_corpus("lee").select(range(100))
    scrambled = dataclasses.replace(news, ids=np.random.default_rng(0).permutation(news.ids))
    rebuilt = semantics.resample(semantics.build(scrambled, "ppmi"))
    lists = [rebuilt.neighbors(word)["verdict"] for word in news.words[20:420:10]]
    assert (pd.concat(lists) == "holds").mean() < 0.02


def test_only_models_with_text_can_be_resampled():
    with pytest.raises(semantics.InputError, match="built from text"):
        semantics.resample(semantics.Space(["x", "y"], np.eye(2)))


@pytest.fixture
def ratings(tmp_path, topics):
    nouns = [(word, topic) for topic, words in topics.items() for word in words]
    rows = [(a, b, int(s == t)) for a, s in nouns for b, t in nouns if a < b]
    pd.DataFrame(rows, columns=["word1", "word2", "score"]).to_csv(tmp_path / "r.csv", index=False)
    return tmp_path / "r.csv"


def test_a_sweep_equals_separate_builds(planted, ratings):
    table = semantics.sweep(planted, "dimensions", [6, 2, 500, 900], ratings)
    assert table["dimensions"].tolist() == [2, 6, 37]
    for dimensions, score in table[["dimensions", "score"]].itertuples(index=False):
        space = semantics.build(planted, "svd", dimensions=dimensions)
        assert score == pytest.approx(semantics.evaluate(space, ratings).score)


def test_a_sweep_holds_one_model_and_varies_one_thing(planted, ratings, monkeypatch):
    built, alive = [], weakref.WeakSet()

    def build(corpus, method, progress, **settings):
        built.append((len(corpus.ids), settings))
        assert not alive
        alive.add(space := semantics.build(corpus, method, **settings))
        return space

    monkeypatch.setattr("semantics.analysis.compare.experiments.build", build)
    assert semantics.sweep(planted, "size", [25, 100], ratings)["size"].tolist() == [25, 100]
    assert [size for size, _ in built] == [pytest.approx(900, abs=20), 3600]
    assert built[0][1] == built[1][1] != {}


def test_a_sweep_of_seeds_finds_nothing_and_one_of_epochs_does(planted, ratings):
    seeds = semantics.sweep(planted, "seed", range(12), ratings, method="cbow", epochs=20)
    assert not seeds["behind"].any()
    slow = {"method": "cbow", "dimensions": 20, "learning_rate": 0.005}  # one epoch learns nothing
    epochs = semantics.sweep(planted, "epochs", [1, 100], ratings, **slow)
    assert epochs["behind"].tolist() == [True, False]


def test_count_or_predict_finds_nothing_between_seeds(monkeypatch):
    rivals = {f"seed {i}": ("svd", {"seed": i, "dimensions": 20}) for i in range(4)}
    monkeypatch.setattr("semantics.analysis.compare.experiments.RIVALS", rivals)
    table = semantics.count_or_predict(semantics.sample_corpus("lee"))
    assert table["score"].nunique() > 8 and not table["behind"].any()


@pytest.mark.parametrize(
    ("setting", "values", "message"),
    [
        ("window", [1], "2 to 12"),
        ("window", [1, 99], "50"),
        ("size", [0, 5], "percentage"),
        ("epochs", [1, 2], "no setting"),
    ],
)
def test_bad_sweeps(planted, setting, values, message):
    with pytest.raises(semantics.InputError, match=message):
        semantics.sweep(planted, setting, values)
