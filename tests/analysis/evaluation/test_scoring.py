from itertools import pairwise, permutations

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

import semantics
from semantics import InputError, Space
from semantics.analysis.clusters.grouping import purity
from semantics.analysis.evaluation import statistics
from semantics.analysis.evaluation.kinds import Benchmark
from semantics.analysis.evaluation.reading import parse
from semantics.analysis.evaluation.sets import BUILT_IN
from semantics.paths import gensim_data


def made(lines, kind=None):
    return parse("set.txt", "\n".join(lines).encode(), kind)


def random_space(words, seed=0, dimensions=20):
    vectors = np.random.default_rng(seed).normal(size=(len(words), dimensions))
    return Space(list(words), vectors.astype("f4"), name=f"seed {seed}")


@pytest.fixture(scope="module")
def questions():
    """40 noisy pairs with one offset, some words also in capitals, and 5,000 others."""
    rng = np.random.default_rng(1)
    space = random_space([f"{s}{i}" for s in "xy" for i in range(40)] + [*map(str, range(5000))])
    vectors = space.vectors.copy()
    vectors[40:80] = vectors[:40] + 1 + rng.normal(0, 0.9, (40, 20))
    for i in range(5):
        space.words[4500 + i], vectors[4500 + i] = f"Y{i}", vectors[40 + i] + 0.3
    space.vectors = vectors
    pairs = [rng.choice(42, 2, replace=False) for _ in range(200)]
    lines = [f"x{a} y{a} X{b} y{b}" for a, b in pairs]
    return space, [": one", *lines[:195], ": two", *lines[195:]]


@pytest.mark.parametrize("name", ["wordsim353", "simlex999"])
def test_correlations_equal_gensims(name):
    items = semantics.read_benchmark(name).items
    words = sorted({*items["first"], *items["second"]})[30:]
    space = random_space([*words, words[0].upper()])
    result = semantics.evaluate(space, name)
    path = gensim_data(BUILT_IN[name].file)
    pearson, spearman, unknown = space.to_gensim().evaluate_word_pairs(path)
    kendall = stats.kendalltau(result.items["human"], result.items["model"])
    expected = [spearman[0], pearson[0], kendall[0]]
    assert result.scores["score"].tolist() == pytest.approx(expected, abs=1e-4)
    assert result.coverage == pytest.approx(1 - unknown / 100)
    assert result.interval[0] < result.score < result.interval[1]


@pytest.mark.parametrize("vocabulary", [300_000, 70])
def test_analogies_equal_gensims(questions, tmp_path, vocabulary):
    space, lines = questions
    (path := tmp_path / "q.txt").write_text("\n".join(lines))
    score, sections = space.to_gensim().evaluate_word_analogies(path, vocabulary)
    result = semantics.evaluate(space, path, vocabulary=vocabulary)
    assert 0.1 < score < 1 and result.score == pytest.approx(score)
    assert result.sections()["items"].tolist() == [
        len(s["correct"]) + len(s["incorrect"]) for s in sections[:2]
    ]
    assert result.sections()["Accuracy"].isna().tolist() == [False, True]


@pytest.mark.parametrize("method", ["3cosadd", "3cosmul"])
@pytest.mark.parametrize("thin", [False, True])
def test_ranks_equal_those_of_single_questions(questions, method, thin):
    space, lines = questions
    vectors = space.vectors[:1200]
    vectors = sparse.csr_array(np.where(vectors > 0.5, vectors, 0)) if thin else vectors
    space = Space(space.words[:1200], vectors)
    result = semantics.evaluate(space, made(lines[:60]), method=method)
    for row in result.items.itertuples():
        scores, inputs = space.analogy_scores(row.a, row.b, row.c, method)
        assert row.rank == space.rank(row.expected, scores, inputs)
        assert row.answer == space.ranked(scores, 1, inputs)["word"][0]
    assert result.scores["score"][1] == pytest.approx((1 / result.items["rank"]).mean())


def test_choices_follow_the_measure_and_ties_earn_a_share():
    vectors = np.array([[1, 0], [5, 0.1], [20, 20], [0.9, 0.3], [0, 1], [0, 2]], "f4")
    space = Space(["q", "cosine", "dot", "euclidean", "up", "upper"], vectors)
    test = made(["q cosine dot euclidean"] * 10, "choice")
    for measure in "cosine", "dot", "euclidean":
        result = semantics.evaluate(space, test, measure=measure)
        assert set(result.items["answer"]) == {measure}
        assert result.score == (measure == "cosine")
    assert semantics.evaluate(space, made(["q up upper"] * 10, "choice")).score == 0.5


def test_purity_counts_a_mislabeled_word(dense_space, sparse_space, topics):
    lines = [f"{w},{'drink' if w == 'cat' else t}" for t, words in topics.items() for w in words]
    for space in dense_space, sparse_space:
        result = semantics.evaluate(space, made(lines))
        assert result.score == pytest.approx(17 / 18)
        assert result.score == purity(result.items["cluster"], result.items["category"])
        assert result.errors()["word"].tolist() == ["cat"]
        assert 1 / 3 < result.chance() < 0.7


def test_preferences_leave_out_unknown_verbs_and_relations(dense_space, topics):
    lines = [f"drink dobj {w} {int(t == 'drink')}" for t, words in topics.items() for w in words]
    result = semantics.evaluate(dense_space, made([*lines, "zzz dobj tea 1", "tea amod warm 1"]))
    assert result.coverage == 18 / 20 and result.score > 0.8


