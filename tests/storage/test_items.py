"""Items with vectors and other columns, saved as pandas, NumPy and json save them."""

import gzip
import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import semantics
from semantics import File, InputError, Unclear, read_vectors, write_vectors
from semantics.cli import main
from semantics.core.similarity import dense
from semantics.limits import Limits
from semantics.storage import item_tables, number_lists
from semantics.storage.export import TABLES

LONG = "A very long review, " * 20 + "indeed."
TEXTS = ['Café, "fine"', "See [1, 2] and [3.5, 4, 5]", "Same", "Same", LONG, "=1+1"]
WORDS = [*TEXTS[:3], "Same (2)", LONG[:199] + "…", "=1+1"]
VALUES = (np.random.default_rng(0).normal(size=(6, 3)) * [1, 1e-6, 100]).astype("f4")
TABLE = pd.DataFrame({"text": TEXTS, "label": [*"abab", "", "a"], "price": [1.5, 2, 3, 4, 5, 6]})
LISTED = TABLE.assign(embedding=VALUES.tolist())
WIDE = TABLE.join(pd.DataFrame(VALUES).add_prefix("dim_"))


def saved(save, *things, **named):
    save(file := io.BytesIO(), *things, **named)
    return file.getvalue()


def read(name, data, *more, **options):
    data = data.encode() if isinstance(data, str) else data
    return read_vectors([File(name, data), *more], **options)


LABELS = File("labels.csv", TABLE.to_csv().encode())
TABBED = "\n".join("\t".join(map(str, row)) for row in [TABLE.columns, *TABLE.to_numpy()])
COLUMNS = {"text": np.array(TEXTS), "label": TABLE["label"].to_numpy(str), "price": TABLE["price"]}
SAME = {
    "lists.csv": [LISTED.to_csv()],
    "lists.tsv": [LISTED.to_csv(sep="\t")],
    "semicolons.csv": ["My items\r\n\r\n" + LISTED.to_csv(sep=";", lineterminator="\r\n")],
    "utf16.csv": [LISTED.to_csv().encode("utf-16")],
    "packed.csv.gz": [gzip.compress(LISTED.to_csv().encode())],
    "arrays.csv": [TABLE.assign(v=[np.array2string(v, 20, 12) for v in VALUES]).to_csv()],
    "scalars.csv": [TABLE.assign(v=[list(v) for v in VALUES]).to_csv()],
    "arrays.tsv": [TABLE.assign(v=[np.array2string(v, 20, 12) for v in VALUES]).to_csv(sep="\t")],
    "batches.csv": [TABLE.assign(v=VALUES[:, None].tolist()).to_csv()],
    "printed.csv": [
        TABLE.assign(v=[f"array({v}, dtype=float32)" for v in VALUES.tolist()]).to_csv()
    ],
    "wide.csv": [WIDE.to_csv()],
    "reversed.csv": [WIDE.iloc[:, ::-1].to_csv()],
    "wide.tsv": [WIDE.to_csv(sep="\t")],
    "bare.csv": [saved(np.savetxt, VALUES, delimiter=","), LABELS],
    "matrix.json": [json.dumps(VALUES.tolist()), LABELS],
    "store.json": [json.dumps({"model": "m", "ids": [], **LISTED.to_dict("list")})],
    "r.npy": [saved(np.save, VALUES), File("r.tsv", TABLE.to_csv(sep="\t", quoting=2).encode())],
    "accents.csv": [LISTED.to_csv().replace("é", "e\u0301")],
    "batches.npy": [saved(np.save, VALUES[:, None]), LABELS],
    "quoted.tsv": [saved(np.savetxt, VALUES), File("meta.tsv", TABLE.to_csv(sep="\t").encode())],
    "lists.parquet": [LISTED.assign(ids=[[1, 2]] * 6).to_parquet()],
    "texts.parquet": [LISTED.astype({"embedding": str}).to_parquet()],
    "wide.parquet": [WIDE.to_parquet()],
    "lines.jsonl": ["\n".join(map(json.dumps, LISTED.to_dict("records")))],
    "records.json": [json.dumps(LISTED.to_dict("records"), indent=1)],
    "columns.json": [json.dumps(LISTED.to_dict("list"))],
    "array.npy": [saved(np.save, VALUES), LABELS],
    "fortran.npy": [saved(np.save, np.asfortranarray(VALUES.astype(">f8"))), LABELS],
    "apart.npz": [saved(np.savez, VALUES), File("rows.parquet", TABLE.to_parquet())],
    "together.npz": [saved(np.savez_compressed, x=VALUES, **COLUMNS)],
    "vectors.tsv": [saved(np.savetxt, VALUES, delimiter="\t"), File("meta.tsv", TABBED.encode())],
}


