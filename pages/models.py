"""Build a model from a corpus, and look after the models that there are."""

from pages.ui import controls, result
from pages.views.models import build, files, mine, unlike

VIEWS = {
    "Build": build.show,
    "My models": mine.show,
    "Pretrained": files.pretrained_panel,
    "Import": files.import_panel,
    "Unusual uses": unlike.show,
}
result.show(VIEWS[controls.view(*VIEWS)]())
