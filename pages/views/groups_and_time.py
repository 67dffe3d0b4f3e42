"""The views that /groups and /change share. The two addresses differ only in their first view."""

from pages.ui import address, controls, result, selection
from pages.views import distinctive, groups, trends
from pages.views.change import periods, ranking, word
from semantics.analysis.change.periods import POSITION

VIEWS = {
    "Trends": trends.show,
    "Uses by group": groups.words,
    "What sets a group apart": distinctive.distinctive,
    "Words that changed": lambda: ranking.ranking(periods.choose()),
    "Uses over time": lambda: word.show(periods.choose()),
    "Frequency control": lambda: ranking.control(periods.choose()),
}
_KEPT = [*periods.KEYS, "by", "groups", "within", "measure", "from", "to"]


def show(default: str) -> None:
    view = controls.view(*VIEWS, more=["Frequency control"], default=default, keep=_KEPT)
    result.show(VIEWS[view]())


def first_view() -> str:
    """Trends, unless the link names `words`, or the text has groups and no dates."""
    text = selection.chosen_text()
    undated = text and periods.time_columns(text)[0] == POSITION and groups.columns_of(text)
    return "Uses by group" if undated or address.get("words") else "Trends"
