import bz2
import gzip
import io
import pickle
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semantics import InputError, Space, read_vectors, write_vectors
from semantics.core.similarity import dense
from semantics.errors import Unclear
from semantics.files.unpack import File
from semantics.limits import Limits
from semantics.storage.export import FORMATS

WORDS = ["the", "café", "new york", "1984", "apollo 11", "nan", "#", '"']
VALUES = np.arange(24, dtype="f4").reshape(8, 3) / 4 - 2.125
LINES = [" ".join([word, *map(str, row)]) for word, row in zip(WORDS, VALUES, strict=True)]
GLOVE = "\n".join(LINES) + "\n"
TABBED = "\n".join("\t".join(line.rsplit(" ", 3)) for line in LINES)
BARE = "\n".join("\t".join(map(str, row)) for row in VALUES)
ODD = ["a\xa0b", "\u2028", "\x85", "a\tb", "</s>", "1984", "nan", '"', "😀", "हिंदी", "#", "\ufeffx"]


def read(data, name="vectors.txt", **options):
    return read_vectors(File(name, data.encode() if isinstance(data, str) else data), **options)


def zipped(**members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return file.getvalue()


def binary(header="2 2", first=(1, 2), end=b"\n"):
    rows = [b"cat " + np.array(first, "<f4").tobytes(), b"dog " + np.array([3, 4], "<f4").tobytes()]
    return header.encode() + b"\n" + end.join(rows) + end


SAME = {
    "glove": GLOVE,
    "word2vec": "8 3\n" + GLOVE,
    "fasttext": "8 3\n" + GLOVE.replace("\n", " \n"),
    "bom": "\ufeff8 3\n" + GLOVE,
    "tabs": TABBED,
    "windows": ("8 3\n" + GLOVE).replace("\n", "\r\n"),
    "old mac": GLOVE.replace("\n", "\r"),
    "blank lines": "\n" + GLOVE.replace("\n", "\n\n") + " \n\n",
    "title": "My vectors\n# made today\n" + GLOVE,
    "column names": "word\td1\td2\td3\n" + TABBED,
    "decimal commas": TABBED.replace(".", ","),
    "utf-16": GLOVE.encode("utf-16"),
    "short header": "7 3\n" + GLOVE,
    "fast bz2": bz2.compress(GLOVE.encode(), 1),
    "bundle": zipped(README="Hi", **{"meta.json": "{}", "v.txt": GLOVE, "v.bin": "x" * 999}),
    "gzip": gzip.compress(GLOVE.encode()),
    "bz2": bz2.compress(GLOVE.encode()),
    "zip": zipped(a=GLOVE),
    "projector": zipped(a="\n".join(WORDS), b=BARE),
    "projector columns": zipped(a=BARE, b="id\tword\n" + "\n".join(f"1\t{w}" for w in WORDS)),
}


@pytest.mark.parametrize("form", SAME)
def test_every_form_gives_the_same_vectors(form):
    space = read(SAME[form])
    assert space.words == WORDS and np.array_equal(space.vectors, VALUES)
    assert read(SAME[form], limit=2).words == WORDS[:2]


def test_a_csv_of_vectors():
    space = read(",0,1\ncat,-0.5,1\ndog,2,3e-1\n", "v.csv")
    assert space.words == ["cat", "dog"] and np.allclose(space.vectors, [[-0.5, 1], [2, 0.3]])


@pytest.mark.parametrize("data", [binary(), binary(end=b""), gzip.compress(binary())])
def test_binary_with_or_without_line_ends(data):
    space = read(data)
    assert space.words == ["cat", "dog"] and space.vectors.tolist() == [[1, 2], [3, 4]]


FAULTS = {
    "a 1 2\nb 1 2\n\nc 1\n": "Line 4 has 1 number, but the other lines have 2",
    "a 1 2\nb 1 2\nc 1 2 3\n": "Line 3 has 3 numbers",
    "a .1 .2 .3\nb .1 .2\nc .1 .2\n": "Line 1 has 3 numbers",
    "a 1 2\nb NaN 2\n": "Line 2 has “NaN”",
    "a 1 2\nb 1e39 2\n": "Line 2 has “1e39”",
    "a 1 2\nb 1 2\nc 1 x\n": "Line 3 has “x”",
    "3 2\na 1 2\nb 1 2\n": "header says 3 words, but the file has 2",
    "2 3\na 1 2\nb 1 2\n": "Line 2 has 2 numbers, but the header on line 1 says 3",
    "2 1\na .1 .2\nb .1 .2\n": "Line 2 has 2 numbers, but the header on line 1 says 1",
    "999999999999 300\na 1 2\n": "header on line 1 says 999,999,999,999 words.*first words",
    "2 2\n": "says 2 words, but the file has 0",
    " \n": "empty",
    "Call me Ishmael.\n": "not a file of word vectors",
    f"8 3\n{BARE}": "numbers but no words",
    b"ARROW1\0\0": "Feather.*Parquet",
    binary("3 2"): "says 3 words, but the file has 2",
    binary("2 3"): "header on line 1",
    binary()[:-4]: "Entry 2 .* cut short",
    binary(first=(1, np.nan)): "Entry 1, “cat”, holds NaN",
    gzip.compress(GLOVE.encode(), mtime=0)[:-12]: "damaged",
    pickle.dumps({"vectors": 1}): "pickled.*save_word2vec_format",
    gzip.compress(pickle.dumps({}, 2), mtime=0): "pickled",
    b"\xba\x16\x4f\x2f\x0c": r"\.vec file",
    zipped(a=BARE, b="x\ny"): "8 vectors, but “b” has 2 labels",
    zipped(a="1", b="1", c="1"): "Choose one of its files",
}


@pytest.mark.parametrize("data", FAULTS, ids=range(len(FAULTS)))
def test_a_fault_is_named(data):
    with pytest.raises(InputError, match=FAULTS[data]):
        read(data)


def test_duplicates_are_reported_and_the_first_is_kept():
    space = read("a 1 2\nb 3 4\na 5 6\n")
    assert space.vectors.tolist() == [[1, 2], [3, 4]]
    assert space.recipe["notes"] == ["Duplicate words (1: “a”) keep only their first vector."]


def test_damaged_or_legacy_letters_are_read_or_asked_about():
    cut = "привет 1 2\n".encode() + ("я" * 50).encode()[:-1] + b" 3 4\n"
    assert read(cut).words[0] == "привет"
    assert read(b"it\x92s 1 2\nthe 3 4\ncaf\xe9 5 6").words[2] == "café"
    with pytest.raises(Unclear) as caught:
        read(legacy := "чай 1 2".encode("cp1251"))
    assert "чай" in caught.value.choices["encoding"]["windows-1251"]
    assert read(legacy, encoding="windows-1251").words[0] == "чай"
    assert "damaged letters (1)" in read(cut).recipe["notes"][0]


def test_a_download_with_text_and_binary_copies():
    data = zipped(**{"README": "Hi", "m.txt": "2 2\ncat 1 2\ndog 3 4", "m.bin": binary(end=b"")})
    assert read(data, "m.zip").vectors.tolist() == [[1, 2], [3, 4]]


def test_one_of_several_sizes_is_chosen():
    data = zipped(**{"v.1d.txt": "a 1\nb 2", "v.2d.txt": "a 1 2\nb 3 4"})
    with pytest.raises(Unclear) as caught:
        read(data, "v.zip")
    shapes = [read(data, "v.zip", member=m).vectors.shape for m in caught.value.choices["member"]]
    assert shapes == [(2, 1), (2, 2)]


def test_a_huge_file_offers_its_first_words():
    small = Limits(dense_cells=15)
    for text in (GLOVE, "8 3\n" + GLOVE):
        with pytest.raises(InputError, match=r"more than 5 words.*first words"):
            read(text, limits=small)
        assert read(text + "broken", limit=5, limits=small).recipe["notes"] == [
            "Only the first 5 words were read."
        ]


@pytest.mark.parametrize("format", FORMATS)
def test_files_of_many_blocks(format, monkeypatch, tmp_path):
    monkeypatch.setattr("semantics.storage.word2vec.BLOCK", 2_000)
    vectors = np.random.default_rng(0).normal(size=(300, 7)).astype("f4")
    space = Space([f"é{i}" for i in range(300)], vectors, counts=np.arange(300, 0, -1))
    write_vectors(space, path := tmp_path / "v.gz", format)
    again = read_vectors(path)
    assert again.words == space.words and np.array_equal(again.vectors, vectors)
    assert format.startswith(("word2vec", "glove")) or np.array_equal(again.counts, space.counts)
    if format == "glove":
        with pytest.raises(InputError, match="Line 301 has 1 number"):
            read(gzip.decompress(path.read_bytes()) + b"x 1")


@given(st.binary(max_size=60), st.sampled_from([b"", b"2 2\n", b"a 1 2\n"]))
def test_any_bytes_give_vectors_or_a_message(noise, start):
    try:
        space = read(start + noise)
    except InputError:
        return
    assert np.isfinite(space.vectors).all() and len(space.words) == len(space.vectors)


@pytest.mark.parametrize("format", ["word2vec", "word2vec-binary"])
def test_gensim_reads_exports_back_equal_and_we_read_gensims(format, tmp_path):
    from gensim.models import KeyedVectors

    words, is_binary = [*ODD, "new york", "new_york", "a\nb"], "binary" in format
    vectors = np.random.default_rng(0).normal(size=(len(words), 4)).astype("f4") * [1, 1e-9, 1e9, 0]
    space = Space(words, vectors.astype("f4"))
    write_vectors(space, path := tmp_path / "v", format)
    theirs = KeyedVectors.load_word2vec_format(path, binary=is_binary)
    assert theirs.index_to_key == [*ODD, "new_york_", "new_york", "a_b"]
    assert np.array_equal(theirs.vectors, space.vectors)
    theirs.save_word2vec_format(str(path), binary=is_binary)
    ours = read_vectors(path)
    assert ours.words == theirs.index_to_key and np.array_equal(ours.vectors, space.vectors)


def test_to_gensim_agrees_on_neighbors(sparse_space):
    theirs, ours = sparse_space.to_gensim(), sparse_space.neighbors("tea", 3)
    assert np.array_equal(theirs.vectors, dense(sparse_space.vectors))
    assert [word for word, _ in theirs.most_similar("tea", topn=3)] == ours["word"].tolist()
    assert theirs.get_vecattr("the", "count") == sparse_space.counts[0]


def test_projector_metadata_has_a_header_only_with_two_columns(tmp_path):
    for counts, expected in [
        (None, "a_b\nc d\n"),
        (np.array([5, 3]), "word\tcount\na_b\t5\nc d\t3\n"),
    ]:
        write_vectors(
            Space(["a\tb", "c d"], np.eye(2), counts=counts), tmp_path / "v.tsv", "projector"
        )
        assert (tmp_path / "v_metadata.tsv").read_text() == expected
        assert (tmp_path / "v.tsv").read_text() == "1\t0\n0\t1\n"
        assert read_vectors(tmp_path / "v.tsv").words == ["a_b", "c d"]
