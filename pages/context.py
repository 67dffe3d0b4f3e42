"""Contextual embeddings: a word's vector depends on its sentence."""

from pages.ui import controls
from pages.views.context import predictions, probes, senses, train, word

VIEWS = {
    "One word": word.show,
    "Senses": senses.in_context,
    "Predictions": predictions.show,
    "Probes": probes.show,
    "Train": train.show,
}

VIEWS[controls.view(*VIEWS, more=["Probes", "Train"])]()
