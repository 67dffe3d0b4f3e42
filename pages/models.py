"""Build a model from a corpus, and look after the models that there are."""

from pages.ui import address, controls, result
from pages.views.models import build, files, mine, pretrained

VIEWS = {
    "Build": build.show,
    "My models": mine.show,
    "Pretrained": pretrained.show,
    "Import": files.import_panel,
}
if (address.get("view") or "").casefold() == "unusual uses":  # a link on a teacher's slide
    query = {"view": "Findings", "corpus": address.get("corpus"), "lead": "unusual"}
    address.visit("corpus", query)
result.show(VIEWS[controls.view(*VIEWS)]())
