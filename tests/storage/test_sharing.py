"""A marker is planted in every input, and no download may hold one that it does not show."""

import dataclasses
import io
import zipfile

import pandas as pd
import pytest

import semantics
from semantics.storage import model_file

MARK = "zqx"
ANSWERS = ["The colours of the tea were good", "A cake and the tea were dry", "Zqxname likes tea"]


def survey(**options):
    rows = [
        f"zqxperson{i},zqx{i}@example.org,{ANSWERS[i % 3]} and cake {f'zqxrare{i}s' * (i == 4)}"
        for i in range(30)
    ]
    table = "\n".join(["Zqxtitle", "name,zqxmail,answer", "zqxgone,,Zqxdropped line", *rows])
    sheet = "name,zqxgrade\n" + "\n".join(f"zqxperson{i},zqxcell" for i in range(30))
    return semantics.read_corpus(
        semantics.File("zqxfile.csv", table.encode()),
        text_column="answer",
        language="en",
        metadata=semantics.File("zqxsheet.csv", sheet.encode()),
        edits={"zqxperson1": {"zqxgrade": "zqxedit"}},
        replacements=["zqxname=someone"],
        drop_lines=["zqxdropped*"],
        stop_words=["the", "zqxstop"],
        lemmas=True,
        **options,
    )


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return b"".join(archive.read(name) for name in archive.namelist()).lower()


def models():
    corpus = survey()
    for method in ("svd", "ppmi", "tfidf", "lsa", "skipgram", "glove"):
        yield semantics.build(corpus, method, min_count=2)
    counts = semantics.build(corpus, "counts", contexts="documents", min_count=2)
    yield semantics.build(counts, "tfidf")
    base = semantics.build(corpus, "skipgram", min_count=2)
    yield semantics.build(corpus, "adapted", base=base, min_count=2)
    table = b"word,zqxnote,drink,bark\ndog,zqxa,3,9\ncat,zqxb,4,1\ntea,zqxc,12,0\n"
    yield (imported := semantics.read_counts(semantics.File("zqxcounts.csv", table)))
    yield semantics.build(imported, "ppmi")
    yield semantics.read_vectors(semantics.File("zqxvectors.csv", table))


def test_a_model_without_its_text_holds_only_words_and_numbers(tmp_path):
    for space in models():
        model_file.save(space, tmp_path / "whole")
        assert MARK.encode() in contents(tmp_path / "whole"), space  # the marker can be found
        space.save(tmp_path / "mine.semantics")
        assert MARK.encode() not in contents(tmp_path / "mine.semantics"), space
        loaded = semantics.load(tmp_path / "mine.semantics")
        assert loaded.name == "mine" and loaded.words == space.words
        assert not abs(loaded.vectors - space.vectors).sum()


def test_a_model_from_an_earlier_release_is_cleaned_when_it_is_saved_again(tmp_path):
    corpus = survey()
    old = semantics.build(corpus, "ppmi", min_count=2)
    old.recipe["corpus"]["source"] = corpus.source  # as version 2.0.0 wrote it
    model_file.save(old, tmp_path / "old")
    assert b"zqx0@example.org" in contents(tmp_path / "old")
    semantics.load(tmp_path / "old").save(tmp_path / "new")
    assert MARK.encode() not in contents(tmp_path / "new")


def test_it_still_reads_the_forms_of_its_own_words(tmp_path):
    semantics.build(survey(), "ppmi", min_count=2).save(tmp_path / "model")
    loaded = semantics.load(tmp_path / "model")
    assert loaded.words[loaded.row("Colours")] == "colour"
    assert loaded.options.stop_words == ("the",)


def test_with_its_text_it_holds_no_row_that_was_left_out(tmp_path):
    space = semantics.build(survey(), "tfidf", min_count=2)
    space.save(tmp_path / "model", corpus=True)
    assert b"zqxdropped line" not in contents(tmp_path / "model")
    assert b"zqxgone" not in contents(tmp_path / "model")
    assert b"zqxtitle" not in contents(tmp_path / "model")
    loaded = semantics.load(tmp_path / "model")
    assert loaded.corpus.metadata.equals(space.corpus.metadata[1:].reset_index(drop=True))
    assert loaded.corpus.words == space.corpus.words and len(space.contexts) == 30
    assert (loaded.name, loaded.contexts) == (space.name, space.contexts)
    assert loaded.options == space.options
    loaded.save(tmp_path / "again")
    assert MARK.encode() not in contents(tmp_path / "again")


def test_a_chosen_name_and_the_names_of_published_texts_stay(tmp_path):
    named = dataclasses.replace(semantics.build(survey(), "ppmi"), name="Week 3")
    plays = semantics.build(semantics.ready_made("shakespeare-counts"), "tfidf")
    for space in (named, plays, semantics.build(semantics.sample_corpus("pets"))):
        space.save(tmp_path / "model")
        loaded = semantics.load(tmp_path / "model")
        assert (loaded.name, loaded.contexts) == (space.name, space.contexts)


@pytest.mark.parametrize("format", ["word2vec", "word2vec-binary", "glove", "projector"])
def test_vectors_for_other_tools_hold_no_marker(format):
    space = semantics.build(survey(), "tfidf", min_count=2)
    semantics.write_vectors(space, file := io.BytesIO(), format)
    data = contents(file) if zipfile.is_zipfile(file) else file.getvalue()
    assert b"tea" in data and MARK.encode() not in data.lower()


@pytest.mark.parametrize(
    "format", ["model", "word2vec", "projector", "parquet", "csv", "jsonl", "npz"]
)
def test_the_columns_of_items_leave_only_when_they_are_asked_for(format):
    table = (
        b'zqxtext,zqxmail,v\nHot tea,zqx@example.org,"[1, 2]"\nDry cake,zqx@example.org,"[3, 1]"'
    )
    space = semantics.read_vectors(semantics.File("zqxitems.csv", table))
    for asked in (False, True):
        if format == "model":
            model_file.share(space, file := io.BytesIO(), metadata=asked)
        else:
            semantics.write_vectors(space, file := io.BytesIO(), format, metadata=asked)
        data = contents(file) if zipfile.is_zipfile(file) else file.getvalue()
        if format == "parquet":
            data += pd.read_parquet(file).to_csv().encode()
        data = data.replace(b"\0", b"")  # NumPy writes four bytes for each letter
        assert b"cake" in data and (MARK.encode() in data) == (asked and format != "word2vec")
