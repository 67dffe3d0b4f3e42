"""How good is the model? Five tests of its words, and one of its use."""

from pages.ui import controls, selection
from pages.views.evaluate import choice, prediction, sets, words
from semantics.analysis.evaluation.sets import KINDS

DETAILS = {
    "similarity": words.ratings,
    "analogy": words.analogies,
    "choice": choice.show,
    "categories": words.categories,
    "preference": words.ratings,
}

space = selection.model()
view = controls.view(
    *KINDS.values(), "Prediction", more=[KINDS["categories"], KINDS["preference"]], keep=["against"]
)
if view == "Prediction":
    prediction.show(space)
else:
    kind = next(kind for kind, label in KINDS.items() if label == view)
    sets.show(space, kind, DETAILS[kind])
