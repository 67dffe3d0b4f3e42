import dataclasses
import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import semantics
from semantics import InputError, Space
from semantics.core.similarity import dense
from semantics.paths import APP
from semantics.storage import atomic
from semantics.storage.model_file import load, ready_made, save

VERSION_1 = Path(__file__).parent / "fixtures" / "version1.semantics"


def saved(space, **options):
    file = io.BytesIO()
    save(space, file, **options)
    return file


def edited(change):
    """The version 1 file with its manifest or members changed, and checksums that fit."""
    with zipfile.ZipFile(VERSION_1) as old:
        members = {name: old.read(name) for name in old.namelist()}
    manifest = json.loads(members["manifest.json"])
    change(manifest, members)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as new:
        for name, data in (members | {"manifest.json": json.dumps(manifest)}).items():
            new.writestr(name, data)
    return file


def npy(values):
    np.save(file := io.BytesIO(), values)
    return file.getvalue()


def test_version_1_opens_for_ever():
    space = load(VERSION_1)
    assert (space.name, space.words) == (
        "Pets · Raw counts, window 1",
        ["chase", "cats", "dogs", "mice"],
    )
    assert space.contexts == space.words
    assert dense(space.vectors).tolist() == [[0, 2, 1, 1], [2, 0, 0, 0], [1, 0, 0, 0], [1, 0, 0, 0]]
    assert space.recipe["settings"]["window"] == 1
    assert space.extras["lengths"].tolist() == [[5], [4], [4], [4]]
    assert space.corpus.text(1) == "Cats chase mice."
    assert space.corpus.tokens(0) == ["dogs", "chase", "cats"]
    assert space.corpus.metadata.to_dict("list") == {
        "name": ["één", "two"],
        "year": [1990, 2000],
        "kind": ["a", "b"],
        "score": [1, 2],
    }


@pytest.mark.parametrize("model", ["dense_space", "sparse_space"])
def test_a_model_reopens_with_identical_results(model, request):
    space = request.getfixturevalue(model)
    again = load(saved(space, corpus=True))
    assert (again.name, again.recipe, again.options) == (space.name, space.recipe, space.options)
    assert (again.contexts, again.vectors.dtype) == (space.contexts, space.vectors.dtype)
    pd.testing.assert_frame_equal(again.neighbors("tea"), space.neighbors("tea"), check_exact=True)
    assert again.key != space.key  # a file must not be able to claim another's cached results
    for name in "words counts ids sentence_starts document_starts sentences source notes".split():  # noqa: SIM905
        assert np.array_equal(getattr(again.corpus, name), getattr(space.corpus, name)), name
    assert np.array_equal(*(semantics.build(s.corpus, "ppmi").norms for s in (space, again)))


def test_the_text_is_left_out_unless_asked_for(dense_space):
    sentence = dense_space.corpus.sentences[0].as_py().encode()
    assert sentence in saved(dense_space, corpus=True).getvalue()
    assert sentence not in saved(dense_space).getvalue()
    assert load(saved(dense_space)).corpus is None


def test_tables_keep_their_types():
    table = pd.DataFrame(
        {
            "name": ["a", "nan", ""],
            "gaps": ["x", None, "null"],
            "nothing": pd.Series([None] * 3, dtype="str"),
            "year": pd.array([1990, None, 2**60 + 1], dtype="Int64"),
            "share": np.array([0.5, np.nan, 1], "f4"),
            "flag": pd.array([True, None, False]),
            "date": pd.to_datetime(["2020-01-02", None, "1790-01-08"]),
            "time": pd.to_datetime(["2020-01-02 10:00", None, "2021-01-01 11:00"], utc=True),
            "party": pd.Categorical(["b", None, "a"], ["b", "a"], ordered=True),
            "mixed": [1, "two", [3]],
        }
    )
    corpus = semantics.Corpus.from_texts(["a b", "", "c"], table, parse=table[["party"]])
    again = load(saved(Space(["a"], np.ones((1, 1)), corpus=corpus), corpus=True)).corpus
    pd.testing.assert_frame_equal(again.metadata, table)
    pd.testing.assert_frame_equal(again.parse, corpus.parse)


@given(st.lists(st.text(), min_size=1, max_size=5, unique=True))
def test_any_words_survive(words):
    assert load(saved(Space(words, np.ones((len(words), 1))))).words == words


