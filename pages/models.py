"""Build a model from a corpus, and look after the models that there are."""

from pages.parts import models_build, models_files, models_list
from pages.ui import widgets

view = widgets.view("Build", "My models", "Import")
if view == "Build":
    models_build.show()
elif view == "My models":
    models_list.show()
else:
    models_files.import_panel()
