"""Contextual embeddings: a word's vector depends on its sentence."""

from pages.parts import context_probes, context_train, context_words
from pages.ui import widgets

VIEWS = {
    "One word": context_words.one_word,
    "Senses": context_words.in_corpus,
    "Predictions": context_words.predictions,
    "Probes": context_probes.show,
    "Train": context_train.show,
}

VIEWS[widgets.view(*VIEWS)]()
