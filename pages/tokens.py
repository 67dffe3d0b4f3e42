"""Learn: today's models read words in pieces."""

from pages.ui import controls, output
from pages.views.learn import board
from pages.views.subwords import cutting

VIEWS = {"Byte-pair merges": cutting.merges, "Real tokenizers": cutting.tokenizers}

with output.problems():
    VIEWS[controls.view(*VIEWS, keep=["text", "merges"])]()
board.next_step("corpus", "build vectors from your own text")
