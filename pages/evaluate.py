"""How good is the model? Five tests of its words, and one of its use."""

from pages.parts import evaluate_choice, evaluate_prediction, evaluate_sets, evaluate_words
from pages.ui import state, widgets
from semantics.analysis.evaluation.sets import KINDS

DETAILS = {
    "similarity": evaluate_words.ratings,
    "analogy": evaluate_words.analogies,
    "choice": evaluate_choice.show,
    "categories": evaluate_words.categories,
    "preference": evaluate_words.ratings,
}

space = state.space()
view = widgets.view(*KINDS.values(), "Prediction")
if view == "Prediction":
    evaluate_prediction.show(space)
else:
    kind = next(kind for kind, label in KINDS.items() if label == view)
    evaluate_sets.show(space, kind, DETAILS[kind])
