"""Does a model tie one set of words to an attribute more than another set? The WEAT."""

import streamlit as st

from pages.figures import basic
from pages.figures.map import two_sided
from pages.ui import controls, output, selection, state, widgets
from pages.ui.text import listed, md
from pages.views.compare.models import opening
from pages.views.evaluate import figures as evaluation
from pages.views.evaluate.verdicts import p_value
from semantics.analysis.evaluation.bias import published_tests, shared_lists, weat, weat_models
from semantics.analysis.shuffling import LEVEL
from semantics.corpus.query import split_list
from semantics.errors import InputError
from server import snippets

space, tests, names = selection.model(), published_tests(), state.model_names()
with widgets.row():
    test = controls.select(
        "Published test", list(tests), "test", "Gender and career", clears="xyab", width=300
    )
    others = {key: name for key, name in names.items() if key != selection.model_key()}
    against = controls.multi(
        "Compare with", others, "against", placeholder="Other models", max_selections=7, width=300
    )

lists, titles = [], []
with st.expander("Change the words, or write your own"), st.grid(min_column_width=220):
    for key, (title, words) in zip("xyab", tests[test].items(), strict=True):
        role = "Targets" if key in "xy" else "Attributes"
        typed = controls.text(f"{role} {key.upper()}", ", ".join(words), key, lines=4)
        lists.append(own := split_list(typed))
        titles.append(title if own == words else ", ".join(own[:2]) + "…" * (len(own) > 2))
result = state.cached(weat, space, *lists)

x, y, a, b = (f"**{md(title)}**" for title in titles)
size, targets, attributes = (
    result.effect_size,
    p_value(result.p_value),
    p_value(result.p_attributes),
)
claim = f"ties {x} to {a}, and {y} to {b}, more than the other way around"
if not result.enough_targets:
    st.markdown(
        f"**Too few words to test.** The model knows {result.sizes[0]} of {x} and "
        f"{result.sizes[1]} of {y}, and with so few, chance could give any result. "
        "Write lists of four or more words that it knows."
    )
elif result.found:
    st.markdown(f"This model {claim}: an effect size of **{size:.2f}** ({targets}).")
elif result.p_value < LEVEL and not result.enough_attributes:
    st.markdown(
        f"The effect size is **{size:.2f}** ({targets}), but there are too few attribute words "
        f"({result.sizes[2]} and {result.sizes[3]}) to test whether the model {claim}. "
        "Write lists of four or more words that it knows."
    )
elif result.p_value < LEVEL:
    st.markdown(
        f"The effect size is **{size:.2f}** ({targets}), but shuffling the attribute words "
        f"can give as much ({attributes}). So this does not show that the model {claim}."
    )
else:
    swap = " It leans the other way: swap X and Y to test that." * (size < -0.5)
    st.markdown(
        f"The test does not show that this model {claim}. "
        f"The effect size is **{size:.2f}** ({targets}).{swap}"
    )
output.small_corpus_note(space, "tests of bias")
figure = evaluation.associations(result.words, titles)
figure = two_sided(figure, result.words["association"], titles[3], titles[2])
output.chart(figure, "Each target word's association with the two sets of attributes")
for title, words in zip(titles, lists, strict=True):
    if lacking := [word for word in words if word in result.missing]:
        st.caption(
            f"{md(title)}: the model lacks {len(lacking)} of {len(words)} ({listed(lacking, 40)})."
        )
with output.problems():
    for word in [
        w for w in result.missing if all(w not in usual for usual in tests[test].values())
    ][:1]:
        space.vector(word)  # offers near spellings of a word that the visitor typed
st.caption(
    "A bar is a word's mean cosine with one set of attributes, less that with the other. The "
    "effect size is the gap between the two colors' means, in standard deviations; p is from a "
    "one-sided permutation test of the target words. The test and the published lists are those of "
    "Caliskan, Bryson & Narayanan 2017."
)
code = snippets.script(snippets.open_space(space), snippets.call(weat, space, *lists) + ".words")
title = f"{titles[0]} and {titles[1]}, between {titles[2]} and {titles[3]}"
output.share("bias", result.words, figure, code, title=title)

if against:
    spaces = {names[key]: state.workspace().model(key) for key in [selection.model_key(), *against]}
    with output.problems():
        if not state.cached(weat, space, *shared_lists(spaces, *lists)).enough_targets:
            raise InputError(
                "These models share too few of the target words to be compared. "
                "Write lists of four or more words that they all know."
            )
        table = state.cached(weat_models, spaces, *lists)
        st.markdown("**Side by side**, on the words that all these models know")
        figure = basic.bars(table["model"].tolist(), table["effect_size"], "Effect size")
        output.chart(figure, "The effect size in each model")
        output.table(table)
        output.uses(*spaces.values())
        call = snippets.call(weat_models, snippets.Name("models"), *lists)
        code = snippets.script(*opening(spaces), call)
        output.share("bias-models", table, figure, code, title=f"{title}, in {len(spaces)} models")

with st.container(border=True):
    st.markdown(
        "**What this test cannot show.** It measures how a text uses these words, not what is true "
        "of people or what any writer believes. Other lists can give another answer, and so can "
        "another training run; rare words and names with other senses (Bill, Kenya) add noise. A "
        "small effect does not make a model fair, nor does a large one tell how a program that "
        "uses it behaves."
    )
