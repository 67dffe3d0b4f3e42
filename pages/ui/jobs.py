"""Work in other processes, as pages see it: wait for a result, or start what will be kept.

The function must be importable, and its arguments must hold all that it needs. It also gets
`progress` and the host's `limits`, if it names them.
"""

import time
from collections.abc import Callable, Collection, Iterator
from functools import partial
from itertools import count
from typing import Any, TypeVar, cast

import numpy as np
import streamlit as st

from pages.ui import address, controls, frame, selection, state, table_choice
from pages.ui.text import listed, md
from semantics.errors import InputError
from semantics.space import Space
from server import job_records, page_queue
from server.cache import MISSING, RESULTS, key_of
from server.hosting import hosting
from server.job import Call, Job, Stopped, check_fits, duration, named_build
from server.jobs import queue
from server.workspace import Workspace

Result = TypeVar("Result")
_PATIENCE = 0.6  # seconds; work that ends sooner never shows a progress bar
_LOOK = 0.1  # seconds between looks at a job
_DOUBLE_CLICK = 1.5  # seconds
_NOTICEABLE = 3  # seconds; a view that takes longer is shown on other pages too


def compute(
    label: str,
    function: Callable[..., Result],
    /,
    *args: Any,
    button: str | None = None,
    estimate: float = 0,
    needs: int = 0,
    **keywords: Any,
) -> Result:
    """What the call returns. Until it has, the page shows its progress here and goes no further.

    The result is shared, so do not change it. With `button`, the work waits for a click.
    `estimate` is in seconds and `needs` in bytes. The function's own errors are raised here.
    """
    key, owner = key_of(function, args, keywords), state.workspace().owner
    call, share = Call(function, args, keywords), partial(_share, key)
    new = Job(owner, key, label, call, share, estimate=estimate, needs=needs, shared=True)
    new.page, kind = _screen(), new.kind
    latest: dict[str, Job] = st.session_state.setdefault("_latest", {})
    job = next((job for job in queue().active(owner) if job.key == key), latest.get(kind))
    ours = job if job and job.key == key else None
    waiting = ours and ours.active  # known before the look, so that no result slips between
    if (value := RESULTS.get(key)) is not MISSING:
        return value
    if not ours or not waiting:
        slot = st.empty()
        with slot.container():
            if ours and ours.state != "done":
                if type(ours.error) is InputError:  # its cause may pass, as a network's does
                    del latest[kind]
                _explain(ours.error)
                button = "Try again"
            if button and not controls.action(button, f"start-{kind}", type="primary"):
                st.stop()
        slot.empty()
        if job:
            queue().cancel(job)  # its view has moved on
        ours = queue().submit(new)
    latest[kind] = ours
    page_queue.let_next_run()
    if ours.wait(_PATIENCE):
        if (value := RESULTS.get(key)) is not MISSING:
            return value
        st.rerun()
    _watch([ours])
    st.stop()


def is_ready(function: Callable[..., Any], /, *args: Any) -> bool:
    """Whether `compute` would answer at once."""
    return RESULTS.get(key_of(function, args, {})) is not MISSING


def derived(
    label: str,
    names: tuple[str, ...],
    function: Callable[..., dict[str, np.ndarray]],
    space: Space,
    /,
    **keywords: Any,
) -> dict[str, np.ndarray]:
    """The arrays that `function(space)` names, computed once and stored in the model's `extras`."""
    if all(name in space.extras for name in names):
        return {name: cast(np.ndarray, space.extras.get(name)) for name in names}
    arrays = compute(label, function, space, **keywords)
    state.workspace().attach(space.key, arrays)
    return arrays


def start(
    label: str,
    function: Callable[..., Any],
    /,
    *args: Any,
    keep: job_records.Keep = Workspace.keep,
    then: str | None = None,
    estimate: float = 0,
    needs: int = 0,
    uses: Collection[str] = (),
    **keywords: Any,
) -> None:
    """Run the call in the background, keep its result in the workspace, and rerun the page.

    A new model or corpus becomes the active one. `then` is a page to open when it is ready.
    `uses` is for `queue().is_using`; by default, the corpora and files among the arguments.
    """
    call, last = Call(function, args, keywords), st.session_state.get("_started")
    recent = last and last.state == "done" and time.monotonic() - last.asked < _DOUBLE_CLICK
    if not (last and recent and last.key == key_of(*call)):
        _follow(
            job_records.start(state.workspace(), label, call, keep, estimate, needs, uses), then
        )
    st.rerun()


def build(
    key: str, method: str, *, name: str = "", then: str | None = None, **settings: Any
) -> None:
    """`start` a model from the corpus or counts with this key, unless it clearly cannot fit."""
    from semantics.models.methods import METHODS, estimate

    source = state.source(key)
    cost = check_fits(estimate(source, method, limits=hosting().limits, **settings))
    label = f"Building {METHODS[method].label} from {source.name}"
    start(label, named_build, source, method, name, settings, then=then, **cost)


