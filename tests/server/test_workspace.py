import dataclasses
import errno
import gc
import os
import shutil
import subprocess
import sys
import time
import uuid
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import semantics
from semantics import InputError, Space
from semantics.paths import APP
from semantics.storage import model_file
from server import library
from server.cache import MISSING, RESULTS
from server.folder import tidy
from server.hosting import hosting
from server.workspace import open_workspace
from tests.storage.test_token_table import folder_of, model_files

pytestmark = pytest.mark.usefixtures("restart")


def block(megabytes=0.001, name="block"):
    return Space(["a", "b"], np.ones((2, int(megabytes * 125_000)), "f4"), name=name)


def names(entries):
    return [entry.name for entry in entries]


def files():
    return {path: path.read_bytes() for path in hosting().workspaces.rglob("*.*")}


def test_work_outlasts_a_restart(restart, dense_space, sparse_space):
    ada = open_workspace("ada")
    assert ada is open_workspace("ada") and ada.persistent and ada.active_model == ""
    ada.active_model = first = ada.add_model(dense_space)
    second = ada.add_model(sparse_space)
    ada.active_corpus = dense_space.corpus.key
    ada.rename(first, "  Mine\n now ")
    restart()
    ada = open_workspace("ada")
    assert names(ada.models()) == [sparse_space.name, "Mine now"]
    assert names(ada.corpora()) == ["Planted"]
    assert ada.active_model == ada.model(first).key == first
    assert ada.model(first).corpus is ada.model(second).corpus is ada.corpus(ada.active_corpus)
    assert ada.model(first).neighbors("tea").equals(dense_space.neighbors("tea"))
    assert dense_space.name.startswith("Planted")


def test_visitors_have_nothing_of_each_other(dense_space):
    ada, bo = open_workspace("ada-cookie"), open_workspace("bo")
    key = ada.add_model(dense_space)
    assert bo.models() == bo.corpora() == []
    for foreign in (key, dense_space.corpus.key, f"../{ada.owner}/{key}"):
        for ask in (bo.model, bo.corpus, bo.delete, lambda k: bo.rename(k, "x")):
            with pytest.raises(InputError, match="not available"):
                ask(foreign)
    assert "ada-cookie" not in str(files()) + ada.owner


def test_names_stay_distinct_and_deleting_a_corpus_keeps_its_models(restart, dense_space):
    ada = open_workspace("ada")
    with ThreadPoolExecutor(4) as pool:
        twins = [dataclasses.replace(dense_space, name="m", key=uuid.uuid4().hex) for _ in range(4)]
        keys = list(pool.map(ada.add_model, twins))
    assert names(ada.models()) == ["m (4)", "m (3)", "m (2)", "m"] and len(ada.corpora()) == 1
    ada.active_model = keys[0]
    ada.delete(keys[0])
    ada.delete(dense_space.corpus.key)
    assert ada.active_model in keys[1:] and ada.model(keys[1]).corpus is None
    assert len(files()) == 6
    with pytest.raises(InputError, match="empty"):
        ada.rename(keys[1], " ")


def test_a_parse_made_later_is_kept(restart, planted):
    ada = open_workspace("ada")
    corpus = ada.corpus(ada.add_corpus(planted))
    corpus.parse = pd.DataFrame({"form": ["tea"]})
    ada.add_model(dataclasses.replace(block(), corpus=corpus))
    restart()
    ada = open_workspace("ada")
    assert ada.corpora()[0].about["parsed"] and ada.corpus(corpus.key).parse.equals(corpus.parse)


def test_without_a_cookie_work_lasts_for_the_visit():
    guest = open_workspace(None)
    guest.add_model(block())
    path = guest.models()[0].path
    assert not guest.persistent and path.exists() and open_workspace(None).models() == []
    del guest
    gc.collect()
    assert not path.parent.exists()


