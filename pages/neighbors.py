"""A word's nearest neighbors, and why they are near."""

from collections.abc import Callable

from pages.ui import controls, selection, state, widgets
from pages.ui.query import explain
from pages.views.neighbors import evidence, nearest, pairs
from semantics.analysis.words.examples import example_words
from semantics.measures import MEASURES

VIEWS: dict[str, Callable[..., None]] = {
    "Nearest": nearest.show,
    "Two words": pairs.two_words,
    "Why similar?": evidence.why,
    "Nearby or alike": evidence.orders,
    "Rank a list": pairs.rank,
    "Odd one out": pairs.odd,
}

view = controls.view(*VIEWS, more=["Rank a list", "Odd one out"], keep=["word", "other", "measure"])
space, words, measure = selection.model(), [], "cosine"
stale = ["pair", "context"]  # what was chosen for other words
with widgets.row():
    if view != "Odd one out":
        example = state.cached(example_words, space)[0]
        words.append(controls.text("Word or phrase", example, "word", width=260, clears=stale))
    if view in ("Two words", "Why similar?"):
        near = space.neighbors(words[0], 1)["word"] if words[0] in space else []
        other = next(iter(near), example)
        words.append(controls.text("Compare with", other, "other", width=260, clears=stale))
    if view not in ("Why similar?", "Nearby or alike"):
        measure = controls.choice(
            "Measure",
            {name: MEASURES[name] for name in space.measures},
            "measure",
            help="Cosine compares directions. The dot product and Euclidean distance also feel "
            "length, and so frequency. Jaccard and Dice measure overlap, and need vectors with no "
            "negative values, such as counts or PPMI.",
        )
explain(space, *words)
VIEWS[view](space, measure, *words)
