"""Train or fine-tune the language model on a corpus, and keep the result."""

import io

import pandas as pd
import streamlit as st

from pages.ui import jobs, output, state, widgets
from pages.ui.text import md
from pages.views.context import encoder as shared
from semantics import limits
from semantics.contextual.bilm.model import BiLM
from semantics.contextual.bilm.training import TrainingSettings
from semantics.contextual.encoder import Encoder, has_neural
from semantics.contextual.loading import load_encoder, train_encoder
from semantics.errors import InputError
from semantics.plots.basic import bars
from semantics.progress import Progress
from semantics.web import encoder_file, snippets

_STARTS = {"tune": "Fine-tune", "new": "From scratch"}


def show() -> None:
    workspace = state.workspace()
    saved = encoder_file.own_key(workspace)
    left, right = st.columns(2, gap="large")
    with left:
        with output.problems():
            _perplexity(shared.own() if saved else load_encoder(), own=bool(saved))
        if saved:
            path = encoder_file.own_path(workspace)
            with widgets.row():
                st.button(
                    "Use it", on_click=shared.open_with, args=[{"encoder": "own"}], type="primary"
                )
                st.download_button("Download it", path.read_bytes, path.name, on_click="ignore")
                with st.popover("Delete it"):
                    st.button("Delete for good", on_click=path.unlink, args=[True])
        with st.expander("Open a downloaded language model"):
            upload = st.file_uploader(
                "It replaces yours" if saved else "Its file",
                max_upload_size=limits.ENCODER_BYTES // 1_000_000,
                key="encoder-file",
            )
            if upload and st.session_state.get("_opened-encoder") != upload.file_id:
                with output.problems():
                    encoder_file.keep(workspace, BiLM.load(io.BytesIO(upload.getvalue())))
                    st.session_state["_opened-encoder"] = upload.file_id
                    st.rerun()
    with right:
        _train(saved)


def _perplexity(encoder: Encoder, *, own: bool) -> None:
    recipe = encoder.recipe
    st.subheader("Your language model" if own else "The built-in model", anchor=False)
    if "perplexity" not in recipe:
        return
    rows = {"Word frequencies alone": recipe["perplexity"]["unigram"]}
    for way in ("forward", "backward"):
        if "perplexity_before" in recipe:
            rows[f"{way.title()}, before training"] = recipe["perplexity_before"][way]
        rows[f"{way.title()} model"] = recipe["perplexity"][way]
    figure = bars(list(rows), list(rows.values()), "Perplexity (lower is better)", digits=",.0f")
    output.chart(figure, "Perplexity on held-out text")
    st.markdown(
        f"It learned from {md(recipe.get('text', 'English Wikipedia'))}. A perplexity of 100 means "
        "that, on held-out sentences, it is as unsure of each word as of a choice among 100."
    )
    table = pd.DataFrame({"model": list(rows), "perplexity": list(rows.values())})
    output.share("perplexity", table, figure, None)


def _train(saved: str | None) -> None:
    st.subheader("Train on a corpus", anchor=False)
    if not has_neural():
        shared.needs_extra("Training")
    workspace, corpus = state.workspace(), widgets.corpus_picker()
    about = "Fine-tuning adapts the built-in English model. Other languages start from scratch."
    tune = widgets.choice("Start", _STARTS, "start", help=about) == "tune"
    settings = widgets.settings_form(TrainingSettings, ["minutes", "epochs"], "train")
    with st.popover("Show the code", icon=":material/code:"):
        call = snippets.call(train_encoder, corpus, fine_tune=tune, **settings)
        save = snippets.call("encoder.save", encoder_file.NAME)
        st.code(
            snippets.script(snippets.open_corpus(corpus), f"encoder = {call}", save),
            wrap_lines=True,
        )

    def work(progress: Progress) -> None:
        if settings.get("minutes", 0) > limits.TRAINING_MINUTES:
            raise InputError(
                f"This page trains for at most {limits.TRAINING_MINUTES} minutes. "
                "For longer, run the code under “Show the code”."
            )
        model = train_encoder(corpus, fine_tune=tune, progress=progress, **settings)
        encoder_file.keep(workspace, model)

    # The key leaves out the settings, so that touching them does not hide a run under way.
    button = "Train, and replace your model" if saved else "Train"
    key = ("train encoder", saved, st.session_state.get("_trained", 0))
    jobs.result(key, "Training", work, button=button, shared=False)
    st.session_state["_trained"] = key[-1] + 1  # a model was trained and then deleted
    st.rerun()
