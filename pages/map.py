"""Words as points: the whole vocabulary, typed groups, or axes of the user's own."""

from pages.ui import controls, state, widgets
from pages.views.map import axes, groups, whole

space = state.space()
with (bar := widgets.row()):
    view = controls.view("Atlas", "Groups", "Custom axes")
if view == "Atlas":
    whole.show(space, bar)
elif view == "Groups":
    groups.show(space, bar)
else:
    axes.show(space)
