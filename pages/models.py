"""Build a model from a corpus, and look after the models that there are."""

from pages.ui import widgets
from pages.views.models import build, files, list

view = widgets.view("Build", "My models", "Import")
if view == "Build":
    build.show()
elif view == "My models":
    list.show()
else:
    files.import_panel()
