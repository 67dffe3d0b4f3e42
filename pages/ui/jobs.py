"""Background work as pages see it: start a build, or wait for a result."""

import dataclasses
import uuid
from collections.abc import Callable, Hashable
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import streamlit as st

from pages.ui import state
from pages.ui.text import listed, md
from semantics.errors import InputError
from semantics.progress import Progress, part
from semantics.space import Space
from semantics.web.cache import MISSING, RESULTS, key_of
from semantics.web.calls import call, named_build
from semantics.web.jobs import Job
from semantics.web.server import queue
from semantics.web.workspace import Workspace

if TYPE_CHECKING:
    from semantics.corpus.corpus import Corpus

Result = TypeVar("Result")
_MAKES_MODEL = "model"  # the first item of such a job's key
_PATIENCE = 0.4  # seconds; work that ends sooner never shows a progress bar


def compute(
    label: str,
    function: Callable[..., Result],
    /,
    *args: Any,
    button: str | None = None,
    **keywords: Any,
) -> Result:
    """What the call returns. Until it has, the page shows its progress here and goes no further.

    The result is shared, so do not change it. With `button`, the work waits for a click.
    """
    key = getattr(function, "__qualname__", label), key_of(function, args, keywords)
    return result(key, label, partial(call, function, args, keywords), button=button)


def derived(
    label: str, name: str, function: Callable[..., np.ndarray], space: Space, /, **keywords: Any
) -> np.ndarray:
    """`function(space)`, computed once and stored with the model as `space.extras[name]`."""
    if (array := space.extras.get(name)) is None:
        array = compute(label, function, space, **keywords)
        state.workspace().attach(space.key, name, array)
    return array


def start(
    label: str,
    function: Callable[..., Any],
    /,
    *args: Any,
    keep: Callable[[Workspace, Any], list[str]] = Workspace.keep,
    then: str | None = None,
    **keywords: Any,
) -> None:
    """Run the call in the background, keep its result in the workspace, and rerun the page.

    A new model or corpus becomes the active one. `then` is a page to open when it is ready.
    """
    workspace = state.workspace()

    def run(progress: Progress) -> list[str]:
        return keep(workspace, call(function, args, keywords, part(progress, 0, 0.97)))

    key = _MAKES_MODEL, key_of(function, args, keywords)
    job = queue().submit(workspace.owner, key, label, run)
    _builds().add(job)
    job.wait(_PATIENCE)
    st.rerun()


def result(
    key: tuple[Hashable, ...],
    label: str,
    work: Callable[[Progress], Result],
    *,
    button: str | None = None,
    shared: bool = True,
) -> Result:
    """What `work` returns. Until it has, the page shows its progress here and goes no further.

    `work` runs in the job queue and must not call Streamlit. `key` is as for `state.cached`; its
    first item names the kind of work, and asking for a new one of a kind cancels the old one.
    With `button`, the work waits for a click. Without `shared`, the result is this visitor's own.
    """
    owner = state.workspace().owner
    key = key if shared else (*key, owner)
    if (value := RESULTS.get(key)) is not MISSING:
        return value
    mine = [job for job in queue().active(owner) if job.key == key]
    latest: dict[Hashable, Job] = st.session_state.setdefault("_latest", {})
    job = mine[0] if mine else latest.get(key[0])
    problem = st.empty()
    if job and job.key == key and job.state in ("failed", "cancelled"):
        problem.warning(md(job.error or "Cancelled."))
        job, button = None, "Try again"
    if job is None or job.key != key or not job.active:
        if (value := RESULTS.get(key)) is not MISSING:  # it ended a moment ago
            return value
        slot = st.empty()
        if button and not slot.button(button, type="primary", key=f"start-{key[0]}"):
            st.stop()
        problem.empty()
        slot.empty()
        if job and job.active:
            queue().cancel(job)

        def run(progress: Progress) -> None:
            RESULTS.put(key, work(progress))

        job = queue().submit(owner, key, label, run, quick=button is None)
    latest[key[0]] = job
    if job.wait(_PATIENCE):
        if (value := RESULTS.get(key)) is not MISSING:
            return value
        st.rerun()
    watch([job])
    st.stop()


