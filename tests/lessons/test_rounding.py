import re

import numpy as np
import pytest

from pages.views.learn import network
from semantics.lessons.training import TOY_WORLD, explain_word2vec
from semantics.lessons.worked import cosine_decimals, decimals_for


def test_decimals_by_hand():
    # 0.0043 / 0.054 is 0.080, but 0.00 / 0.05 is 0 and 0.004 / 0.054 is 0.074.
    assert decimals_for(np.divide, (0.0043, 0.054), 3) == 4
    assert decimals_for(np.divide, (1, 3), 3) == 2


@pytest.mark.parametrize("scale", [0.001, 1, 1000])
def test_each_step_of_a_cosine_follows_from_the_numbers_shown(scale):
    for a, b in np.random.default_rng(0).random((50, 2, 4)) ** 3 * scale:
        of_cells, of_parts = cosine_decimals(a, b)
        u, v = a.round(of_cells), b.round(of_cells)
        dot, first, second = np.round([u @ v, np.linalg.norm(u), np.linalg.norm(v)], of_parts)
        exact = a @ b / np.linalg.norm(a) / np.linalg.norm(b)
        assert round(dot / (first * second), 3) == round(exact, 3)


@pytest.mark.parametrize("negatives", [2, None])
def test_the_loss_of_word2vec_follows_from_the_numbers_shown(negatives):
    training = explain_word2vec(TOY_WORLD, negatives=negatives, passes=5)
    for step in training.steps:
        said = network._said(list(training.vectors.index), step, -1, negatives is None, 0.1)
        real, *noise, loss = map(float, re.findall(r"\d+\.\d+", said.partition("oss = ")[2]))
        assert round(-np.log(real) - np.log(1 - np.array(noise)).sum(), 3) == loss
