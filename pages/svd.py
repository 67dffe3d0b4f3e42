"""Learn: long, sparse rows become short, dense vectors."""

from pages.ui import output, widgets
from pages.views.learn import board
from pages.views.svd import axes, tables

VIEWS = {
    "X = W S C": tables.product,
    "Hidden likeness": tables.likeness,
    "Dimensions": axes.dimensions,
    "PCA": axes.rotation,
}

with output.problems():
    VIEWS[widgets.view(*VIEWS)]()
board.next_step("word2vec", "learn vectors by predicting")
