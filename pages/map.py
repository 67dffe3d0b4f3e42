"""Words as points: the whole vocabulary, typed groups, or axes of the user's own."""

import streamlit as st

from pages.ui import controls, selection
from pages.views.map import axes, groups, whole

space = selection.model()
bar = st.container(horizontal=True, vertical_alignment="center")
with bar.container(width="content"):
    view = controls.view("Atlas", "Groups", "Custom axes")
if view == "Atlas":
    whole.show(space, bar)
elif view == "Groups":
    groups.show(space, bar)
else:
    axes.show(space)