@pytest.mark.parametrize("name", SAME)
def test_every_form_gives_the_same_items(name):
    space = read(name, *SAME[name])
    assert space.words == WORDS and space.noun == "item"
    assert np.array_equal(space.vectors, VALUES)
    pd.testing.assert_frame_equal(space.metadata, TABLE, check_like=True)
    assert read(name, *SAME[name], limit=2).metadata["text"].tolist() == TEXTS[:2]


def test_lists_that_span_blocks(monkeypatch):
    monkeypatch.setattr(number_lists, "CHUNK", 7)
    for name in ("lists.csv", "utf16.csv", "records.json"):
        space = read(name, *SAME[name])
        assert space.words == WORDS and np.array_equal(space.vectors, VALUES)


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("style", [{}, {"sep": ";", "decimal": ",", "lineterminator": "\r\n"}])
def test_a_column_for_each_dimension_is_read_in_parts(header, style, monkeypatch):
    values = np.random.default_rng(0).normal(size=(300, 3)).astype("f4")
    table = pd.DataFrame(values).add_prefix("dim_")
    table.insert(0, "text", [f'Say "{row}",\nplease' for row in range(len(table))])
    table.loc[[5, 290], "dim_1"], values[[5, 290], 1] = np.nan, 0
    data = "My items\n\n" + table.to_csv(index=False, header=header, **style) + "\n" * 5_000
    monkeypatch.setattr(item_tables, "_PART", 4_000)
    space = read("a.csv", data, limits=Limits(text_bytes=6_000 + 40 * len(table)))
    assert np.array_equal(space.vectors, values)
    assert space.metadata.iloc[:, 0].tolist() == table["text"].tolist()
    assert "Empty cells (2) were read as 0." in space.recipe["notes"]
    assert np.array_equal(read("a.csv", data, limit=150).vectors, values[:150])
    number = str(values[280, 0]).replace(".", style.get("decimal", "."))
    with pytest.raises(InputError, match=f"Line {3 + header + 2 * 280} has “oops”"):
        read("a.csv", data.replace(number, "oops"))
    for limits in Limits(dense_cells=880), Limits(text_bytes=6_000):
        with pytest.raises(InputError, match="limit"):
            read("a.csv", data, limits=limits)


def test_the_projectors_vectors_alone_are_numbered():
    space = read("vectors.tsv", SAME["vectors.tsv"][0])
    assert space.words[-1] == "item 6" and np.array_equal(space.vectors, VALUES)
    assert "Give a file of labels too" in space.recipe["notes"][-1]


def test_an_object_of_vectors_and_a_plain_file_of_labels(tmp_path):
    words = read("v.json", '{"cat": [1, 0.5], "1984": [2e-1, -3]}')
    assert (words.words, words.noun) == (["cat", "1984"], "word")
    assert np.allclose(words.vectors, [[1, 0.5], [0.2, -3]])
    assert read("v.json", '{"a": [1, 2], "a": [3, 4], "b": [5, 6]}').words == ["a", "a (2)", "b"]
    np.save(path := tmp_path / "v.npy", VALUES[:3])
    assert read_vectors(path).words == ["item 1", "item 2", "item 3"]
    (tmp_path / "v_labels.txt").write_text("007\r\nnull\r\ntea, hot\r\n")
    assert read_vectors(path).words == ["007", "null", "tea, hot"]


@pytest.mark.parametrize("form", ["({})", "{{{}}}", "{}"])
@pytest.mark.parametrize("gap", [",", ", ", " "])
def test_lists_without_square_brackets(form, gap):
    values = np.hstack([VALUES, -VALUES])
    cells = [form.format(gap.join(map(str, row))) for row in values.tolist()]
    space = read("a.csv", TABLE.assign(v=cells).to_csv())
    assert space.words == WORDS and np.array_equal(space.vectors, values)