def collect() -> None:
    """Take up the work that has ended since the last run."""
    workspace, watched = state.workspace(), _watched()
    for job in [job for job in watched if not job.active]:
        then, new = watched.pop(job), {}
        for entry in [*workspace.models(), *workspace.corpora()]:
            if entry.key in (job.result or ()):
                new[entry.kind] = entry.key
                st.toast(f"**{md(entry.name)}** is ready.", icon=":material/check:")
        if "model" in new:
            selection.use_model(new["model"])
        if "corpus" in new:
            selection.use_text(new["corpus"])
        if then and job.state == "done" and job.page == _screen():
            address.visit(then, new)


def panel() -> None:
    """What is under way, and what went wrong. It stays in sight on every page and in every tab."""
    workspace = state.workspace()
    for entry in workspace.damaged():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(f"The {entry.kind} **{md(entry.name)}** is damaged, and does not open.")
            if controls.action("Delete it", f"damaged-{entry.key}"):
                workspace.delete(entry.key)
                st.rerun()
    other_views = []
    for job in queue().active(workspace.owner):
        if not job.shared:
            _watched().setdefault(job, None)
        elif (
            job.page != _screen() and max(job.estimate, time.monotonic() - job.asked) > _NOTICEABLE
        ):
            other_views.append(job)
    running = [*_watched(), *other_views]
    if not (failures := job_records.failures(workspace)) and not running:
        return
    tray = st.bottom.container(key="tray")
    if running:
        with tray:
            _watch(running, "tray")
    for failure in failures:
        with st.container(border=True) if failure.question else tray:
            _offer_again(failure)


def _share(key: str, value: Any) -> None:
    RESULTS.put(key, value)


def _screen() -> str:
    return f"{frame.current().title} {address.get('view')}"


def _watched() -> dict[Job, str | None]:
    """The background jobs that this tab shows, and the page to open after each."""
    return st.session_state.setdefault("_watched", {})


def _explain(error: InputError | None) -> None:
    if error and not isinstance(error, Stopped):
        raise error.with_traceback(None)
    st.warning(md(error or "Canceled."))


def _offer_again(failure: job_records.Failure) -> None:
    workspace, answers = state.workspace(), None
    if asks := failure.plan and failure.question:
        answers = table_choice.ask(asks)
    else:
        st.error(f"**{md(failure.label)}** did not finish. {md(failure.message)}")
    with st.container(horizontal=True):
        if failure.plan and not asks and controls.action("Run it again", f"again-{failure.key}"):
            answers = {}
        if controls.action("Dismiss", f"dismiss-{failure.key}"):
            workspace.files.delete(job_records.KIND, failure.key)
            st.rerun()
    if answers is not None:
        try:
            _follow(job_records.run_again(workspace, failure, state.source, **answers))
            st.rerun()
        except InputError as error:
            st.warning(md(error))


def _follow(job: Job, then: str | None = None) -> None:
    st.session_state["_started"], job.page, _watched()[job] = job, _screen(), then
    if job.estimate < _PATIENCE:
        page_queue.let_next_run()
        job.wait(_PATIENCE)


def _watch(jobs: list[Job], place: str = "") -> None:
    """Each look costs the server a run, so a job that is far from its end is looked at seldom."""
    away = min(max(queue().position(job) / 8, job.estimate / 30) for job in jobs)
    soonest = 0.4 if hosting().is_class else _LOOK
    show = st.fragment(_show, run_every=min(max(away, soonest), 2))
    for job in jobs:
        with st.container(border=True, horizontal=True):
            with st.container():
                show(job, jobs, place, count())
            # Inside the fragment, a click would be lost if it came while the whole page runs.
            st.button("Cancel", f"cancel-{place}{job.id}", on_click=queue().cancel, args=[job])


def _show(job: Job, watched: list[Job], place: str, looks: Iterator[int]) -> None:
    if next(looks) and not hosting().is_class:  # an end is then seen at once, and not a look later
        job.wait(_LOOK)
    if not all(other.active for other in watched):
        st.rerun()
    st.progress(float(job.done), f"**{md(job.label)}** · {_status(job)}")
    if neighbors := job.live.get("neighbors"):
        st.markdown(f"Nearest to the watched word now: {listed(neighbors, 10)}")
    if len(losses := job.live.get("losses", ())) > 1:
        from pages.figures.basic import loss_curve

        chart = loss_curve(losses).update_layout(height=130)
        st.plotly_chart(chart, key=f"loss-{place}{job.id}", config={"staticPlot": True})


def _status(job: Job) -> str:
    if job.state == "queued":
        return f"Waiting: number {queue().position(job)} in the queue"
    step = "Saving" if job.state == "saving" else md(job.step or "Starting")
    spent = time.monotonic() - job.started
    if job.state == "running" and 0.02 <= job.done < 1 and spent > 1:  # enough to judge the pace
        return f"{step}, {duration(spent * (1 - job.done) / job.done)} left"
    return step
