import numpy as np
import pandas as pd
import pytest
from scipy import stats

import semantics
from semantics.analysis.compare.groups import group_rate_gaps
from semantics.analysis.compare.usage import Usage, gaps
from semantics.analysis.shuffling import can_test
from semantics.analysis.trend import rate_over_time, trend_lines


def bags(uses, length=60, **metadata):
    """A document of `length` words for each number of uses of "tax"."""
    texts = ["tax " * n + "other " * (length - n) for n in np.minimum(uses, length)]
    return semantics.Corpus.from_texts(texts, pd.DataFrame(metadata))


def test_counts_and_rates_by_hand():
    corpus = bags([1, 2, 3, 0, 5], 10, year=[1980, 1989, 1985, 1990, None], party=list("aabab"))
    table = semantics.trend(corpus, "ta*", over="year", by="party", step=10)
    assert table.iloc[:, :5].to_numpy().tolist() == [
        [1980, "a", 3, 20, 1500],
        [1980, "b", 3, 10, 3000],
        [1990, "a", 0, 10, 0],
    ]
    assert table["low"][0] < 1500 < table["high"][0] and table["low"][1:].isna().all()
    lines = trend_lines(corpus, "tax", 1, "year", "party", 10, [])
    assert lines["document"].tolist() == ["document 3"] * 3
    both = semantics.trend(corpus, ["tax", "{tax, other}"], step=100)
    assert both[["word", "count"]].to_numpy().tolist() == [["tax", 6], ["{tax, other}", 40]]
    for step in (0, "week"):
        with pytest.raises(semantics.InputError, match="no step"):
            semantics.trend(corpus, "tax", step=step)


@pytest.mark.parametrize(
    ("step", "periods"),
    [("week", ["2023-12-25", "2024-01-01"]), ("month", ["2023-12", "2024-01"]), (10, [2020])],
)
def test_dates_fall_into_calendar_periods(step, periods):
    corpus = bags([1, 2, 4], date=["2023-12-31", "2024-01-01", "2024-01-07"])
    table = semantics.trend(corpus, "tax", step=step)
    assert table["period"].tolist() == periods and table["count"].sum() == 7


def test_a_text_without_dates_is_followed_from_start_to_end():
    corpus = semantics.Corpus.from_texts("Tax it. " * 50 + "Spend it. " * 50)
    assert semantics.trend(corpus, "tax", step=50)["count"].tolist() == [50, 0]


def test_intervals_cover_a_steady_rate_that_comes_in_bursts():
    uses = np.random.default_rng(0).negative_binomial(0.4, 0.4 / 3.4, 2_000)  # a mean of 3
    corpus = bags(uses, year=np.repeat(np.arange(200), 10))
    table = semantics.trend(corpus, "tax", step=1)
    assert ((table["low"] <= 500) & (table["high"] >= 500)).mean() >= 0.95
    assert (table["high"] - table["low"]).median() < 3 * 500
    assert (abs(table["count"] - 30) <= stats.norm.isf(0.025) * 30**0.5).mean() < 0.7  # Poisson's
    assert not rate_over_time(corpus, "tax", "year")["rate_differs"].any()


def drifting(random, effect, n=120):
    """Party b speaks mostly late, when everyone uses the word more."""
    time = np.linspace(0, 1, n)
    late = random.random(n) < 0.1 + 0.8 * time
    uses = random.poisson(np.exp(2.5 * time) * np.where(late, effect, 1))
    return bags(uses, year=1900 + np.arange(n), party=np.where(late, "b", "a"))


def test_groups_that_differ_only_through_time_get_no_verdict():
    def verdicts(corpus, within):
        words = semantics.distinctive_words(corpus, "b", "party", within_periods=within)
        pairs = group_rate_gaps(corpus, "tax", "party", (), within)
        return pairs["rate_differs"][0], words.set_index("word")["distinct"]["tax"]

    random, fired = np.random.default_rng(0), []
    for _ in range(8):
        same, different = drifting(random, 1), drifting(random, 2)
        fired.append([verdicts(same, False), verdicts(same, True), verdicts(different, True)])
    plain, within, real = np.sum(fired, axis=0)
    assert plain.min() >= 7 and within.max() <= 1 and real.min() >= 7
    assert rate_over_time(same, "tax", "year")["rate_differs"].any()


def test_rates_within_periods_undo_simpsons_paradox():
    years, parties = [1] * 20 + [2] * 20, list("a" * 16 + "b" * 4 + "a" * 4 + "b" * 16)
    corpus = bags([2] * 16 + [1] * 4 + [20] * 4 + [10] * 16, 100, year=years, party=parties)
    within, plain = (group_rate_gaps(corpus, "tax", "party", (), w).iloc[0] for w in (True, False))
    assert within[["rate first", "rate second"]].tolist() == pytest.approx([1100, 550])
    assert plain[["rate first", "rate second"]].tolist() == pytest.approx([560, 820])


def test_groups_that_never_overlap_in_time_are_untested():
    corpus = bags([1] * 24 + [9] * 21, year=range(45), party=["a"] * 24 + ["b"] * 21)
    assert group_rate_gaps(corpus, "tax", "party")["p_rate"].isna().all()
    assert group_rate_gaps(corpus, "tax", "party", (), False)["rate_differs"].all()
    assert not can_test(np.array([9, 0]), np.array([0, 9]))


def test_uses_that_differ_only_through_time_get_no_verdict():
    random = np.random.default_rng(0)
    periods = np.repeat([0, 1], [24, 6]), np.repeat([0, 1], [6, 24])

    def differs(effect, within):
        sides = []
        for side, own in enumerate(periods):
            sums = random.normal(size=(30, 8)) + np.outer(3 * own, np.eye(8)[0])
            sums[:, 1] += side * effect
            sides.append(Usage(sums, np.ones(30), own if within else None))
        return gaps([tuple(sides)])["differs"][0]

    fired = [[differs(0, False), differs(0, True), differs(2, True)] for _ in range(40)]
    plain, within, real = np.mean(fired, axis=0)
    assert plain > 0.9 and within <= 0.1 and real > 0.9
