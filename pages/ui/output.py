"""Outputs that pages share: figures, tables, problems, downloads and code."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NoReturn

import pandas as pd
import streamlit as st

from pages.ui import address, controls, frame, jobs, state
from pages.ui.text import md
from semantics.analysis.words.typed import respell
from semantics.errors import InputError, UnknownWordError
from semantics.space import Space
from semantics.storage.spreadsheet import to_csv

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from semantics.corpus.corpus import Corpus

_SMALL_CORPUS = 1_000_000  # words


@contextmanager
def problems() -> Iterator[None]:
    """Show an InputError as a warning, and go on. The shell wraps every page in this."""
    try:
        yield
    except InputError as error:
        st.warning(md(error))
        if isinstance(error, UnknownWordError):
            did_you_mean(error)


def did_you_mean(error: UnknownWordError) -> None:
    """Near spellings as buttons. One replaces the word in each box that holds it."""
    boxes = frame.current().boxes
    with st.container(horizontal=True, vertical_alignment="center"):
        for number, near in enumerate(error.suggestions):
            changed = {key: respell(text, error.word, near) for key, text in boxes.items()}
            if changed := {key: text for key, text in changed.items() if text != boxes[key]}:
                if not number:
                    st.markdown(f"For {md(error.word)}, did you mean", width="content")
                key = f"near-{next(frame.current().counter)}"
                st.button(md(near), key, on_click=address.change, kwargs=changed)


def apologize(error: Exception) -> bool:
    """What a visitor sees of an error that nothing caught. Streamlit logs it."""
    known = isinstance(error, InputError)
    st.warning(md(error) if known else "Something went wrong. Your saved work is safe.")
    st.button("Go back to the page")
    return True


def chart(figure: "Figure", alt: str, **more: Any) -> Any:
    """`alt` says what the figure shows, for screen readers."""
    from semantics.plots.theme import CONFIG

    return st.plotly_chart(figure, config=CONFIG, alt=alt, **more)


def chart_width() -> int:
    """About how many pixels a full-width figure gets."""
    return 360 if "Mobi" in str(st.context.headers.get("User-Agent")) else 950


def table(rows: pd.DataFrame, **more: Any) -> Any:
    """Cells are inert here, unlike in `st.table`."""
    decimals = st.column_config.NumberColumn(format="%.3f")
    config = dict.fromkeys(rows.select_dtypes("float").columns, decimals)
    more["column_config"] = config | more.get("column_config", {})
    more.setdefault("hide_index", True)
    return st.dataframe(rows, **more)


def corpus_lines(lines: pd.DataFrame) -> None:
    """Concordance lines (left, word, right, document), with the word in bold."""
    items = (
        f"- {md(left)} **{md(word)}** {md(right)} :gray[· {md(document)}]"
        for left, word, right, document in lines.itertuples(index=False)
    )
    st.markdown("\n".join(items))


def share(
    name: str,
    rows: pd.DataFrame | None,
    figure: "Figure | Callable[[], Figure] | None",
    code: str | None,
    *,
    title: str = "",
) -> None:
    """The foot of every view: its table as CSV, its figure as HTML, and code that gives the table.

    The last line of `code` is an expression equal to `rows` (see web/snippets.py).
    `title` says what was asked, as plain text: "Neighbors of king".
    """

    def page() -> str:
        from semantics.plots.theme import to_html

        assert figure is not None
        return to_html(figure() if callable(figure) else figure)

    style: dict[str, Any] = {"icon": ":material/download:", "on_click": "ignore"}
    with st.container(horizontal=True):
        if rows is not None:
            csv = f"{name}.csv"
            st.download_button("Table", lambda: to_csv(rows), csv, "text/csv", csv, **style)
        if figure is not None:
            html = f"{name}.html"
            st.download_button("Figure", page, html, "text/html", html, **style)
        if code is not None:
            with st.popover("Show the code", icon=":material/code:"):
                st.code(code, wrap_lines=True)
    if used := frame.current().used.values():
        st.caption(" · ".join(_source(thing) for thing in used))


def uses(*things: "Space | Corpus") -> None:
    """Say which models and texts the view is made from, if not just those of its two pickers."""
    frame.current().used = {thing.key: thing for thing in things}


def _source(thing: "Space | Corpus") -> str:
    return f"{'Model' if isinstance(thing, Space) else 'Text'}: {md(thing.name)}"


def corpus_of(space: Space, why: str) -> "Corpus":
    """The model's text. If it has none, say `why` it is needed and offer a model that has."""
    if space.corpus is None:
        offer_model(f"{why} This model came without its text.")
    return space.corpus


def offer_model(reason: str, method: str = "svd", **settings: Any) -> NoReturn:
    """Stop with the reason, and one button that builds a fitting model."""
    workspace = state.workspace()
    names = {entry.key: entry.name for entry in workspace.corpora()}
    key = workspace.active_corpus

    st.info(reason)
    with st.container(horizontal=True, vertical_alignment="center"):
        source = md(names[key]) if key else "the State of the Union addresses"
        build = controls.action(f"Build a model from {source}", "build", type="primary")
        st.page_link("pages/corpus.py", label="Use your own text", icon=":material/upload:")
    if build:
        jobs.build(key or "sample-sotu", method, **settings)
    st.stop()


def small_corpus_note(space: Space, task: str) -> None:
    """Say so if the model saw too little text for `task`, such as "analogies"."""
    words = space.recipe.get("corpus", {}).get("words")
    if isinstance(words, int) and words < _SMALL_CORPUS:
        st.caption(f"This model saw only {words:,} words. Expect noise: {task} need millions.")
