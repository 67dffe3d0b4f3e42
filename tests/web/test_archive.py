import dataclasses
import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semantics.errors import InputError
from semantics.files.unpack import File
from semantics.web import archive
from semantics.web.workspace import open_workspace


@pytest.fixture
def ada(restart, dense_space, sparse_space):
    ada = open_workspace("ada")
    ada.rename(ada.add_model(dense_space), "First")
    ada.add_model(sparse_space)
    ada.files.put(f"original-{dense_space.corpus.key}", "../a.txt", b"text")
    ada.files.put("report", "view", f"/map?model={dense_space.key}".encode())
    ada.files.put("job", "lost", b"{}")
    return ada


def bring(workspace, data):
    upload = workspace.files.put(archive.UPLOAD, "mine", data)
    return archive.keep(upload, workspace, archive.unpack(File("mine", data)))


def test_work_opens_whole_in_another_browser_and_only_once(ada, dense_space):
    bo = open_workspace("bo")
    bo.files.put("report", "view", b"of my own")
    for _ in range(2):
        bring(bo, archive.pack(ada))
    assert [e.name for e in bo.models()] == [e.name for e in ada.models()]
    [text], space = bo.corpora(), bo.model(bo.models()[1].key)
    assert space.neighbors("tea").equals(dense_space.neighbors("tea"))
    assert space.corpus.key == text.key and space.key != dense_space.key
    assert {(f.kind, f.name): f.read() for f in bo.files.list()} == {
        ("report", "view"): b"of my own",
        ("report", "Other view"): f"/map?model={space.key}".encode(),
        (f"original-{text.key}", "../a.txt"): b"text",
    }


def test_a_model_keeps_the_librarys_text(restart, tmp_path, dense_space):
    dense_space.save(tmp_path / "week.semantics", corpus=True)
    restart(library=tmp_path)
    ada, bo = open_workspace("ada"), open_workspace("bo")
    ada.add_model(dataclasses.replace(dense_space, corpus=ada.corpus("week.corpus")))
    [key] = bring(bo, archive.pack(ada))
    assert bo.model(key).corpus is ada.corpus("week.corpus")


def test_what_does_not_fit_adds_nothing(ada, restart):
    ada.files.put("table", "large", bytes(1_100_000))
    data = archive.pack(ada)
    restart(disk_mb=2, memory_mb=1)
    with pytest.raises(InputError, match="one download may have 1 MB"):
        archive.pack(ada)
    bo = open_workspace("bo")
    upload = bo.files.put(archive.UPLOAD, "mine", data)
    restart(disk_mb=1)
    with pytest.raises(InputError, match="of your 1 MB"):
        archive.keep(upload, bo, archive.unpack(File("mine", data)))
    assert bo.bytes_used == 0


def made(content=b"", packing=zipfile.ZIP_STORED, **manifest):
    usual = {"format": archive.FORMAT, "version": 1, "things": [], "files": [["table", "a"]]}
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as file:
        file.writestr("workspace.json", json.dumps(usual | manifest))
        file.writestr("files/0", content, packing)
        file.writestr("things/0", content)
    return packed.getvalue()


HOSTILE = {
    "no archive": b"text",
    "cut": made()[:-30],
    "expanding": made(bytes(100_000), zipfile.ZIP_DEFLATED),
    "a job": made(files=[["job", "a"]]),
    "a path": made(files=[["../..", "a"]]),
    "missing": made(files=[["table", "a"], ["table", "b"]]),
    "no model": made(b"text", things=[["a", "model", "a", None]]),
    "newer": made(version=2),
}


@pytest.mark.parametrize("case", HOSTILE)
def test_a_hostile_file_is_refused(case):
    assert archive.unpack(File("sound", made(b"x"))).files == [("table", "a", b"x")]
    with pytest.raises(InputError):
        archive.unpack(File("mine", HOSTILE[case]))


@given(st.integers(0, len(made(b"x")) - 1), st.integers(1, 255))
def test_a_changed_byte_is_refused_or_harmless(place, change):
    data = bytearray(made(b"x"))
    data[place] ^= change
    try:
        assert archive.unpack(File("mine", bytes(data))).files == [("table", "a", b"x")]
    except InputError as error:
        assert "Download it again" in str(error)
