import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import orthogonal_procrustes

import semantics
from semantics.analysis.compare.alignment import procrustes


@given(st.integers(0, 99), st.integers(1, 6))
def test_procrustes_equals_scipy(seed, width):
    a, b = np.random.default_rng(seed).normal(size=(2, 20, width))
    assert procrustes(a, b) == pytest.approx(orthogonal_procrustes(a, b)[0], abs=1e-5)


@pytest.fixture(scope="module")
def languages():
    """The second is the first, turned, in more dimensions and in another order."""
    random = np.random.default_rng(0)
    vectors, order = random.normal(size=(100, 8)), random.permutation(100)
    turn = np.linalg.qr(random.normal(size=(12, 8)))[0].T
    first = semantics.Space([f"en{i}" for i in range(100)], vectors)
    return first, semantics.Space([f"de{i}" for i in order], (vectors @ turn)[order])


@pytest.mark.parametrize("step", [1, -1])
def test_translates_words_outside_the_list_whichever_column_leads(languages, step):
    pairs = [(f"en{i}", f"de{i}")[::step] for i in range(60)] + [("no", "nein")]
    alignment = semantics.align(*languages, pairs)
    assert (len(alignment.pairs), alignment.given) == (60, 61)
    assert alignment.swapped == (step < 0)
    assert alignment.translate("en77").iloc[0].tolist() == ["de77", pytest.approx(1, abs=1e-4)]
    assert alignment.test()["rank"].tolist() == [1] * 12
    assert semantics.align(*languages[::-1], pairs).translate("de99")["word"][0] == "en99"


def test_a_listed_word_does_not_teach_its_own_translation(languages):
    pairs = [(f"en{i}", f"de{i + 50}") for i in range(8)]  # so few that a rotation could fit all
    alignment = semantics.align(*languages, pairs)
    assert sum(alignment.translate(a)["word"][0] == b for a, b in pairs) <= 1


def test_a_wide_sparse_model_aligns_with_a_dense_one(languages):
    from scipy import sparse

    first = languages[0]
    spread = np.linalg.qr(np.random.default_rng(1).normal(size=(400, 8)))[0].T
    wide = semantics.Space(first.words, sparse.csr_array(first.vectors @ spread))
    assert (semantics.align(wide, first).test()["rank"] == 1).all()


def test_no_shared_words(languages):
    with pytest.raises(semantics.InputError, match="too few words in common"):
        semantics.align(*languages)


PAIRS = [("dog", "hund"), ("null", "null"), ("cheese", "käse"), ("cat", "katze")]


@pytest.mark.parametrize("between", [" ", "\t", ",", ", ", ";", " - ", " -> ", " = ", ": ", "   "])
@pytest.mark.parametrize(
    "top", ["", "English{}German\n", "# My word list\n\n", "Some words for class\n\n"]
)
def test_word_lists_as_people_save_them(between, top):
    text = top.format(between) + "\r\n".join(between.join(pair) for pair in PAIRS) + "\n\n"
    assert semantics.read_word_pairs(semantics.File("list.txt", text.encode("utf-16"))) == PAIRS


def test_a_first_word_that_could_name_a_column_is_a_word():
    file = semantics.File("list.csv", b"ice cream,Eis\nquestion,Frage\ndog,Hund\ncat,Katze")
    assert len(semantics.read_word_pairs(file)) == 4
    assert semantics.read_word_pairs(file, first_line=2)[0] == ("question", "Frage")


def test_workbooks_with_numbered_rows_and_notes(tmp_path):
    file = io.BytesIO()
    pd.DataFrame(PAIRS, columns=["source", "target"]).assign(note="noun").to_excel(file)
    (tmp_path / "list.xlsx").write_bytes(file.getvalue())
    assert semantics.read_word_pairs(tmp_path / "list.xlsx") == PAIRS


@pytest.mark.parametrize("data", [b"", b"dog\ncat\n", b"dog,1\ncat,2\n"])
def test_files_without_pairs(data):
    with pytest.raises(semantics.InputError, match=r"list\.txt"):
        semantics.read_word_pairs(semantics.File("list.txt", data))
