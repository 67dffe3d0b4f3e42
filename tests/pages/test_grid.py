"""Every view on every kind of Space gives one Result, or its reason why not.

The screen, the Table download, the report's entry and the code must all agree with that Result.
"""

import io
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import semantics
from pages.ui import frame
from pages.ui.menu import TITLES
from pages.ui.result import Chart
from server.report import export
from server.report.outline import Report
from server.workspace import open_workspace

NOUNS = {"eat": "bread rice cake soup", "drive": "car bus van tram", "feed": "cat dog cow hen"}
CLAUSES = [
    (subject, verb, noun)
    for subject in ("man", "woman", "child", "farmer")
    for verb, nouns in NOUNS.items()
    for noun in nouns.split()
]
MARKER = "zqx"  # in a column of the user's own, which a report may hold only where it is shown
FILES = {
    "table.csv": "year,topic,mail,text\n"
    + "".join(
        f"{1900 + i},{verb},{MARKER}{i // 2}@example.org,"
        f"The {subject} will {verb} the {noun} in 1984. We {verb} it daily.\n"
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


def items():
    """Sentences that repeat, with other columns."""
    table = pd.read_csv(io.StringIO(FILES["table.csv"]))
    table["text"] = [f"Yes, the {noun} is *good* <b>." for _, _, noun in CLAUSES]
    table["embedding"] = np.random.default_rng(0).normal(size=(len(table), 8)).tolist()
    return semantics.read_vectors(semantics.File("items.csv", table.to_csv().encode()))


KINDS = {
    "sparse": lambda: semantics.build(corpus("table.csv"), "ppmi"),
    "dense": lambda: semantics.build(corpus("table.csv"), "skipgram"),
    "imported": imported,
    "items": items,
    "dependency": lambda: semantics.build(corpus("parsed.conllu"), "ppmi", contexts="verbs"),
    "four-sentence": lambda: semantics.build(semantics.sample_corpus("pets"), "svd"),
    "chinese": lambda: semantics.build(corpus("chinese.txt"), "svd"),
    "ready-made": lambda: None,
}
ITEM_PAGES = ("start", "map", "neighbors", "analogies", "clusters", "models")
SMALL = set(KINDS) - {"ready-made"}
FOREIGN = {"imported", "items", "chinese"}
# Views that are forms, and a control that each must show.
FORMS = {
    ("models", "Build"): "Build SVD",
    ("models", "Import"): "File",
    ("models", "Pretrained"): "Download MiniLM",
    ("report", "My report"): "Choose a worksheet",
    ("report", "Worksheets"): "Start",
    ("report", "All my work"): "Download all my work",
    ("report", "Hand-ins"): "For instructors",
    ("compare", "Count or predict?"): "Build and score",
    ("compare", "Sweep"): "Build and score",
}
# Every other view must give a result, but for these kinds of model, where it must say why not.
REFUSALS = {
    ("neighbors", "Why similar?"): {"came without its text": {"imported", "items"}},
    ("neighbors", "Nearby or alike"): {"came without its text": {"imported", "items"}},
    ("analogies", "Arithmetic"): {"is out of place": {"items"}},
    ("clusters", "Verbs"): {"too few English nouns": {*FOREIGN, "four-sentence"}},
    ("clusters", "Sense clusters"): {
        "has the same context": {"dependency"},
        "too few of the words": {"imported", "items"},
    },
    ("context", "Senses in context"): {"language that the model never saw": {"chinese"}},
    ("bias", None): {"no word that the model knows": SMALL},
    **{
        ("evaluate", view): {"Too few items for a score": SMALL}
        for view in (
            "Similarity",
            "Analogy test",
            "Multiple choice",
            "Categories",
            "Verb preferences",
        )
    },
    ("evaluate", "Spelling"): {
        "too few for a spell checker": SMALL - {"chinese"},
        "no words of three letters": {"chinese"},
    },
    ("evaluate", "Label documents"): {
        "knows none of this text": {"chinese"},
    },
    ("compare", "Overlap"): {"in common": FOREIGN},
    ("compare", "Aligned maps"): {"in common": FOREIGN},
    ("compare", "Translate"): {"in common": FOREIGN},
    ("compare", "Stability"): {"built again from": {"dependency", "imported", "ready-made"}},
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
        assert reason in visitor.text and not visitor.result, case
    elif control := FORMS.get((page, view)):
        shown = [*at.button, *at.download_button, *at.file_uploader]
        assert any(control in each.label for each in shown) and not at.warning, case
    else:
        assert visitor.result and visitor.result.title and visitor.result.finding, case
        assert kind != "ready-made" or not (at.warning or at.error), case
        check_screen(at, visitor.result, case)
        check_table(visitor.files, visitor.result, case)
        check_entry(visitor, visitor.result, case)


def check_screen(at, result, case):
    assert at.container(key="finding").markdown[0].value == result.finding.strip(), case
    for number, picture in enumerate(result.pictures):
        place = at.container(key=f"picture-{number}")
        assert place.get("plotly_chart") if isinstance(picture, Chart) else len(place), case
    if not result.pictures and result.rows is not None and len(result.rows):
        assert result.rows.shape in [table.value.shape for table in at.dataframe], case


def check_table(files, result, case):
    assert len(files) == (result.table is not None), case
    for data in files.values():
        saved = pd.read_csv(io.BytesIO(data), skip_blank_lines=False)
        assert_same_numbers(saved, result.table, case)


def check_entry(visitor, result, case):
    report = Report.open(visitor.workspace.files)
    view = report.view(report.items[-1])
    findings = "\n\n".join(part.finding for part in result.parts if part.finding)
    assert (report.items[-1].title, view.finding) == (result.title, findings), case
    assert (view.code, view.method) == (result.code, result.method), case
    assert all(caveat in view.caveats for caveat in filter(None, result.caveats)), case
    assert len(view.quotations) == sum(len(part.quotations) for part in result.parts), case
    if result.rows is not None:
        assert_same_numbers(view.rows, result.rows.head(100), case)
        assert len(view.rows) == len(result.rows) or "The first 100" in view.about_table, case
    if not any(MARKER in table.value.to_csv() for table in visitor.at.dataframe):
        files = export.to_html(report) + export.to_notebook(report, visitor.workspace)
        assert MARKER not in files, case
    visitor.workspace.files.delete("report")


def assert_same_numbers(saved, table, case):
    """A saved table may have the names of the rows as its first column."""
    assert len(saved) == len(table) and saved.shape[1] >= table.shape[1], case
    saved = saved.iloc[:, saved.shape[1] - table.shape[1] :]
    numbers = [place for place, kind in enumerate(table.dtypes) if kind.kind in "if"]
    found = saved.iloc[:, numbers].replace({"∞": np.inf, "−∞": -np.inf}).astype(float)
    np.testing.assert_allclose(
        found, table.iloc[:, numbers].astype(float), 1e-5, 1e-9, err_msg=case
    )


@pytest.mark.parametrize("page", [name for name in TITLES if name not in ("manual", "change")])
def test_every_view(visitor, page, monkeypatch):
    """The first kind shows what a view draws on. It is not opened twice for the same of that."""
    # Every run is one in which Add to report and Table were clicked, which saves two more runs.
    monkeypatch.setattr(
        frame, "pressed", {"action-report-result", "download-result-Table"}.__contains__
    )
    for name, text in FILES.items():
        Path(name).write_text(text, "utf-8")
    views, draws_on, seen, codes_run = None, {}, set(), set()
    for kind in (kind for kind in KINDS if kind != "items" or page in ITEM_PAGES):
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
            if visitor.result and visitor.result.code not in codes_run:
                visitor.check_code()
                codes_run.add(visitor.result.code)


def drawn_on(shown, space):
    """The types of the visitor's own things that a run used. A model brings its text along."""
    own = (space.key, space.corpus.key) if space and space.corpus else ()
    used = {type(thing).__name__ for key, thing in shown.used.items() if key in own}
    return used | ({"Space"} if shown.picks_model else set())
