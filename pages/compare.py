"""Models against each other: their neighbors, their maps, their scores."""

from pages.parts import compare_experiments, compare_models, compare_neighbors, compare_translate
from pages.ui import widgets

VIEWS = {
    "Neighbors": compare_neighbors.show,
    "Overlap": compare_models.overlap,
    "Maps": compare_models.maps,
    "Count or predict?": compare_experiments.count_or_predict,
    "Sweep": compare_experiments.sweep,
    "Stability": compare_experiments.stability,
    "Translate": compare_translate.show,
}

VIEWS[widgets.view(*VIEWS)]()
