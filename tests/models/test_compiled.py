import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from semantics._fast import compiled
from semantics._fast.compiled import kernel

HEAD = "from semantics._fast.compiled import kernel\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Import a package of two files afresh, and give its result and whether it was compiled."""
    (tmp_path / "toy").mkdir()
    (tmp_path / "toy/outer.py").write_text(
        f"{HEAD}from toy import inner\n@kernel\ndef f(x):\n    return inner.g(x)\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def with_inner(top, result):
        source = f"{HEAD}{top}\n@kernel\ndef g(x):\n    return {result}\n"
        (tmp_path / "toy/inner.py").write_text(source)
        for name in ("toy", "toy.outer", "toy.inner"):
            sys.modules.pop(name, None)
        from toy.outer import f

        return f(10), bool(f.stats.cache_misses)

    return with_inner


def test_machine_code_is_kept_until_something_in_it_changes(run):
    assert run("K = 1", "x + K") == (11, True)
    assert run("K = 1; UNUSED = 5", "x + K") == (11, False)
    assert run("K = 20", "x + K") == (30, True)
    assert run("K = 20", "x * K + 1") == (201, True)


def test_a_training_step_depends_on_the_tiles():
    from semantics.models.word2vec.trainer import _learn

    tiles = Path(compiled.__file__).with_name("tiles.py").read_text("utf-8")
    assert tiles in [part for part in compiled._ingredients(_learn.py_func) if type(part) is str]


def test_kernels_know_infinity_and_nan():
    @kernel
    def finite(values):
        return (np.abs(values + 1) < np.inf).sum()

    assert finite(np.array([1, np.inf, -np.inf, np.nan])) == 1


def test_a_training_step_is_right_on_a_processor_without_wide_vectors():
    check = "from tests.models.word2vec.test_fast_step import test_a_step_by_hand as t; t()"
    subprocess.run(
        [sys.executable, "-c", check],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"NUMBA_CPU_NAME": "generic"},
        check=True,
    )
