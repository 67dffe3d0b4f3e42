"""Users' text in Markdown, figures, code and spreadsheets."""

import ast
import csv
import io

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from pages.figures import basic
from pages.figures.map import scatter_map
from pages.ui.text import md
from semantics.storage.sharing import to_csv
from server import snippets


@given(st.text("a *_`[]()!<>#&;:/\\~$-.@1\n", min_size=1).filter(str.strip))
def test_markdown_is_inert(text):
    (inline,) = MarkdownIt().parseInline(md(text))
    assert {child.type for child in inline.children} == {"text"}
    assert inline.children[0].content.replace("\u2060", "") == " ".join(text.split())


def test_bare_links_and_emoji_are_broken_up():
    shown = md("http://a.test www.a.test me@a.test :smile:").replace("\\", "")
    assert not any(live in shown for live in ("://", "www.", "@a", ":smile"))


@given(st.text())
def test_code_only_quotes_text(text):
    (argument,) = ast.parse(snippets.call("f", text), mode="eval").body.args
    assert argument.value == text


def test_csv_holds_no_formula():
    table = pd.DataFrame({"=head": ["=1+1", " @x", "-a", "ok"], "n": [-1.5, 2, 3, 4]})
    rows = list(csv.reader(io.StringIO(to_csv(table).decode("utf-8-sig"))))
    assert [row[0] for row in rows] == ["'=head", "'=1+1", "' @x", "'-a", "ok"]
    assert rows[1][1] == "-1.5"


def test_figures_escape_tags():
    names = ["<s>", "<a href='x'>1984</a>"]
    for figure in (
        basic.bars(names, [1, 2], names[0]),
        basic.heatmap(np.eye(2), names, names),
        scatter_map(np.eye(2), names, groups=names),
    ):
        assert "<s>" not in str(figure.to_dict()) and "<a " not in str(figure.to_dict())
