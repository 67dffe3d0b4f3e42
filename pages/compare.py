"""Models against each other: their neighbors, their maps, their scores."""

from pages.ui import controls, result
from pages.views.compare import experiments, models, neighbors

VIEWS = {
    "Neighbors": neighbors.show,
    "Overlap": models.overlap,
    "Maps": models.maps,
    "Count or predict?": experiments.count_or_predict,
    "Sweep": experiments.sweep,
    "Stability": experiments.stability,
    "Translate": models.translate,
}

view = controls.view(*VIEWS, more=("Maps", "Sweep", "Stability", "Translate"), keep=["with"])
result.show(VIEWS[view]())
