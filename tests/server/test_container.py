"""A container's limits, and how the image starts the app."""

import os
from types import SimpleNamespace

import pytest

from semantics._fast.compiled import cores
from server import cgroup, container
from server.hosting import MB, hosting
from server.memory import memory

V1, V2 = "memory.limit_in_bytes", "memory.max"
OLD, NEW = ["haswell", *container._X86_FEATURES], ["znver4", "avx512f", *container._X86_FEATURES]


@pytest.mark.parametrize(
    ("groups", "files", "limit"),
    [
        ("0::/", {V2: 2000}, 2000),
        ("0::/", {V2: "max"}, None),
        ("0::/pod/app", {f"pod/app/{V2}": "max", f"pod/{V2}": 3000, f"other/{V2}": 1}, 3000),
        ("0::/pod/app", {f"pod/app/{V2}": 1000, f"pod/{V2}": 3000}, 1000),
        ("0::/", {V2: 99_000}, 8000),  # more than the machine has
        ("5:cpu,cpuacct:/a\n4:memory:/docker/a:b\n0::/", {f"memory/{V1}": 2000}, 2000),
        ("4:memory:/job", {f"memory/job/{V1}": 500, f"memory/{V1}": 2**63 - 4096}, 500),
        ("4:memory:/", {f"memory/{V1}": 2**63 - 4096}, None),
        (None, {}, None),
    ],
)
def test_the_memory_limit_is_read(groups, files, limit, tmp_path, monkeypatch):
    monkeypatch.setattr(cgroup.psutil, "virtual_memory", lambda: SimpleNamespace(total=8000))
    files = {f"sys/fs/cgroup/{name}": value for name, value in files.items()}
    for name, value in (files | ({"proc/self/cgroup": groups} if groups else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{value}\n")
    assert cgroup.memory_limit(tmp_path) == limit


@pytest.mark.parametrize(
    ("limit", "server", "job", "models"), [(2000, 1600, 1600, 500), (7000, 5000, 2000, 1200)]
)
def test_allowances_fit_in_the_container(limit, server, job, models, restart, monkeypatch):
    monkeypatch.setattr(cgroup, "memory_limit", lambda: limit * MB)
    restart(server_mb=5000, job_mb=2000, total_memory_mb=1200)
    assert (hosting().server_bytes, hosting().job_bytes) == (server * MB, job * MB)
    assert memory()._items.maxsize == models * MB


def test_threads_keep_to_the_processor_quota(monkeypatch):
    monkeypatch.setattr("loky.backend.context._cpu_count_cgroup", lambda count: 1)
    assert cores() == 1


@pytest.mark.parametrize(
    ("built_on", "here", "machine", "name"),
    [
        (NEW, NEW, "x86_64", None),
        (NEW, OLD, "x86_64", "x86-64-v3"),
        (NEW, ["nehalem", "sse4.2"], "x86_64", None),  # the portable set would crash there
        (["nehalem", "sse4.2"], NEW, "x86_64", None),  # and could not be made there
        (["apple-m1"], ["neoverse-n1"], "aarch64", "generic"),
    ],
)
def test_another_processor_gets_kernels_that_it_can_run(built_on, here, machine, name):
    assert container.choose_kernels(built_on, here, machine).get("NUMBA_CPU_NAME") == name


@pytest.mark.parametrize(
    ("given", "name"),
    [
        ({"SEMANTICS_ALLOW_HOST": ""}, "localhost"),
        ({"SPACE_HOST": "ada-lab.hf.space"}, "ada-lab.hf.space"),
        ({"SPACE_HOST": "ada-lab.hf.space", "SEMANTICS_ALLOW_HOST": "a.edu"}, "a.edu"),
    ],
)
def test_the_image_never_answers_to_every_name(given, name, tmp_path, monkeypatch):
    (built_on := tmp_path / "built-on.txt").write_text(" ".join(container.processor()))
    started = []
    monkeypatch.setattr(container, "_BUILT_ON", built_on)
    monkeypatch.setattr(os, "execvpe", lambda _, *call: started.extend(call))
    with monkeypatch.context() as patch:
        patch.setattr(os, "environ", given)
        container.start(["--builds", "1"])
    command, variables = started
    assert command[-2:] == ["--builds", "1"]
    assert variables == given | {"SEMANTICS_ALLOW_HOST": name}
