"""Plays with heroes of their own. In tragedies "sword" is common, and "love" keeps dark company."""

import dataclasses

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import semantics
from semantics.analysis.compare.groups import rate_gaps
from semantics.analysis.compare.usage import Usage, gaps, group_uses, read_through, squared_lengths
from semantics.analysis.shuffling import can_test, corrected

GENRES = ["comedy", "history", "tragedy"]


@pytest.fixture(scope="module")
def plays():
    random, texts = np.random.default_rng(0), []
    for play in range(30):
        tragic, taste, lines = play % 3 == 2, random.dirichlet(np.ones(6) * 3), []
        for topic in random.choice(6, 150, p=taste):
            words = [f"t{topic}w{i}" for i in random.integers(0, 12, 6)]
            words += ["love"] * int(topic == (5 if tragic else 0))
            words += ["sword"] * int(random.random() < (0.2 if tragic else 0.02))
            words += [f"hero{play}"] * int(random.random() < 0.3)
            words += [f"loose{i}" for i in random.integers(0, 20, 2)]
            lines.append(" ".join(random.permutation(words)).capitalize() + ".")
        texts.append(" ".join(lines))
    return semantics.Corpus.from_texts(
        texts, pd.DataFrame({"name": range(30), "genre": GENRES * 10})
    )


@pytest.fixture(scope="module")
def reader(plays):
    return read_through(plays)


def relabeled(corpus, labels):
    return dataclasses.replace(corpus, metadata=corpus.metadata.assign(genre=labels))


def test_a_planted_swap_is_found(plays, reader):
    table = semantics.compare_groups(plays, "Love", by="genre")
    assert table[["first", "second", "differs"]].to_numpy().tolist() == [
        ["comedy", "history", False],
        ["comedy", "tragedy", True],
        ["history", "tragedy", True],
    ]
    assert table["distance"][0] < 0.05 < 0.3 < table["distance"][1]
    (use,) = group_uses(plays, reader, ["love"], "genre")
    assert all(word.startswith("t5") for word in use.neighbors["tragedy"])
    assert (use.lines["tragedy"]["document"] % 3 == 2).all()


def test_the_order_and_the_names_of_groups_change_nothing(plays, reader):
    def pairs(corpus, groups=()):
        table = group_uses(corpus, reader, ["loose3"], "genre", groups)[0].pairs
        return table[["distance", "expected", "p_value"]].to_numpy()

    assert (pairs(plays, GENRES[::-1]) == pairs(plays)).all()
    assert pairs(relabeled(plays, GENRES[::-1] * 10))[::-1] == pytest.approx(pairs(plays))


def test_random_groups_seldom_differ(plays, reader):
    random, tables, distinct = np.random.default_rng(0), [], []
    for i in range(40):
        dealt = relabeled(plays, random.permutation(GENRES * 10))
        tables += [
            use.pairs for use in group_uses(dealt, reader, ["love", f"loose{i % 20}"], "genre")
        ]
        distinct.append(semantics.distinctive_words(dealt, "comedy", "genre")["distinct"].any())
    assert 0.02 < (pd.concat(tables)["p_value"] < 0.05).mean() < 0.085
    assert np.mean([table["differs"].any() for table in tables]) < 0.085
    assert np.mean(distinct) <= 0.05


def test_rates_seldom_differ_between_random_groups(plays):
    random, fired = np.random.default_rng(0), []
    for word in range(200):
        chosen = dict(zip("ab", np.split(random.permutation(30), [10]), strict=True))
        places = np.flatnonzero(plays.ids == word % 90)
        fired.append(rate_gaps(plays, places, chosen)["rate_differs"][0])
    assert 0.015 < np.mean(fired) < 0.085


def test_using_a_word_less_is_not_using_it_differently():
    random = np.random.default_rng(0)

    def uses(n):
        return Usage((random.normal(size=(12, n, 20)) + 0.3).sum(axis=1), np.full(12, n))

    p_values = [gaps([(uses(1), uses(30))])["p_value"][0] for _ in range(100)]
    assert np.mean(np.array(p_values) < 0.05) <= 0.08


def test_a_group_without_the_word_has_no_distance(plays, reader):
    (use,) = group_uses(plays, reader, ["hero0"], "genre")
    assert use.pairs["distance"].isna().all() and not use.pairs["differs"].any()
    assert list(use.lines) == ["comedy"]


