"""How good is the model? Five tests of its words, and one of its use."""

from pages.ui import controls, result, selection
from pages.views.evaluate import prediction, sets
from semantics.analysis.evaluation.kinds import KINDS

space = selection.model()
kinds = {label: kind for kind, label in (KINDS | {"analogy": "Analogy test"}).items()}
folded = [KINDS["categories"], KINDS["preference"]]
view = controls.view(*kinds, "Label documents", more=folded, keep=["against"])
result.show(sets.show(kinds[view]) if view in kinds else prediction.show(space))
