"""Learn: long, sparse rows become short, dense vectors."""

from pages.ui import controls, output, result
from pages.views.learn import lesson, svd, tables
from semantics.core.projection import pca, principal_axes
from semantics.core.svd import iterate, svd_vectors, truncated_svd

VIEWS = {
    "X = W S C": svd.product,
    "Hidden likeness": svd.likeness,
    "Dimensions": svd.dimensions,
    "PCA": svd.rotation,
}

with output.problems():
    result.show(VIEWS[controls.view(*VIEWS, keep=[*tables.KEYS, "weighting"])]())
lesson.source(svd_vectors, truncated_svd, iterate, pca, principal_axes)
lesson.next_step("word2vec", "learn vectors by predicting")
