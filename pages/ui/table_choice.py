"""Ask how to read a file that has several readings: its encoding, header, columns or member."""

import json
import zlib
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from pages.ui import address, controls
from pages.ui.text import md
from semantics.errors import Unclear

Result = TypeVar("Result")
QUESTIONS: dict[str, tuple[str, type]] = {  # by the readers' keyword
    "encoding": ("The encoding that looks right", str),
    "unclear_encoding": ("The encoding that looks right", str),
    "member": ("File", str),
    "first_line": ("The table starts on", int),
    "header": ("That line", bool),
    "kind": ("Kind of test", str),
    "words": ("The words are in", list),
    "vectors": ("The vectors are in", str),
    "label": ("The labels are in", str),
    "column": ("The ratings are in", str),
}


def ask(error: Unclear) -> dict[str, Any] | None:
    """Show the question. Once it is answered, the keywords with which to read the file again."""
    key, answers = f"unclear-{zlib.crc32(str(error).encode())}", {}
    st.info(md(error.args[0]))
    show_rows(error.rows)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for name, labels in error.choices.items():
            wide = name.endswith(("encoding", "member"))  # and no answer is likelier than another
            more: dict[str, Any] = {"key": f"{key}-{name}", "width": 420 if wide else 230}
            question, first = QUESTIONS[name][0], None if wide else 0
            answers[name] = st.selectbox(question, labels, first, labels.__getitem__, **more)
        ready = None not in answers.values()
        if controls.action("Read it this way", key, type="primary", disabled=not ready) and ready:
            return json.loads(json.dumps(answers))
    return None


def settled(key: str, name: str, read: Callable[..., Result]) -> Result:
    """`read(**answers)` for the file called `name`. The page stops at any open question.

    The answers are kept in the address under `key`, and can be taken back.
    """
    answers = _answers(key, name)
    if answers and controls.action("Choose again how to read it", f"{key}-again", type="tertiary"):
        address.go(**{key: None})
    try:
        return read(**answers)
    except Unclear as error:
        if more := ask(error):
            address.go(**{key: json.dumps({"file": name} | answers | more, ensure_ascii=False)})
        st.stop()


def show_rows(rows: Sequence[tuple[int, list[str]]]) -> None:
    """The top of a table as it stands in the file, by line number."""
    if rows:
        table = pd.DataFrame([cells for _, cells in rows], [f"Line {line}" for line, _ in rows])
        table = table.fillna("").rename(columns=lambda index: f"column {index + 1}")
        st.dataframe(table, height=min(len(rows), 5) * 35 + 38)


def _answers(key: str, name: str) -> dict[str, Any]:
    try:
        kept = dict(json.loads(address.get(key) or "{}"))
    except (ValueError, TypeError):
        return {}
    fitting = {k: v for k, v in kept.items() if k in QUESTIONS and type(v) is QUESTIONS[k][1]}
    return fitting if kept.get("file") == name else {}