def test_a_full_disk_damages_nothing(restart, monkeypatch, dense_space):
    ada = open_workspace("ada")
    key, before = ada.add_model(dense_space), files()

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    for change in (lambda: ada.add_model(block()), lambda: ada.rename(key, "x")):
        with pytest.raises(InputError, match="disk is full"):
            change()
    ada.active_model = key
    assert files() == before and names(ada.models()) == [dense_space.name]
    ada.delete(dense_space.corpus.key)  # making room needs no room
    assert ada.corpora() == [] and ada.model(key).corpus is None


@pytest.mark.parametrize("write", [1, 3])  # the record, and the model
def test_a_kill_during_a_write_damages_nothing(restart, write):
    key = open_workspace("ada").add_model(block(name="kept"))
    before = files()
    code = f"""
import itertools, os, numpy, server.workspace as w, semantics.storage.atomic as atomic
writes = itertools.count(1)
os.fsync = atomic._flush_folder = lambda _: next(writes) == {write} and os._exit(9)
w.open_workspace("ada").add_model(w.Space(["x"], numpy.ones((1, 9)), name="new"))
"""
    assert subprocess.run([sys.executable, "-c", code], cwd=APP).returncode == 9
    restart()
    ada = open_workspace("ada")
    assert ada.model(key).words == ["a", "b"] and before.items() < files().items()
    assert names(ada.models()) == ["kept"]
    for path in files():
        os.utime(path, (0, 0))
    tidy(hosting().workspaces, None)
    assert files() == before


def test_nothing_is_deleted_unless_the_host_set_a_period(restart):
    folders = {}
    for visitor in ("gone", "back", "recent"):
        open_workspace(visitor).add_model(block())
        folders[visitor] = open_workspace(visitor).models()[0].path.parent
        then = time.time() - (29 if visitor == "recent" else 31) * 86_400
        os.utime(folders[visitor], (then, then))
    restart()
    tidy(hosting().workspaces, hosting().retention_days)
    assert all(folder.exists() for folder in folders.values())
    restart(retention_days=30)
    assert open_workspace("back").models() and open_workspace("back").retention_days == 30
    tidy(hosting().workspaces, 30)
    assert [name for name, folder in folders.items() if folder.exists()] == ["back", "recent"]


def test_disk_and_memory_are_bounded_with_a_message(restart):
    restart(disk_mb=3, memory_mb=2)
    ada = open_workspace("ada")
    with pytest.raises(InputError, match=r"2\.5 MB of memory, and each visitor has 2 MB"):
        ada.add_model(block(2.5))
    key = ada.add_model(block(1.8))
    with pytest.raises(InputError, match=r"used 1\.8 of your 3 MB. Delete"):
        ada.add_model(block(1.8))
    assert open_workspace("bo").add_model(block(1.8))
    ada.delete(key)
    assert ada.add_model(block(1.8))


def test_old_models_leave_memory_and_come_back(restart):
    restart(total_memory_mb=3)
    ada = open_workspace("ada")
    keys = [ada.add_model(block(0.9)) for _ in range(5)]
    held = [weakref.ref(ada.model(key)) for key in keys]
    assert [bool(model()) for model in held] == [False, False, True, True, True]
    assert ada.model(keys[0]).words == ["a", "b"]


def test_a_deleted_corpus_stays_deleted(dense_space):
    ada = open_workspace("ada")
    ada.delete(ada.add_corpus(dense_space.corpus))
    assert ada.model(ada.add_model(dense_space)).corpus is None and ada.corpora() == []
    for change in (ada.delete, lambda key: ada.rename(key, "x")):
        with pytest.raises(InputError, match="deleted in another tab"):
            change(dense_space.corpus.key)


def test_a_replaced_corpus_hands_on_its_name_files_and_models(dense_space, planted):
    ada = open_workspace("ada")
    model = ada.add_model(dense_space)
    ada.files.put(f"original-{planted.key}", "a.txt", b"text")
    key = ada.replace_corpus(planted.key, dataclasses.replace(planted, key=uuid.uuid4().hex))
    assert [(e.key, e.name) for e in ada.corpora()] == [(key, "Planted")]
    assert ada.model(model).corpus.key == key and ada.files.get(f"original-{key}", "a.txt")


