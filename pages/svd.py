"""Learn: long, sparse rows become short, dense vectors."""

from pages.parts import learn_board, svd_axes, svd_tables
from pages.ui import output, widgets

VIEWS = {
    "X = W S C": svd_tables.product,
    "Hidden likeness": svd_tables.likeness,
    "Dimensions": svd_axes.dimensions,
    "PCA": svd_axes.rotation,
}

with output.problems():
    VIEWS[widgets.view(*VIEWS)]()
learn_board.next_step("word2vec", "learn vectors by predicting")
