"""Learn: why likeness is an angle."""

from pages.ui import output, widgets
from pages.views.cosine import angles
from pages.views.learn import board, tables

VIEWS = {"Arrows": angles.arrows, "All dimensions": angles.all_pairs}

with output.problems():
    VIEWS[widgets.view(*VIEWS)]()
board.next_step("svd", "compress the table with SVD", **tables.carried())
