import os
import sys
import threading

import pytest

from semantics import InputError
from semantics.web.jobs import JobQueue


def until(gate):
    def work(progress):
        while not gate.wait(0.005):
            progress(0.5, "Waiting")
        return "built"

    return work


def test_builds_queue_with_positions_and_quick_work_passes_them():
    queue, gate = JobQueue(workers=2), threading.Event()
    owners = ["ada", "ada", "bo", "cy"]
    jobs = [queue.submit(owner, key, "", until(gate)) for key, owner in enumerate(owners)]
    assert [job.state for job in jobs] == ["running", "queued", "running", "queued"]
    assert [queue.position(job) for job in jobs] == [0, 1, 0, 2]
    assert queue.submit("bo", 2, "", until(gate)) is jobs[2]
    assert queue.submit("ada", "map", "", lambda progress: 1, quick=True).wait(30)
    for job in jobs[1:3]:
        queue.cancel(job)
        assert job.wait(30) and job.state == "cancelled"
    gate.set()
    assert all(job.wait(30) and job.result == "built" for job in (jobs[0], jobs[3]))


def test_a_visitor_cannot_fill_the_queue_and_stopping_empties_it():
    queue, gate = JobQueue(per_owner=1), threading.Event()
    job = queue.submit("ada", 1, "", until(gate))
    with pytest.raises(InputError, match="Let one finish"):
        queue.submit("ada", 2, "", until(gate))
    queue.stop()
    assert job.state == "cancelled"


@pytest.mark.parametrize(
    ("error", "message"),
    [(InputError("Too few."), "Too few."), (MemoryError(), "memory"), (KeyError("secret"), "log")],
)
def test_a_failure_has_a_message_and_frees_the_worker(error, message):
    def fail(progress):
        raise error

    queue = JobQueue(workers=1)
    failed, after = queue.submit("a", 1, "", fail), queue.submit("b", 1, "", lambda progress: 1)
    assert after.wait(30) and failed.state == "failed"
    assert message in failed.error and "secret" not in failed.error


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has a priority for each thread.")
def test_builds_give_way_to_pages():
    before = os.nice(0)
    job = JobQueue().submit("ada", 1, "", lambda progress: os.nice(0))
    assert job.wait(30) and job.result == min(before + 10, 19) and os.nice(0) == before
