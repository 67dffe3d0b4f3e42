import pytest

import semantics
from data.models import rebuild
from semantics.models.associations import associations


@pytest.mark.parametrize("name", rebuild.RECIPES)
def test_each_file_was_built_from_its_recipe(name):
    space, recipe = semantics.ready_made(name), rebuild.RECIPES[name]
    assert (space.name, space.recipe["method"]) == (recipe["name"], recipe["method"])
    assert space.recipe["given"] == recipe["settings"]
    assert space.recipe["corpus"]["name"] == recipe["corpus"]
    assert space.recipe["credit"] == recipe["credit"]
    assert space.counts[0] == space.counts.max() > 10_000
    assert (rebuild.HERE / f"{name}.semantics").stat().st_size <= 24_000_000


@pytest.mark.parametrize("name", ["wikipedia-skipgram", "wikipedia-svd"])
def test_the_wikipedia_models_solve_the_classic_analogies(name):
    space = semantics.ready_made(name)
    assert space.analogy("man", "woman", "king", 1)["word"].item() == "queen"
    assert "swam" in space.analogy("walk", "walked", "swim", 3)["word"].tolist()


@pytest.mark.parametrize("name", ["wikipedia-skipgram", "wikipedia-svd"])
def test_the_wikipedia_models_keep_their_strongest_contexts(name):
    space = semantics.ready_made(name)
    violin, cello = (associations(space, [space.row(word)]) for word in ("violin", "cello"))
    assert violin.contexts[(violin.counts * cello.ppmi).argmax()] in ("concerto", "piano", "violin")
    assert space.extras["induction"].shape == (space.vectors.shape[1],) * 2


def test_the_skipgram_model_reaches_its_scores():
    space, tests = semantics.ready_made("wikipedia-skipgram"), ("wordsim353", "simlex999", "google")
    wordsim, simlex, google = (semantics.evaluate(space, test, brief=True).score for test in tests)
    assert wordsim >= 0.72 and simlex >= 0.35 and google >= 0.64


def test_the_default_model_knows_everyday_words_and_maps_the_commonest():
    space = semantics.ready_made()
    assert len(space.words) == 60_000
    assert all(word in space for word in ("sofa", "plumber", "receptionist", "toothbrush"))
    assert "couch" in space.neighbors("sofa")["word"].tolist()
    assert space.neighbors("hot", 1)["word"].item() == "cool"
    assert semantics.word_atlas(space)["word"].tolist() == space.words[: rebuild.MAPPED]


def test_the_shakespeare_model_counts_words_by_play():
    space = semantics.ready_made("shakespeare-counts")
    assert len(space.contexts) == 37
    assert space.vectors.sum(axis=1).tolist() == space.counts.tolist()
    assert space.contexts[space.vectors[[space.row("juliet")]].argmax()] == "romeo_and_juliet"


def test_a_recipe_builds_without_recording_the_folder(tmp_path):
    (tmp_path / "a.txt").write_text("The Kowalski sat. The Kowalski sat. The dog sat. The end.")
    recipe = rebuild.RECIPES["wikipedia-skipgram"] | {"files": ["a.txt"], "settings": {"epochs": 3}}
    space = rebuild.build(recipe | {"keep": {"frequent": 2, "ordinary": 1}}, tmp_path)
    assert space.words == ["the", "sat", "dog"] and space.counts.tolist() == [4, 3, 1]
    assert len(space.vectors) == 3
    assert space.recipe["settings"]["epochs"] == 3
    assert tmp_path.name not in str(space.recipe) and not space.extras
