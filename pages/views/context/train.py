"""Train or fine-tune the language model on a corpus, and keep the result."""

import io
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from pages.figures.basic import bars
from pages.ui import controls, jobs, output, selection, state, uploads, widgets
from pages.ui.result import Chart, Result
from pages.ui.text import md
from pages.views.context import encoder as shared
from pages.views.context.encoder import OWN_KIND, OWN_NAME
from semantics import libraries, limits
from semantics.contextual.loading import train_encoder
from semantics.contextual.training import TrainingSettings
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.files.unpack import File
from semantics.progress import Progress
from server import snippets
from server.store import NewFile, StoredFile

_STARTS = {"tune": "Fine-tune", "new": "From scratch"}


def show() -> Result:
    saved = shared.own_file()
    recipe = shared.load("own" if saved else "bilm").recipe
    name = "Your language model" if saved else "The built-in model"
    result = Result(
        title="Perplexity on held-out text",
        finding=f"{name} learned from {md(recipe.get('text', 'English Wikipedia'))}.",
        beside=partial(_train, replaces=bool(saved)),
        below=partial(_manage, saved),
    )
    if scores := recipe.get("perplexity"):
        rows = {"Word frequencies alone": scores["unigram"]}
        for way in ("forward", "backward"):
            if "perplexity_before" in recipe:
                rows[f"{way.title()}, before training"] = recipe["perplexity_before"][way]
            rows[f"{way.title()} model"] = scores[way]
        figure = bars(list(rows), [*rows.values()], "Perplexity (lower is better)", digits=",.0f")
        result.pictures = [Chart(figure, result.title)]
        result.table = pd.DataFrame(rows.items(), columns=["model", "perplexity"])
        result.finding += (
            f" Its forward perplexity is **{scores['forward']:,.0f}**: on held-out sentences, it "
            "is as unsure of each word as of a choice among that many."
        )
        result.method = "Perplexity was measured with the full softmax on held-out sentences."
    return result


def _manage(saved: StoredFile | None) -> None:
    if saved:
        with widgets.row():
            shared.to_one_word("Use it", "Train", {"encoder": "own"}, type="primary")
            output.download("Download it", partial(_download, saved), OWN_NAME)
            with st.popover("Delete it"):
                if controls.action("Delete for good"):
                    state.workspace().files.delete(OWN_KIND)
                    st.rerun()
    with st.expander("Open a downloaded language model"), output.problems():
        label, most = "It replaces yours" if saved else "Its file", limits.ENCODER_BYTES
        uploads.uploader(label, "encoder-file", _open, max_upload_size=most // 1_000_000)


def _download(saved: StoredFile) -> bytes:
    """The model is written anew, since an older file holds sentences of its text."""
    shared.read_own(File(OWN_NAME, saved.read())).save(file := io.BytesIO())
    return file.getvalue()


def _open(files: list[File]) -> None:
    jobs.start("Opening the language model", _checked, files[0])


def _checked(file: File) -> NewFile:
    shared.read_own(file)
    return NewFile(OWN_KIND, OWN_NAME, file.data)


def _train(*, replaces: bool) -> None:
    st.subheader("Train on a corpus", anchor=False)
    if missing := libraries.missing(*libraries.NEURAL):
        st.info(md(missing))
        return
    corpus = selection.text()
    output.uses()  # the result is about the language model, not this text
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
    label = "Train, and replace your model" if replaces else "Train"
    if controls.action(label, "train", type="primary"):
        jobs.start(f"Training on {corpus.name}", _trained, corpus, fine_tune=tune, **settings)


def _trained(corpus: Corpus, progress: Progress, **settings: Any) -> NewFile:
    train_encoder(corpus, progress=progress, **settings).save(file := io.BytesIO())
    return NewFile(OWN_KIND, OWN_NAME, file.getvalue())
