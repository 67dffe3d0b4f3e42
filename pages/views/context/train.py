"""Train or fine-tune the language model on a corpus, and keep the result."""

import io
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from pages.figures.basic import bars
from pages.ui import controls, jobs, output, selection, state, uploads, widgets
from pages.ui.text import md
from pages.views.context import encoder as shared
from pages.views.context.encoder import OWN_KIND, OWN_NAME
from semantics import limits
from semantics.contextual.encoder import INSTALL_NEURAL, Encoder, has_neural
from semantics.contextual.loading import train_encoder
from semantics.contextual.training import TrainingSettings
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.files.unpack import File
from semantics.progress import Progress
from server import snippets
from server.store import NewFile, StoredFile

_STARTS = {"tune": "Fine-tune", "new": "From scratch"}


def show() -> None:
    saved = shared.own_file()
    left, right = st.columns(2, gap="large")
    with left:
        scores = st.container()
        if saved:
            with widgets.row():
                shared.to_one_word("Use it", "Train", {"encoder": "own"}, type="primary")
                st.download_button(
                    "Download it", partial(_download, saved), OWN_NAME, on_click="ignore"
                )
                with st.popover("Delete it"):
                    if controls.action("Delete for good"):
                        state.workspace().files.delete(OWN_KIND)
                        st.rerun()
        with st.expander("Open a downloaded language model"), output.problems():
            label, most = "It replaces yours" if saved else "Its file", limits.ENCODER_BYTES
            uploads.uploader(label, "encoder-file", _open, max_upload_size=most // 1_000_000)
    with right, output.problems():
        _train(replaces=bool(saved))
    with scores:
        _perplexity(shared.load("own" if saved else "bilm"), own=bool(saved))


def _download(saved: StoredFile) -> bytes:
    """The model is written anew, since an older file holds sentences of its text."""
    shared.read_own(File(OWN_NAME, saved.read())).save(file := io.BytesIO())
    return file.getvalue()


def _open(files: list[File]) -> None:
    jobs.start("Opening the language model", _checked, files[0])


def _checked(file: File) -> NewFile:
    shared.read_own(file)
    return NewFile(OWN_KIND, OWN_NAME, file.data)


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
    output.uses()
    output.share("perplexity", table, figure, None, title="Perplexity on held-out text")


def _train(*, replaces: bool) -> None:
    st.subheader("Train on a corpus", anchor=False)
    if not has_neural():
        st.info("Training needs the neural extra. Run this in the project's folder, and restart.")
        st.code(INSTALL_NEURAL, language="bash")
        return
    corpus = selection.text()
    about = "Fine-tuning adapts the built-in English model. Other languages start from scratch."
    tune = controls.choice("Start", _STARTS, "start", help=about) == "tune"
    settings = widgets.settings_form(TrainingSettings, ["minutes", "epochs"])
    with st.popover("Show the code", icon=":material/code:"):
        call = snippets.call(train_encoder, corpus, fine_tune=tune, **settings)
        save = snippets.call("encoder.save", OWN_NAME)
        code = snippets.script(snippets.open_corpus(corpus), f"encoder = {call}", save)
        st.code(code, wrap_lines=True)
    if settings.get("minutes", 0) > limits.TRAINING_MINUTES:
        raise InputError(
            f"This page trains for at most {limits.TRAINING_MINUTES} minutes. "
            "For longer, run the code under “Show the code”."
        )
    if controls.action("Train" + ", and replace your model" * replaces, "train", type="primary"):
        jobs.start(f"Training on {corpus.name}", _trained, corpus, fine_tune=tune, **settings)


def _trained(corpus: Corpus, progress: Progress, **settings: Any) -> NewFile:
    train_encoder(corpus, progress=progress, **settings).save(file := io.BytesIO())
    return NewFile(OWN_KIND, OWN_NAME, file.getvalue())
