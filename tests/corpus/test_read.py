import bz2
import gzip
import io
import json
import lzma
import tarfile
import tracemalloc
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semantics import limits
from semantics.corpus.read import File, read_corpus
from semantics.errors import InputError
from semantics.files import unpack
from semantics.progress import Cancelled

TEXT = b"The cat sat.\nThe dog sat."
COUNTS = {"the": 2, "sat": 2, "cat": 1, "dog": 1}


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return out.getvalue()


def tarred(name, data):
    out, info = io.BytesIO(), tarfile.TarInfo(name)
    info.size = len(data)
    with tarfile.open(fileobj=out, mode="w:gz") as archive:
        archive.addfile(info, io.BytesIO(data))
    return out.getvalue()


FORMS = {
    "a.TXT": TEXT,
    "README": TEXT,
    "a.txt.GZ": gzip.compress(TEXT),
    "a.txt.bz2": bz2.compress(TEXT),
    "a.txt.xz": lzma.compress(TEXT),
    "a.tar.gz": tarred("./a.txt", TEXT),
    "a.Zip": zipped({"in.zip": zipped({"a.txt": TEXT}), "__MACOSX/._a": b"x", ".DS_Store": b"x"}),
    "a.HTML": b"<p>The cat sat.<p>The <i>dog</i> sat.",
    "a.md": b"# The cat sat.\n*The* [dog](url) sat.",
    "a.CSV": b"id;text\n1;The cat sat.\n2;The dog sat.<br />",
    "unicode text.txt": "id\ttext\r\n1\tThe cat sat.\r\n2\tThe dog sat.".encode("utf-16"),
    "a.json": b'["The cat sat.", "The dog sat."]',
    "a.jsonl": b'{"body": "The cat sat."}\n{"body": "The dog sat."}',
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_words(name):
    corpus = read_corpus(File(name, FORMS[name]))
    assert corpus.word_counts.to_dict() == COUNTS
    assert len(corpus.metadata) == 2
    json.dumps(corpus.source)


def test_a_folder_gives_a_document_for_each_file(tmp_path):
    for name in "war/1942 b10.txt", "war/1942 b9.txt", "peace/1950.txt", ".git/config":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(TEXT)
    corpus = read_corpus(tmp_path)
    assert corpus.name == tmp_path.name
    assert corpus.metadata.to_dict("list") == {
        "name": ["1950", "1942 b9", "1942 b10"],
        "file": ["peace/1950.txt", "war/1942 b9.txt", "war/1942 b10.txt"],
        "folder": ["peace", "war", "war"],
        "year": [1950, 1942, 1942],
    }
    assert len(read_corpus(tmp_path, split="line").metadata) == 6


def test_other_columns_become_metadata():
    table = b"name,stars,date,review\nAnn,5,03/04/2021,Very good tea\nNA,4,5/6/2022,null\nC,1,,\n"
    corpus = read_corpus(File("r.csv", table))
    assert corpus.metadata["stars"].tolist() == [5, 4, 1]
    assert corpus.metadata["year"].tolist()[:2] == [2021, 2022]
    assert corpus.metadata["name"].tolist() == ["Ann", "NA", "C"]
    assert "null" in corpus.words
    assert "Rows with nothing under “review” are empty documents (1)." in corpus.notes
    assert read_corpus(File("r.csv", table), text_column="Name").words == ["ann", "na", "c"]
    with pytest.raises(InputError, match=r"no column “body”\. Use one of: review, name"):
        read_corpus(File("r.csv", table), text_column="body")


def test_each_table_keeps_a_text_column():
    files = [File("a.csv", b"title,text\ncat,a b\nowl,c d"), File("b.csv", b"id,body\n1,dog")]
    assert read_corpus(files, text_column="title").words == ["cat", "owl", "dog"]


def test_a_book_is_cut_into_numbered_parts():
    corpus = read_corpus(File("tale.txt", b"One two three four five. " * 1_000), passage_words=500)
    assert corpus.metadata["name"].tolist() == [f"tale, part {i + 1}" for i in range(10)]


def test_sheets_with_the_same_columns_are_joined():
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Read me"])
    for sheet in "cat", "dog":
        book.create_sheet(sheet).append(["id", "text"])
        book[sheet].append([1, f"The {sheet} sat."])
    book.save(out)
    corpus = read_corpus(File("a.xlsx", out.getvalue()))
    assert corpus.word_counts.to_dict() == COUNTS
    assert corpus.metadata["sheet"].tolist() == ["cat", "dog"]


def test_the_encoding_can_be_chosen():
    file = File("a.txt", "мир".encode("koi8-r"))
    assert read_corpus(file, encoding="koi8-r").words == ["мир"]
    with pytest.raises(InputError, match="klingon"):
        read_corpus(file, encoding="klingon")


def test_one_word_however_it_was_typed():
    text = "don't don’t café cafe\u0301 final ﬁnal fi\u00adnal resume résumé"
    counts = read_corpus(File("a.txt", text.encode())).word_counts.to_dict()
    assert counts == {"final": 3, "don't": 2, "café": 2, "resume": 1, "résumé": 1}


def test_bad_files_are_named_and_the_rest_load():
    bad = {"p.png": "picture", "b.zip": "damaged", "c.pdf": "PDF", "d.docx": "Word", "e": "text"}
    files = [File(name, bytes(range(256))) for name in bad]
    corpus = read_corpus([File("a.txt", TEXT), *files, File("a.txt", b"Bird."), File("f.csv", b"")])
    assert corpus.metadata["name"].tolist() == ["a", "a (2)"]
    assert corpus.word_counts.to_dict() == COUNTS | {"bird": 1}
    for name, cause in (bad | {"f.csv": "empty"}).items():
        assert any(f"“{name}”" in note and cause in note for note in corpus.notes)
    with pytest.raises(InputError, match=r"p\.png.*picture"):
        read_corpus(files)


def test_archive_members_are_never_written(tmp_path, monkeypatch):
    (tmp_path / "in").mkdir()
    monkeypatch.chdir(tmp_path / "in")
    assert read_corpus(File("a.zip", zipped({"../out.txt": TEXT}))).word_counts.to_dict() == COUNTS
    assert list(tmp_path.rglob("*")) == [tmp_path / "in"]


@pytest.mark.parametrize("name", ["a.gz", "a.zip", "a.docx"])
def test_too_much_text_is_refused_without_being_held(name, monkeypatch):
    monkeypatch.setattr(unpack, "HELD_UNCHECKED", 0)
    monkeypatch.setattr(unpack, "CHUNK", 100_000)
    text = b"a " * 11_000_000
    data = gzip.compress(text, 1) if name == "a.gz" else zipped({"a.txt": text})
    tracemalloc.start()
    with pytest.raises(InputError, match="more than 20 MB"):
        read_corpus([File("fine.txt", TEXT), File(name, data)], limits=limits.Limits(20_000_000))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2_000_000


def test_a_large_compressed_file_is_read_whole(monkeypatch):
    monkeypatch.setattr(unpack, "HELD_UNCHECKED", 10)
    monkeypatch.setattr(unpack, "CHUNK", 4)
    assert read_corpus(File("a.xz", lzma.compress(TEXT))).word_counts.to_dict() == COUNTS


def test_limits_on_files_rows_and_nesting(monkeypatch):
    monkeypatch.setattr(limits, "FILES", 3)
    monkeypatch.setattr(limits, "TABLE_ROWS", 3)
    assert len(read_corpus(File("a.zip", zipped(dict.fromkeys("abc", TEXT)))).metadata) == 3
    with pytest.raises(InputError, match="more than 3 files"):
        read_corpus(File("a.zip", zipped(dict.fromkeys("abcd", TEXT))))
    with pytest.raises(InputError, match="more than 3 rows"):
        read_corpus(File("a.csv", b"text\na\nb\nc\nd"))
    with pytest.raises(InputError, match="more than 3 documents"):
        read_corpus(File("a.txt", b"a\nb\nc\nd"), split="line")
    data = zipped({"a.txt": TEXT})
    for _ in range(limits.ARCHIVE_DEPTH):
        data = zipped({"a.zip": data})
    with pytest.raises(InputError, match="inside 3 other archives"):
        read_corpus(File("a.zip", data))


@pytest.mark.parametrize(
    "file",
    [
        File("a.csv", b"id,text\n" + b'1,"a,\nb"\n' * 200_000),
        File("a.json", b"[" + b'{"text": "a"},' * 200_000 + b"{}]"),
    ],
    ids=["csv", "json"],
)
def test_too_many_rows_are_refused_before_they_are_built(file, monkeypatch):
    monkeypatch.setattr(limits, "TABLE_ROWS", 1_000)
    tracemalloc.start()
    with pytest.raises(InputError, match="more than 1,000 rows"):
        read_corpus(file, encoding="utf-8")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * len(file.data)


def test_reading_can_be_cancelled():
    def cancel(done, step):
        if step == "Reading text":
            raise Cancelled

    with pytest.raises(Cancelled):
        read_corpus(File("a.txt", TEXT), progress=cancel)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from(sorted(FORMS.values())),
    st.integers(0, 200),
    st.binary(max_size=4),
    st.sampled_from("txt csv json md html srt conllu xml zip gz xz tgz xlsx docx epub pdf".split()),  # noqa: SIM905
)
def test_any_damage_gives_a_corpus_or_a_message(data, place, noise, suffix):
    try:
        assert read_corpus(File(f"a.{suffix}", data[:place] + noise + data[place + 2 :])).words
    except InputError as error:
        assert str(error).endswith(".")
