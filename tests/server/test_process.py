import os
import subprocess
import sys

import psutil
import pytest

from semantics.paths import APP
from server.process import OPEN_FILES
from server.worker import Worker

WINDOWS = sys.platform == "win32"


def test_a_worker_gives_way_to_pages_and_then_to_everything():
    worker = Worker()
    try:
        process = psutil.Process(worker._pid.result(120))  # the interpreter, not a launcher
        lower = psutil.BELOW_NORMAL_PRIORITY_CLASS if WINDOWS else min(os.nice(0) + 5, 19)
        assert process.nice() == lower
        worker.lower_priority()
        assert process.nice() == (psutil.IDLE_PRIORITY_CLASS if WINDOWS else 19)
    finally:
        worker.end()


def test_a_new_worker_ignores_ctrl_c_before_it_loads_any_slow_library():
    code = """
import sys, pebble, server.process as p
with pebble.ProcessPool(1, initializer=p.give_way, context=p.OneProcess()) as pool:
    seen = "'numpy' in __import__('sys').modules, __import__('signal').getsignal(2).name"
    print(*pool.schedule(eval, [seen]).result())"""
    said = subprocess.check_output([sys.executable, "-c", code], cwd=APP, text=True)
    assert said.split() == ["False", "SIG_IGN"]


@pytest.mark.skipif(WINDOWS, reason="Windows has no such limit on connections")
@pytest.mark.parametrize("hard", [300, 1_000])
def test_the_server_may_open_more_than_256_files(hard):
    code = f"""
import os, resource, server.process
resource.setrlimit(resource.RLIMIT_NOFILE, (256, {hard}))
server.process.allow_open_files()
print(len([os.dup(1) for _ in range(280)]), resource.getrlimit(resource.RLIMIT_NOFILE)[0])"""
    said = subprocess.check_output([sys.executable, "-c", code], cwd=APP, text=True)
    assert said.split() == ["280", str(min(hard, OPEN_FILES))]
