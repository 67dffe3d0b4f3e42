"""The textbook's numbers, through the functions that the pages call."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA

from pages.views.learn.board import percent
from semantics import InputError
from semantics.lessons.tables import EXAMPLES
from semantics.lessons.worked import (
    WEIGHTINGS,
    best_plane,
    cloud,
    ends,
    explain_cosine,
    explain_pca,
    explain_ppmi,
    explain_svd,
    more_frequent,
    rare_bias,
)

FRUIT, THREE, PLAYS, CHERRY, BATTLE, TITLES = (example.counts for example in EXAMPLES.values())


@pytest.mark.parametrize(
    ("settings", "fruit", "digital", "data", "result"),
    [
        ({}, 2.248, 1.663, 0.566, 0.467),
        ({"smoothing": 0.75}, 1.982, 1.544, 0.752, 0.531),
        ({"add_k": 2}, 0.561, 0.616, 0.583, 0.375),
    ],
)
def test_ppmi(settings, fruit, digital, data, result):
    a = explain_ppmi(FRUIT, **settings)
    expected = [[0, 0, fruit, 0, fruit]] * 2 + [[digital, 0, 0, 0, 0], [0, data, 0, result, 0]]
    assert_allclose(a.ppmi, expected, atol=5e-4)
    assert_allclose(2**a.pmi * np.outer(a.word, a.context), a.joint)


def test_the_steps_before_ppmi_and_tfidf():
    a = explain_ppmi(FRUIT)
    assert_allclose(a.joint.loc["information", "data"], 6 / 19)
    assert_allclose([a.word["information"], a.context["data"]], [11 / 19, 7 / 19])
    assert a.pmi.loc["apricot", "data"] == -np.inf
    assert_allclose(explain_ppmi(PLAYS).tfidf.loc["clown"], np.array([6, 117, 0, 0]) * np.log10(2))


def test_the_textbooks_later_tables():
    ppmi = explain_ppmi(CHERRY).ppmi
    assert_allclose(ppmi.loc["information"], [0.02, 0.09, 0.28, 0, 0], atol=5e-3)
    assert_allclose(ppmi.iloc[:2, 3:], [[4.38, 3.30], [4.10, 5.51]], atol=5e-3)
    cosines = explain_cosine(CHERRY[["pie", "data", "computer"]]).cosine["information"]
    assert_allclose(cosines[["cherry", "digital"]], [0.018, 0.996], atol=5e-4)
    assert explain_ppmi(BATTLE).idf.round(3).tolist() == [0.125, 0, 0, 0]


def test_only_all_is_100_percent():
    assert [*map(percent, (0.5, 0.9962, 0.99996, 1))] == ["50%", "99.6%", "99.996%", "100%"]


def test_ttest():
    counts = pd.DataFrame([[1, 4, 3, 0], [2, 43, 7, 12], [5, 6, 19, 0], [1, 11, 1, 4]])
    expected = [0.04655, -0.01337, 0.06346, -0.09507]
    assert_allclose(explain_ppmi(counts).ttest.iloc[0], expected, atol=5e-6)


@pytest.mark.parametrize("settings", [{"smoothing": 0.5}, {"add_k": 1}])
def test_smoothing_shrinks_the_lead_of_rare_contexts(settings):
    bias = rare_bias(explain_ppmi(FRUIT), explain_ppmi(FRUIT, **settings))
    assert bias.index[[0, -1]].tolist() == ["pinch", "data"]
    lead = bias.iloc[0] - bias.iloc[-1]
    assert lead["after"] < lead["before"] - 0.5


def test_cosines():
    three, plays = explain_cosine(THREE), explain_cosine(PLAYS).cosine
    assert_allclose(three.cosine["information"], [0.164, 0.986, 1], atol=5e-4)
    assert three.degrees.loc["apricot", "digital"] == 90
    pairs = [("battle", "soldier"), ("fool", "clown"), ("battle", "fool")]
    assert_allclose([plays.loc[pair] for pair in pairs], [0.986, 0.867, 0.151], atol=5e-4)
    assert round(explain_cosine(PLAYS.T).cosine.loc["Julius Caesar", "Henry V"], 3) == 0.98


def test_frequency_moves_the_dot_product_and_not_the_cosine():
    before, after = explain_cosine(THREE), explain_cosine(more_frequent(THREE, "apricot", 3))
    assert [a.dot.loc["apricot", "information"] for a in (before, after)] == [2, 6]
    assert_allclose(after.cosine, before.cosine)


@pytest.mark.parametrize("counts", [FRUIT, THREE, PLAYS, TITLES])
def test_any_two_words_get_a_plane_that_shows_both(counts):
    for first in counts.index:
        for second in counts.index:
            x, y = best_plane(counts, first, second)
            assert x != y and counts.loc[[first, second], [x, y]].any(axis=1).all()


def test_lsa():
    d = explain_svd(TITLES)
    assert_allclose(d.s, [3.341, 2.542, 2.354, 1.645, 1.505, 1.306, 0.846, 0.56, 0.364], atol=5e-4)
    for rank, expected in ((9, [-0.378, -0.286]), (2, [0.939, -0.831])):
        assert_allclose(d.correlations(rank).loc["human", ["user", "minors"]], expected, atol=5e-4)
    assert_allclose(d.correlations(3), np.corrcoef(d.rebuilt(3)), atol=1e-7)
    high, low = ends(d.w["2"], 3)
    assert (high.index.tolist(), low.index[-1]) == (["graph", "trees", "minors"], "system")


@pytest.mark.parametrize("weighting", WEIGHTINGS)
@pytest.mark.parametrize("counts", [FRUIT, PLAYS, TITLES])
def test_the_error_is_in_the_dropped_singular_values(counts, weighting):
    d = explain_svd(counts, weighting)
    assert_allclose(d.rebuilt(len(d.s)), d.x, atol=1e-9)
    assert_allclose(d.error(1), np.linalg.norm(d.s.iloc[1:]), atol=1e-9)
    assert_allclose(d.kept(1), 1 - d.error(1) ** 2 / (d.x**2).sum(axis=None))


def test_a_table_that_weighs_nothing_is_refused():
    with pytest.raises(InputError, match="every cell to zero"):
        explain_svd(pd.DataFrame(np.ones((2, 2))), "ppmi")


@pytest.mark.parametrize("correlation", [0.9, 0, -0.6])
def test_the_rotation_is_scikit_learns_pca(correlation):
    points = cloud(correlation)
    r = explain_pca(points)
    assert_allclose(r.turned().abs(), np.abs(PCA().fit_transform(points)), atol=1e-9)
    assert_allclose(r.turned().var(ddof=0), r.variances)
    assert_allclose(r.turned(0), points - points.mean())
