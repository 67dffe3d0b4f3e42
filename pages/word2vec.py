"""Learn: vectors from prediction."""

from pages.ui import controls, output, result
from pages.views.learn import lesson, word2vec
from semantics.core.word2vec import learn, predict, train

VIEWS = {
    "Step by step": word2vec.one_step,
    "Vectors settle": word2vec.settling,
    "Softmax or sampling": word2vec.cost,
    "Hidden PMI": word2vec.hidden_pmi,
}

with output.problems():
    result.show(VIEWS[controls.view(*VIEWS, keep=["method", "text"])]())
lesson.source(train, predict, learn)
lesson.next_step("tokens", "cut words into pieces, as today’s models do")
