"""The atlas: up to 100,000 labeled points that pan and zoom like a street map, on one canvas.

This module is its data. The scripts beside it draw it, in a page of the app or in a file of its
own; `atlas.js` is the place to start. Users' text reaches them only as JSON, and stays text.
"""

import base64
import html
import json
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pages.figures import theme

_SCRIPTS = "colors camera labels dots marks pictures gestures search panel display atlas"


@dataclass(eq=False)
class Card:
    """What stands beside the map for a word, a phrase or a question."""

    title: str
    heading: str  # of the list
    near: list[tuple[str, int, float]]  # a label, its point or -1, and its score
    points: list[int] = field(default_factory=list)  # lines run from these to those of the list
    arrows: list[tuple[int, int]] = field(default_factory=list)
    quotes: list[list[str]] = field(default_factory=list)  # left, word, right and source


@dataclass(eq=False)
class Atlas:
    points: np.ndarray  # n x 2, at any scale
    labels: Sequence[str]  # earlier ones show from farther away, and "" never
    title: str
    about: str = ""  # a sentence, such as how many neighbors the map keeps
    noun: str = "word"  # what a point is
    groups: Any = None  # one a point, for colors and a legend; a Categorical keeps its order
    regions: bool = False  # whether the groups are areas, to be named on the map
    legend_title: str = ""  # in place of "Regions" or "Groups"
    notes: Sequence[str] | None = None  # a longer text for each point, which is searched too
    counts: np.ndarray | None = None  # how often each occurs
    nearest: np.ndarray | None = None  # n x k: each point's nearest points, as in a Projection
    cosines: np.ndarray | None = None  # n x k
    heading: str = ""  # of the list of those, if it can claim more than "among these"
    # The rest can change without the map being sent again.
    values: np.ndarray | None = None  # one a point, to color by; NaN is gray
    value_title: str = ""
    value_range: tuple[float, float] = (0, 1)  # from -a to a, it gets two colors
    value_ends: tuple[str, str] = ("0", "1")  # what the legend writes at the ends of the range
    card: Card | None = None
    view: dict[str, str] = field(default_factory=lambda: {"find": "", "lasso": "", "at": ""})

    @cached_property
    def placed(self) -> np.ndarray:
        """The points within -1 to 1, as the browser has them."""
        points = np.asarray(self.points, float)
        points = points - (points.min(axis=0) + points.max(axis=0)) / 2
        return (points / (np.abs(points).max() or 1)).astype(np.float32)

    @cached_property
    def stamp(self) -> str:
        """Opens a zoom or a lasso in a link, so that it is never applied to another layout."""
        return f"{zlib.crc32(self.placed.tobytes()) & 0xFFFF:04x}"

    @cached_property
    def legend(self) -> pd.Categorical:
        groups = pd.Series([] if self.groups is None else self.groups)
        if not isinstance(groups.dtype, pd.CategoricalDtype):
            return pd.Categorical(groups, groups.dropna().unique())
        return pd.Categorical(groups)

    def find(self, text: str) -> int | None:
        """The point that a link names, by its label or as #row."""
        labels = list(self.labels)
        if text and text in labels:
            return labels.index(text)
        numbered = re.fullmatch("#[0-9]{1,9}", text) and int(text[1:]) < len(labels)
        return int(text[1:]) if numbered else None

    def numbers(self, text: str) -> np.ndarray:
        """Those of a zoom or a lasso in a link; none if they were meant for another layout."""
        stamp, *texts = text.split("_")
        numbers = pd.to_numeric(np.array(texts, object), errors="coerce").astype(float)
        return numbers if stamp == self.stamp and np.isfinite(numbers).all() else numbers[:0]

    def inside(self, lasso: str) -> np.ndarray:
        """The points of a selection, which is a group's number or each corner's x and y."""
        numbers = self.numbers(lasso)
        if len(numbers) == 1:
            return np.flatnonzero(self.legend.codes == numbers[0])
        corners = numbers[: len(numbers) // 2 * 2].reshape(-1, 2)
        (x, y), odd = self.placed.T.astype(float), np.zeros(len(self.placed), bool)
        with np.errstate(all="ignore"):
            for (x1, y1), (x2, y2) in zip(corners, np.roll(corners, 1, axis=0), strict=True):
                odd ^= ((y1 > y) != (y2 > y)) & (x < (x2 - x1) * (y - y1) / (y2 - y1) + x1)
        return np.flatnonzero(odd)

    def map_data(self) -> dict[str, Any]:
        index = np.uint16 if len(self.placed) <= 2**16 else np.uint32
        cosines = None if self.cosines is None else np.rint(100 * self.cosines)
        return {
            "stamp": self.stamp,
            "noun": self.noun,
            "heading": self.heading or f"Nearest among these {self.noun}s, by cosine",
            "points": _packed(self.placed, np.float32),
            "labels": list(map(str, self.labels)),
            "notes": None if self.notes is None else list(map(str, self.notes)),
            "groups": None if self.groups is None else _packed(self.legend.codes, np.int32),
            "groupNames": list(map(str, self.legend.categories)),
            "legendTitle": self.legend_title or ("Regions" if self.regions else "Groups"),
            "colors": theme.COLORS,
            "regions": self.regions,
            "counts": _packed(self.counts, np.uint32),
            "nearest": _packed(self.nearest, index),
            "cosines": _packed(cosines, np.int8),
        }

    @cached_property
    def map_json(self) -> bytes:
        """`map_data`, with a digest by which a page knows that it already has this map."""
        data = json.dumps(self.map_data()).encode()
        return b'{"digest": %d, %b' % (zlib.crc32(data), data[1:])

    def scene_data(self) -> dict[str, Any]:
        shading = None
        if self.values is not None and np.isfinite(values := np.asarray(self.values, float)).any():
            low, high = self.value_range
            shades = ((values - low) / (high - low or 1)).clip(0, 1) * 254
            shading = {
                "shades": _packed(np.nan_to_num(shades, nan=255), np.uint8),
                "title": self.value_title,
                "ends": self.value_ends,
                "diverging": bool(low == -high),
            }
        about = {"stamp": self.stamp, "title": self.title, "about": self.about, "view": self.view}
        return about | {"shading": shading, "card": self.card and vars(self.card)}

    def to_html(self) -> str:
        """A page that works offline, and opens on the same view."""
        data = json.dumps([self.map_data(), self.scene_data()], default=int)
        parts = {
            "title": html.escape(self.title),
            "about": html.escape(self.about),
            "style": source("atlas.css"),
            "body": source("atlas.html"),
            "data": data.replace("<", "\\u003c"),
            "script": script() + source("standalone.js"),
        }
        return source("standalone.html").format_map(parts)


@cache
def source(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


def script() -> str:
    """The scripts as one module, which defines the class Atlas."""
    return "\n".join(source(f"{name}.js") for name in _SCRIPTS.split())


def _packed(array: Any, kind: type) -> dict[str, str] | None:
    if array is None:
        return None
    data = base64.b64encode(np.ascontiguousarray(np.asarray(array).astype(kind)).data).decode()
    return {"type": f"{np.dtype(kind).name.capitalize()}Array", "data": data}
