"""Groups and time, opened on the words that changed their use between periods."""

from pages.ui import address, selection, state
from pages.views import groups_and_time
from pages.views.change.periods import time_columns

# In a link to this address, `by` is what splits the text: a time, or else a label such as party.
if (by := address.get("by")) and address.get("over") is None:
    text = selection.chosen_text() or state.sample("sotu")
    if by in text.metadata and by not in time_columns(text):
        query = {"corpus": address.get("corpus"), "by": by, "words": address.get("word")}
        address.visit("groups", {"view": "Uses by group", **query})
    address.note(over=by, by=None)
address.note(over=address.get("over") or "")
groups_and_time.show("Words that changed")
