"""Words as points: a projection of their vectors, or axes of the user's own."""

import streamlit as st

from pages.ui import jobs, output, state, widgets
from pages.ui.text import counted, md
from pages.views.map import axes, selection
from semantics.analysis.maps.projection import PROJECTIONS, project, word_map
from semantics.plots.map import scatter_map
from semantics.web import snippets

space = state.space()
view = widgets.view(*selection.views(space), "Custom axes")
if view == "Custom axes":
    axes.show(space)
    st.stop()

with widgets.row():
    chosen = selection.choose(space, view)
    method = widgets.choice(
        "Projection",
        PROJECTIONS,
        "projection",
        default="mds" if view == "Groups" and len(chosen.words) <= 100 else "pca",
        help="PCA keeps the directions of most variance. t-SNE keeps neighbors together, but its "
        "long distances mean little. MDS keeps all distances as well as it can.",
    )
    sought = widgets.text("Find", "", "find", placeholder="a word or two", width=160)
    with st.popover("Options", icon=":material/tune:"):
        dimensions = int(widgets.choice("Dimensions", {"2": "2-D", "3": "3-D"}, "dimensions"))
        colors = selection.color_options(space, chosen)
        color = widgets.choice("Color by", colors, "color")
        about = "t-SNE only: about how many neighbors each word tries to keep."
        perplexity = st.slider(
            "Perplexity", 2, 100, 30, key="perplexity", bind="query-params", help=about
        )

found = widgets.words_in(space, sought)
words, sample = selection.narrowed(space, chosen)
words = list(dict.fromkeys([*words, *found]))
settings = {"perplexity": perplexity} if method == "tsne" else {}
key = ("map", space.key, tuple(words), method, dimensions, *settings.values())
unit = space.unit([space.row(word) for word in words])
if method == "pca" and (len(words) <= 400 or not space.is_sparse):
    result = state.cached(key, lambda: project(unit, method, dimensions))
else:
    result = jobs.result(
        key,
        f"Mapping {counted(len(words), 'word')}",
        lambda progress: project(unit, method, dimensions, progress=progress, **settings),
    )
table = result.table(words)

figure = scatter_map(
    table.drop(columns="word").to_numpy(),
    words,
    highlight=[words.index(word) for word in [*found, *chosen.center] if word in words],
    width=output.chart_width() * 3 // 4 if output.chart_width() > 400 else 360,
    **selection.coloring(space, words, color, chosen),
)
left, right = st.columns([3, 1])
with left:
    event = output.chart(figure, "A map of words", on_select="rerun")
picked = [words[point["customdata"]] for point in event["selection"]["points"]]
with right:
    picked = list(dict.fromkeys(picked))
    if len(picked) > 1:
        label = f"Map only these {len(picked):,} words"
        st.button(label, type="primary", on_click=selection.narrow, args=[chosen, picked])
    elif word := next(iter([*picked, *found, *chosen.center]), None):
        st.markdown(f"True neighbors of **{md(word)}**, in the full space:")
        widgets.ranking(space.neighbors(word)[["word", "similarity"]], "neighbor", sets="find")
    else:
        st.markdown("Words that are used alike lie close together.")
        if dimensions == 2:
            st.markdown(
                "**Click** a word for its true neighbors. Take the **lasso** from the toolbar to "
                "map a few words by themselves. Hover over a point that has no label."
            )
        else:
            st.markdown("**Drag** to turn the map. Use **Find** to see a word's true neighbors.")

st.caption(f"{sample}, in {dimensions} dimensions. {result.summary()}")
listing = chosen.code if chosen.code and words == chosen.words else words
code = snippets.on_space(space, word_map, space, listing, method, dimensions, **settings)
output.share("map", table, figure, code)
