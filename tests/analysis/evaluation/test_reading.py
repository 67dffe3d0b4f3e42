# ruff: noqa: E501
import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semantics import InputError
from semantics.analysis.evaluation.kinds import KINDS
from semantics.analysis.evaluation.reading import parse
from semantics.errors import Unclear

PAIRS = [["café", "null", 7.5], ["sun", "moon", 3.0], ["cup", "mug", 9.25]]
CHOICES = [["big", ("large", "slow", "wet"), "large"], ["ill", ("red", "sick", "tall"), "sick"]]
QUESTIONS = [["s", "man", "woman", "king", "queen"], ["s", "boy", "girl", "son", "daughter"]]
NOUNS = [["cat", "animal"], ["dog", "animal"], ["tea", "drink"], ["wine", "drink"]]
VERBS = [["eat", "object", "bread", 7.0], ["eat", "subject", "dog", 6.5]]


def read(text, kind=None, column=None, encoding="utf-8"):
    return parse("set.txt", text.encode(encoding), kind, column)


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        ("similarity", "café\tnull\t7.5\nsun\tmoon\t3\ncup\tmug\t9.25", PAIRS),
        ("similarity", "café-n null-n 7.5\nsun-n moon-n 3\ncup-n mug-n 9.25", PAIRS),
        ("similarity", "My set\r\n\r\nA;B;Note\r\ncafé;null;7,5\r\n;;\r\nsun;moon;3\r\ncup;mug;9,25", PAIRS),
        ("similarity", "# a\n# b\tc\td\ncafé\tnull\t7.5\nsun\tmoon\t3\ncup\tmug\t9.25", PAIRS),
        ("similarity", "Pair,,Rating\nword1,word2,score\ncafe\u0301,null,7.5\nsun,moon,3\ncup,mug,9.25", PAIRS),
        ("similarity", "w1,w2,SD,average\ncafé,null,1,7.5\nsun,moon,2,3\ncup,mug,1,9.25", PAIRS),
        ("similarity", "who,first,second,rating\nA,café,null,7\nA,sun,moon,3\nA,cup,mug,9\nB,café,null,8\nB,sun,moon,3\nB,cup,mug,9.5", PAIRS),
        ("similarity", ",word1,word2,sim\n0,café,null,7.5\n1,sun,moon,3\n2,cup,mug,9.25", PAIRS),
        ("similarity", "word1,word2,POS,conc,SimLex\ncafé,null,N,1,7.5\nsun,moon,N,2,3\ncup,mug,V,4,9.25", PAIRS),
        ("similarity", "score,w1,w2\n7.5,café,null\n3,sun,moon\nNA,a,b\n9.25,cup,mug", PAIRS),
        ("similarity", "1984 book 7\n1066 war 3\nsun moon 2\ncup mug 1", [["1984", "book", 7], ["1066", "war", 3], ["sun", "moon", 2], ["cup", "mug", 1]]),
        ("analogy", ": s\nman woman king queen\nboy girl son daughter", QUESTIONS),
        ("analogy", "type,word1,word2,word3,target\ns,man,woman,king,queen\ns,boy,girl,son,daughter", QUESTIONS),
        ("analogy", "target,c,b,a,section\nqueen,king,woman,man,s\ndaughter,son,girl,boy,s", QUESTIONS),
        ("choice", "c,b,a,answer,word,note\nslow,large,wet,B,big,ok\nsick,tall,red,C,ill,ok", CHOICES),
        ("analogy", ": s\nman\twoman\nking\tqueen/empress", [QUESTIONS[0], ["s", "king", "queen", "man", "woman"]]),
        ("choice", "word,a,b,c,answer\nbig,wet,large,slow,large\nill,red,tall,sick,sick", CHOICES),
        ("choice", "word,a,b,c,answer\nbig,wet,large,slow,B\nill,red,tall,sick,C", CHOICES),
        ("choice", "word,a,b,c,answer\nbig,wet,large,slow,2\nill,red,tall,sick,3", CHOICES),
        ("choice", "big wet large slow large\nill red tall sick sick", CHOICES),
        ("choice", "question\tanswer\tchoices\nbig\tlarge\twet|large|slow\nill\tsick\tred|tall|sick", CHOICES),
        ("categories", "cat animal\ndog Animal\ntea drink\nwine drink", NOUNS),
        ("categories", "Wort;Klasse\n" + "cat;animal\ndog;animal\ntea;drink\nwine;drink\n" * 2, NOUNS * 2),
        ("categories", ",category,word\n0,animal,cat\n1,animal,dog\n2,drink,tea\n3,drink,wine", NOUNS),
        ("categories", ": animal\ncat\ndog\n: drink\ntea\nwine", NOUNS),
        ("preference", "head\trelation\tdependent\tscore\neat\tdobj\tbread\t7\neat\tnsubj\tdog\t6.5", VERBS),
        ("preference", "eat bread patient 7\neat dog agent 6.5", VERBS),
        ("preference", "noun,verb,role,rating\nbread,eat,OBJ,7\ndog,eat,SUBJ,6.5", VERBS),
    ],
)  # fmt: skip
def test_layouts(kind, text, expected):
    for named, encoding in (kind, "utf-8-sig"), (None, "utf-16"):
        test = read(text, named, encoding=encoding)
        assert (test.kind, test.items.to_numpy().tolist()) == (kind, expected)


