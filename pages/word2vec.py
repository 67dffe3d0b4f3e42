"""Learn: vectors from prediction."""

from pages.parts import learn_board, word2vec_pmi, word2vec_toy
from pages.ui import output, widgets

VIEWS = {
    "Step by step": word2vec_toy.one_step,
    "Vectors settle": word2vec_toy.settling,
    "Softmax or sampling": word2vec_toy.cost,
    "Hidden PMI": word2vec_pmi.show,
}

with output.problems():
    VIEWS[widgets.view(*VIEWS)]()
learn_board.next_step("corpus", "build vectors from your own text")