def test_rates_are_poisson_unless_documents_disagree():
    texts = ["x y y y"] * 20 + ["x x x x"] * 5 + ["y y y y"] * 15 + ["y y"] * 2
    metadata = pd.DataFrame(
        {"name": range(42), "kind": ["even"] * 20 + ["lumpy"] * 20 + ["none"] * 2}
    )
    table = semantics.group_frequencies(semantics.Corpus.from_texts(texts, metadata), "x", "kind")
    assert table[["count", "documents", "rate"]].to_numpy().tolist() == [
        [20, 20, 2500],
        [20, 5, 2500],
        [0, 0, 0],
    ]
    exact = stats.chi2.ppf([0.025, 0.975], [40, 42]) / 2 * 10_000 / 80
    assert table.loc[0, ["low", "high"]].tolist() == pytest.approx(exact)
    assert table["low"][1] < 0.7 * exact[0] and table["high"][1] > 1.3 * exact[1]
    assert table["low"][2] == 0 < table["high"][2]


def test_a_genres_word_sets_it_apart_and_a_hero_does_not(plays):
    table = semantics.distinctive_words(plays, "tragedy", "genre")
    first, *lucky = table["word"][table["distinct"]]
    assert first == "sword" and len(lucky) <= 1 and not any("hero" in word for word in lucky)
    rates = semantics.group_frequencies(plays, "sword", "genre")["rate"]
    assert table["rate"][0] == pytest.approx(rates[2])
    assert rates[:2].min() < table["others"][0] < rates[:2].max()


def bags(counts, groups):
    """A document for each row of counts, in which word i is spelled wordi."""
    texts = [" ".join(f"word{i} " * n for i, n in enumerate(row)) for row in counts]
    return semantics.Corpus.from_texts(
        texts, pd.DataFrame({"name": range(len(texts)), "group": groups})
    )


@pytest.mark.parametrize(("inside", "outside"), [(10, 27), (8, 8)])
def test_a_word_in_uneven_bursts_in_one_group_sets_it_apart(inside, outside):
    counts = np.random.default_rng(0).poisson(np.linspace(1, 20, 200), (inside + outside, 200))
    counts[:, 0] = 0
    counts[:inside, 0] = [70, 8, 55, 12, 25, 20, 15, 6, 5, 0][:inside]
    corpus = bags(counts, ["a"] * inside + ["b"] * outside)
    table = semantics.distinctive_words(corpus, "a", "group")
    assert table["word"][table["distinct"]].tolist() == ["word0"]


def test_longer_documents_do_not_set_a_group_apart():
    random, fired = np.random.default_rng(0), 0
    for _ in range(10):
        short = random.negative_binomial(0.5, 0.5, (120, 60))
        counts = np.vstack([short[:20], short[20:].reshape(20, 5, -1).sum(axis=1)])
        corpus = bags(counts, ["short"] * 20 + ["long"] * 20)
        fired += semantics.distinctive_words(corpus, "long", "group")["distinct"].any()
    assert fired <= 1


def test_two_documents_show_their_differences_untested(plays, reader):
    table = semantics.distinctive_words(plays, "2", "name", ["2", "3"])
    assert (table["word"].iloc[0], table["word"].iloc[-1]) == ("hero2", "hero3")
    assert table["p_value"].isna().all() and not table["distinct"].any()
    (use,) = group_uses(plays, reader, ["love"], "name", ["2", "3"])
    assert use.pairs["distance"][0] > 0.3
    assert use.pairs[["p_corrected", "p_rate"]].isna().all(axis=None)


def test_a_rate_can_differ_where_the_use_does_not(plays, reader):
    pairs = group_uses(plays, reader, ["sword"], "genre")[0].pairs
    assert pairs["rate_differs"].tolist() == [False, True, True] and not pairs["differs"].any()
    rates = semantics.group_frequencies(plays, "sword", "genre")["rate"]
    assert pairs.loc[1, ["rate first", "rate second"]].tolist() == pytest.approx(rates[[0, 2]])


def test_holm_and_the_fewest_documents_by_hand():
    found = corrected(pd.Series([0.04, 0.01, 0.5, 0.03]), [True, True, False, True])
    assert found.tolist() == pytest.approx([0.06, 0.03, np.nan, 0.06], nan_ok=True)
    assert not can_test(3, 3) and can_test(3, 4) and can_test(4, 4) and not can_test(4, 4, 3)


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        (("love", "author"), "no column"),
        (("love", "name"), "2 to 12"),
        (("love", "genre", ["comedy", "farce"]), "No text has"),
        (("hate", "genre"), "does not occur"),
    ],
)
def test_refusals(plays, asked, message):
    with pytest.raises(semantics.InputError, match=message):
        semantics.compare_groups(plays, *asked)


@pytest.mark.parametrize("documents", [5, 40])
def test_squared_lengths_are_the_same_with_few_rows_or_many(documents):
    random = np.random.default_rng(0)
    weights, rows = random.normal(size=(7, documents)), random.normal(size=(documents, 12))
    rows[2] = 0
    wanted = np.linalg.norm(weights @ rows, axis=1) ** 2
    np.testing.assert_allclose(squared_lengths(weights, rows), wanted)
