"""Every view on every kind of Space gives a result and code that agrees, or its reason why not."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest

import semantics
from app import PAGES
from server.workspace import open_workspace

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
SMALL = set(KINDS) - {"ready-made"}
FOREIGN = {"imported", "chinese"}
# Views that are forms, and a control that each must show.
FORMS = {
    ("models", "Build"): "Build SVD",
    ("models", "Import"): "File",
    ("models", "Pretrained"): "Download MiniLM",
    ("report", "My report"): "Choose a worksheet",
    ("report", "Worksheets"): "Start",
    ("report", "All my work"): "Download all my work",
    ("compare", "Count or predict?"): "Build and score",
    ("compare", "Sweep"): "Build and score",
}
# Every other view must give a result, but for these kinds of model, where it must say why not.
REFUSALS = {
    ("models", "Unusual uses"): {
        "is for the language": {"chinese"},
        "No content word": {"four-sentence"},
    },
    ("neighbors", "Why similar?"): {"came without its text": {"imported"}},
    ("neighbors", "Nearby or alike"): {"came without its text": {"imported"}},
    ("clusters", "Verbs"): {"too few English nouns": {*FOREIGN, "four-sentence"}},
    ("clusters", "Senses"): {
        "has the same context": {"dependency"},
        "too few of the words": {"imported"},
    },
    ("bias", None): {"no word that the model knows": SMALL},
    **{
        ("evaluate", view): {"Too few items for a score": SMALL}
        for view in ("Similarity", "Analogies", "Multiple choice", "Categories", "Verb preferences")
    },
    ("evaluate", "Prediction"): {
        "no label or grade": {"dependency", "four-sentence", "chinese"},
    },
    ("compare", "Overlap"): {"in common": FOREIGN},
    ("compare", "Maps"): {"in common": FOREIGN},
    ("compare", "Translate"): {"in common": FOREIGN},
    ("compare", "Stability"): {"built again from": {"dependency", "imported", "ready-made"}},
    ("compare", "Count or predict?"): {"tests are in English": {"chinese"}},
    ("compare", "Sweep"): {"tests are in English": {"chinese"}},
}


@cache
def space_of(kind):
    return KINDS[kind]()


def check(visitor, page, view, kind):
    at, case = visitor.at, f"{view} on {kind}: {visitor.text}"
    assert view is None or at.session_state["view"] == view, case
    assert "Something went wrong" not in visitor.text, case
    refusals = REFUSALS.get((page, view), {})
    if reason := next((reason for reason, kinds in refusals.items() if kind in kinds), None):
        assert reason in visitor.text and not visitor.shared, case
    elif control := FORMS.get((page, view)):
        shown = [*at.button, *at.download_button, *at.file_uploader]
        assert any(control in each.label for each in shown) and not at.warning, case
    else:
        assert visitor.shared and all(visitor.titles), case
        assert kind != "ready-made" or not (at.warning or at.error), case


@pytest.mark.parametrize("page", [name for group in PAGES.values() for name in group])
def test_every_view(visitor, page):
    """The first kind shows what a view draws on. It is not opened twice for the same of that."""
    for name, text in FILES.items():
        Path(name).write_text(text, "utf-8")
    views, draws_on, seen, codes_run = None, {}, set(), set()
    for kind in KINDS:
        visitor.workspace = open_workspace(None)
        space = space_of(kind) and visitor.use(space_of(kind))
        text = space and (space.corpus or corpus("table.csv"))  # or else the large samples
        visitor.workspace.active_corpus = text and visitor.workspace.add_corpus(text)
        inputs = {"Space": kind, "Corpus": text and text.name}
        views = views or visitor.open(page).session_state["_frame"].views or [None]
        for view in views:
            if (view, *map(inputs.get, draws_on.get(view, inputs))) in seen:
                continue
            shown = visitor.open(page, **{"view": view} if view else {}).session_state["_frame"]
            check(visitor, page, view, kind)
            draws_on.setdefault(view, sorted(drawn_on(shown, space) & inputs.keys()))
            seen.add((view, *map(inputs.get, draws_on[view])))
            if (codes := tuple(code for _, code in visitor.shared)) not in codes_run:
                visitor.check_code()
                codes_run.add(codes)


def drawn_on(shown, space):
    """The types of the visitor's own things that a run used. A model brings its text along."""
    own = (space.key, space.corpus.key) if space and space.corpus else ()
    used = {type(thing).__name__ for key, thing in shown.used.items() if key in own}
    return used | ({"Space"} if shown.picks_model else set())
