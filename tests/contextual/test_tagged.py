import gzip

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semantics import InputError, limits
from semantics.contextual.tagged import read_senses, read_tags, window
from semantics.files.unpack import File

CLEAN = """word,sense,sentence
bank,money,The bank lent it.
bank,river,They sat on the café's bank.
bank,money,Two banks failed.
"""
INDEXED = """word\tsense\tindex\tsentence
bank\tmoney\t{}\tthe bank lent it .
bank\triver\t{}\tthey sat on the café 's bank .
bank\tmoney\t{}\ttwo banks failed .
"""


def conllu(*sentences):
    row = "{}\t{}\t_\t{}\t_\t_\t_\t_\t_\t_\n"
    return "\n".join(
        "".join(row.format(i, *token.split("/")) for i, token in enumerate(s.split(), 1))
        for s in sentences
    ).encode()


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        (
            "My senses\n\n" + CLEAN.replace("word,sense,sentence", "Lemma,LABEL,Text") + ",,\n"
        ).encode(),
        CLEAN.replace("bank,money,T", "Bank, Money ,T", 1).encode(),
        (CLEAN + "bank,,A bank not yet labeled.\n").encode(),
        INDEXED.format(1, 6, 1).encode(),
        INDEXED.format(2, 7, 2).encode(),
        INDEXED.format("1.0", "", 1).encode(),
    ],
)
def test_sense_files_as_people_save_them(data):
    clean, found = (read_senses(File("s.csv", d)) for d in (CLEAN.encode(), data))
    assert clean.items["position"].tolist() == [1, 5, 1]
    assert found.sentences == clean.sentences
    pd.testing.assert_frame_equal(found.items, clean.items)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("sense", "kind"), "no column named sense"),
        (CLEAN + "bank,money,No such word here.\n", "Line 5"),
        (CLEAN + "bank,money,The bank by the bank.\n", "just once"),
        (INDEXED.format(4, 23, 4), "seldom points"),
        (INDEXED.format(1, 6, 99), "Line 4"),
    ],
)
def test_unclear_sense_files_name_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        read_senses(File("s.csv", text.encode()))


def test_tags_are_read_and_long_sentences_cut():
    data = conllu("Dogs/NOUN _/_ bark/verb", "a/DET " * 260)
    found = read_tags(File("t.conllu.gz", gzip.compress(data)))
    assert [len(tokens) for tokens in found.sentences] == [3, 250, 10]
    assert found.items.iloc[1].tolist() == [0, 2, "bark", "verb"]
    assert found.items.iloc[-1].tolist() == [2, 9, "a", "det"]


def test_unfit_tag_files_are_refused(monkeypatch):
    with pytest.raises(InputError, match="no part-of-speech tags"):
        read_tags(File("t.conllu", conllu("a/_ b/_")))
    with pytest.raises(InputError, match="CoNLL-U"):
        read_tags(File("t.csv", CLEAN.encode()))
    monkeypatch.setattr(limits, "PROBE_BYTES", 10)
    with pytest.raises(InputError, match="the limit"):
        read_tags(File("t.conllu", conllu("a/DET")))


@given(st.integers(1, 700), st.data())
def test_a_window_keeps_its_token(length, data):
    at = data.draw(st.integers(0, length - 1))
    tokens, position = window(range(length), at)
    assert (tokens[position], len(tokens)) == (at, min(length, 250))
