"""Words in groups: by k-means, as trees, by their grammar, and one word's uses by their senses."""

from pages.ui import controls
from pages.views.clusters import brown, grammar, kmeans, short_list, verbs
from pages.views.context import senses

VIEWS = {
    "K-means": kmeans.show,
    "Step by step": short_list.steps,
    "Tree": short_list.tree,
    "Grammar": grammar.show,
    "Verbs": verbs.show,
    "Senses": senses.show,
    "Brown": brown.show,
}

VIEWS[controls.view(*VIEWS, more=["Grammar", "Verbs", "Brown"], keep=["list"])]()