@pytest.mark.parametrize("rows", [{"b": 1, "c": 2, "a": 0}, {"2": "c", "0": "a", "1": "b"}])
def test_labels_that_give_their_rows(rows):
    labels = File("vocab.json", json.dumps(rows).encode())
    assert read("v.npy", saved(np.save, VALUES[:3]), labels).words == ["a", "b", "c"]


def test_the_answers_of_an_embedding_service():
    data = [{"object": "embedding", "embedding": v} for v in VALUES.tolist()]
    answer = json.dumps({"data": [each | {"index": i} for i, each in enumerate(data)]})
    assert read("a.json", answer).words[:2] == ["item 1", "item 2"]
    assert read("a.json", answer, LABELS).words == WORDS
    batch = "\n".join(
        json.dumps({"id": f"batch{i}", "custom_id": f"mine{i}", "body": {"data": [each]}})
        for i, each in enumerate(data)
    )
    space = read("a.jsonl", batch)
    assert space.words[5] == "mine5" and np.array_equal(space.vectors, VALUES)
    with pytest.raises(Unclear):  # a batch comes back in any order, so lines cannot be paired
        read("a.jsonl", batch, LABELS)


def test_quote_marks_in_plain_labels_stay():
    labels = File("l.txt", b'"Hello"\n"Open\nshut"\n')
    assert read("v.npy", saved(np.save, VALUES[:3]), labels).words == ['"Hello"', '"Open', 'shut"']


def test_rows_with_no_vector_are_left_out():
    table = LISTED.assign(embedding=[None, *LISTED["embedding"][1:5], []])
    for name, data in ("a.csv", table.to_csv()), ("a.parquet", table.to_parquet()):
        space = read(name, data)
        assert space.words == WORDS[1:5] and np.array_equal(space.vectors, VALUES[1:5])
        assert "Rows with no vector were left out (2)." in space.recipe["notes"]


def test_the_columns_can_be_chosen():
    table = LISTED.assign(other_embedding=(-VALUES).tolist())
    for name, data in ("a.csv", table.to_csv()), ("a.parquet", table.to_parquet()):
        with pytest.raises(Unclear) as caught:
            read(name, data)
        assert list(caught.value.choices["vectors"]) == ["embedding", "other_embedding"]
        space = read(name, data, vectors="other_embedding", label="label")
        assert space.words[:3] == ["a", "b", "a (2)"] and np.array_equal(space.vectors, -VALUES)


class Trap:
    def __reduce__(self):
        return pytest.fail, ("A pickle was opened",)


RAGGED = pd.DataFrame({"text": [*"abc"], "v": [[1.5, 2], [1.5, 2], [1.5]]})
FAULTS = [
    ("a.npy", saved(np.save, np.array([Trap()])), "pickle.*np.stack"),
    ("a.npz", saved(np.savez, x=VALUES, y=np.array([Trap()] * 6)), "pickle.*dtype=str"),
    ("a.npy", saved(np.save, VALUES)[:-4], "damaged"),
    ("a.npy", saved(np.save, VALUES[0]), r"shape \(3,\)"),
    ("a.npy", saved(np.save, VALUES * [1, 1, np.nan]), "row 1 has NaN"),
    ("a.npz", saved(np.savez, x=VALUES, y=VALUES), "Choose one of its files"),
    ("a.csv", RAGGED.to_csv(), "line 4 is not a list of 2 numbers"),
    ("a.parquet", RAGGED.to_parquet(), "row 3 is not a list of 2 numbers"),
    ("a.jsonl", RAGGED.to_json(orient="records", lines=True), "record 3 is not a list of 2"),
    ("a.csv", 'a,"[1.5, 2]"\nb,"[nan, 2]"\n', "line 2 has NaN"),
    ("a.json", '{"a": [1.5, 2], "b": [1.5, null]}', "record 2 has NaN"),
    ("a.csv", pd.DataFrame({"v": [np.ones(2_000) / 4]}).to_csv(), "cut short.*Parquet"),
    ("a.csv", TABLE.assign(v="[0.12, -0.3456, 0.0...").to_csv(), "cut short"),
    ("a.json", '{"a": "text"}', "no lists of numbers"),
    ("a.parquet", TABLE.to_parquet(), "no column of vectors"),
]


