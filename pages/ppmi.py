"""Learn: from a text to counts, and from counts to PPMI."""

from pages.parts import learn_board, learn_tables, ppmi_steps, ppmi_text
from pages.ui import output, widgets

VIEWS = {
    "Counts to PPMI": ppmi_steps.steps,
    "Sliding window": ppmi_text.window,
    "Rare words": ppmi_steps.rare,
    "Guess the word": ppmi_text.guess,
}

with output.problems():
    VIEWS[widgets.view(*VIEWS)]()
learn_board.next_step("cosine", "measure how alike two rows are", **learn_tables.carried())
