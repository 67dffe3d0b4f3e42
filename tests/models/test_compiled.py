import ast
import inspect
import os
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import numba
import numpy as np
import pytest

from semantics._fast import compiled, steps
from semantics._fast.compiled import kernel
from semantics.paths import APP

PACKAGE = Path(compiled.__file__).parents[1]
STEP = "from tests.models.test_steps import steps, test_a_step_by_hand as t; t(steps.loops)"


@pytest.fixture
def folder_for(tmp_path, monkeypatch):
    """`cache_folder` without its memory, for a copy of _fast/ and a user's cache in tmp_path."""
    shutil.copytree(PACKAGE / "_fast", tmp_path / "fast", ignore=shutil.ignore_patterns("__py*"))
    monkeypatch.setattr(compiled, "_HERE", tmp_path / "fast")
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_: tmp_path / "user")
    monkeypatch.setattr(compiled, "cache_folder", compiled.cache_folder.__wrapped__)
    return compiled.cache_folder


def add_one(x):
    return x + 1


def test_machine_code_is_kept_until_shared_code_changes(folder_for, tmp_path):
    def compiles():
        function = kernel(add_one)
        assert function(1) == 2
        return bool(function.stats.cache_misses)

    assert [compiles(), compiles()] == [True, False]
    with (tmp_path / "fast/tiles.py").open("a") as file:
        file.write("WIDTH = 8\n")
    assert [compiles(), compiles()] == [True, False]


def test_the_cache_goes_where_it_can_be_written(folder_for, tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "chosen"))
    for place in ("chosen", "fast/__pycache__", "user"):
        assert Path(kernel(add_one).stats.cache_path).is_relative_to(tmp_path / place)
        assert str(tmp_path / "chosen") == numba.config.CACHE_DIR
        shutil.rmtree(tmp_path / place)
        (tmp_path / place).touch()  # not even an administrator can make a folder here now
    assert kernel(add_one).stats.cache_path is None
    assert kernel(add_one)(1) == 2


def test_kernels_use_only_their_own_file_and_the_files_in_the_digest():
    """Otherwise a change to what they use would leave stale machine code in the cache."""
    checked = 0
    for path in PACKAGE.rglob("*.py"):
        if "@kernel\n" not in (source := path.read_text("utf-8")):
            continue
        foreign = {
            alias.asname or alias.name
            for line in ast.parse(source).body
            if isinstance(line, ast.ImportFrom) and line.module.startswith("semantics")
            for alias in line.names
            if not line.module.startswith("semantics._fast")
        }
        module = import_module(".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts))
        for _, function in inspect.getmembers(module, lambda f: hasattr(f, "py_func")):
            if function.py_func.__module__ == module.__name__:
                assert not foreign & set(function.py_func.__code__.co_names), function
                checked += 1
    assert checked > 20


def test_kernels_know_infinity_and_nan():
    @kernel
    def finite(values):
        return (np.abs(values + 1) < np.inf).sum()

    assert finite(np.array([1, np.inf, -np.inf, np.nan])) == 1


def test_the_installed_numba_runs_the_tiles():
    assert steps.loops.__name__.endswith("tiled_steps")


@pytest.mark.parametrize(
    "change",
    [
        "import sys; sys.modules['semantics._fast.tiles'] = None",  # they cannot be imported
        "from semantics._fast import tiles; tiles.cgutils = None",  # or compiled
    ],
)
def test_training_falls_back_on_plain_loops(change, tmp_path):
    code = f"{change}; from semantics._fast import steps; print(steps.dot.stats.cache_path)"
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=APP, env=env, capture_output=True, text=True, check=True
    )
    assert "Training will be slower" in done.stderr and "-plain" in done.stdout


def test_a_training_step_is_right_on_a_processor_without_wide_vectors():
    env = os.environ | {"NUMBA_CPU_NAME": "generic"}
    strict = ["-W", "error:Training will be slower"]
    subprocess.run([sys.executable, *strict, "-c", STEP], cwd=APP, env=env, check=True)