def build(
    key: str, method: str, *, name: str = "", then: str | None = None, **settings: Any
) -> None:
    """`start` a model from the corpus or counts with this key."""
    from semantics.models.methods import METHODS

    source = state.source(key)
    label = f"Building {METHODS[method].label} from {source.name}"
    start(label, named_build, source, method, name, then=then, **settings)


def make_model(key: tuple[Hashable, ...], label: str, work: Callable[[Progress], Space]) -> None:
    """Run any work that gives a model, as `build` does. Call it from a callback, or rerun after."""
    workspace = state.workspace()

    def run(progress: Progress) -> list[str]:
        return workspace.keep(work(part(progress, 0, 0.97)))

    try:
        job = queue().submit(workspace.owner, (_MAKES_MODEL, *key), label, run)
    except InputError as error:  # callbacks run before the shell, which would otherwise show it
        st.toast(md(error))
        return
    _builds().add(job)
    job.wait(_PATIENCE)


def collect() -> None:
    """Take up the builds that have ended since the last run."""
    for job in sorted(_builds(), key=lambda job: job.started):
        for key in job.result or ():
            if key in state.model_names():
                state.use_model(key)
                st.toast(f"**{md(state.model_names()[key])}** is ready.", icon=":material/check:")
            elif any(entry.key == key for entry in state.workspace().corpora()):
                state.workspace().active_corpus = key
        if job.state in ("done", "cancelled"):
            _builds().discard(job)
    _builds().update(j for j in queue().active(state.workspace().owner) if j.key[0] == _MAKES_MODEL)


def panel() -> None:
    """The builds under way, and those that failed. The shell shows it on every page."""
    failed = [job for job in _builds() if job.state == "failed"]
    for job in failed:
        st.error(f"{md(job.label)} failed. {md(job.error)}")
    if failed:
        st.button("Dismiss", on_click=_builds().difference_update, args=[failed])
    if watched := [job for job in _builds() if job not in failed]:
        watch(sorted(watched, key=queue().position))


def _builds() -> set[Job]:
    return st.session_state.setdefault("_builds", set())


def own_copy(corpus: "Corpus") -> "Corpus":
    """The visitor's copy of a shared sample, which they may then rename or delete."""
    if not corpus.key.startswith("sample-"):
        return corpus
    key = uuid.uuid5(uuid.NAMESPACE_OID, state.workspace().owner + corpus.key).hex
    if any(entry.key == key for entry in state.workspace().corpora()):
        return state.workspace().corpus(key)
    return dataclasses.replace(corpus, key=key)


@st.fragment(run_every=0.5)
def watch(jobs: list[Job]) -> None:
    if not all(job.active for job in jobs):
        st.rerun()
    for job in jobs:
        with st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="bottom"):
                st.progress(float(job.done), f"**{md(job.label)}** · {_status(job)}")
                st.button("Cancel", key=f"cancel-{id(job)}", on_click=queue().cancel, args=[job])
            if neighbors := job.live.get("neighbors"):
                st.markdown(f"Nearest to the watched word now: {listed(neighbors, 10)}")
            if len(losses := job.live.get("losses", ())) > 1:
                from semantics.plots.basic import loss_curve

                chart = loss_curve(losses).update_layout(height=180)
                st.plotly_chart(chart, key=f"loss-{id(job)}", config={"staticPlot": True})


def _status(job: Job) -> str:
    if job.state == "queued":
        return f"Waiting: number {queue().position(job)} in the queue"
    left = job.seconds_left
    if left is None:
        return md(job.step or "Starting")
    time = f"{left / 60:.0f} min" if left > 90 else f"{left + 0.5:.0f} s"
    return f"{md(job.step)}, about {time} left"
