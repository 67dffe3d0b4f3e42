"""Scores with 95% intervals, and whether the gap between two scores is beyond chance.

A correlation's interval is a bootstrap over the items (Efron 1979). A share's is Wilson's, for as
many independent items as would give the same standard error.
"""

import numpy as np
import pandas as pd

from semantics.analysis.shuffling import LEVEL
from semantics.progress import Progress, silent

RESAMPLES = 1_000
CORRELATIONS = ("Spearman", "Pearson", "Kendall")
Z = 1.96  # standard errors in half an interval
_SEED = 0.008  # the standard deviation of a correlation between training seeds
_SECTION = 200  # a seed moves a section's analogies together: as much as this many coin tosses


def scored(name: str, items: pd.DataFrame, progress: Progress = silent) -> list[float]:
    """A statistic of a model's answers, and the two ends of its interval."""
    if name in CORRELATIONS:
        score = correlation(name, items["human"].to_numpy(), items["model"].to_numpy())
        return [float(score), *np.nanpercentile(_resampled(name, items, progress), [2.5, 97.5])]
    values = _values(name, items)
    return [values.mean(), *share_interval(values, _units(items))]


def chance_gap(name: str, first: pd.DataFrame, second: pd.DataFrame, comparisons: int) -> float:
    """The largest gap between two models' scores that the choice of items, or a seed, explains.

    It is that of a two-sided t-test, whose level all the comparisons share (Bonferroni).
    """
    from scipy import stats

    units = _units(first)
    if name in CORRELATIONS:
        gaps = _resampled(name, first) - _resampled(name, second)
        error = np.sqrt(np.nanvar(gaps) + 2 * _SEED**2)
    else:
        error = standard_error(_values(name, first) - _values(name, second), units)
    for items in (first, second) if "section" in first else ():
        shares, sizes = items.groupby("section")["correct"].agg(["mean", "size"]).to_numpy().T
        error = np.sqrt(error**2 + shares * (1 - shares) @ (sizes / len(items)) ** 2 / _SECTION)
    freedom = len(pd.unique(units.ravel())) - 1
    step = 0 if name in CORRELATIONS else 1 / len(first)  # a share moves by whole items
    return float(error * stats.t.isf(LEVEL / 2 / comparisons, freedom) + step)


def correlation(name: str, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Along the last axis; NaN where a side is constant. Kendall's is tau-b, which allows ties."""
    from scipy import stats

    if name == "Spearman":
        x, y = stats.rankdata(x, axis=-1), stats.rankdata(y, axis=-1)
    if name == "Kendall":
        return stats.kendalltau(x, y, axis=-1).statistic
    varied = (np.ptp(x, axis=-1) > 0) & (np.ptp(y, axis=-1) > 0)
    x, y = (side - side.mean(axis=-1, keepdims=True) for side in (x, y))
    lengths = np.sqrt((x * x).sum(axis=-1) * (y * y).sum(axis=-1))
    return (x * y).sum(axis=-1) / np.where(varied, lengths, np.nan)


def standard_error(values: np.ndarray, units: np.ndarray | None = None) -> float:
    """Of the mean. `units` has a row for each value: values that share a unit vary together."""
    units = np.arange(len(values))[:, None] if units is None else units
    offsets = np.repeat(values - values.mean(), units.shape[1])
    sums = np.bincount(pd.factorize(units.ravel())[0], offsets)
    return float(np.sqrt(sums @ sums * len(sums) / max(len(sums) - 1, 1)) / len(values))


def share_interval(values: np.ndarray, units: np.ndarray | None = None) -> tuple[float, float]:
    """For the mean of values from 0 to 1."""
    share, error = values.mean(), standard_error(values, units)
    pull = Z**2 * (error**2 / (share * (1 - share)) if error > 1e-9 else 1 / len(values))
    half = np.sqrt(pull * (share * (1 - share) + pull / 4))
    low, high = ((share + pull / 2 + np.array([-half, half])) / (1 + pull)).clip(0, 1)
    return float(min(low, share)), float(max(high, share))


def _values(name: str, items: pd.DataFrame) -> np.ndarray:
    """What each item adds to a statistic that is a mean."""
    if name == "MRR":
        return 1 / items["rank"].to_numpy(float)
    return items[name if name in items else "correct"].to_numpy(float)


def _units(items: pd.DataFrame) -> np.ndarray:
    """What items have in common: analogies reuse pairs, and a category is clustered as a whole."""
    if "section" in items:
        return np.column_stack(
            [items["a"] + " " + items["b"], items["c"] + " " + items["expected"]]
        )
    return np.asarray(items.get("category", items.index))[:, None]


def _resampled(name: str, items: pd.DataFrame, progress: Progress = silent) -> np.ndarray:
    """Every call draws the same items, so the results for two models can be subtracted."""
    x, y, found = items["human"].to_numpy(), items["model"].to_numpy(), []
    random, step = np.random.default_rng(0), int(np.clip(200_000 // len(x), 1, RESAMPLES))
    for done in range(0, RESAMPLES, step):
        progress(done / RESAMPLES, "Resampling")
        drawn = random.integers(len(x), size=(min(step, RESAMPLES - done), len(x)))
        found.append(correlation(name, x[drawn], y[drawn]))
    return np.concatenate(found)
