import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.cluster import hierarchy
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score

import semantics
from semantics.analysis import kmeans
from semantics.analysis.clusters import grouping
from semantics.analysis.words.examples import example_groups


def squared_error(points, labels):
    return sum(
        ((points[labels == c] - points[labels == c].mean(axis=0)) ** 2).sum() for c in set(labels)
    )


def groups(table):
    return set(table.groupby("cluster")["word"].agg(frozenset))


@pytest.fixture(params=["sparse_space", "dense_space"])
def space(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def nouns(topics):
    return [noun for words in topics.values() for noun in words]


def test_planted_topics_are_found(space, topics, nouns):
    wanted = set(map(frozenset, topics.values()))
    table = semantics.cluster_words(space, [*nouns, "zebra"], 3)
    assert groups(table) == wanted
    for name, rows in table.groupby("name"):
        unit = space.unit([space.index[word] for word in rows["word"]])
        mean = np.asarray(unit.mean(axis=0))
        assert rows["centrality"].tolist() == pytest.approx(
            unit @ mean / np.linalg.norm(mean), abs=1e-4
        )
        assert len({*name.split(" · ")} & {*rows["word"]}) == 2
    for linkage in grouping.LINKAGES:
        assert groups(semantics.cut_tree(semantics.word_tree(space, nouns, linkage), 3)) == wanted
    assert grouping.best_k(space, nouns, semantics.compare_k(space, nouns)) == 3


def test_no_k_is_named_for_random_words_or_at_the_end_of_the_range():
    named = 0
    for seed in range(20):  # in few dimensions, chance alone gives high silhouettes
        vectors = np.random.default_rng(seed).normal(size=(12, 2 + seed % 2))
        space = semantics.Space(list("abcdefghijkl"), vectors)
        tried = semantics.compare_k(space, space.words)
        named += grouping.best_k(space, space.words, tried) is not None
    assert named <= 1
    twins = semantics.Space(space.words, np.repeat(np.eye(6), 2, axis=0))
    assert grouping.best_k(twins, twins.words, semantics.compare_k(twins, twins.words)) is None


def test_of_values_of_k_that_are_about_as_good_the_least_is_named():
    space = semantics.ready_made("wikipedia-skipgram")
    words = [word for group in example_groups(space).values() for word in group[:6]]
    assert grouping.best_k(space, words, semantics.compare_k(space, words)) == 6


def test_a_word_outside_the_clusters_gets_the_nearest(space, nouns):
    table = semantics.cluster_words(space, [noun for noun in nouns if noun != "tea"], 3)
    drinks = table.set_index("word")["cluster"]["coffee"]
    assert grouping.nearest_cluster(space, table, "Tea") == drinks


@given(st.integers(0, 10_000), st.integers(2, 14), st.integers(1, 14))
def test_no_single_move_lowers_the_error(seed, n, k):
    points = np.random.default_rng(seed).integers(0, 3, (n, 3)).astype(float)
    k = min(k, n)
    labels = grouping.kmeans_labels(points, k, seed)
    assert labels.max() + 1 == min(k, len(np.unique(points, axis=0)))
    assert (labels == grouping.kmeans_labels(sparse.csr_array(points), k, seed)).all()
    error = squared_error(points, labels)
    assert kmeans.spread(points @ points.T, labels) == pytest.approx(error, abs=1e-9)
    for i in range(n):
        for c in set(labels):
            assert squared_error(points, np.where(np.arange(n) == i, c, labels)) >= error - 1e-4


def test_against_scikit_learn_and_scipy():
    matrix = sparse.random_array((300, 400), density=0.05, format="csr", rng=0)
    unit = semantics.Space([f"w{i}" for i in range(300)], matrix)
    points = unit.unit(range(300)).toarray()
    cosines = kmeans.dot_products(unit.unit(range(300)))
    np.testing.assert_allclose(cosines, points @ points.T, atol=1e-12)
    labels = grouping.kmeans_labels(points, 12)
    assert squared_error(points, labels) < KMeans(12, n_init=3, random_state=0).fit(points).inertia_
    assert grouping.silhouette(cosines, labels) == pytest.approx(
        silhouette_score(points, labels, metric="cosine")
    )
    cut = semantics.cut_tree(semantics.word_tree(unit, unit.words, "ward"), 7).set_index("word")
    theirs = hierarchy.fcluster(hierarchy.linkage(points, "ward"), 7, "maxclust")
    assert adjusted_rand_score(cut.loc[unit.words, "cluster"], theirs) == 1


def test_lloyds_steps_alternate_and_end_where_scikit_learn_does():
    points = np.random.default_rng(1).normal(size=(40, 2))
    start, *steps = kmeans.lloyd_steps(points, 4)
    assert [step.name for step in steps] == ["assign", "update"] * (len(steps) // 2) + ["assign"]
    assert (np.diff([step.spread for step in steps]) <= 1e-12).all()
    theirs = KMeans(4, init=start.centers, n_init=1, tol=0).fit(points)
    np.testing.assert_allclose(steps[-1].centers, theirs.cluster_centers_)


def test_purity_by_hand():
    assert grouping.purity([0, 0, 0, 1, 1], list("aabbb")) == 0.8


@pytest.mark.parametrize(
    ("words", "k", "message"),
    [
        (["cat", "dog", "tea"], 4, "3 words cannot make 4 clusters"),
        (["cat", "dog", "tea"], 0, "Ask for 1 to 3"),
        (["cat", "dog", "chat", "chien", "thé"], 2, "only 2 of these 5 words; it lacks chat"),
        (["cat", "Cat"], 1, "at least two"),
        ("cat dog", 1, "list of words"),
    ],
)
def test_refusals(dense_space, words, k, message):
    with pytest.raises(semantics.InputError, match=message):
        semantics.cluster_words(dense_space, words, k)


@pytest.mark.parametrize("k", range(1, 6))
def test_a_tree_of_ties_is_cut_into_as_many_clusters_as_asked(k):
    space = semantics.Space(list("abcde"), np.eye(5))
    tree = semantics.word_tree(space, space.words)
    assert hierarchy.is_valid_linkage(tree.to_numpy(float))
    assert list(grouping.tree_words(tree)) == space.words
    assert semantics.cut_tree(tree, k)["cluster"].nunique() == k


def test_a_cluster_is_named_by_content_words_of_the_models_language():
    words = ["der", "und", "das", "nicht", "ist", "hund", "katze"]
    vectors = np.hstack([np.ones((7, 1)), np.diag([0.1] * 5 + [0.11] * 2)])
    space = semantics.Space(words, vectors)
    assert set(semantics.cluster_words(space, words, 1)["name"][0].split(" · ")) == {*words[5:]}
