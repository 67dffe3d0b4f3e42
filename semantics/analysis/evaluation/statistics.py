"""Scores from a table of answers, with 95% bootstrap intervals (Efron 1979).

The items are drawn again, with replacement, 1,000 times. The interval holds the middle 95% of the
scores. It shows the luck of the choice of items, not that of the text or of training.
"""

import numpy as np

from semantics.progress import Progress, silent

RESAMPLES = 1_000
CORRELATIONS = ("Spearman", "Pearson", "Kendall")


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


def resampled_correlations(
    name: str, x: np.ndarray, y: np.ndarray, progress: Progress = silent
) -> np.ndarray:
    """Every call draws the same items, so the results for two models can be subtracted."""
    random, step = np.random.default_rng(0), int(np.clip(200_000 // len(x), 1, RESAMPLES))
    found = []
    for done in range(0, RESAMPLES, step):
        progress(done / RESAMPLES, "Resampling")
        drawn = random.integers(len(x), size=(min(step, RESAMPLES - done), len(x)))
        found.append(correlation(name, x[drawn], y[drawn]))
    return np.concatenate(found)


def resampled_means(values: np.ndarray) -> np.ndarray:
    """A mean depends only on how often each distinct value is drawn."""
    distinct, counts = np.unique(values, return_counts=True)
    drawn = np.random.default_rng(0).multinomial(len(values), counts / len(values), RESAMPLES)
    return drawn @ distinct / len(values)


def interval(resampled: np.ndarray) -> tuple[float, float]:
    low, high = np.nanpercentile(resampled, [2.5, 97.5])
    return float(low), float(high)
