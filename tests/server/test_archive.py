import dataclasses
import io
import json
import random
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semantics.errors import InputError
from semantics.files.unpack import File
from server import archive, folder, originals
from server.report import export
from server.report.outline import DIVIDER, Report
from server.report.views import View
from server.report.worksheets import read_worksheet
from server.workspace import Workspace, open_workspace

VERSION_1 = Path(__file__).with_name("workspace_files") / "version1.semantics-work"
SHEET = read_worksheet("a.md", b"# Pets\n1. What?\n2. Why?\n3. Why?")


@pytest.fixture
def ada(restart, dense_space, sparse_space):
    ada = open_workspace("ada")
    ada.rename(ada.add_model(dense_space), "First")
    ada.add_model(sparse_space)
    ada.files.put(f"original-{dense_space.corpus.key}", "../a.txt", b"text")
    ada.files.put("report", "view", f"/map?model={dense_space.key}".encode())
    ada.files.put("table", "a", b"text")
    ada.files.put("job", "lost", b"{}")
    return ada


def bring(workspace, data):
    upload = workspace.files.put(archive.UPLOAD, "mine", data)
    return archive.keep(upload, workspace, archive.unpack(File("mine", data)))


def test_work_opens_whole_in_another_browser_and_only_once(ada, dense_space):
    bo = open_workspace("bo")
    bo.files.put("table", "a", b"of my own")
    for _ in range(2):
        bring(bo, archive.pack(ada))
    assert [e.name for e in bo.models()] == [e.name for e in ada.models()]
    [text], space = bo.corpora(), bo.model(bo.models()[1].key)
    assert space.neighbors("tea").equals(dense_space.neighbors("tea"))
    assert space.corpus.key == text.key and space.key != dense_space.key
    assert {(f.kind, f.name): f.read() for f in bo.files.list()} == {
        ("table", "a"): b"of my own",
        ("table", "Other a"): b"text",
        ("report", "view"): f"/map?model={space.key}".encode(),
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
    assert bo.files.list() == [upload] and bo.models() == bo.corpora() == []


def carry(source, target):
    bring(target, archive.pack(source))


def notes(workspace):
    return [item.note for item in Report.open(workspace.files).items]


def answer(workspace, number, text):
    report = Report.open(workspace.files)
    report.write(report.items[number], text, report.items[number].note)


def view(link="/"):
    return View(link, [], [], {}, None, [], None, None)


def test_work_that_comes_home_is_merged(ada, dense_space):
    bo = open_workspace("bo")
    bo.files.put("table", "a", b"of my own")
    for person in (ada, bo):  # each opens the worksheet's link
        Report.open(person.files).begin(SHEET)
    answer(ada, 1, "At home.")
    answer(ada, 2, "Begun.")
    carry(ada, bo)
    for number, text in enumerate(["Cats.", "At school.", "Begun. Ended."]):
        answer(bo, number, text)
    there = bo.models()[1].key
    bo.rename(there, "Renamed")
    bo.attach(there, {"layout": dense_space.vectors[:, :2]})
    Report.open(bo.files).add("Map", view(f"/map?model={there}"))
    before = ada.models(), ada.corpora()
    for _ in range(2):
        carry(bo, ada)
        carry(ada, bo)
    assert notes(ada) == ["Cats.", "", f"At home.{DIVIDER}At school.", "Begun. Ended."]
    assert (ada.models(), ada.corpora()) == before and len(bo.models() + bo.corpora()) == 3
    assert sorted(file.read() for file in ada.files.list("table")) == [b"of my own", b"text"]
    report = Report.open(ada.files)
    assert report.view(report.items[1]).link == f"/map?model={dense_space.key}"
    assert "At home." in (page := export.to_html(report)) and "At school." in page


def test_a_deleted_text_comes_back_to_its_model(ada, dense_space):
    data = archive.pack(ada)
    ada.delete(dense_space.corpus.key)
    bring(ada, data)
    assert len(ada.models()) == 2 and ada.model(dense_space.key).corpus.name == "Planted"


def test_a_text_uploaded_in_both_places_keeps_one_set_of_files(ada, planted):
    bo = open_workspace("bo")
    key = bo.add_corpus(dataclasses.replace(planted, key="0" * 32))
    bo.files.put(f"original-{key}", "other/a.txt", b"text")
    carry(ada, bo)
    assert len(bo.corpora()) == len(bo.files.list(f"original-{key}")) == 1


def words(person):
    report = Report.open(person.files)
    texts = [report.author, *(f"{item.title} {item.note}" for item in report.items)]
    return set(" ".join(texts).split())


@pytest.mark.parametrize("seed", range(6))
def test_no_text_is_lost_among_three_workspaces(restart, dense_space, seed):
    """`owed` holds the words that a workspace was given, and that nobody there typed over."""
    rng = random.Random(seed)
    people = [open_workspace(name) for name in "abc"]
    owed, stale, files = {person: set() for person in people}, {}, []
    people[0].add_model(dense_space)
    for person in people:
        stale[person] = Report.open(person.files)
        stale[person].begin(SHEET)

    for step in range(60):
        person, word = rng.choice(people), f"word{step}"
        action = rng.choice(["extend", "rewrite", "stale", "name", "add", "move", "pack", "bring"])
        report = stale[person] if action == "stale" else Report.open(person.files)
        item = rng.choice(report.items)
        if action == "pack":
            files.append((archive.pack(person), set(owed[person])))
        elif action == "bring" and files:
            data, given = rng.choice(files)
            bring(person, data)
            owed[person] |= given
        elif action == "move":
            report.move(item, rng.choice([-1, 1]))
        elif action != "bring":
            if action == "rewrite":
                owed[person] -= set(item.note.split())
            if action == "add":
                report.add(word, view())
            elif action == "name":
                report.write("author", f"{report.author} {word}", report.author)
            else:
                text = word if action == "rewrite" else f"{item.note} {word}"
                report.write(item, text, item.note)
            owed[person].add(word)
        assert owed[person] <= words(person), (step, action)

    for source, target in [(0, 1), (1, 2), (2, 0), (0, 1)]:
        carry(people[source], people[target])
    for person in people:
        report = Report.open(person.files)
        assert set().union(*owed.values()) <= words(person)
        assert len(report.questions("Pets")) == 3
        assert len(person.models()) == len(person.corpora()) == 1
        assert all(report.view(item) for item in report.items if not item.question)
    settled = notes(people[0])
    carry(people[1], people[0])
    assert notes(people[0]) == settled


def zipped_again(data, folder):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as file:
        for name in (source := zipfile.ZipFile(io.BytesIO(data))).namelist():
            file.writestr(folder + name, source.read(name))
    return packed.getvalue()


def in_a_zip(data):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("my-work.semantics-work", data)
        file.writestr("__MACOSX/._my-work.semantics-work", b"")
    return packed.getvalue()


@pytest.mark.parametrize(
    "treated", [bytes, in_a_zip, lambda d: zipped_again(d, ""), lambda d: zipped_again(d, "work/")]
)
def test_a_version_1_file_opens_whole_even_if_zipped_again(restart, treated):
    bo = open_workspace("bo")
    for _ in range(2):
        bring(bo, treated(VERSION_1.read_bytes()))
    [entry], [text], report = bo.models(), bo.corpora(), Report.open(bo.files)
    space = bo.model(entry.key)
    assert (entry.name, text.name, list(space.corpus.metadata["year"])) == (
        "SVD",
        "Pets",
        [1900, 1950],
    )
    assert [file.name for file in originals.as_uploaded(bo, space.corpus)] == ["one.txt", "two.txt"]
    assert bo.files.get("table", "mine.csv").read() == b"a,b\n1,2\n"
    assert (report.title, report.author, report.asking) == ("Pets", "Ada", report.items[0].id)
    assert notes(bo) == ["The dog.\n\nThen the mouse.", "A note.", ""]
    kept = report.view(report.items[1])
    assert kept.needs == [(entry.key, "SVD.semantics")] and kept.plot.data[0].y == (1, 2)
    assert list(kept.rows["word"]) == list(space.neighbors("cat")["word"])


def test_an_interrupted_import_can_be_run_again(ada, monkeypatch):
    bo, data = open_workspace("bo"), archive.pack(ada)
    upload = bo.files.put(archive.UPLOAD, "mine", data)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Workspace, "add_model", lambda *_: 1 / 0)
        archive.keep(upload, bo, archive.unpack(File("mine", data)))
    archive.keep(upload, bo, archive.unpack(File("mine", upload.read())))
    assert len(bo.models() + bo.corpora()) == 3 and bo.files.list(archive.UPLOAD) == []


def test_an_import_reads_each_record_a_few_times(restart, dense_space, monkeypatch):
    ada, read, entry = open_workspace("ada"), [], folder._entry
    for number in range(20):
        ada.add_model(dataclasses.replace(dense_space, key=f"{number:032x}"))
    data = archive.pack(ada)
    monkeypatch.setattr(folder, "_entry", lambda path: read.append(path) or entry(path))
    bring(bo := open_workspace("bo"), data)
    assert len(bo.models()) == 20 and len(read) <= 3 * 21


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
    "expanding": made(bytes(2_000_000), zipfile.ZIP_DEFLATED),
    "expanding without a bound": made(b"x", zipfile.ZIP_BZIP2),
    "a job": made(files=[["job", "a"]]),
    "a path": made(files=[["../..", "a"]]),
    "missing": made(files=[["table", "a"], ["table", "b"]]),
    "no model": made(b"text", things=[["a", "model", "a", None]]),
    "newer": made(version=2),
}


@pytest.mark.parametrize("case", HOSTILE)
def test_a_hostile_file_is_refused(case, restart):
    restart(memory_mb=1)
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
