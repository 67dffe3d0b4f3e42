"""Learn: today's models read words in pieces."""

from pages.ui import controls, output, result
from pages.views.learn import lesson, tokens
from semantics.core.text import tokenize
from semantics.lessons.subwords import count_pairs, merged

VIEWS = {"Byte-pair merges": tokens.merges, "Real tokenizers": tokens.tokenizers}

with output.problems():
    result.show(VIEWS[controls.view(*VIEWS, keep=["text", "merges"])]())
lesson.source(count_pairs, merged, tokenize)
lesson.next_step("corpus", "build vectors from your own text")
