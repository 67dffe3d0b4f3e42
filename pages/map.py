"""Words as points: the whole vocabulary, typed groups, or axes of the user's own."""

import streamlit as st

from pages.ui import controls, result, selection
from pages.views import map as maps

VIEWS = {"Atlas": maps.atlas, "Word lists": maps.groups, "Custom axes": maps.axes}

space = selection.model()
bar = st.container(horizontal=True, vertical_alignment="center")  # for the tabs and the controls
with bar.container(width="content"):
    view = controls.view(*VIEWS)
result.show(VIEWS[view](space, bar))
