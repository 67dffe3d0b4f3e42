"""Words in groups: by k-means, as trees, by their grammar, and one word's uses by their senses."""

from pages.parts import (
    clusters_brown,
    clusters_grammar,
    clusters_kmeans,
    clusters_senses,
    clusters_small,
    clusters_verbs,
)
from pages.ui import state, widgets

VIEWS = {
    "K-means": clusters_kmeans.show,
    "Step by step": clusters_small.steps,
    "Tree": clusters_small.tree,
    "Grammar": clusters_grammar.show,
    "Verbs": clusters_verbs.show,
    "Senses": clusters_senses.show,
    "Brown": clusters_brown.show,
}

VIEWS[widgets.view(*VIEWS)](state.space())
