"""What the shell says of work that failed, was lost or is damaged."""

import pytest

from semantics import read_corpus
from server import job_records
from server.hosting import hosting
from server.job import Call, named_build
from server.jobs import queue


def own(entries):
    return [entry for entry in entries if not entry.shared]


def test_a_failure_shows_in_a_new_tab_and_runs_again(visitor, planted):
    workspace = visitor.workspace
    corpus = workspace.corpus(workspace.add_corpus(planted))
    with queue()._lock:  # so that it cannot end first
        job = job_records.start(
            workspace, "Building *", Call(named_build, (corpus, "ppmi", "Mine", {}))
        )
        queue().cancel(job, "The host canceled it.")
    visitor.open("cosine")
    assert "**Building *** did not finish. The host canceled it." in visitor.text
    assert not visitor.click("Run it again").error
    assert workspace.model(workspace.active_model).name == "Mine"


def test_a_failure_whose_corpus_is_gone_can_be_dismissed(visitor, planted):
    workspace = visitor.workspace
    corpus = workspace.corpus(workspace.add_corpus(planted))
    call = Call(named_build, (corpus, "ppmi", "", {"min_count": 9_999}))
    assert job_records.start(workspace, "Building", call).wait(60)
    workspace.delete(corpus.key)
    assert "minimum count" in visitor.open("cosine").error[0].value
    assert "was deleted" in visitor.click("Run it again").warning[0].value
    assert not visitor.click("Dismiss").error and not own(workspace.corpora())


def test_a_damaged_model_is_named_and_can_be_deleted(visitor, dense_space):
    visitor.use(dense_space)
    [entry] = own(visitor.workspace.models())
    entry.path.write_bytes(b"damaged")
    visitor.workspace._folder.refresh()
    visitor.open("neighbors")
    assert f"The model **{entry.name}** is damaged" in visitor.text
    assert not visitor.click("Delete it").warning and not entry.path.exists()


@pytest.fixture
def one_minute(monkeypatch):
    monkeypatch.setenv("SEMANTICS_JOB_MINUTES", "1")
    hosting.cache_clear()
    yield
    monkeypatch.undo()
    hosting.cache_clear()


def test_a_build_that_cannot_fit_never_starts(visitor, one_minute):
    visitor.open(
        "models", corpus="lee", method="Skip-gram", epochs=5000, dimensions=1000, window=50
    )
    visitor.click("Build Skip-gram")
    assert "a job may have 1 min. Use fewer" in visitor.text and not queue().active()


def test_an_unclear_file_is_asked_about_and_then_read(visitor):
    file = visitor.workspace.files.put("upload", "a.txt", "Аня, чай и сок".encode("cp1251"))
    assert job_records.start(visitor.workspace, "Reading", Call(read_corpus, (file,))).wait(60)
    assert not visitor.open("cosine").error and "needs a choice" in visitor.text
    next(box for box in visitor.at.selectbox if "encoding" in box.label).set_value("windows-1251")
    visitor.run()
    visitor.click("Read it this way")
    assert "чай" in visitor.workspace.corpus(visitor.workspace.active_corpus).words
    assert "needs a choice" not in visitor.text
