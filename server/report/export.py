"""A report as a file to hand in: a page of HTML, or a Jupyter notebook. Users' text stays text."""

import ast
import html
import json
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from markdown_it import MarkdownIt
from plotly.offline import get_plotlyjs

from semantics.errors import InputError
from server.report import sources
from server.report.outline import Item, Report
from server.report.views import View, grid, table_html
from server.workspace import Workspace

_ROWS = 25  # of a table are shown; the rest fold away
_MARKDOWN = MarkdownIt("zero").enable(["emphasis", "escape"])  # no links, images or tags
_KEYS = ("model", "corpus", "at", "lasso", "only", "unsaved")  # in a link, but not for people
_PLOTLY = {"displaylogo": False, "showSendToCloud": False, "responsive": True}
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2127; max-width: 700px; margin: 2rem auto;
  padding: 0 1rem; overflow-wrap: break-word; }
h2, h3 { margin: 2rem 0 0.4rem; break-after: avoid; }
p, pre { white-space: pre-wrap; }
pre { background: #f3f5f7; padding: 0.6rem; font-size: 0.8rem; }
small { display: block; color: #525a65; break-after: avoid; }
img { max-width: 100%; max-height: 34rem; }
figcaption { font-weight: 600; font-size: 0.9rem; margin-bottom: 0.4rem; }
.note { border-left: 3px solid #176ba8; padding-left: 0.8rem; }
.figure, pre, tr { break-inside: avoid; }
table { border-collapse: collapse; font-size: 0.85rem; margin: 0.6rem 0; }
th, td { border-bottom: 1px solid #d5dae0; padding: 0.1rem 0.5rem; text-align: start; }
td { max-width: 22rem; }
@media print { body { margin: 0; } .modebar { display: none; } }
"""
# The file runs only its own scripts, and can ask no host for anything.
_POLICY = "default-src 'unsafe-inline' 'unsafe-eval' data: blob:"


def methods(views: list[View]) -> list[str]:
    """A paragraph for each model and text that the views used."""
    return list(dict.fromkeys(paragraph for view in views for paragraph in view.methods))


def to_html(report: Report, rows_shown: int = _ROWS) -> str:
    views = views_of(report)
    body = [_tag("h1", report.title), _tag("p", report.author)]
    for item, heading in _headings(report):
        body.append(heading)
        if view := views.get(item.id):
            body += _view_html(item, view, rows_shown)
        body.append(_tag("p", item.note, "note"))
    body += _methods_html(list(views.values()))
    return _page(report.title, body, any(view.figure for view in views.values()))


def for_word(report: Report) -> str:
    """The page that `word.to_word` converts. Nothing can fold away there, so tables are whole."""
    return to_html(report, rows_shown=sys.maxsize)


def figure_html(title: str, origin: str, charts: list[str] | None, whole: str | None) -> str:
    """A view's pictures as a page: Plotly's JSON of each, or else one image of them all."""
    pictures = map(_chart, charts) if charts else [image(whole or "", title)]
    wide = "<style>body { max-width: 1100px; } img { max-height: none; }</style>"
    return _page(title, [wide, _tag("h1", title), _tag("p", origin), *pictures], bool(charts))


def to_notebook(report: Report, workspace: Workspace) -> str:
    """Each view is a cell of code, whose output is the table that was kept.

    The code opens its files where `sources.with_files` puts them.
    """
    views = views_of(report)
    places = sources.folders([need for v in views.values() for need in v.needs], workspace)
    for kept in views.values():
        kept.code = kept.code and sources.moved(kept.code, kept.needs, places, workspace)
    cells = [_prose(_tag("h1", report.title), _tag("p", report.author))]
    for item, heading in _headings(report):
        if view := views.get(item.id):
            cells.append(_prose(heading, _tag("p", _origin(view)), finding(view), remarks(view)))
            cells.append(_view_cell(view))
            if item.caption:
                cells.append(_prose(caption(item)))
        else:
            cells.append(_prose(heading))
        if item.note:
            cells.append(_prose(_tag("blockquote", item.note)))
    cells.append(_prose(*_methods_html(list(views.values()))))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    cells = [cell | {"id": f"cell-{i}", "metadata": {}} for i, cell in enumerate(cells)]
    notebook = {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}}
    return json.dumps(notebook | {"cells": cells}, indent=1)


def finding(view: View) -> str:
    return f"<p>{_markdown(view.finding)}</p>" if view.finding else ""


def picture(item: Item, view: View) -> str:
    if view.picture == "":
        return _tag("small", "The view was closed before its picture was saved.")
    return image(view.picture or "", item.title)


def caption(item: Item) -> str:
    return _tag("figcaption", item.caption)


def remarks(view: View) -> str:
    """The caveats, the quotations and the method."""
    parts = [f"<small>{_markdown(view.caveats)}</small>"]
    for heading, lines in view.quotations:
        items = "".join(f"<li>{_markdown(line)}</li>" for line in lines.splitlines())
        parts.append(f"<p>{_markdown(heading)}</p><ul>{items}</ul>")
    return "".join([*parts, _tag("small", view.method and f"Method: {view.method}")])


def question(item: Item) -> str:
    """Its text as written. Lines that end in a tab are the rows of a table."""
    parts = []
    for is_table, lines in groupby(item.title.split("\n"), lambda line: line.endswith("\t")):
        if is_table:
            head, *rows = (line.split("\t")[:-1] for line in lines)
            parts.append(grid(head, rows))
        else:
            parts.append(_tag("p", "\n".join(lines)))
    return "".join(parts)


def worksheet_titles(report: Report) -> dict[str, str]:
    """The title to show above each question, by id, with which another worksheet begins."""
    titles, current = {}, report.title
    for item in report.items:
        if item.question and item.worksheet != current:
            titles[item.id] = current = item.worksheet
    return titles


def views_of(report: Report) -> dict[str, View]:
    views = {}
    for item in report.items:
        try:
            if not item.question:
                views[item.id] = report.view(item)
        except InputError:
            views[item.id] = View("/report", finding="This entry is damaged, and is left out.")
    return views


def _headings(report: Report) -> Iterator[tuple[Item, str]]:
    titles = worksheet_titles(report)
    for item in report.items:
        if item.question:
            sheet = _tag("h2", titles.get(item.id, ""))
            yield item, sheet + _tag("h3", f"Question {item.number}") + question(item)
        else:
            yield item, _tag("h3", item.heading or item.title)


def _page(title: str, body: list[str], has_charts: bool) -> str:
    plotly = f"<script>{get_plotlyjs()}</script>" if has_charts else ""
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"{_tag('title', title)}<style>{_STYLE}</style>{plotly}<body>" + "\n".join(body)
    )


def _origin(view: View) -> str:
    url = urlsplit(view.link)
    asked = [f"{name}: {value}" for name, value in parse_qsl(url.query) if name not in _KEYS]
    return " · ".join([*view.sources, f"page: {url.path}", *asked])


def _view_html(item: Item, view: View, shown: int) -> Iterator[str]:
    yield from (_tag("small", _origin(view)), finding(view), picture(item, view))
    if view.figure:
        yield _chart(view.figure)
    yield caption(item)
    yield remarks(view)
    if (rows := view.rows) is not None:
        yield _tag("small", view.about_table)
        yield table_html(rows.head(shown))
        if len(rows) > shown:
            more = _tag("summary", f"{len(rows) - shown:,} more rows")
            yield f"<details>{more}{table_html(rows.iloc[shown:])}</details>"
    yield _tag("pre", _without_edits(view.code or ""))
    if view.recipes:
        recipes = _tag("pre", json.dumps(view.recipes, indent=1, ensure_ascii=False))
        yield f"<details><summary>The full recipe</summary>{recipes}</details>"


def _without_edits(code: str) -> str:
    """Typed cells and saved themes name every document, so only the notebook spells them out."""
    with suppress(SyntaxError, ValueError, RecursionError):
        nodes = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.keyword)]
        for text in [ast.get_source_segment(code, node) for node in nodes if node.arg == "edits"]:
            code = code.replace(str(text), "edits=...")
    return code


def _view_cell(view: View) -> dict[str, Any]:
    rows = view.rows
    table = "" if rows is None else _tag("p", view.about_table) + table_html(rows)
    if not view.code:
        return _prose(image(view.picture or "", ""), table)
    shown = [{"text/html": _inert(table)}] if table else []
    if view.picture:
        kind, data = view.picture.removeprefix("data:").split(";base64,")
        shown.append({kind: data})
    if view.figure:
        shown.append({"application/vnd.plotly.v1+json": json.loads(view.figure)})
    outputs = [{"output_type": "display_data", "metadata": {}, "data": data} for data in shown]
    return {"cell_type": "code", "source": view.code, "execution_count": None, "outputs": outputs}


def _methods_html(views: list[View]) -> list[str]:
    paragraphs = [_tag("p", paragraph) for paragraph in methods(views)]
    return [_tag("h2", "Methods"), *paragraphs] if paragraphs else []


def _chart(figure: str) -> str:
    data = json.dumps(json.loads(figure) | {"config": _PLOTLY}).replace("<", "\\u003c")
    place = "document.currentScript.previousSibling"
    return f'<div class="figure"></div><script>Plotly.newPlot({place}, {data})</script>'


def image(address: str, alt: str) -> str:
    return f'<img src="{html.escape(address)}" alt="{html.escape(alt)}">' if address else ""


def _markdown(text: str) -> str:
    return _MARKDOWN.renderInline(text).replace("\u2060", "")


def _tag(name: str, text: str, style: str = "") -> str:
    return f'<{name} class="{style}">{html.escape(text)}</{name}>' if text else ""


def _prose(*parts: str) -> dict[str, Any]:
    return {"cell_type": "markdown", "source": _inert("".join(parts))}


def _inert(markup: str) -> str:
    """One line of HTML, in which Jupyter looks for neither Markdown nor mathematics."""
    line = re.sub(r">\s*\n\s*<", "><", markup).replace("$", "&#36;").replace("\\", "&#92;")
    line = re.sub(r"\r\n?|\n", "<br>", line)
    return f'<div class="tex2jax_ignore mathjax_ignore">{line}</div>'
