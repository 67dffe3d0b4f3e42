"""Learn: from a text to counts, and from counts to PPMI."""

from pages.ui import output, widgets
from pages.views.learn import board, tables
from pages.views.ppmi import steps, text

VIEWS = {
    "Counts to PPMI": steps.steps,
    "Sliding window": text.window,
    "Rare words": steps.rare,
    "Guess the word": text.guess,
}

with output.problems():
    VIEWS[widgets.view(*VIEWS)]()
board.next_step("cosine", "measure how alike two rows are", **tables.carried())
