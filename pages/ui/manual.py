"""The manual inside the app: its chapters, its glossary, and each page's Help button."""

import json
import re
from base64 import b64encode
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import streamlit as st
from markdown_it import MarkdownIt
from markdown_it.token import Token

from semantics.paths import APP

FOLDER = APP / "docs"
# page: the chapter of docs/ that describes it, and the section
PARTS = {
    "start": "using",
    "corpus": "corpus",
    "map": "map",
    "neighbors": "words#neighbors",
    "analogies": "words#analogies",
    "clusters": "words#clusters",
    "context": "context#words-in-context",
    "bias": "judging#bias",
    "documents": "context#documents",
    "groups": "judging#trends",
    "change": "judging#change-over-time",
    "models": "methods",
    "evaluate": "judging#evaluate",
    "compare": "judging#compare-models",
    "ppmi": "learn",
    "cosine": "learn",
    "svd": "learn",
    "word2vec": "learn",
    "tokens": "learn",
    "report": "using#the-report",
    "manual": "glossary",
}
_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table")


class Term(NamedTuple):
    names: list[str]  # the term, and its other forms
    meaning: str


def help_button(page: str) -> None:
    """glossary.js fills the list with the terms that are on the screen."""
    with st.popover("Help", icon=":material/help:", type="tertiary", key=f"help-{page}"):
        label = "Read about this page in the manual"
        st.page_link("pages/manual.py", label=label, query_params=_query(PARTS[page]))
        st.html('<dl class="terms" tabindex="0" aria-label="Terms on this screen"></dl>')


@cache
def glossary() -> list[Term]:
    """The lines of docs/glossary.md that read `- **term** (other form, another): Meaning.`"""
    text = (FOLDER / "glossary.md").read_text("utf-8")
    lines = re.findall(r"^- \*\*(.+?)\*\*(?: \((.+?)\))?: (.+)$", text, re.MULTILINE)
    return [
        Term([term, *filter(None, forms.split(", "))], meaning) for term, forms, meaning in lines
    ]


@cache
def glossary_script() -> str:
    terms = json.dumps(glossary()).replace("<", "\\u003c")
    return Path(__file__).with_name("glossary.js").read_text("utf-8").replace("GLOSSARY", terms)


@cache
def chapters() -> dict[str, str]:
    """Each file's name, and its title."""
    return {
        path.stem: path.read_text("utf-8").partition("\n")[0].removeprefix("# ")
        for path in sorted(FOLDER.glob("*.md"))
    }


@cache
def chapter_html(name: str) -> str:
    """A chapter below its title. Its links are relative, so they work under any path prefix."""
    tokens = _PARSER.parse((FOLDER / f"{name}.md").read_text("utf-8").partition("\n")[2])
    for place, token in enumerate(tokens):
        if token.type == "heading_open":
            token.attrSet("id", f"section-{_anchor(tokens[place + 1].content)}")
        elif token.type == "table_open":
            token.attrSet("tabindex", "0")  # a wide one scrolls, by keyboard too
        for child in token.children or []:
            if child.type == "link_open":
                _point_into_app(child, name)
            elif child.type == "image":
                picture = b64encode((FOLDER / str(child.attrs["src"])).read_bytes()).decode()
                child.attrSet("src", f"data:image/png;base64,{picture}")
    return _PARSER.renderer.render(tokens, _PARSER.options, {})


def _point_into_app(link: Token, chapter: str) -> None:
    target = str(link.attrs.pop("href"))
    part = target.replace(".md", "")
    if target.startswith("#"):
        part = chapter + target
    if _query(part)["chapter"] in chapters():
        link.attrSet("href", f"manual?{urlencode(_query(part))}")
    elif target.startswith(("/", "http")):  # any other file is not in the app, and gets no link
        link.attrSet("href", target.removeprefix("/"))


def _query(part: str) -> dict[str, str]:
    return dict(zip(("chapter", "section"), part.split("#"), strict=False))


def _anchor(heading: str) -> str:
    """As GitHub names a heading."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
