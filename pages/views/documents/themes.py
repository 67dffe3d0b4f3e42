"""Documents: the themes of a text, on a map or counted by group."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from pages.figures import theme as style
from pages.ui import controls, jobs, output, state
from pages.ui.atlas import Map
from pages.ui.result import Chart, Result
from pages.ui.text import counted, md
from pages.views.documents import choose, groups, theme_editor
from pages.views.documents.choose import VECTORS, Chosen, bold
from semantics.analysis.compare.groups import group_columns
from semantics.analysis.documents.theme_edits import edit_themes, try_edits
from semantics.analysis.documents.theme_names import SHORT
from semantics.analysis.documents.theme_tests import SHUFFLES, themes_by_group, words_go_together
from semantics.analysis.documents.themes import MOST_THEMES, NO_THEME, cluster_documents
from semantics.analysis.documents.vectors import DocumentVectors, document_vectors
from semantics.corpus.corpus import Corpus
from semantics.files.documents import distinct
from server import snippets

_CARDS, _BARS = 12, 12  # themes
_THEMES = snippets.Name("themes")
_METHOD = (
    "Each vector was averaged with those of its nearest neighbors, and k-means grouped them into "
    "themes. {}Each theme was named by the words that set it apart."
)
_NUMBER = "Their number was chosen by modularity (Newman & Girvan 2004). "


def show(chosen: Chosen) -> Result:
    vectors, corpus = choose.vectors(chosen), chosen.corpus
    most, by = min(len(vectors.compared), MOST_THEMES), None
    with chosen.row:
        k = controls.number("Themes", "clusters", 2, most, None, placeholder="Auto", width=130)
        if options := state.cached(group_columns, corpus):
            about = "Count the themes in each group, and test whether the groups differ."
            by = controls.select(
                "Count by", options, "by", placeholder="Nothing", help=about, width=150
            )
    table = jobs.compute("Finding themes", cluster_documents, vectors, k)
    chosen.lines.append(f"themes = {snippets.call(cluster_documents, VECTORS, *filter(None, [k]))}")
    chosen.method += " " + _METHOD.format("" if k else _NUMBER)
    draft = theme_editor.open_draft(corpus, chosen.settings | {"clusters": k})
    if draft.edits:
        table, refused = jobs.compute("Changing themes", try_edits, vectors, table, draft.edits)
        draft.leave_out(refused)
    if draft.edits:
        chosen.lines.append(f"themes = {snippets.call(edit_themes, VECTORS, _THEMES, draft.edits)}")
        chosen.method += f" The author then made {counted(len(draft.edits), 'change')} by hand."
    real = jobs.compute("Testing the themes", words_go_together, corpus)
    result = _by_group(chosen, table, by) if by else _overview(chosen, vectors, table, k)
    result.finding = _doubt(real) + result.finding

    def below() -> None:
        if by and result.summary is not None:
            output.table(result.summary.rename(columns={"p_value": "p-value"}), height=320)
        _below(chosen, vectors, table, draft)

    result.below = below
    return result


def themes(corpus: Corpus) -> Result:
    """The themes by tf-idf, with no controls, for a page that gives an overview of a text."""
    lines = [snippets.open_corpus(corpus), f"vectors = {snippets.call(document_vectors, corpus)}"]
    lines.append(f"themes = {snippets.call(cluster_documents, VECTORS)}")
    method = f"Each document's vector is {choose.MADE['tfidf']}. {_METHOD.format(_NUMBER)}"
    vectors = jobs.compute("Making vectors", document_vectors, corpus, "tfidf")
    table = jobs.compute("Finding themes", cluster_documents, vectors, None)
    result = _overview(Chosen(corpus, None, lines, method), vectors, table, None)
    real = jobs.compute("Testing the themes", words_go_together, corpus)
    result.finding = _doubt(real) + result.finding
    return result


def _doubt(real: bool) -> str:
    if real:
        return ""
    return (
        "**These themes may be chance.** The texts share words no more than they do when their "
        "words are shuffled, so they have no clear themes, or are too few to show them. "
    )


def _overview(
    chosen: Chosen, vectors: DocumentVectors, table: pd.DataFrame, k: int | None
) -> Result:
    sizes = _sizes(chosen.corpus, vectors, table)
    _, atlas = groups.colored_map(chosen, vectors, "tsne", table["name"])
    atlas.title, atlas.regions = f"Texts in {counted(len(sizes), 'theme')}", True
    finding = f"The {sizes['texts'].sum():,} texts fall into {counted(len(sizes), 'theme')}."
    if len(sizes):
        name, count, share, _ = sizes.iloc[0]
        finding += f" The largest is {bold(name)}, with {count:,} ({share:.0f}%)."
    own, fewer = chosen.corpus.table(), k and len(sizes) < k
    column = distinct([*own, "theme"])[-1]
    return Result(
        title=atlas.title,
        finding=finding,
        pictures=[Map(atlas)],
        caveats=[
            "Each text has one theme. Read a theme's texts below, and correct what does not fit.",
            f"There are fewer than {k} because copies stay together, or themes were merged."
            if fewer
            else "",
            choose.coverage(vectors, len(atlas.points), groups.SAMPLE),
        ],
        table=own.assign(**{column: table["name"]}),
        summary=sizes,
        method=f"{chosen.method} The map is by t-SNE (van der Maaten & Hinton 2008).",
        code=chosen.script(
            "table = corpus.table()", f"table[{column!r}] = themes['name']", "table"
        ),
    )


def _sizes(corpus: Corpus, vectors: DocumentVectors, table: pd.DataFrame) -> pd.DataFrame:
    members = table[table["name"] != NO_THEME].groupby("cluster")
    counts = members.size()
    columns = {
        "theme": members["name"].first(),
        "texts": counts,
        "percent": (100 * counts / counts.sum()).round(1),
        "typical text": _lines(corpus, vectors, members["centrality"].idxmax().to_numpy(int)),
    }
    return pd.DataFrame(columns).reset_index(drop=True)


def _lines(corpus: Corpus, vectors: DocumentVectors, positions: np.ndarray) -> list[str]:
    """A short document is shown by its text, and a long one by its name."""
    texts = zip(positions, choose.openings(corpus, positions, 200), strict=True)
    return [vectors.names[i][:80] if vectors.lengths[i] > 2 * SHORT else text for i, text in texts]


def _below(
    chosen: Chosen, vectors: DocumentVectors, table: pd.DataFrame, draft: theme_editor.Draft
) -> None:
    theme_editor.draw(chosen, table, draft)
    typical = table[table["cluster"].between(1, _CARDS)].sort_values("centrality", ascending=False)
    with st.grid(min_column_width=280):
        for _, rows in typical.groupby("cluster"):
            with st.container(border=True, height="stretch", gap="xxsmall"):
                st.markdown(f"{bold(rows['name'].iloc[0])} :gray[{len(rows):,}]")
                lines = _lines(chosen.corpus, vectors, rows.index[:30].to_numpy())
                for line in list(dict.fromkeys(lines))[:3]:
                    st.caption(md(line))
    with st.expander("All themes"):
        percent = {"percent": st.column_config.NumberColumn(format="%.1f")}
        output.table(_sizes(chosen.corpus, vectors, table), column_config=percent)


def _by_group(chosen: Chosen, table: pd.DataFrame, by: str) -> Result:
    counts = jobs.compute("Counting themes", themes_by_group, chosen.corpus, table[["name"]], by)
    by_theme = counts.groupby("theme", sort=False)
    p_values, total = by_theme["p_value"].first(), counts["count"].sum()
    ranked = p_values.sort_values(kind="stable")
    differing = ranked[ranked < 0.05]
    finding = (
        f"No theme differs by {md(by)} more than it could by chance. A small difference may not "
        f"show in {total:,} texts."
    )
    if len(differing):
        own = by_theme.get_group(differing.index[0]).sort_values("share")
        low, high = (
            f"{row.share:.1%} of the texts in {bold(row.group)}"
            for row in own.iloc[[0, -1]].itertuples()
        )
        finding = (
            f"{len(differing)} of the {counted(len(ranked), 'theme')} "
            f"{'differs' if len(differing) == 1 else 'differ'} by {md(by)}. "
            f"{bold(differing.index[0])} has {high}, but {low} (p = {differing.iloc[0]:.2g})."
        )
    cells = counts["count"].map("{:,}".format) + counts["share"].map(" ({:.1%})".format)
    sizes = counts.groupby("group", sort=False)["count"].sum()
    headings = [f"{group} (n = {size:,})" for group, size in sizes.items()]
    summary = pd.DataFrame(cells.to_numpy().reshape(len(p_values), -1), columns=headings)
    summary.insert(0, "theme", p_values.index)
    summary["p_value"] = p_values.to_numpy()
    shown = [*differing.index, *p_values.index.drop(differing.index)][:_BARS]
    missing = len(table) - total
    return Result(
        title=f"Themes by {by}",
        finding=finding,
        pictures=[Chart(_bars(counts, shown), f"Each theme's share of the texts, by {by}")],
        caveats=[
            "The picture has the themes that differ, and then the largest."
            if len(shown) < len(ranked)
            else "",
            "The p-values allow for the number of themes. They assume that each text comes from a "
            "different person.",
            f"Texts with no theme or no {md(by)} ({missing:,}) are left out." if missing else "",
        ],
        table=counts,
        summary=summary,
        method=f"{chosen.method} Each theme's share was compared between groups by a G-test. Its "
        f"p-value comes from {SHUFFLES:,} shuffles of the groups, and allows for the number of "
        "themes (Westfall & Young 1993).",
        code=chosen.script(snippets.call(themes_by_group, chosen.corpus, _THEMES, by)),
    )


def _bars(counts: pd.DataFrame, shown: list[str]) -> go.Figure:
    rows = counts.set_index("theme").loc[shown].groupby("group", sort=False)
    bars = [
        go.Bar(x=own["share"], y=style.labels(own.index), name=style.plain(group), orientation="h")
        for group, own in rows
    ]
    return style.figure(
        bars,
        height=min(130 + len(shown) * (12 + 7 * len(bars)), 900),
        xaxis={"title": "Share of the group's texts", "tickformat": ".1~%"},
        yaxis={"type": "category", "autorange": "reversed"},
    )
