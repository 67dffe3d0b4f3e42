"""Learn: why similarity is an angle."""

from pages.ui import controls, output, result
from pages.views.learn import cosine, lesson, tables
from semantics.core.similarity import neighbors, similarities

VIEWS = {"Arrows": cosine.arrows, "All dimensions": cosine.all_pairs}

with output.problems():
    result.show(VIEWS[controls.view(*VIEWS, keep=[*tables.KEYS, "weighting"])]())
lesson.source(similarities, neighbors)
lesson.next_step("svd", "compress the table with SVD", tables.carried())
