"""Which words changed their use between periods, and how."""

from pages.ui import controls, result
from pages.views.change import periods, ranking, word

VIEWS = {
    "Ranking": ranking.ranking,
    "One word": word.show,
    "Frequency control": ranking.control,
}

view = controls.view(*VIEWS, keep=[*periods.KEYS, "measure", "from", "to"])
result.show(VIEWS[view](periods.choose()))
