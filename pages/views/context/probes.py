"""Probes: how well each layer tells parts of speech, and word senses."""

from functools import partial
from typing import Any

import streamlit as st

from pages.figures import basic
from pages.ui import address, controls, jobs, output, table_choice, uploads, widgets
from pages.ui.text import counted, listed, md
from pages.views.context import encoder as shared
from pages.views.context import figures as plots
from semantics import limits
from semantics.contextual import tagged
from semantics.contextual.probes import LEARNED, PLAIN, Probe, probe_senses, probe_tags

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
        "uses of one spelling apart. The plain cosine compares a use with just one example of each "
        "sense, as One word does.",
        "A CSV, TSV or Excel table with the columns word, sense and sentence. An index column may "
        "give the word's place in the sentence.",
        tagged.BUILT_IN_SENSES,
    ),
}


def show() -> None:
    with widgets.row():
        tasks = {"tags": "Part of speech", "senses": "Word senses"}
        task = controls.choice("Task", tasks, "task", clears=["tagged", "test"])
        name = shared.pick()
    probe, read, how, format_, built_in = TASKS[task]
    results = st.container()
    with st.expander(
        "Use your own tagged file", bool(address.get("tagged") or address.get("test"))
    ):
        st.markdown(f"{format_} Without a test file, 30% of the sentences are held out.")
        most: dict[str, Any] = {"max_upload_size": limits.PROBE_BYTES // 1_000_000}
        left, right = st.columns(2)
        with left:
            train = uploads.brought("Tagged file", f"probe-{task}", "tagged", **most)
        with right:
            test = uploads.brought(
                "Test file (optional)", f"probe-{task}-test", "test", latest=False, **most
            )
        st.download_button("An example file", built_in.read_bytes, built_in.name, on_click="ignore")
    with results:
        encoder = shared.load(name)
        seen, unseen = (
            file
            and table_choice.settled(key, file.name, partial(jobs.compute, "Reading", read, file))
            for key, file in (("how", train), ("how_test", test))
        )
        found = jobs.compute("Probing the layers", probe, encoder, seen or built_in, unseen)
        shared.warn(found.doubt)
        st.markdown(finding(found))
        if found.unknown:
            uses = counted(sum(found.unknown.values()), "test use")
            names = listed([f"“{name[:60]}”" for name in found.unknown], 12)
            st.info(f"Training has no example of {names}, so the scores leave out {uses}.")
        figure = plots.accuracies(found.table)
        left, right = st.columns([3, 2], gap="medium")
        with left:
            output.chart(figure, "Accuracy by layer")
        with right:
            weights = basic.bars(encoder.layer_names, found.lambdas, "λ learned for this task")
            output.chart(weights, "The learned weight of each layer")
            sliders = {f"lambda{i}": round(value, 2) for i, value in enumerate(found.lambdas)}
            shared.to_one_word("Set the sliders to these", "Probes", sliders | {"encoder": name})
        st.markdown(
            f"{how} The untrained network has the same layer 0 and random weights above it. Only "
            "a layer's lead over it is due to training."
        )
        source = md(train.name) if train else "the built-in set, which is small and model-labelled"
        sample = f" A sample: {found.left_out:,} more were left out." * bool(found.left_out)
        st.caption(
            f"Trained on {found.trained:,} words of {source}, and tested on {found.tested:,} from "
            f"{md(test.name) if test else 'other sentences'}.{sample} Chance alone can move a "
            f"score by up to {min(98 / found.tested**0.5, 100):.1f} points."
        )
    files = {key: file.name for key, file in (("train", train), ("test", test)) if file}
    code = shared.code(name, f"{shared.call(probe, **files)}.table")
    title = f"{tasks[task]} by layer of the {shared.ENCODERS[name]}"
    output.share("probe", found.table, figure, code, title=title)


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
    return f"{text}\n\nThe plain cosine gets {rows.loc[PLAIN, 'accuracy']:.1%} right, {verdict}."
