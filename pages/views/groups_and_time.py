"""The views that /groups and /change share. The two addresses differ only in their first view."""

from pages.ui import address, controls, result, selection
from pages.views import groups, trends
from pages.views.change import periods, ranking, word
from semantics.analysis.change.periods import POSITION

VIEWS = {
    "Trends": trends.show,
    "Words": groups.words,
    "What sets a group apart": groups.distinctive,
    "Ranking": lambda: ranking.ranking(periods.choose()),
    "One word": lambda: word.show(periods.choose()),
    "Frequency control": lambda: ranking.control(periods.choose()),
}
_KEPT = [*periods.KEYS, "by", "groups", "within", "measure", "from", "to"]


def show(default: str) -> None:
    view = controls.view(*VIEWS, more=["Frequency control"], default=default, keep=_KEPT)
    result.show(VIEWS[view]())


def first_view() -> str:
    """Trends, unless the link has the box of Words, or the text has groups and no dates."""
    text = selection.chosen_text()
    undated = text and periods.time_columns(text)[0] == POSITION and groups.columns_of(text)
    return "Words" if undated or address.get("words") else "Trends"
