"""The queue, with real worker processes where it matters and stand-ins for its order."""

import dataclasses
import json
import os
import subprocess
import sys
import threading
import time
from functools import partial

import numpy as np
import psutil
import pytest

import semantics
from pages.views.models.importing import keep_model, read_model
from semantics.cli import main
from semantics.errors import InputError, UnknownWordError
from semantics.files.unpack import File
from semantics.models.costs import Estimate
from semantics.paths import APP
from server import job_records, jobs, large_files, memory, originals
from server.cache import MISSING, Cache
from server.hosting import FOR_A_CLASS, hosting
from server.job import Call, Job, check_fits
from server.store import Store
from server.workspace import Workspace, open_workspace
from tests.server import chores

pytestmark = pytest.mark.usefixtures("restart")


def soon(holds):
    end = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < end
        time.sleep(0.01)


@pytest.fixture(scope="module")
def real():
    queue = jobs.JobQueue()
    yield queue
    queue.stop()


def run(queue, function, *args):
    job = queue.submit(Job("ada", object(), "", Call(function, args), lambda value: value))
    assert job.wait(60)
    return job


def test_what_comes_back_unchanged_is_the_same_object(real, dense_space):
    for _ in range(2):  # the second time, the worker has them already
        corpus, space = run(real, chores.echo, dense_space.corpus, dense_space).result
        assert space is dense_space and corpus is dense_space.corpus
    changed = run(real, chores.unnamed, dense_space).result
    assert changed.name == "" != dense_space.name and changed.corpus is dense_space.corpus
    assert run(real, chores.name_of, dense_space).result == dense_space.name
    bare = dataclasses.replace(dense_space, corpus=None)
    assert run(real, partial(chores.echo, bare)).result[0] is bare


def test_errors_arrive_as_they_were_raised_but_for_secrets(real):
    assert str(run(real, chores.fail, "input").error) == "Too few."
    error = run(real, chores.fail, "word").error
    assert isinstance(error, UnknownWordError) and error.suggestions == ["cat"]
    assert "log has the details" in str(run(real, chores.fail, "bug").error)


def test_the_queue_outlives_a_crash_and_an_overrun(real, restart):
    restart(job_mb=500)
    assert "broke off" in str(run(real, chores.fail, "crash").error)
    assert "more than the 500 MB" in str(run(real, chores.fail, "grow").error)
    assert run(real, chores.echo, 1).result == (1,)


def test_cancel_ends_the_process(real, tmp_path):
    job = real.submit(Job("ada", 1, "", Call(chores.until, (tmp_path / "never",))))
    soon(lambda: job.live)
    real.cancel(job)
    assert job.state == "canceled"
    soon(lambda: not psutil.pid_exists(job.live["pid"]))


