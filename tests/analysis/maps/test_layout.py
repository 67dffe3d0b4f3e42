import numpy as np
import pytest

import semantics
from semantics import Space
from semantics.analysis.maps import barnes_hut
from semantics.analysis.maps.layout import lay_out, read_layout


def planted(topics, size):
    rng = np.random.default_rng(0)
    vectors = np.tile(rng.normal(size=(topics, 30)), (size, 1))
    words = [f"{'abcdefgh'[i % topics] * 3}{i}" for i in range(len(vectors))]
    return Space(words, (vectors + rng.normal(size=vectors.shape) * 0.4).astype(np.float32))


def test_regions_follow_planted_topics_and_are_named_by_their_own_words():
    table = semantics.word_atlas(planted(8, 30))
    assert (table["word"].str[0] == table["region"].astype(str).str[0]).all()
    assert table["region"].nunique() == 8


def test_stored_neighbors_are_the_true_ones(sparse_space):
    layout = read_layout(sparse_space, lay_out(sparse_space))
    for word, cosines in zip(layout.words, layout.projection.cosines, strict=True):
        assert cosines == pytest.approx(sparse_space.neighbors(word)["similarity"], abs=0.0051)


def test_the_layout_does_not_depend_on_threads(monkeypatch):
    space, points = planted(8, 200), []
    for threads in (1, 3):
        monkeypatch.setattr(barnes_hut, "cores", lambda threads=threads: threads)
        points.append(lay_out(space)["map_points"])
    assert (points[0] == points[1]).all()


def test_the_layout_is_saved_with_the_model(tmp_path):
    space = planted(3, 10)
    table = semantics.word_atlas(space, like="aaa0", axis=["aaa0", "bbb1"])
    assert table["similarity"][0] == pytest.approx(1) and table["axis"][0] < 0 < table["axis"][1]
    space.save(tmp_path / "m.semantics")
    again = semantics.word_atlas(semantics.load(tmp_path / "m.semantics"), progress=pytest.fail)
    assert again.equals(table[again.columns])


@pytest.mark.parametrize("vectors", [np.eye(2), np.ones((9, 3)), np.eye(3).repeat(20, 0)])
def test_tiny_and_flat_models_have_an_atlas(vectors):
    table = semantics.word_atlas(Space([f"w{i}" for i in range(len(vectors))], vectors))
    assert len(table) == len(vectors) and table.notna().all(axis=None)


def test_the_default_model_ships_with_a_layout_of_its_own_vectors():
    space = semantics.ready_made("wikipedia-skipgram")
    layout = read_layout(space, space.extras)
    space = semantics.Space(space.words[:32_000], space.vectors[:32_000])
    assert layout.words == space.words and layout.projection.faithfulness > 0.33
    for row in range(0, len(space.words), 4_000):
        true = space.neighbors(space.words[row])["word"]
        assert {space.words[i] for i in layout.projection.nearest[row]} == set(true)
