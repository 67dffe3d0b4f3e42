"""Contextual embeddings: a word's vector depends on its sentence."""

from pages.ui import controls, result
from pages.views.context import probes, senses, train, word

VIEWS = {
    "Compare uses": word.one_word,
    "Senses in context": senses.in_context,
    "Predictions": word.predictions,
    "Probes": probes.show,
    "Train": train.show,
}

result.show(VIEWS[controls.view(*VIEWS, more=["Probes", "Train"])]())
