"""Documents as vectors: which are alike, which passage answers a question, and what two share."""

from pages.parts import documents_passages, documents_similar
from pages.ui import widgets

VIEWS = {
    "Heat map": documents_similar.heat_map,
    "Map": documents_similar.scatter,
    "Nearest": documents_similar.nearest,
    "Search": documents_passages.search,
    "Shared passages": documents_passages.shared,
}

VIEWS[widgets.view(*VIEWS)]()
