"""The first screen: a result at once, and the ways onward."""

import streamlit as st

from pages.ui import state, widgets
from semantics.analysis.words.examples import example_words

PATH = (
    ("ppmi", "Count contexts", "Words that keep the same company mean similar things."),
    ("cosine", "Measure likeness", "Rows of counts are arrows; compare their angles."),
    ("svd", "Compress", "A few hidden dimensions bring out indirect likeness."),
    ("word2vec", "Predict instead", "Watch a network learn vectors, one step at a time."),
    ("corpus", "Try your own text", "Upload it, build vectors and explore them."),
)
OPENING = {"ppmi": {"view": "Sliding window"}}

space = state.space()
st.markdown("Turn any text into word vectors, and see what they know. Start with a word:")
left, right = st.columns([3, 2], gap="large")

with right:
    if st.button("Use your own text", icon=":material/upload:", type="primary", width="stretch"):
        st.switch_page("pages/corpus.py")
    st.subheader("New to word vectors?", anchor=False)
    for number, (page, title, about) in enumerate(PATH, 1):
        with st.container(gap=None):
            st.page_link(
                f"pages/{page}.py", label=f"**{number}. {title}**", query_params=OPENING.get(page)
            )
            st.caption(about)

with left:
    example = example_words(space)[0]
    word = widgets.text(
        "Word", example, "word", label_visibility="collapsed", icon=":material/search:"
    )
    widgets.require(space, word=word)
    widgets.ranking(space.neighbors(word), "neighbor", sets="word")
    st.caption("Its nearest neighbors by cosine, and how often each occurs. Click one to go on.")
    with widgets.row():
        st.page_link(
            "pages/neighbors.py", label="More about this word", query_params={"word": word}
        )
        st.page_link("pages/map.py")
        st.page_link("pages/analogies.py")
