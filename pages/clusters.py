"""Words in groups: by k-means, as trees, by their grammar, and one word's uses by their senses."""

from pages.ui import controls, result
from pages.views.clusters import grammar, kmeans, trees
from pages.views.context import senses

VIEWS = {
    "K-means": kmeans.clusters,
    "How k-means works": kmeans.steps,
    "Tree": trees.tree,
    "Grammar": grammar.contexts,
    "Verbs": grammar.verbs,
    "Sense clusters": senses.show,
    "Brown": trees.brown_classes,
}

view = controls.view(*VIEWS, more=["Grammar", "Verbs", "Brown"], keep=["list"])
result.show(VIEWS[view]())