def test_a_matrix_is_stored_once_and_rounding_makes_it_a_quarter_of_the_size():
    vectors = np.random.default_rng(0).normal(size=(100, 500)).astype("f4")
    extras = {"word_vectors": vectors.copy(), "context_vectors": None}
    space = Space(list(map(str, range(100))), vectors, extras=extras)
    assert len(saved(space).getvalue()) < 1.05 * vectors.nbytes
    assert len(saved(space, small=True).getvalue()) < 0.3 * vectors.nbytes
    again = load(saved(space, small=True))
    assert again.extras["word_vectors"] is again.vectors and again.extras["context_vectors"] is None
    assert again.vectors.dtype == np.float32
    uneven = dataclasses.replace(space, vectors=vectors * np.arange(100, dtype="f4")[:, None] ** 4)
    errors = np.abs(load(saved(uneven, small=True)).vectors - uneven.vectors).max(axis=1)
    assert (errors <= np.abs(uneven.vectors).max(axis=1) / 250).all()


def test_a_dense_model_opens_without_scipy(dense_space, tmp_path):
    dense_space.save(path := tmp_path / "m.semantics")
    code = "import sys, semantics; semantics.load(sys.argv[1]); sys.exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code, path], cwd=APP).returncode == 0


def test_damage_anywhere_is_reported_or_harmless():
    data, whole = VERSION_1.read_bytes(), saved(load(VERSION_1), corpus=True).getvalue()
    for at in range(0, len(data), 41):
        with pytest.raises(InputError, match=r"damaged|not a Semantics Lab"):
            load(io.BytesIO(data[:at]))
        try:
            space = load(io.BytesIO(data[:at] + bytes([data[at] ^ 0x55]) + data[at + 1 :]))
        except InputError:
            continue
        assert saved(space, corpus=True).getvalue() == whole


@pytest.mark.parametrize(
    ("member", "data"),
    [
        ("corpus/ids.npy", npy(np.array([2, 1, 0, 0, 1, 99], "i4"))),
        ("corpus/sentence_starts.npy", npy(np.array([0, 9, 6]))),
        ("corpus/counts.npy", npy(np.array([9, 2, 1, 1]))),
        ("model/vectors/indices.npy", npy(np.array([1, 0, 2, 3, 1, 99], "i4"))),
        ("model/vectors/data.npy", npy(np.array([1, 1, 1, 1, 1, np.nan]))),
        ("model/words/starts.npy", npy(np.array([0, 99, 9, 13, 17]))),
        ("model/counts.npy", npy(np.array([{}, {}, {}, {}]))),  # a pickle
        ("model/counts.npy", npy(np.arange(4)).replace(b"(4,), }         ", b"(4000000000,), }")),
    ],
    ids=range(8),
)
def test_parts_that_do_not_fit_are_refused(member, data):
    assert load(edited(lambda manifest, members: members[member])).corpus
    with pytest.raises(InputError, match="damaged"):
        load(edited(lambda manifest, members: members.update({member: data})))


def test_other_files_get_a_cause(tmp_path):
    with pytest.raises(InputError, match=r"version 99, from a newer.*Upgrade"):
        load(edited(lambda manifest, members: manifest.update(version=99)))
    with pytest.raises(InputError, match="not a Semantics Lab"):
        load(io.BytesIO(b"king 1 2"))
    with pytest.raises(InputError, match="cannot be opened"):
        load(tmp_path / "absent")
    with pytest.raises(InputError, match="no ready-made model"):
        ready_made("../absent")


def test_version_2_opens_for_ever():
    space = load(VERSION_1.with_name("version2.semantics"))
    assert space.options.language == "fr" and space.corpus.text(0).startswith("L'homme voit")
    assert space.words[space.row("Chevaux")] == "cheval"
    assert space.extras["numbers"].dtype == np.int32
    assert not space.options.terms and not load(saved(space)).options.terms


@pytest.mark.parametrize(
    "change",
    [
        {"extras": {"lengths": {}}},
        {"recipe": {"corpus": {"source": 1}}},
        {"recipe": {"corpus": {"name": ["a"]}}},
    ],
)
def test_a_model_that_could_not_be_saved_again_is_refused(change):
    with pytest.raises(InputError, match="damaged"):
        load(edited(lambda manifest, members: manifest["model"].update(change)))


def test_version_3_opens_for_ever():
    space = load(VERSION_1.with_name("version3.semantics"))
    assert space.options.terms and space.corpus.tokens(0) == ["c++", "needs", "e-mail"]
    assert space.terms("E-mail C++") == ["e-mail", "c++"]


def test_a_file_that_is_open_elsewhere_is_waited_for(tmp_path, monkeypatch):
    """As on Windows."""
    replace, refusals = Path.replace, [1, 2]

    def refuse(path, target):
        if refusals and refusals.pop():
            raise PermissionError(13, "Access is denied")
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", refuse)
    monkeypatch.setattr(atomic, "_PAUSES", [0, 0])
    load(VERSION_1).save(path := tmp_path / "m.semantics")
    before, refusals = path.read_bytes(), [1, 2, 3]
    with pytest.raises(InputError, match="no other program has the file open"):
        load(VERSION_1).save(path, corpus=True)
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == before