@pytest.mark.parametrize(
    ("text", "keyword", "offered", "expected"),
    [
        ("café\tnull\t1\t7.5\nsun\tmoon\t4\t3\ncup\tmug\t8\t9.25", "column", 2, "column 4"),
        ("w1,w2,score1,score2\ncafé,null,1,7.5\nsun,moon,4,3\ncup,mug,8,9.25", "column", 2, "score2"),
        ("x café null 7.5\ny sun moon 3\nz cup mug 9.25", "words", 3, ("column 2", "column 3")),
    ],
)  # fmt: skip
def test_unclear_columns_are_asked_about(text, keyword, offered, expected):
    with pytest.raises(Unclear) as caught:
        read(text)
    choices = caught.value.choices[keyword]
    assert len(choices) == offered and expected in choices and caught.value.rows
    assert parse("set", text.encode(), **{keyword: expected}).items.to_numpy().tolist() == PAIRS


def test_without_an_answer_the_first_choice_is_right():
    test = read("big | large | wet | slow\nill | sick | red | tall", "choice")
    assert test.items.to_numpy().tolist() == CHOICES
    assert "first choice" in test.notes[0]


def test_another_column_of_categories():
    text = "word,category,broad\ncat,pet,alive\ndog,pet,alive\noak,tree,alive\ncup,tool,made"
    assert read(text).columns == ["category", "broad"]
    assert read(text, column="broad").items["category"].tolist() == ["alive"] * 3 + ["made"]


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        ("similarity", "", "no rows"),
        ("similarity", "a,b,1\nc,d,2\ne,f,high\ng,h,3", "line 3, “high”"),
        ("similarity", "a,b,1\nc,,2\ne,,3\ng,h,4", "Line 2 has an empty cell"),
        ("similarity", "sun,moon,7,35\ncup,mug,8,5\ncat,dog,6,1", "7.35, not 7,35"),
        ("similarity", "cat animal\ndog animal", "No column holds ratings"),
        ("analogy", ": s\nman woman king queen\nboy girl son\nhe she his her\na b c", "Line 3"),
        ("preference", "eat bread 7\neat dog 2", "subject or object"),
        ("choice", "word,a,b,answer\nbig,wet,large,1\nill,sick,red,0", "count from 0"),
        ("categories", "pos\tthis is a very fine film indeed\n" * 3, "sentences"),
        (None, "big large wet slow\nill sick red tall", "analogies or multiple choice"),
    ],
)
def test_problems_are_named(kind, text, message):
    with pytest.raises(InputError, match=message):
        read(text, kind)


def test_too_many_items_are_refused():
    with pytest.raises(InputError, match="over the limit"):
        read("\n".join(f"a{i} b{i}" for i in range(500)), "analogy")


CELLS = st.sampled_from(["", "a", "cat", "1", "2.5", "obj", ": s", "#", "word", "answer", "x y"])


@given(
    st.lists(st.lists(CELLS, max_size=6), max_size=6),
    st.sampled_from(",\t "),
    st.sampled_from([None, *KINDS]),
)
def test_any_table_gives_items_or_a_message(rows, separator, kind):
    with contextlib.suppress(InputError):
        assert len(read("\n".join(map(separator.join, rows)), kind).items)
