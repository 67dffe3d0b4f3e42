"""Contextual embeddings: a word's vector depends on its sentence."""

from pages.ui import widgets
from pages.views.context import probes, train, words

VIEWS = {
    "One word": words.one_word,
    "Senses": words.in_corpus,
    "Predictions": words.predictions,
    "Probes": probes.show,
    "Train": train.show,
}

VIEWS[widgets.view(*VIEWS)]()
