"""Probes: how well each layer tells parts of speech, and word senses."""

import streamlit as st

from pages.ui import jobs, output, widgets
from pages.views.context import encoder as shared
from semantics import limits
from semantics.contextual import tagged
from semantics.contextual.probes import probe_senses, probe_tags
from semantics.files.unpack import File
from semantics.plots import basic
from semantics.plots import context as plots

TASKS = {
    "tags": (
        probe_tags,
        "A linear classifier learns each word's part of speech from one layer.",
        "A CoNLL-U file with UPOS tags, such as a Universal Dependencies treebank.",
        tagged.BUILT_IN_TAGS,
    ),
    "senses": (
        probe_senses,
        "Each use of a word gets the sense whose average vector is nearest. Layer 0 cannot tell "
        "uses of one spelling apart.",
        "A CSV, TSV or Excel table with the columns word, sense and sentence. An index column may "
        "give the word's place in the sentence.",
        tagged.BUILT_IN_SENSES,
    ),
}


def show() -> None:
    with widgets.row():
        task = widgets.choice("Task", {"tags": "Part of speech", "senses": "Word senses"}, "task")
        name = shared.pick()
    probe, how, format_, built_in = TASKS[task]
    results = st.container()
    with st.expander("Use your own tagged file"):
        st.markdown(f"{format_} Without a test file, 30% of the sentences are held out.")
        uploads = [
            column.file_uploader(
                label, key=f"{task}-{label}", max_upload_size=limits.PROBE_BYTES // 1_000_000
            )
            for column, label in zip(
                st.columns(2), ["Tagged file", "Test file (optional)"], strict=True
            )
        ]
        st.download_button("An example file", built_in.read_bytes, built_in.name, on_click="ignore")
    given = [upload for upload in uploads if upload]
    files = [File(upload.name, upload.getvalue()) for upload in given]
    with results:
        encoder = shared.load(name)
        found = jobs.result(
            ("probe", task, encoder.key, *(upload.file_id for upload in given)),
            "Probing the layers",
            lambda progress: probe(encoder, *files, progress=progress),
        )
        shared.warn(found.doubt)
        st.markdown(f"{how} The higher a layer scores, the more of this it holds.")
        figure = plots.accuracies(found.table)
        left, right = st.columns([3, 2], gap="medium")
        with left:
            output.chart(figure, "Accuracy by layer")
        with right:
            weights = basic.bars(encoder.layer_names, found.lambdas, "λ learned for this task")
            output.chart(weights, "The learned weight of each layer")
            sliders = {f"lambda{i}": round(value, 2) for i, value in enumerate(found.lambdas)}
            st.button("Set the sliders to these", on_click=shared.open_with, args=[sliders])
        source = "Your file" if files else "The built-in set is small and model-labelled"
        sample = f" A sample: {found.left_out:,} more were left out." * bool(found.left_out)
        st.caption(
            f"{source}: trained on {found.trained:,} words, and tested on {found.tested:,} from "
            f"other sentences.{sample} Chance alone can move a score by up to "
            f"{min(98 / found.tested**0.5, 100):.1f} points."
        )
    call = shared.call(probe, *(file.name for file in files))
    output.share("probe", found.table, figure, shared.code(name, f"{call}.table"))
