"""Pictures in a plane, as SVG: words as arrows, a cloud that turns, and vectors that settle."""

from collections.abc import Sequence
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from pages.figures.map import place_labels
from pages.views.learn.board import bars, box, matrix, number, panel, percent
from semantics.lessons.training import Training
from semantics.lessons.worked import Decomposition, Rotation

_FONT = 17  # pixels, as in board.css


class Plane:
    """A square with one scale on both axes, so that angles are true."""

    def __init__(self, low: float, high: float, size: int = 400) -> None:
        self.low, self.high, self.size = low, high, size
        self.scale = size / (high - low)

    def at(self, points: Any) -> np.ndarray:
        pixels = (np.asarray(points, float) - self.low) * self.scale
        return (pixels * [1, -1] + [0, self.size]).round(1)

    def line(self, start: Any, end: Any, style: str) -> str:
        (x1, y1), (x2, y2) = self.at([start, end])
        return f'<path class="{style}" d="M{x1} {y1}L{x2} {y2}"/>'

    def arrow(self, tip: Any, style: str) -> str:
        (x, y), (x0, y0) = self.at([tip, (0, 0)])
        length, angle = np.hypot(x - x0, y - y0), np.degrees(np.arctan2(y - y0, x - x0))
        head = min(15, length)
        shape = f"M0 0H{length - head:.1f}v-{head / 3:.1f}L{length - 2:.1f} 0"
        shape += f"L{length - head:.1f} {head / 3:.1f}V0"
        turn = f"translate({x0} {y0}) rotate({angle:.2f})"
        return f'<path class="arrow {style}" transform="{turn}" d="{shape}"/>'

    def dots(self, points: Any, names: Sequence[str], styles: Sequence[str] = ()) -> str:
        """Points with labels that cover nothing. They may reach into the right margin."""
        pixels, names = self.at(points), [name[:20] for name in names]
        labels = place_labels(pixels, names, (self.size + 55, self.size), font=_FONT, every=True)
        marks = []
        for i, ((x, y), name, at) in enumerate(zip(pixels.tolist(), names, labels, strict=True)):
            style = f'class="dot {styles[i] if styles else ""}" style="translate:{x}px {y}px"'
            marks.append(f'<g {style}><circle r="5"/>')
            if at:
                marks.append('<path class="axis" d="M0 0L{} {}"/>'.format(*at.leader or (0, 0)))
                marks.append(f'<text style="translate:{at.dx}px {at.dy}px">{escape(name)}</text>')
            marks.append("</g>")
        return "".join(marks)

    def svg(self, alt: str, *marks: str, titles: Sequence[str] = ("", "")) -> str:
        rough = (self.high - self.low) / 8
        power = 10 ** np.floor(np.log10(rough))
        step = next(m * power for m in (1, 2, 5, 10) if m * power >= rough)
        grid, size = "", self.size
        for tick in np.arange(np.ceil(self.low / step), np.floor(self.high / step) + 1) * step:
            (x, y), style = self.at((tick, tick)), "grid" if tick else "axis"
            text = f"{tick + 0:g}".replace("-", "−")
            grid += f'<path class="{style}" d="M{x} 0V{size}M0 {y}H{size}"/>'
            grid += f'<text class="tick" x="{x}" y="{size + 20}">{text}</text>'
            grid += f'<text class="tick end" x="-8" y="{y + 5}">{text}</text>'
        across, up = (escape(title[:40]) for title in titles)
        grid += f'<text class="name" x="{size / 2}" y="{size + 42}">{across}</text>'
        grid += f'<text class="name" transform="translate(-44 {size / 2}) rotate(-90)">{up}</text>'
        view = f'viewBox="-62 -12 {size + 122} {size + 62}" width="{size + 122}"'
        return f'<svg {view} role="img" aria-label="{alt}">{grid}{"".join(marks)}</svg>'


def arrows(vectors: pd.DataFrame, pair: tuple[str, str], degrees: float, before: Any) -> str:
    """Two words in color with the angle between them. `before` is the first one, unscaled."""
    a, b = vectors.loc[list(pair)].to_numpy()
    reach = 1.15 * np.array([a, b, before])
    plane = Plane(min(reach.min(), 0), max(reach.max(), 0))
    others = vectors.drop(list(pair))
    others = others[
        others.any(axis=1) & others.eq(others.clip(plane.low, plane.high)).all(axis=1)
    ].head(10)
    shown = pd.concat([vectors.loc[list(pair)], others])
    styles = ["first", "second"] + ["other"] * len(others)

    radius = np.abs(reach).max() * 0.3
    start, end = np.unwrap([np.arctan2(a[1], a[0]), np.arctan2(b[1], b[0])])  # the shorter way
    turns = np.linspace(start, end, 21)
    arc = radius * np.column_stack([np.cos(turns), np.sin(turns)])
    wedge = " ".join(f"{x},{y}" for x, y in plane.at([(0, 0), *arc]))
    x, y = plane.at(arc[10] * 1.1)
    return plane.svg(
        "Words as arrows from the origin",
        f'<polygon class="wedge" points="{wedge}"/>',
        *map(plane.arrow, shown.to_numpy()[::-1], styles[::-1]),
        "" if np.allclose(before, a) else plane.dots([before], [""], ["first"]),
        plane.dots(shown, shown.index.tolist(), [f"tip {style}" for style in styles]),
        f'<text class="angle" x="{x + 8}" y="{y - 4}">{degrees:.1f}°</text>',
        titles=vectors.columns.tolist(),
    )