def test_models_are_compared_on_shared_items():
    words = [f"w{i}" for i in range(80)]
    good, bad = random_space(words[:70]), random_space(words[10:], 1)
    pairs = list(pairwise(words))
    ratings = [good.similarity(a, b) if b in good else 0 for a, b in pairs]
    test = made(f"{a} {b} {r}" for (a, b), r in zip(pairs, ratings, strict=True))
    table = semantics.evaluate_models({"good": good, "bad": bad, "twin": good}, test)
    assert table["items"].tolist() == [59] * 3 and table["alone"].tolist() == [69 / 79] * 3
    assert table["score"][0] == pytest.approx(1)
    assert table["behind"].tolist() == [False, True, False]
    shared = Benchmark("shared", "similarity", test.items[10:69])
    assert table["score"][1] == semantics.evaluate(bad, shared).score


@pytest.mark.parametrize("name", BUILT_IN)
def test_too_few_items_give_a_reason_and_no_score(dense_space, name):
    space = Space(dense_space.words[:12], dense_space.vectors[:12])
    result = semantics.evaluate(space, name)
    assert result.score is result.interval is None and "Too few" in result.problem
    assert semantics.evaluate_models([space, space], name)["score"].isna().all()


def test_equal_ratings_give_no_score():
    test = made(f"w0 w{i} 5" for i in range(1, 20))
    result = semantics.evaluate(random_space([f"w{i}" for i in range(20)]), test)
    assert result.score is None and "the same" in result.problem


def test_the_worst_error_comes_first():
    angles = np.linspace(0, 1.5, 13)
    space = Space([f"w{i}" for i in range(13)], np.column_stack([np.cos(angles), np.sin(angles)]))
    test = made(f"w0 w{i} {99 if i == 12 else -i}" for i in range(1, 13))
    worst = semantics.evaluate(space, test).errors().iloc[0]
    assert (worst["second"], worst["error"]) == ("w12", pytest.approx(-100 * 11 / 12))


@pytest.mark.parametrize("right", [0, 100, 400])
def test_a_shares_interval_is_wilsons(right):
    wilson = stats.binomtest(right, 400).proportion_ci(method="wilson")
    assert statistics.share_interval(1.0 * (np.arange(400) < right)) == pytest.approx(
        wilson, abs=1e-3
    )


def test_a_correlations_interval_matches_the_textbook():
    x, noise = np.random.default_rng(0).normal(size=(2, 500))
    _, *ours = statistics.scored("Pearson", pd.DataFrame({"human": x, "model": x + noise}))
    assert ours == pytest.approx(stats.pearsonr(x, x + noise).confidence_interval(), abs=0.015)


def test_copies_of_an_item_add_no_certainty():
    values, units = np.random.default_rng(0).random(30), np.arange(30)[:, None]
    copied = statistics.standard_error(values.repeat(9), units.repeat(9, axis=0))
    assert copied == pytest.approx(stats.sem(values))


@pytest.mark.parametrize(
    ("wins", "losses"), [(4, 0), (5, 0), (6, 0), (7, 1), (9, 1), (13, 7), (16, 4)]
)
def test_a_lead_in_few_items_agrees_with_the_sign_test(wins, losses):
    first, second = (pd.DataFrame({"correct": np.zeros(60)}) for _ in range(2))
    first.iloc[:wins], second.iloc[wins : wins + losses] = 1, 1
    leads = (wins - losses) / 60 > statistics.chance_gap("Accuracy", first, second, 1)
    assert leads == (stats.binomtest(wins, wins + losses).pvalue < 0.05)


def trained(seed, noise=0.8):
    """30 pairs with one offset. A seed moves each word, and with it all the word's questions."""
    space = random_space(
        [f"{s}{i}" for s in "xy" for i in range(30)] + [f"w{i}" for i in range(300)]
    )
    vectors = space.vectors.copy()
    vectors[30:60] = vectors[:30] + 1
    vectors += np.random.default_rng(seed + 1).normal(0, noise, vectors.shape)
    space.vectors = vectors
    return space


@pytest.mark.parametrize("models", [2, 5])
@pytest.mark.parametrize("kind", ["analogy", "similarity"])
def test_a_seed_is_seldom_ahead_and_a_better_model_is(kind, models):
    pairs, true = list(permutations(range(30), 2)), trained(0, 0)
    lines = (f"x{a} y{a} x{b} y{b}" for a, b in pairs)
    if kind == "similarity":
        lines = (f"w{i} w{i + 50} {true.similarity(f'w{i}', f'w{i + 50}')}" for i in range(50))
    test, seeds = made(lines, kind), np.arange(60).reshape(-1, models)
    tables = [semantics.evaluate_models([*map(trained, s)], test, brief=True) for s in seeds]
    assert sum(table["behind"].any() for table in tables) <= 0.1 * len(tables)
    table = semantics.evaluate_models(
        [trained(0, 0.2), *map(trained, seeds[0, 1:])], test, brief=True
    )
    assert table["behind"].tolist() == [False] + [True] * (models - 1)


@pytest.mark.parametrize("bad", [{"measure": "x"}, {"method": "x"}, {"vocabulary": 0}])
def test_bad_options(dense_space, bad):
    with pytest.raises(InputError):
        semantics.evaluate(dense_space, "google", **bad)


def test_built_in_sets_are_whole():
    sizes = pd.Series({name: len(semantics.read_benchmark(name).items) for name in BUILT_IN})
    assert sizes.tolist() == [353, 999, 19_544, 80, 150, 140]
    with pytest.raises(InputError, match="simlex999"):
        semantics.read_benchmark("simlex")