@pytest.mark.parametrize("damage", ["cut", "flipped", "empty"])
def test_a_damaged_corpus_is_named_and_its_model_opens(restart, dense_space, damage):
    key = open_workspace("ada").add_model(dense_space)
    path = open_workspace("ada").corpora()[0].path
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes({"cut": data[:-99], "flipped": data, "empty": b""}[damage])
    restart()
    ada = open_workspace("ada")
    assert ada.model(key).corpus is None and ada.model(key).words == dense_space.words
    assert [(e.kind, e.name) for e in ada.damaged()] == [("corpus", "Planted")]
    assert ada.corpora() == []
    ada.delete(ada.damaged()[0].key)
    assert ada.damaged() == [] and len(files()) == 2


@pytest.mark.parametrize(
    "text", [b"", b"{", b"[]", b"{}", b"\xff", b'{"name": 1, "created": "x", "corpus": []}']
)
def test_a_damaged_record_is_made_up_for(restart, dense_space, text):
    ada = open_workspace("ada")
    ada.active_model = key = ada.add_model(dense_space)
    for path in [*ada.path.glob("*.json"), ada.path / "active"]:
        path.write_bytes(text)
    restart()
    ada = open_workspace("ada")
    assert names(ada.models()) == [dense_space.name] and ada.active_model == key
    assert ada.model(key).corpus.name == "Planted"


def test_a_version_1_workspace_opens_whole(restart):
    shutil.copytree(Path(__file__).with_name("version1"), open_workspace("ada").path)
    restart()
    ada = open_workspace("ada")
    assert names(ada.models()) == ["Renamed"] and names(ada.corpora()) == ["Pets"]
    space = ada.model(ada.active_model)
    assert space.corpus is ada.corpus(ada.active_corpus) and len(space.corpus.ids) == 12
    assert space.neighbors("Cats")["word"][0] == "dogs"
    assert ada.files.get("encoder", "language-model.npz").read() == b"as it was trained"


def test_the_library_is_shared_read_only_and_held_once(restart, tmp_path, monkeypatch, dense_space):
    for folder in (shelf := tmp_path / "shelf", model_file.READY_MADE):
        folder.mkdir()
        block(name=folder.name).save(folder / "wikipedia-skipgram.semantics")
    dense_space.save(shelf / "Week 1.semantics", corpus=True)
    (shelf / "broken.semantics").write_bytes(b"PK")
    monkeypatch.setattr(library, "_RESCAN_SECONDS", -1)
    restart(library=shelf)
    ada, bo = open_workspace("ada"), open_workspace("bo")
    assert names(ada.models()) == ["shelf", dense_space.name, "ready"]
    assert ada.model(ada.active_model).name == "ready"
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda visitor: visitor.model("week-1"), [ada, bo] * 4))) == 1
    for change in (ada.delete, lambda key: ada.rename(key, "x")):
        with pytest.raises(InputError, match="shared"):
            change("week-1")

    text = ada.model("week-1").corpus
    key = ada.add_model(dataclasses.replace(dense_space, corpus=text))
    assert len(files()) == 2 and ada.model(key).corpus is text
    RESULTS.put(("map", "week-1"), "of the old file")
    block(name="replaced").save(shelf / "Week 1.semantics")
    assert bo.model("week-1").words == ["a", "b"] and ada.model(key).corpus is None
    assert RESULTS.get(("map", "week-1")) is MISSING


def test_pretrained_folders_and_downloaded_tables_are_listed_for_everyone(restart, tmp_path):
    folder = folder_of(model_files(), tmp_path / "library" / "tiny")
    (downloaded := tmp_path / "hub" / "org--small" / "0a1b").mkdir(parents=True)
    semantics.pretrained(folder).save(downloaded / "org--small.semantics")
    restart(library=folder.parent)
    ada = open_workspace("ada")
    listed = {e.key: (e.about["origin"], e.shared) for e in ada.models()}
    assert listed == dict.fromkeys(["tiny", "org--small"], ("pretrained", True))
    assert ada.model("tiny").words == ada.model("org--small").words