def rotation_frames(r: Rotation) -> list[str]:
    """The cloud turns until its longest axis lies flat, and then loses its second dimension."""
    reach = 1.1 * float(np.linalg.norm(r.points, axis=1).max())
    plane, total = Plane(-reach, reach), r.variances.sum()
    names = [name if isinstance(name, str) else "" for name in r.points.index]
    stages = [(share, 1.0) for share in np.linspace(0, 1, 13)] + [(1.0, 0.5), (1.0, 0.0)]
    frames = []
    for share, height in stages:
        points = r.turned(share) * [1, height]
        left = np.radians(r.angle * (1 - share))
        along = reach * np.array([np.cos(left), np.sin(left)])
        across = 0.5 * np.array([-along[1], along[0]])
        if height < 1:
            kept = percent(r.variances[0] / total)
            said = f"Drop the second dimension: the first keeps <b>{kept}</b> of the variance."
        elif np.isclose(*r.variances):
            said = "The points are spread equally in every direction, so any axis will do."
        elif share < 1:
            tilt = number(np.degrees(left), 0)
            said = f"The cloud is longest along the orange axis, <b>{tilt}°</b> from flat."
        else:
            said = (
                "Now the first axis points in the direction in which the points are most spread "
                "out."
            )
        picture = plane.svg(
            "A cloud of points and its principal axes",
            plane.line(-along, along, "principal first"),
            plane.line(-across, across, "principal other"),
            plane.dots(points, names),
            titles=("dimension 1", "dimension 2") if share else r.points.columns.tolist(),
        )
        spread = bars(["across", "up"], points.var(ddof=0), total)
        frames.append(
            box("row", picture, panel("Variance", spread, box("said", said), style="text"))
        )
    return frames


def settling_frames(training: Training, most: int = 41) -> list[str]:
    """Two-dimensional word vectors after each pass, beside the loss so far."""
    passes, losses = len(training.losses), training.losses
    points = training.history[:, 0]
    margin = 0.05 * np.ptp(points)
    plane, top = Plane(points.min() - margin, points.max() + margin), 1.05 * max(losses) or 1
    curve = [
        f"{300 * (i + 1) / passes:.1f},{220 * (1 - v / top):.1f}" for i, v in enumerate(losses)
    ]
    chart = (
        '<svg viewBox="-45 -10 365 280" width="365" role="img" aria-label="The loss curve">'
        '<path class="axis" d="M0 0V220H300"/><text class="name" x="150" y="262">pass</text>'
        f'<text class="tick end" x="-8" y="5">{top:.1f}</text>'
        '<text class="tick end" x="-8" y="225">0</text>'
        f'<text class="tick" x="300" y="240">{passes}</text>'
        f'<polyline class="curve grid" points="{" ".join(curve)}"/>'
    )
    frames = []
    for done in np.unique(np.rint(passes * np.linspace(0, 1, most) ** 2).astype(int)):
        dots = plane.dots(points[done], training.corpus.words)
        so_far = f'{chart}<polyline class="curve" points="{" ".join(curve[:done])}"/></svg>'
        title = "Loss <i>before training</i>"
        if done:
            title = f"Loss <b>{losses[done - 1]:.2f}</b> <i>in pass {done}</i>"
        picture = plane.svg("The word vectors", dots, titles=("dimension 1", "dimension 2"))
        frames.append(box("row", picture, panel(title, so_far)))
    return frames


def word_vectors(d: Decomposition, rank: int) -> str:
    """The rows of W S, and their first two numbers as points."""
    vectors = d.vectors(rank)
    points = vectors.reindex(columns=["1", "2"], fill_value=0).to_numpy()
    margin = 0.1 * np.abs(points).max()
    plane = Plane(min(points.min(), 0) - margin, points.max() + margin, 360)
    dots = plane.dots(points, vectors.index.tolist())
    picture = plane.svg("The words as points", dots, titles=("dimension 1", "dimension 2"))
    return box("row", panel("W S", matrix(vectors)), picture)
