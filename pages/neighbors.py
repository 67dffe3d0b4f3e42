"""A word's nearest neighbors, and why they are near."""

from pages.ui import controls, result, selection
from pages.views.neighbors import contexts, nearest, typed

VIEWS = {
    "Nearest": nearest.nearest,
    "Two words": typed.two_words,
    "Why similar?": contexts.why,
    "Nearby or alike": contexts.orders,
    "Rank a list": typed.rank,
    "Odd one out": typed.odd,
}

view = controls.view(*VIEWS, more=["Rank a list", "Odd one out"], keep=["word", "other", "measure"])
result.show(VIEWS[view](selection.model()))