@pytest.mark.parametrize(("name", "data", "message"), FAULTS, ids=range(len(FAULTS)))
def test_a_fault_is_named(name, data, message):
    with pytest.raises(InputError, match=message):
        read(name, data)


def test_labels_must_match_the_vectors():
    with pytest.raises(InputError, match=r"6 vectors, but “l\.txt” has 2 labels"):
        read("a.npy", saved(np.save, VALUES), File("l.txt", b"a\nb\n"))


@given(st.sampled_from(list(SAME)), st.integers(0, 2_000), st.binary(max_size=3))
def test_a_damaged_file_gives_items_or_a_message(name, place, noise):
    data, *more = SAME[name]
    data = data.encode() if isinstance(data, str) else data
    place %= len(data)
    try:
        space = read(name, data[:place] + noise + data[place + 2 :], *more)
    except InputError:
        return
    assert np.isfinite(space.vectors).all() and len(space.index) == len(space.metadata)


def test_an_item_is_found_by_its_whole_label_and_suggested_by_a_part():
    space = read("a.csv", LISTED.to_csv())
    assert (space.row(LONG), space.row("Same"), space.row("Same (2)")) == (4, 2, 3)
    assert space.rows(f"{TEXTS[0]}, {TEXTS[1]}") == [0, 1]
    with pytest.raises(InputError, match="No item has") as caught:
        space.neighbors("long REVIEW")
    assert caught.value.suggestions == [WORDS[4]]


@pytest.mark.parametrize("format", [*TABLES, "projector"])
def test_exports_come_back_whole(format, tmp_path):
    path = tmp_path / f"items.{format.replace('projector', 'zip')}"
    given = [format] if format == "projector" else []
    write_vectors(read("a.csv", LISTED.to_csv()), path, *given, metadata=True)
    again = read_vectors(path)
    assert again.words == WORDS and np.array_equal(again.vectors, VALUES)
    pd.testing.assert_frame_equal(again.metadata, TABLE, check_like=True)
    theirs = {
        "parquet": lambda: pd.read_parquet(path)["embedding"].tolist(),
        "csv": lambda: [json.loads(cell) for cell in pd.read_csv(path)["embedding"]],
        "jsonl": lambda: [json.loads(line)["embedding"] for line in path.read_bytes().splitlines()],
        "npz": lambda: np.load(path, allow_pickle=False)["embedding"],
        "projector": lambda: np.loadtxt(zipfile.Path(path, "vectors.tsv").read_text().splitlines()),
    }
    assert np.array_equal(np.array(theirs[format](), "f4"), VALUES)


@pytest.mark.parametrize("format", TABLES)
@pytest.mark.parametrize("metadata", [False, True])
def test_document_vectors_come_back(format, metadata, tmp_path):
    texts = ["Cats purr. " * 4_000 + "Cats nap.", "Dogs bark. " * 4_000 + "Dogs run."]
    table = pd.DataFrame({"name": ["one", "two"], "mail": ["a@x", "b@x"], "text": texts})
    corpus = semantics.read_corpus(File("a.csv", table.to_csv(index=False).encode()))
    vectors = semantics.document_vectors(corpus)
    space = semantics.document_space(vectors, corpus)
    write_vectors(space, path := tmp_path / f"documents.{format}", metadata=metadata)
    again = read_vectors(path)
    assert again.words == ["one", "two"] and np.allclose(again.vectors, dense(space.vectors))
    if metadata:
        assert again.metadata[["name", "mail", "text"]].equals(table)
    else:
        assert not again.columns


def test_the_command_writes_a_model_file_that_keeps_the_columns(tmp_path, capsys):
    LISTED.to_parquet(source := tmp_path / "a.parquet")
    command = ["import", str(source), "--out", str(out := tmp_path / "a.semantics"), "--quiet"]
    assert main([*command, "--with-columns"]) == 0
    assert "6 items x 3 dimensions" in capsys.readouterr().out
    pd.testing.assert_frame_equal(semantics.load(out).metadata, TABLE)
    assert main(command) == 0 and "--with-columns" in capsys.readouterr().err
    assert semantics.load(out).metadata.to_dict("list") == {"label": WORDS}
