"""The files of docs/, for reading in the app."""

import re

import streamlit as st

from pages.ui import address, controls, manual

chapter = controls.select(
    "Chapter", manual.chapters(), "chapter", "using", clears=["section"], width=420
)
st.html(f'<article class="manual">{manual.chapter_html(chapter)}</article>')
if re.fullmatch(r"[\w-]+", section := address.get("section") or ""):
    scroll = f'document.getElementById("section-{section}")?.scrollIntoView()'
    st.html(f"<script>setTimeout(() => {scroll}, 300)</script>", unsafe_allow_javascript=True)
