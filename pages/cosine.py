"""Learn: why likeness is an angle."""

from pages.ui import controls, output
from pages.views.cosine import angles
from pages.views.learn import board, tables

VIEWS = {"Arrows": angles.arrows, "All dimensions": angles.all_pairs}

with output.problems():
    VIEWS[controls.view(*VIEWS, keep=[*tables.KEYS, "weighting"])]()
board.next_step("svd", "compress the table with SVD", tables.carried())
