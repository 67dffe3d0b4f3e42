"""Where the labels of points go, so that none covers another. All lengths are pixels."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

# Above, right, left, below, then the corners, in half sizes of the label.
_BESIDE = np.array([(0, -1), (1, 0), (-1, 0), (0, 1), (1, -1), (-1, 1), (-1, -1), (1, 1)])
_TURNS = np.linspace(0, 2 * np.pi, 16, endpoint=False)
_AROUND = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])
_LEADERS = np.concatenate([_AROUND * length for length in np.geomspace(18, 400, 16)])
_DOT = 5  # a point's radius


class Label(NamedTuple):
    dx: float  # from the point to the label's center
    dy: float  # positive is down
    leader: tuple[float, float] | None  # where a line from the point ends, if it needs one


def text_width(text: str, font: float) -> float:
    """About how wide a text is, without knowing the typeface."""
    wide = sum(unicodedata.east_asian_width(letter) == "W" or letter in "mwMW" for letter in text)
    return font * (0.52 * len(text) + 0.45 * wide) + 4


def place_labels(
    points: np.ndarray,
    names: Sequence[str],
    size: tuple[float, float],
    *,
    font: float = 14,
    every: bool = False,
    first: Iterable[int] = (),
) -> list[Label | None]:
    """A place for each name in a frame of `size`, whose top left corner is (0, 0).

    The rows in `first` choose first, and then earlier ones. A name with no room beside its point
    gets None, as "" does, or with `every` the nearest free place and a leader line.
    """
    labels: list[Label | None] = [None] * len(points)
    clear = points if every or len(points) <= 100 else points[:0]  # else there is no such room
    taken = np.column_stack([clear, np.full(clear.shape, _DOT - 2)])  # centers and half sizes
    for i in dict.fromkeys([*first, *range(len(points) if every else min(len(points), 1_000))]):
        if not names[i]:
            continue
        half = np.array([text_width(names[i], font), font * 1.2]) / 2
        offsets = _BESIDE * (half + _DOT)
        costs = _costs(points[i] + offsets, half, taken, size)
        if every and costs.min() > 0:
            far = _LEADERS + (_LEADERS / np.abs(_LEADERS).max(axis=1, keepdims=True)) * half
            lines = points[i] + _LEADERS * np.linspace(0.3, 0.9, 4)[:, None, None]
            crossed = sum(_costs(along, 0, taken, size) > 0 for along in lines)
            detours = (np.hypot(*_LEADERS.T) + 25 * crossed) / 1_000
            costs = np.r_[costs, _costs(points[i] + far, half, taken, size) + detours]
            offsets = np.vstack([offsets, far])
        best = int(costs.argmin())
        if every or costs[best] == 0:
            leader = None if best < len(_BESIDE) else tuple(_LEADERS[best - len(_BESIDE)].round(1))
            dx, dy = offsets[best].round(1).tolist()
            labels[i] = Label(dx, dy, leader)
            taken = np.vstack([taken, [*(points[i] + offsets[best]), *half]])
    return labels


def _costs(
    centers: np.ndarray, half: np.ndarray | float, taken: np.ndarray, size: tuple[float, float]
) -> np.ndarray:
    """For a box at each center, how many boxes it covers. Crossing the edge counts as ten."""
    covers = (np.abs(centers[:, None] - taken[:, :2]) < taken[:, 2:] + half).all(axis=2)
    return covers.sum(axis=1) + 10 * ((centers < half) | (centers + half > size)).any(axis=1)
