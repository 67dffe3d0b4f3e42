"""How good is the model? Five tests of its words, and two of its use."""

from pages.ui import controls, result, selection
from pages.views.evaluate import prediction, sets, spelling
from semantics.analysis.evaluation.kinds import KINDS

space = selection.model()
kinds = {label: kind for kind, label in (KINDS | {"analogy": "Analogy test"}).items()}
folded = [KINDS["categories"], KINDS["preference"]]
uses = {"Label documents": prediction.show, "Spelling": spelling.show}
view = controls.view(*kinds, *uses, more=folded, keep=["against"])
result.show(sets.show(kinds[view]) if view in kinds else uses[view](space))
