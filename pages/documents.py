"""Documents as vectors: which are alike, which passage answers a question, and what two share."""

from pages.ui import widgets
from pages.views.documents import passages, similar

VIEWS = {
    "Heat map": similar.heat_map,
    "Map": similar.scatter,
    "Nearest": similar.nearest,
    "Search": passages.search,
    "Shared passages": passages.shared,
}

VIEWS[widgets.view(*VIEWS)]()
