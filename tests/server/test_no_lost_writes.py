"""Tabs and servers that save at the same time, and reads that fail."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from semantics.errors import InputError
from server import archive, originals
from server.report.outline import DIVIDER, Report, merge_texts
from server.report.views import View
from server.report.worksheets import read_worksheet
from server.workspace import Workspace, open_workspace

SHEET = read_worksheet("a.md", b"1. Why?\n" * 16)
VIEW = View("/", [], [], {}, None, [], None, None)


@pytest.fixture
def ada(restart):
    ada = open_workspace("ada")
    Report.open(ada.files).begin(SHEET)
    return ada


def at_once(workspace, save, count):
    """Half the saves share one Workspace, as tabs do. The rest have their own, as servers do."""
    places = [
        Workspace(workspace.path, persistent=True) if n % 2 else workspace for n in range(count)
    ]
    with ThreadPoolExecutor(count) as pool:
        list(pool.map(save, places, range(count)))


def test_answers_saved_at_once_are_all_kept(ada):
    items = Report.open(ada.files).items
    at_once(ada, lambda w, n: Report.open(w.files).write(items[n], f"answer {n}", ""), 16)
    assert [i.note for i in Report.open(ada.files).items] == [f"answer {n}" for n in range(16)]


def test_metadata_saved_at_once_from_one_table_is_all_kept(ada, planted):
    start, names = ada.corpus(ada.add_corpus(planted)), planted.metadata["name"]
    at_once(ada, lambda w, n: originals.save_edits(w, start, {names[n]: {"topic": f"t{n}"}}), 6)
    with ada.lock:
        [entry] = ada.corpora()
    assert list(ada.corpus(entry.key).metadata["topic"][:6]) == [f"t{n}" for n in range(6)]


def test_a_stale_tab_undoes_nothing(ada):
    stale, fresh = Report.open(ada.files), Report.open(ada.files)
    first, second = stale.items[:2]
    fresh.write(first, "A paragraph.", "")
    fresh.remove(second)
    stale.add("A view", VIEW)
    stale.write(first, "A word.", "")
    stale.write(second, "Late.", "")
    notes = [item.note for item in Report.open(ada.files).items if item.note]
    assert notes == [f"A paragraph.{DIVIDER}A word.", "Late."]
    fresh.write(first, "Rewritten.", notes[0])
    assert Report.open(ada.files).items[0].note == "Rewritten."


@pytest.mark.parametrize(
    ("first", "second", "merged"),
    [
        ("", "a", "a"),
        ("a", " ", "a"),
        ("Cats.", "Cats. And dogs.", "Cats. And dogs."),
        ("0.7", "0.75", "0.7|0.75"),
        ("happy", "not happy", "happy|not happy"),
        ("a|b", "b|c", "a|b|c"),
        ("a\nb", "a|b", "a\nb"),
    ],
)
def test_two_versions_of_a_text(first, second, merged):
    assert merge_texts(first, second, "|") == merged


@pytest.mark.parametrize("method", ["open", "iterdir"])
def test_a_failed_read_is_never_taken_for_an_empty_file(ada, dense_space, monkeypatch, method):
    """Each read in turn fails once. The action must then fail, or do all that it should."""
    ada.rename(ada.add_model(dense_space), "Mine")
    real, whole, raised = getattr(Path, method), archive.pack(ada), 0

    def failing(path, *args, **more):
        if "x" not in str(args[:1]) and next(countdown, None) == 1:
            raise PermissionError(13, "Permission denied", str(path))
        return real(path, *args, **more)

    countdown = iter(())
    monkeypatch.setattr(Path, method, failing)
    monkeypatch.setattr("semantics.storage.atomic._PAUSES", [])
    for failure in range(1, 15):
        countdown = iter(range(failure, 0, -1))
        try:
            assert archive.pack(ada) == whole
        except (InputError, PermissionError):
            raised += 1
    for failure in range(1, 15):
        countdown, added = iter(()), 1
        before = len(Report.open(ada.files).items)
        countdown = iter(range(failure, 0, -1))
        try:
            Report.open(ada.files).add("A view", VIEW)
        except InputError:
            added = 0
        countdown = iter(())
        assert len(Report.open(ada.files).items) == before + added > 15
    assert raised


def test_a_damaged_outline_is_set_aside_and_not_overwritten(ada):
    ada.files.put("report", "outline", cut := b'{"items": [{"note": "Still legible')
    Report.open(ada.files).add("A view", VIEW)
    assert [file.read() for file in ada.files.list("damaged-report")] == [cut]


def test_a_waiting_job_finds_a_file_that_has_moved(ada):
    ada.files.move(file := ada.files.put("upload", "a", b"text"), "original")
    assert file.read() == b"text"
