import pytest

from semantics.storage import model_file
from server import cgroup, workspace
from server.hosting import hosting, variable
from server.library import library
from server.memory import _alive, memory


@pytest.fixture
def restart(monkeypatch, tmp_path):
    """Forget all that is not on disk, as a new server with these settings would."""

    def start(**settings):
        for name, value in settings.items():
            monkeypatch.setenv(variable(name), str(value))
        hosting.cache_clear()
        library.cache_clear()
        workspace._open.clear()
        memory.cache_clear()
        _alive.clear()

    monkeypatch.setattr(model_file, "READY_MADE", tmp_path / "ready")
    monkeypatch.setattr(cgroup, "memory_limit", lambda: None)  # as if outside any container
    start(data_dir=tmp_path / "data", download_dir=tmp_path / "hub")
    yield start
    monkeypatch.undo()
    start()
