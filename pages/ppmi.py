"""Learn: from a text to counts, and from counts to PPMI."""

from collections.abc import Callable

from pages.ui import controls, output
from pages.views.learn import board, tables
from pages.views.ppmi import steps, text

VIEWS: dict[str, Callable[[], dict[str, str] | None]] = {
    "Counts to PPMI": steps.steps,
    "Sliding window": text.window,
    "Rare words": steps.rare,
    "Guess the word": text.guess,
}

made = None  # a table that the view made from the visitor's text
with output.problems():
    made = VIEWS[controls.view(*VIEWS, keep=tables.KEYS)]()
board.next_step("cosine", "measure how alike two rows are", made or tables.carried())
