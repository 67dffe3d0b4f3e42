import gzip
import io

import numpy as np
import pandas as pd
import pytest

from semantics import InputError, build, read_counts
from semantics.errors import Unclear
from semantics.files.unpack import File

CLEAN = "word,eat,drink,null\ncat,3,0,1200\nnan,0,2,1\ncafé,4,5,0\n"
COUNTS = [[3, 0, 1200], [0, 2, 1], [4, 5, 0]]


def read(data, name="table.csv"):
    return read_counts(File(name, data.encode() if isinstance(data, str) else data))


def workbook():
    frame = pd.DataFrame(COUNTS, ["cat", "nan", "café"], ["eat", "drink", "null"])
    frame.to_excel(file := io.BytesIO(), startrow=2, startcol=1)
    return file.getvalue()


SAME = {
    "clean": CLEAN,
    "no corner": CLEAN.removeprefix("word"),
    "R": CLEAN.removeprefix("word,"),
    "semicolons": CLEAN.replace(",", ";").replace("1200", "1.200,0"),
    "tabs": CLEAN.replace(",", "\t").replace("1200", "1 200"),
    "spaces": CLEAN.replace(",", "  "),
    "thousands": CLEAN.replace("1200", '"1,200"'),
    "blanks": CLEAN.replace(",0", ","),
    "title": "Counts of words\n\n" + CLEAN + ",,,\n",
    "row numbers": "".join(f"{i or ''},{line}\n" for i, line in enumerate(CLEAN.splitlines())),
    "totals": ",eat,drink,null,Total\ncat,3,0,1200,1203\n"
    "nan,0,2,1,3\ncafé,4,5,0,9\nAll,7,7,1201,1215",
    "long": "word,context,n\ncat,eat,3\nnan,drink,2\ncat,null,1200\n"
    "nan,null,1\ncafé,eat,4\ncafé,drink,5",
    "words last": "eat,drink,null,word\n3,0,1200,cat\n0,2,1,nan\n4,5,0,café\n",
    "remarks": CLEAN.replace("\n", ",checked\n"),
    "two header rows": "Details,Values,,\n" + CLEAN,
    "fenced": f"```csv\n{CLEAN}```\n",
    "decomposed": CLEAN.replace("é", "e\u0301"),
    "utf-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode(), mtime=0),
}


@pytest.mark.parametrize("form", [*SAME, "excel"])
def test_every_form_gives_the_same_table(form):
    space = read(SAME[form]) if form in SAME else read(workbook(), "table.xlsx")
    assert (space.words, space.contexts) == (["cat", "nan", "café"], ["eat", "drink", "null"])
    assert space.vectors.toarray().tolist() == COUNTS


def test_numbers_on_top_are_a_header_or_the_first_word():
    assert read("word,1,2\ncat,1,2\ndog,3,4").contexts == ["1", "2"]
    assert read("Wort,1990,2000\ncat,1,2\ndog,3,4").contexts == ["1990", "2000"]
    headerless = read("cat,1,2\ndog,3,4")
    assert (headerless.words, headerless.contexts) == (["cat", "dog"], ["column 1", "column 2"])


def test_numbered_columns():
    rows = ",1,2,3\nsail,1,0,1\nrow,0,1,0"
    assert read("doc" + rows).words == ["sail", "row"]
    with pytest.raises(Unclear, match="may name the columns"):
        read("cat" + rows)
    assert read_counts(File("t.csv", f"cat{rows}".encode()), header=False).words[0] == "cat"


def test_duplicates_are_added_and_reported():
    space = read(CLEAN + "cat,1,1,1\n")
    assert space.vectors.toarray()[0].tolist() == [4, 1, 1201]
    assert space.recipe["notes"] == ["Duplicate words (1: “cat”) had their rows added up."]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "dog,1,2\n", "Line 5 has 3 cells, but the table has 4"),
        (CLEAN + "dog,1,2,3,4\n", "Line 5 has 5 cells"),
        (CLEAN.replace("3,0,1200", "3,0,1200,7"), "Line 2 has 5 cells"),
        (CLEAN + "dog,1,NaN,3\n", "Line 5 has “NaN”"),
        (CLEAN + "dog,1,two,3\n", "Line 5 has “two”"),
        (CLEAN + "dog,1,-2,3\n", "Line 5 has a negative"),
        (CLEAN + ",1,2,3\n", "Line 5 has no word"),
        (CLEAN.replace("1200", "1.200"), "Line 2 has “1.200”.*thousands"),
        ("word,eat\ncat,0\n", "Every count"),
        ("word,eat,drink\n", "no columns of numbers"),
        ("cat\ndog\n", "no columns of numbers"),
        ("eat,drink\n1,2\n3,4\n", "no column of words"),
        ("", "empty"),
    ],
)
def test_a_fault_is_named(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_large_table_is_read_to_its_end():
    text = ",a,b\n" + "".join(f"w{i},{i},1\n" for i in range(300))
    assert read(text).vectors.toarray().tolist() == [[i, 1] for i in range(300)]
    with pytest.raises(InputError, match="Line 302 "):
        read(text + "x,1,y\n")


def test_counts_can_be_reweighted():
    space = build(read(",a,b\nx,3,1\ny,1,3\n"), "ppmi", smoothing=1.0)
    np.testing.assert_allclose(space.vectors.toarray(), np.eye(2) * np.log2(1.5), rtol=1e-6)
