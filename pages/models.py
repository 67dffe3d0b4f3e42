"""Build a model from a corpus, and look after the models that there are."""

from pages.ui import controls
from pages.views.models import build, files, mine, pretrained, unlike

VIEWS = {
    "Build": build.show,
    "My models": mine.show,
    "Pretrained": pretrained.show,
    "Import": files.import_panel,
    "Unusual uses": unlike.show,
}
VIEWS[controls.view(*VIEWS)]()
