"""Models against each other: their neighbors, their maps, their scores."""

from pages.ui import controls, result
from pages.views.compare import experiments, models, neighbors

VIEWS = {
    "Side by side": neighbors.show,
    "Overlap": models.overlap,
    "Aligned maps": models.maps,
    "Count or predict?": experiments.count_or_predict,
    "Sweep": experiments.sweep,
    "Stability": experiments.stability,
    "Translate": models.translate,
}

view = controls.view(
    *VIEWS, more=("Aligned maps", "Sweep", "Stability", "Translate"), keep=["with"]
)
result.show(VIEWS[view]())
