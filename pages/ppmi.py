"""Learn: from a text to counts, and from counts to PPMI."""

from pages.ui import address, controls, output, result
from pages.views.learn import counting, lesson, ppmi, tables
from semantics.core import counts
from semantics.core import ppmi as core

VIEWS = {
    "Counts to PPMI": ppmi.steps,
    "Sliding window": counting.window,
    "Rare words": ppmi.rare,
    "Guess the word": counting.guess,
}

view, own_counts = controls.view(*VIEWS, keep=tables.KEYS), None
with output.problems():
    result.show(found := VIEWS[view]())
    if view == "Sliding window" and address.get("sentences") is not None:
        own_counts = counting.as_query(found.table)
if view == "Sliding window":
    lesson.source(counts.count_windows, counts.windows)
else:
    lesson.source(core.ppmi, core.probabilities, core.pmi_of, core.positive)
lesson.next_step("cosine", "measure how alike two rows are", own_counts or tables.carried())
