"""Words as points: the whole vocabulary, typed groups, or axes of the user's own."""

import streamlit as st

from pages.ui import controls, result, selection
from pages.views.map import atlas
from pages.views.map_of_lists import axes, groups

VIEWS = {"Atlas": atlas, "Word lists": groups, "Custom axes": axes}

space = selection.model()
bar = st.container(horizontal=True, vertical_alignment="center")  # for the tabs and the controls
with bar.container(width="content"):
    view = controls.view(*VIEWS)
result.show(VIEWS[view](space, bar))
