"""Every view on every kind of Space gives a result or a next step, and code that agrees."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest

import semantics
from app import PAGES

NOUNS = {"eat": "bread rice cake soup", "drive": "car bus van tram", "feed": "cat dog cow hen"}
CLAUSES = [
    (subject, verb, noun)
    for subject in ("man", "woman", "child", "farmer")
    for verb, nouns in NOUNS.items()
    for noun in nouns.split()
]
FILES = {
    "table.csv": "year,topic,text\n"
    + "".join(
        f"{1900 + i},{verb},The {subject} will {verb} the {noun} in 1984. We {verb} it daily.\n"
        for i, (subject, verb, noun) in enumerate(CLAUSES)
    ),
    "parsed.conllu": "".join(
        f"1\t{subject}\t{subject}\tNOUN\t_\t_\t2\tnsubj\t_\t_\n"
        f"2\t{verb}s\t{verb}\tVERB\t_\t_\t0\troot\t_\t_\n"
        f"3\t{noun}\t{noun}\tNOUN\t_\t_\t2\tobj\t_\t_\n\n"
        for subject, verb, noun in CLAUSES
    ),
    "chinese.txt": "".join(
        f"{who}喜欢{verb}{noun}。\n"
        for who in ("老师", "学生", "医生", "我们")
        for verb, nouns in {"学习": "数学 历史 音乐", "购买": "苹果 面包 牛奶"}.items()
        for noun in nouns.split()
    ),
}
ODD_WORDS = ["<b>", "*x*", "=1+1", "1984", "![a](http://a.test)", "New York", "null", "a'\"b"]


def corpus(name):
    return semantics.read_corpus(semantics.File(name, FILES[name].encode()))


def imported():
    words = ODD_WORDS + [f"word{i}" for i in range(40)]
    vectors = np.random.default_rng(0).normal(size=(len(words), 8)).astype(np.float32)
    return semantics.Space(words, vectors, name="*Imported* <b>")


KINDS = {
    "sparse": lambda: semantics.build(corpus("table.csv"), "ppmi"),
    "dense": lambda: semantics.build(corpus("table.csv"), "skipgram"),
    "imported": imported,
    "dependency": lambda: semantics.build(corpus("parsed.conllu"), "ppmi", contexts="verbs"),
    "four-sentence": lambda: semantics.build(semantics.sample_corpus("pets"), "svd"),
    "chinese": lambda: semantics.build(corpus("chinese.txt"), "svd"),
    "ready-made": lambda: None,
}
CHECKED = set()


@cache
def space_of(kind):
    return KINDS[kind]()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("page", [name for group in PAGES.values() for name in group])
def test_every_view(visitor, page, kind):
    for name, text in FILES.items():
        Path(name).write_text(text, "utf-8")
    if space := space_of(kind):
        visitor.use(space)
    at = visitor.open(page)
    tabs = [group for group in at.get("button_group") if group.key == "view"]
    for number, view in enumerate(tabs[0].options if tabs else [None]):
        at = visitor.open(page, view=view) if number else at
        assert view is None or at.session_state["view"] == view
        assert "Something went wrong" not in visitor.text, view
        next_step = at.info or at.warning or at.button or at.get("file_uploader")
        assert visitor.shared or next_step, view
        if kind == "ready-made":
            assert not at.warning and not at.error, view
        codes = tuple(code or "" for _, code in visitor.shared)
        if codes not in CHECKED:  # views that use neither model nor corpus repeat their code
            visitor.check_code()
            CHECKED.add(codes)
