"""A report as a file to hand in: a page of HTML, or a Jupyter notebook. Users' text stays text."""

import html
import json
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import pandas as pd
from plotly.offline import get_plotlyjs

from semantics.storage.sharing import shared_recipe
from server.report import sources
from server.report.outline import Item, Report, View
from server.workspace import Workspace

_ROWS = 25  # of a table are shown; the rest fold away
_KEYS = ("model", "corpus", "at", "lasso", "only", "unsaved")  # in a link, but not for people
_PLOTLY = {"displaylogo": False, "showSendToCloud": False, "responsive": True}
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2127; max-width: 700px; margin: 2rem auto;
  padding: 0 1rem; overflow-wrap: break-word; }
h2 { margin: 2rem 0 0.4rem; font-size: 1.25rem; break-after: avoid; }
p, pre { white-space: pre-wrap; }
pre { background: #f3f5f7; padding: 0.6rem; font-size: 0.8rem; }
small { display: block; color: #525a65; break-after: avoid; }
.note { border-left: 3px solid #176ba8; padding-left: 0.8rem; }
.rows { overflow-x: auto; }
.figure, pre, tr { break-inside: avoid; }
table { border-collapse: collapse; font-size: 0.85rem; margin: 0.6rem 0; }
th, td { border-bottom: 1px solid #d5dae0; padding: 0.1rem 0.7rem; text-align: start; }
@media print { body { margin: 0; } .modebar { display: none; } .rows { overflow: visible; } }
"""
# The file runs only its own scripts, and can ask no host for anything.
_POLICY = "default-src 'unsafe-inline' 'unsafe-eval' data: blob:"


def methods(views: list[View]) -> list[str]:
    """A paragraph for each model and text that the views used."""
    return list(dict.fromkeys(paragraph for view in views for paragraph in view.methods))


def to_html(report: Report) -> str:
    views = _views(report)
    body = [_tag("h1", report.title), _tag("p", report.author)]
    for item in report.items:
        body += _heading(report, item)
        if view := views.get(item.id):
            body += _view_html(item.id, view)
        body.append(_tag("p", item.note, "note"))
    plots = f"<script>{get_plotlyjs()}</script>" * any(view.figure for view in views.values())
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"{_tag('title', report.title)}<style>{_STYLE}</style>{plots}<body>"
        + "\n".join([*body, *_methods_html(list(views.values()))])
    )


def to_notebook(report: Report, workspace: Workspace) -> str:
    """Each view is a cell of code, whose output is the table that was kept.

    The code opens its files where `sources.with_files` puts them.
    """
    views = _views(report)
    places = sources.folders([need for v in views.values() for need in v.needs], workspace)
    for kept in views.values():
        kept.code = kept.code and sources.moved(kept.code, kept.needs, places, workspace)
    cells = [_prose(_tag("h1", report.title), _tag("p", report.author))]
    for item in report.items:
        view = views.get(item.id)
        cells.append(_prose(*_heading(report, item), _tag("p", _origin(view) if view else "")))
        if view:
            cells.append(_view_cell(view))
        if item.note:
            cells.append(_prose(_tag("blockquote", item.note)))
    cells.append(_prose(*_methods_html(list(views.values()))))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    cells = [cell | {"id": f"cell-{i}", "metadata": {}} for i, cell in enumerate(cells)]
    notebook = {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}}
    return json.dumps(notebook | {"cells": cells}, indent=1)


def _views(report: Report) -> dict[str, View]:
    return {item.id: report.view(item) for item in report.items if not item.question}


def _heading(report: Report, item: Item) -> list[str]:
    if item.question:
        return [_tag("h2", f"Question {report.number(item)}"), _tag("p", item.title)]
    return [_tag("h2", item.title)]


def _origin(view: View) -> str:
    url = urlsplit(view.link)
    asked = [f"{name}: {value}" for name, value in parse_qsl(url.query) if name not in _KEYS]
    return " · ".join([*view.sources, f"page: {url.path}", *asked])


def _view_html(id: str, view: View) -> Iterator[str]:
    yield _tag("small", _origin(view))
    if view.figure:
        figure = json.loads(view.figure) | {"config": _PLOTLY}
        data = json.dumps([f"figure-{id}", figure]).replace("<", "\\u003c")
        yield f'<div class="figure" id="figure-{html.escape(id)}"></div>'
        yield f"<script>Plotly.newPlot(...{data})</script>"
    if (rows := view.rows) is not None:
        yield _table(rows.head(_ROWS))
        if len(rows) > _ROWS:
            more = _tag("summary", f"{len(rows) - _ROWS:,} more rows")
            yield f"<details>{more}{_table(rows.iloc[_ROWS:])}</details>"
    yield _tag("pre", view.code or "")
    if view.recipes:
        shared = {name: shared_recipe(recipe) for name, recipe in view.recipes.items()}
        recipes = _tag("pre", json.dumps(shared, indent=1, ensure_ascii=False))
        yield f"<details><summary>The full recipe</summary>{recipes}</details>"


def _view_cell(view: View) -> dict[str, Any]:
    rows = view.rows
    table = "" if rows is None else _table(rows.head(_ROWS))
    if not view.code:
        return _prose(table)
    shown = [{"text/html": _inert(table)}] if table else []
    if view.figure:
        shown.append({"application/vnd.plotly.v1+json": json.loads(view.figure)})
    outputs = [{"output_type": "display_data", "metadata": {}, "data": data} for data in shown]
    return {"cell_type": "code", "source": view.code, "execution_count": None, "outputs": outputs}


def _methods_html(views: list[View]) -> list[str]:
    paragraphs = [_tag("p", paragraph) for paragraph in methods(views)]
    return [_tag("h2", "Methods"), *paragraphs] if paragraphs else []


def _table(rows: pd.DataFrame) -> str:
    table = rows.to_html(index=False, border=0, na_rep="", float_format="{:.4g}".format)
    return f'<div class="rows">{table}</div>'


def _tag(name: str, text: str, style: str = "") -> str:
    return f'<{name} class="{style}">{html.escape(text)}</{name}>' if text else ""


def _prose(*parts: str) -> dict[str, Any]:
    return {"cell_type": "markdown", "source": _inert("".join(parts))}


def _inert(markup: str) -> str:
    """One line of HTML, in which Jupyter looks for neither Markdown nor mathematics."""
    line = re.sub(r">\s*\n\s*<", "><", markup).replace("$", "&#36;").replace("\\", "&#92;")
    line = re.sub(r"\r\n?|\n", "<br>", line)
    return f'<div class="tex2jax_ignore mathjax_ignore">{line}</div>'
