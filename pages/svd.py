"""Learn: long, sparse rows become short, dense vectors."""

from pages.ui import controls, output
from pages.views.learn import board, tables
from pages.views.svd import axes, factors

VIEWS = {
    "X = W S C": factors.product,
    "Hidden likeness": factors.likeness,
    "Dimensions": axes.dimensions,
    "PCA": axes.rotation,
}

with output.problems():
    VIEWS[controls.view(*VIEWS, keep=[*tables.KEYS, "weighting"])]()
board.next_step("word2vec", "learn vectors by predicting")
