"""The first screen: the atlas of the active model, and the ways onward."""

import streamlit as st

from pages.ui import controls, result, selection, state, widgets
from pages.views import map as maps
from semantics.analysis.words.examples import example_words

PATH = (
    ("ppmi", "Count contexts", "Words with the same neighbors mean similar things."),
    ("cosine", "Measure similarity", "Rows of counts are arrows; compare their angles."),
    ("svd", "Compress", "A few dimensions reveal indirect similarity."),
    ("word2vec", "Predict instead", "Watch a network learn vectors, one step at a time."),
    ("corpus", "Try your own text", "Upload it, and see what its words reveal."),
)
OPENING = {"ppmi": {"view": "Guess the word"}, "corpus": {"add": "Files"}}

space = selection.model()
with st.container(horizontal=True, vertical_alignment="center"):
    st.markdown("Turn any text into word vectors, and see what they know.", width="stretch")
    st.page_link("pages/ppmi.py", label="New to this? Start here", query_params=OPENING["ppmi"])
    controls.onward(
        "Use your own text", "corpus", OPENING["corpus"], icon=":material/upload:", type="primary"
    )
picture = st.container()

st.subheader("New to word vectors?", anchor=False)
with st.grid(min_column_width=170):
    for number, (page, title, about) in enumerate(PATH, 1):
        with st.container(gap=None):
            label = f"**{number}. {title}**"
            st.page_link(f"pages/{page}.py", label=label, query_params=OPENING.get(page))
            st.caption(about)

with picture:
    example = state.cached(example_words, space)[0]
    result.show(maps.atlas(space, example=example))
    with widgets.row():
        word = {"word": selection.word(space, example) or example}
        st.page_link("pages/neighbors.py", label="More about this word", query_params=word)
        st.page_link("pages/map.py", label="Color the map, or draw an analogy", query_params=word)
