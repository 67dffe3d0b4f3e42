"""Which words changed their use between periods, and how."""

from pages.parts import change_periods, change_ranking, change_word
from pages.ui import widgets

VIEWS = {
    "Ranking": change_ranking.ranking,
    "One word": change_word.show,
    "Frequency control": change_ranking.control,
}

view = widgets.view(*VIEWS)
VIEWS[view](change_periods.choose())
