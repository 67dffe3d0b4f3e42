"""Models against each other: their neighbors, their maps, their scores."""

from pages.ui import controls
from pages.views.compare import experiments, models, neighbors, translate

VIEWS = {
    "Neighbors": neighbors.show,
    "Overlap": models.overlap,
    "Maps": models.maps,
    "Count or predict?": experiments.count_or_predict,
    "Sweep": experiments.sweep,
    "Stability": experiments.stability,
    "Translate": translate.show,
}

VIEWS[controls.view(*VIEWS, more=("Maps", "Sweep", "Stability", "Translate"), keep=["with"])]()
