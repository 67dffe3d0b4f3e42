"""Outputs that pages share: figures, tables, problems and downloads."""

import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NoReturn

import pandas as pd
import regex
import streamlit as st

from pages.figures.theme import IN_PAGE, for_projector
from pages.ui import address, controls, frame, jobs, state
from pages.ui.text import md
from semantics.analysis.words.typed import respell
from semantics.errors import InputError, UnknownWordError
from semantics.libraries import explaining
from semantics.space import Space
from server.store import StoredFile

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from semantics.corpus.corpus import Corpus

SMALL_CORPUS = 1_000_000  # words


@contextmanager
def problems() -> Iterator[None]:
    """Show an InputError as a warning, and go on. The shell wraps every page in this."""
    try:
        with explaining():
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
    if frame.current().presenting:
        figure = for_projector(figure)
    return st.plotly_chart(figure, config=IN_PAGE, alt=alt, **more)


def chart_width() -> int:
    """About how many pixels a full-width figure gets."""
    if "Mobi" in str(st.context.headers.get("User-Agent")):
        return 360
    return 750 if frame.current().presenting else 950  # large type leaves room for fewer labels


def table(rows: pd.DataFrame, **more: Any) -> Any:
    """Cells are inert here, unlike in `st.table`."""
    decimals = st.column_config.NumberColumn(format="%.3f")
    config = dict.fromkeys(rows.select_dtypes("float").columns, decimals)
    more["column_config"] = config | more.get("column_config", {})
    more.setdefault("hide_index", True)
    return st.dataframe(rows, **more)


def download(label: str, make: Callable[[], bytes | str], name: str, **more: Any) -> None:
    """A button that saves a file, which is made in the run that has what was just typed."""
    if controls.action(label, icon=":material/download:", **more):
        with problems(), st.spinner("Making the file"):
            send(make(), name)


def send(data: bytes | str, name: str) -> None:
    """Have the browser save a file now: shell.js clicks this button, which style.css hides."""
    if isinstance(data, str):
        data = data.encode(errors="replace")
    st.download_button(name, data, name, key=f"send-{uuid.uuid4().hex}", on_click="ignore")


def file_name(*parts: str) -> str:
    """Unlike `re`, `regex` counts the vowel signs of scripts such as Devanagari as letters."""
    return "-".join(regex.findall(r"\w+", " ".join(parts)))[:120] or "result"


def corpus_lines(lines: pd.DataFrame) -> None:
    st.markdown("\n".join(f"- {line}" for line in quoted(lines).splitlines()))


def quoted(lines: pd.DataFrame) -> str:
    """Concordance lines (left, word, right, document) as Markdown, with the word in bold."""
    return "\n".join(
        f"{md(left)}{_gap(left[-1:], word[:1])}**{md(word)}**"
        f"{_gap(right[:1], word[-1:])}{md(right)} · *{md(document) or '?'}*"
        for left, word, right, document in lines.itertuples(index=False)
    )


def _gap(outer: str, inner: str) -> str:
    """A space where the text has one, or where Markdown needs one to see the word's bold end."""
    return " " if outer.isspace() or not inner.isalnum() else ""


def uses(*things: "Space | Corpus | StoredFile") -> None:
    """Say what the view is made from, if not just what its pickers show."""
    frame.current().used = {getattr(thing, "key", thing.name): thing for thing in things}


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
        st.page_link(
            "pages/corpus.py",
            label="Use your own text",
            icon=":material/upload:",
            query_params={"add": "Files"},
        )
    if build:
        jobs.build(key or "sample-sotu", method, **settings)
    st.stop()


def small_corpus_note(space: Space, task: str) -> None:
    """Add a caveat if the model saw too little text for `task`, such as "analogies"."""
    words = space.recipe.get("corpus", {}).get("words")
    if isinstance(words, int) and words < SMALL_CORPUS:
        note = (
            f"This model saw only {words:,} words. Expect noise in the results, because {task} "
            "need millions of words."
        )
        frame.current().caveats.append(note)