@pytest.mark.parametrize(
    "work",
    [
        "worker.run(Call(chores.until, ('never',)), lambda *_, pid: print(pid, flush=True))",
        "print(worker.run(Call(os.getpid), print), flush=True); time.sleep(60)",
    ],
    ids=["busy", "idle"],
)
def test_a_worker_and_its_files_go_when_the_server_is_killed(tmp_path, work):
    imports = "from server.worker import *; from tests.server import chores"
    script = f"{imports}; worker = Worker(); {work}"
    with subprocess.Popen(
        [sys.executable, "-c", script],
        cwd=APP,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as server:
        worker = psutil.Process(int(server.stdout.readline()))
        assert list(tmp_path.glob("semantics-*"))
        server.kill()
        assert b"leaked" not in server.stderr.read()
    soon(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)
    assert not list(tmp_path.glob("semantics-*"))


class StandIn:
    """Runs the call in the job's thread."""

    alive, ready, compiling, low_priority = True, True, False, False
    bytes, cpu_seconds, last_used = 0, 0, float("inf")

    def __init__(self):
        self.ended = threading.Event()

    def run(self, call, progress):
        if call.function is chores.until:
            self.ended.wait()
            raise EOFError
        return call.run(progress, hosting().limits)

    def end(self):
        self.ended.set()

    def lower_priority(self):
        self.low_priority = True


@pytest.fixture
def queue(monkeypatch):
    monkeypatch.setattr(jobs, "Worker", StandIn)
    queue = jobs.JobQueue()
    monkeypatch.setattr(job_records, "queue", lambda: queue)
    yield queue
    queue.stop()


def endless(queue, owner, seconds=0, key=None):
    return queue.submit(Job(owner, key or object(), "Work", Call(chores.until), estimate=seconds))


def test_long_jobs_take_turns_and_short_ones_pass_them(queue):
    long = [endless(queue, owner, 999) for owner in ["ada", "ada", "bo", "cy"]]
    assert [job.state for job in long] == ["running", "queued", "running", "queued"]
    assert [queue.position(job) for job in long] == [0, 1, 0, 2]
    assert endless(queue, "bo", key=long[2].key) is long[2]
    assert endless(queue, "di", 9).state == "running"
    assert run(queue, chores.echo, 1).result == (1,)
    queue.cancel(long[2])
    soon(lambda: long[3].state == "running")


def test_a_job_that_turns_out_long_joins_the_long_queue(queue):
    endless(queue, "bo", 999)
    for owner, state in ("cy", "running"), ("di", "queued"):  # there is room for one more
        job = endless(queue, owner)
        queue._running[job].cpu_seconds, job.started = 31, job.started - 31
        soon(lambda job=job, state=state: job.long and job.state == state)
    soon(lambda: all(worker.low_priority for worker in queue._running.values()))


def test_waiting_for_a_core_does_not_make_a_job_long(queue):
    worker = queue._running[job := endless(queue, "ada", 0.01)]
    worker.cpu_seconds, job.started = 2, job.started - 600
    with queue._lock:
        queue._check(job, worker)
    assert not job.long and not worker.low_priority


def test_a_visitor_is_not_held_up_by_their_own_slow_job(queue):
    endless(queue, "ada", 25).started -= 5
    assert run(queue, chores.echo, 1).result == (1,)


def test_a_job_takes_a_worker_that_warms_up_but_not_one_that_compiles(queue):
    queue._idle = warming, compiling = [StandIn(), StandIn()]
    warming.ready, compiling.ready, compiling.compiling = False, False, True
    assert queue._running[endless(queue, "ada")] is warming
    assert queue._running[endless(queue, "bo")] is not compiling


def test_a_short_book_needs_no_compiled_code_and_a_worker_loads_it_for_long_ones():
    script = """
import sys, semantics as s
from server.worker import load_kernels
lee = s.sample_corpus("lee")
book = s.Corpus.from_texts([lee.text(i) for i in range(120)])
assert len(book.ids) > 20_000 and len(s.word_atlas(s.build(book, "topical"))) > 500
assert "numba" not in sys.modules
load_kernels()
from semantics._fast import products, scan, windows
from semantics.analysis.maps import barnes_hut
for kernel in scan.scan, scan.expand, windows._fill_rows, products._times_dense, barnes_hut._repel:
    assert kernel.signatures, kernel
from semantics._fast.compiled import cores
from semantics.models.word2vec import merging, trainer
assert trainer._learn.signatures and (merging.merge.signatures or cores() == 1)
"""
    subprocess.run([sys.executable, "-c", script], cwd=APP, check=True)


def test_quick_jobs_go_shortest_first(queue):
    asked = [endless(queue, owner, s) for owner, s in zip("abcde", [9, 9, 20, 1, 5], strict=True)]
    assert [queue.position(job) for job in asked] == [0, 0, 3, 1, 2]


@pytest.mark.parametrize("is_read", [True, False])
def test_without_an_estimate_a_note_passes_the_novels_that_came_before_it(queue, is_read):
    def read(owner, words):
        written = "Cats eat. " * (words // 2)
        file = open_workspace(owner).files.put("upload", "a.txt", written.encode())
        text = semantics.Corpus.from_texts([written]) if is_read else [file]
        return queue.submit(Job(owner, owner, "", Call(chores.until, (text,))))

    asked = [read(owner, n) for owner, n in zip("abcd", [9_000, 9_000, 9_000, 90], strict=True)]
    assert [queue.position(job) for job in asked] == [0, 0, 2, 1]


def test_a_first_run_that_loads_libraries_does_not_put_its_kind_last(queue, monkeypatch):
    monkeypatch.setattr(StandIn, "cpu_seconds", 2)

    def load(owner):
        return queue.submit(Job(owner, owner, "", Call(chores.echo)))

    assert load("ada").wait(60)
    asked = [endless(queue, owner, s) for owner, s in zip("bcd", [9, 9, 0.3], strict=True)]
    assert [queue.position(job) for job in (load("eve"), asked[-1])] == [1, 2]


def test_a_view_that_takes_an_instant_passes_a_full_house(queue):
    def view():
        return queue.submit(Job("ada", object(), "", Call(chores.echo), shared=True))

    assert view().wait(60)
    for owner, seconds in zip("bcde", [999, 999, 9, 2.9], strict=True):
        assert endless(queue, owner, seconds).state == "running"
    other = endless(queue, "f", 1)
    assert view().wait(60) and other.state == "queued"


def test_a_corpus_that_is_changed_during_its_first_build_stays_for_the_model(queue, monkeypatch):
    monkeypatch.setattr(originals, "queue", lambda: queue)
    ada, text = open_workspace("ada"), ["Cats eat fish. Dogs eat fish."]
    old = ada.corpus(ada.add_corpus(semantics.Corpus.from_texts(text)))
    job_records.start(ada, "", Call(chores.until, (old,)))
    originals.keep(old.key, [], ada, semantics.Corpus.from_texts(text))
    assert ada.model(ada.add_model(semantics.build(old, "ppmi", min_count=1))).corpus is old


def test_a_text_export_is_a_job_within_the_hosts_limits(queue, monkeypatch, restart, dense_space):
    monkeypatch.setattr(large_files, "queue", lambda: queue)
    key = (ada := open_workspace("ada")).add_model(dense_space)
    written = large_files.exported(ada, key, "word2vec", False)
    assert written.startswith(b"%d %d\n" % dense_space.vectors.shape)
    restart(memory_mb=1)
    assert not large_files.exportable(semantics.Space(["a"], np.ones((1, 100_000), np.float32)))


def test_a_class_that_asks_the_same_has_it_done_once(queue, tmp_path):
    gate, calls = threading.Event(), []
    call = Call(lambda: gate.wait())
    asked = [queue.submit(Job(owner, 1, "", call, calls.append, shared=True)) for owner in "abc"]
    gate.set()
    assert all(job.wait(60) and job.state == "done" for job in asked) and calls == [True]


def test_time_and_the_whole_servers_memory_are_bounded(queue, restart):
    restart(job_minutes=1, server_mb=100_000, job_mb=90_000)
    slow, large, small = endless(queue, "a", 999), endless(queue, "b"), endless(queue, "c")
    slow.started -= 61
    queue._running[large].bytes, queue._running[small].bytes = 60e9, 50e9
    assert slow.wait(60) and "more than the 1 min" in str(slow.error)
    soon(lambda: small.state == "queued")  # it came last, and has least to lose
    assert large.state == "running"
    queue.cancel(large)
    soon(lambda: small.state == "running")
    restart(job_mb=100_000)
    queue._running[small].bytes = 100e9 - 1
    assert small.wait(60) and "short of memory" in str(small.error)


def test_long_jobs_wait_for_memory_in_their_order_and_short_ones_pass(queue, restart):
    def build(owner, gigabytes, seconds=999):
        call = Call(chores.until)
        return queue.submit(Job(owner, owner, "", call, estimate=seconds, needs=gigabytes * 10**9))

    restart(server_mb=100_000, builds=4)
    jobs = [build("a", 30), build("b", 30), build("c", 15), build("d", 1), build("e", 30, 9)]
    assert [job.state for job in jobs] == ["running", "queued", "queued", "running", "running"]
    for job in jobs[0], jobs[4]:
        queue.cancel(job)
    soon(lambda: jobs[1].state == jobs[2].state == "running")


def test_caches_make_room_before_any_job_does(queue, restart, monkeypatch):
    restart(server_mb=100_000)
    monkeypatch.setattr(memory, "RESULTS", results := Cache(100, 999, lambda _: 10))
    for key in range(10):
        results.put(key, key)
    worker = queue._running[job := endless(queue, "ada")]
    monkeypatch.setattr(memory, "release_memory", lambda: setattr(worker, "bytes", 0))
    worker.bytes = 100e9 - 1
    soon(lambda: len(results._items) <= 5)
    assert job.state == "running" and results.get(0) is MISSING and results.get(9) == 9


def test_a_visitor_cannot_fill_the_queue(queue):
    with pytest.raises(InputError, match="Let one end"):
        [endless(queue, "ada") for _ in range(9)]


def test_what_clearly_cannot_fit_is_refused_with_the_setting(restart):
    restart(**FOR_A_CLASS)
    needs = Estimate(1_300, 10**9, "fewer epochs", "fewer words")
    check_fits(needs)
    with pytest.raises(
        InputError, match=r"about 9 h, and a job may have 20 min\. Use fewer epochs"
    ):
        check_fits(needs._replace(seconds=9 * 3600))
    with pytest.raises(InputError, match=r"3,000 MB of memory.* 2,000 MB\. Use fewer words"):
        check_fits(needs._replace(bytes=3 * 10**9))


def test_the_host_lists_and_cancels_jobs(queue, capsys):
    ada = open_workspace("ada")
    job, other = job_records.start(ada, "Building", Call(chores.until)), endless(queue, "bo")
    job_records.update_listing()
    assert main(["jobs"]) == 0 and f"{job.id}  {ada.owner[-8:]}  running" in capsys.readouterr().out
    assert main(["jobs", "--cancel", "nothing"]) == 1
    command = threading.Thread(target=main, args=[["jobs", "--cancel", job.id]])
    command.start()
    soon(lambda: job_records.update_listing() or not command.is_alive())
    assert other.active and [f.message for f in job_records.failures(ada)] == [
        "The host canceled it."
    ]


def test_a_job_lost_to_a_restart_is_reported_and_runs_again(queue, restart):
    ada = open_workspace("ada")
    endless(queue, ada.owner, 999)  # so that the next one waits
    file = ada.files.put("upload", "a.txt", b"Cats eat fish. Dogs eat fish.")
    call = Call(semantics.read_corpus, ([file],), {"stop_words": ("eat",)})
    first, second = (job_records.start(ada, "Reading", call, estimate=999) for _ in range(2))
    assert first is second
    assert job_records.failures(ada) == []
    queue.stop()
    restart()
    [lost] = job_records.failures(ada := open_workspace("ada"))
    assert (lost.label, lost.message) == ("Reading", "The server was restarted.")
    assert job_records.run_again(ada, lost, ada.corpus).wait(60) and job_records.failures(ada) == []
    assert sorted(ada.corpus(ada.active_corpus).words) == ["cats", "dogs", "fish"]
    ada.files.put(job_records.KIND, "other", b"{")
    assert [f.message for f in job_records.failures(ada)] == ["Its record is damaged."]


def test_a_record_of_release_2_0_runs_again(queue, planted):
    ada = open_workspace("ada")
    args = ["tuple", ["source", ada.add_corpus(planted)], "ppmi", "Mine", ["dict"]]
    fields = {"function": ["name", "semantics.web.calls:named_build"], "args": args}
    call = ["new", ["name", "semantics.web.calls:Call"], ["dict"]]
    call[2] += [["tuple", *field] for field in fields.items()]
    for name, keep in ("known", "workspace:Workspace.keep"), ("unknown", "gone:keep"):
        plan = ["list", call, ["name", f"semantics.web.{keep}"], 0, 0]
        record = {"id": name, "label": name, "plan": plan}
        ada.files.put(job_records.KIND, name, json.dumps(record).encode())
    lost = {failure.label: failure for failure in job_records.failures(ada)}
    assert job_records.run_again(ada, lost["known"], ada.corpus).wait(60)
    assert ada.model(ada.active_model).name == "Mine"
    with pytest.raises(InputError, match="another version of the app"):
        job_records.run_again(ada, lost["unknown"], ada.corpus)


def prepare(ada):
    file = originals.store(ada, [File("a.txt", b"Cats eat fish. Dogs eat fish.")])
    [key] = originals.keep(None, [file], ada, semantics.Corpus.from_texts("Cats eat fish."))
    files = originals.files_of(ada, ada.corpus(key))
    call = Call(originals.read, (files, {"stop_words": ("eat",)}, None, "a"))
    return call, partial(originals.keep, key, files)


def import_vectors(ada):
    file = ada.files.put("import-a", "a.txt", b"cats 1 0\ndogs 0 1\nfish 1 1\n")
    return Call(read_model, ([file], False)), partial(keep_model, "import-a")


@pytest.mark.parametrize(
    ("work", "kind", "step"),
    [
        (prepare, Workspace, "add_corpus"),
        (prepare, Store, "move"),
        (prepare, Workspace, "replace_corpus"),
        (prepare, Workspace, "rename"),
        (prepare, None, "the end"),
        (import_vectors, Workspace, "add_model"),
        (import_vectors, Store, "delete"),
        (import_vectors, None, "the end"),
    ],
)
def test_a_kill_at_any_step_of_saving_loses_nothing(queue, restart, monkeypatch, work, kind, step):
    ada = open_workspace("ada")
    call, keep = work(ada)
    with queue._lock, monkeypatch.context() as patch:
        patch.setattr(queue, "submit", lambda job: job)
        job = job_records.start(ada, "Work", call, keep)
        if kind:
            patch.setattr(kind, step, lambda *_: sys.exit())
        with pytest.raises(SystemExit):
            job.finish(call.run(job.report, hosting().limits))
            sys.exit()
    restart()
    for lost in job_records.failures(ada := open_workspace("ada")):
        assert job_records.run_again(ada, lost, ada.corpus).wait(60)
    [entry] = [*ada.models(), *ada.corpora()]
    made = getattr(ada, entry.kind)(entry.key)
    assert sorted(made.words) == ["cats", "dogs", "fish"] and not job_records.failures(ada)
    assert originals.files_of(ada, made) if work is prepare else not ada.files.list("import-a")
