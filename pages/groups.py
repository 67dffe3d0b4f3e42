"""How words differ between groups of documents, and over time."""

from pages.views import groups_and_time

groups_and_time.show(groups_and_time.first_view())
