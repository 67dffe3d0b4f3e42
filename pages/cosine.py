"""Learn: why likeness is an angle."""

from pages.parts import cosine_views, learn_board, learn_tables
from pages.ui import output, widgets

VIEWS = {"Arrows": cosine_views.arrows, "All dimensions": cosine_views.all_pairs}

with output.problems():
    VIEWS[widgets.view(*VIEWS)]()
learn_board.next_step("svd", "compress the table with SVD", **learn_tables.carried())
