"""A word's nearest neighbors, and why they are near."""

from pages.ui import controls, result, selection
from pages.views import neighbors

VIEWS = {
    "Nearest": neighbors.nearest,
    "Two words": neighbors.two_words,
    "Why similar?": neighbors.why,
    "Nearby or alike": neighbors.orders,
    "Rank a list": neighbors.rank,
    "Odd one out": neighbors.odd,
}

view = controls.view(*VIEWS, more=["Rank a list", "Odd one out"], keep=["word", "other", "measure"])
result.show(VIEWS[view](selection.model()))
