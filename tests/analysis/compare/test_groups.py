"""Plays with heroes of their own. In tragedies "sword" is common, and "love" keeps dark company."""

import dataclasses

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import semantics
from semantics.analysis.compare.group_use import group_uses, read_through
from semantics.analysis.compare.usage import Usage, gaps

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
