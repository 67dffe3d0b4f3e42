"""Which words changed their use between periods, and how."""

from pages.ui import widgets
from pages.views.change import periods, ranking, word

VIEWS = {
    "Ranking": ranking.ranking,
    "One word": word.show,
    "Frequency control": ranking.control,
}

view = widgets.view(*VIEWS)
VIEWS[view](periods.choose())
