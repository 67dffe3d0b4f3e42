"""Probes: how well each layer tells parts of speech, and word senses."""

from functools import partial
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from pages.figures import basic, theme
from pages.ui import address, controls, jobs, output, table_choice, uploads, widgets
from pages.ui.result import Chart, Result
from pages.ui.text import counted, listed, md
from pages.views.context import encoder as shared
from semantics import limits
from semantics.contextual import tagged
from semantics.contextual.probes import LEARNED, PLAIN, Probe, probe_senses, probe_tags
from server import snippets

TASKS = {
    "tags": (
        probe_tags,
        tagged.read_tags,
        "A linear classifier learns each word's part of speech from one layer.",
        "A CoNLL-U file with UPOS tags, such as a Universal Dependencies treebank.",
        tagged.BUILT_IN_TAGS,
    ),
    "senses": (
        probe_senses,
        tagged.read_senses,
        "Each use of a word gets the sense whose average vector is nearest. Layer 0 cannot tell "
        "uses of one spelling apart. The plain cosine compares a use with just one example of "
        "each sense, as the Compare uses tab does.",
        "A CSV, TSV or Excel table with the columns word, sense and sentence. An index column may "
        "give the word's place in the sentence.",
        tagged.BUILT_IN_SENSES,
    ),
}


def show() -> Result:
    with widgets.row():
        tasks = {"tags": "Part of speech", "senses": "Word senses"}
        task = controls.choice("Task", tasks, "task", clears=["tagged", "test"])
        name = shared.pick()
    probe, read, how, format_, built_in = TASKS[task]
    opened = bool(address.get("tagged") or address.get("test"))
    with st.expander("Use your own tagged file", opened, type="compact"):
        st.markdown(f"{format_} Without a test file, 30% of the sentences are held out.")
        most: dict[str, Any] = {"max_upload_size": limits.PROBE_BYTES // 1_000_000}
        left, right = st.columns(2)
        with left:
            train = uploads.brought("Tagged file", f"probe-{task}", "tagged", **most)
        with right:
            test = uploads.brought(
                "Test file (optional)", f"probe-{task}-test", "test", latest=False, **most
            )
        output.download("An example file", built_in.read_bytes, built_in.name)
    encoder = shared.load(name)
    seen, unseen = (
        file and table_choice.settled(key, file.name, partial(jobs.compute, "Reading", read, file))
        for key, file in (("how", train), ("how_test", test))
    )
    found = jobs.compute("Probing the layers", probe, encoder, seen or built_in, unseen)
    shared.warn(found.doubt)
    source = md(train.name) if train else "the built-in set, which is small and model-labelled"
    caveats = [
        f"{how} The untrained network has the same layer 0 and random weights above it. So only "
        "the amount by which a layer beats it is due to training.",
        f"Trained on {found.trained:,} words of {source}, and tested on {found.tested:,} from "
        f"{md(test.name) if test else 'other sentences'}. Chance alone can move a score by up to "
        f"{min(98 / found.tested**0.5, 100):.1f} points.",
        f"This is a sample: {found.left_out:,} more were left out." if found.left_out else "",
    ]
    if found.unknown:
        uses = counted(sum(found.unknown.values()), "test use")
        names = listed([f"“{name[:60]}”" for name in found.unknown], 12)
        caveats.insert(
            0, f"**Training has no example of {names}**, so the scores leave out {uses}."
        )
    weights = basic.bars(encoder.layer_names, found.lambdas, "λ learned for this task")
    sliders = {f"lambda{i}": round(value, 2) for i, value in enumerate(found.lambdas)}
    files = {key: file.name for key, file in (("train", train), ("test", test)) if file}
    return Result(
        title=f"{tasks[task]} by layer of the {shared.ENCODERS[name]}",
        finding=finding(found),
        pictures=[
            Chart(_accuracies(found.table), "Accuracy by layer"),
            Chart(weights, "The learned weight of each layer"),
        ],
        caveats=caveats,
        table=found.table,
        headers={"lambda": "λ", "untrained": "Accuracy untrained"},
        method=f"Vectors came from {shared.METHODS[name]}. {how} Differences from the controls "
        "were judged by McNemar's test at 5%, with each sentence as one unit.",
        code=shared.code(name, f"{snippets.call(probe, shared.ENCODER, **files)}.table"),
        below=lambda: shared.to_one_word(
            "Set the sliders to these", "Probes", sliders | {"encoder": name}
        ),
    )


def finding(found: Probe) -> str:
    """The learned mix against its controls. A lead counts only beyond its 95% interval."""
    rows = found.table.set_index("features")
    score, control = rows.loc[LEARNED, ["accuracy", "untrained"]]
    baseline = rows["accuracy"].iloc[0]
    if found.over_baseline.size <= found.over_baseline.margin:
        return (
            f"**The probe gets {score:.1%} right from the mix of layers, which is not clearly "
            f"better than guessing each word's most frequent label ({baseline:.1%})."
            f"** It was tested on {counted(found.tested, 'use')}."
        )
    size, margin = found.over_untrained
    if abs(size) <= margin:
        verdict = f"With {counted(found.tested, 'test use')}, that difference could be chance."
    elif size > 0:
        verdict = "Training helped, by more than chance."
    else:
        verdict = "The untrained network does better, by more than chance."
    text = (
        f"**The probe gets {score:.1%} right from the mix of layers, and {control:.1%} from the "
        f"same network untrained.** {verdict}"
    )
    if found.over_cosine is None:
        return text
    size, margin = found.over_cosine
    verdict = "so the probe shows no clear gain over it"
    if size > margin:
        verdict = "so the probe finds senses that the plain cosine does not"
    return f"{text} The plain cosine gets {rows.loc[PLAIN, 'accuracy']:.1%} right, {verdict}."


def _accuracies(table: pd.DataFrame) -> go.Figure:
    """From a probe: the network's rows beside their untrained controls, and the baselines."""
    network = table["untrained"].notna()
    series = (
        ("Trained", table["accuracy"].where(network), theme.BLUE, -0.4),
        ("Untrained", table["untrained"], theme.GRAY, 0),
        ("No network", table["accuracy"].mask(network), theme.ORANGE, -0.2),
    )
    traces = [
        go.Bar(
            x=values.dropna(),
            y=values.dropna().index,
            name=name,
            orientation="h",
            marker_color=color,
            width=0.4,
            offset=offset,
            texttemplate="%{x:.1%}",
            textposition="outside",
            constraintext="none",
            cliponaxis=False,
            hovertemplate="%{x:.1%}",
        )
        for name, values, color, offset in series
    ]
    return theme.figure(
        traces,
        height=130 + 50 * len(table),
        showlegend=True,
        barmode="overlay",
        xaxis={"title": "Accuracy", "range": [0, 1.12], "tickformat": ".0%"},
        yaxis=shared.axis(table["features"].tolist(), range=[len(table) - 0.4, -0.6]),
    )
