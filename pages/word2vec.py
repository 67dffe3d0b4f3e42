"""Learn: vectors from prediction."""

from pages.ui import controls, output
from pages.views.learn import board
from pages.views.word2vec import pmi, toy

VIEWS = {
    "Step by step": toy.one_step,
    "Vectors settle": toy.settling,
    "Softmax or sampling": toy.cost,
    "Hidden PMI": pmi.show,
}

with output.problems():
    VIEWS[controls.view(*VIEWS, keep=["method", "text"])]()
board.next_step("tokens", "cut words into pieces, as today’s models do")
