"""A report keeps what was shown, and its two files hold it as text."""

import ast
import base64
import errno
import html
import io
import json
import os
import re
import zipfile

import docx
import pandas as pd
import pytest
from PIL import Image

import semantics
from pages.ui.menu import TITLES
from server import archive, snippets
from server.large_files import exported
from server.report import export, sources, views
from server.report.outline import DIVIDER, Report
from server.report.views import View
from server.report.word import to_word
from server.report.worksheets import offered, read_worksheet
from server.workspace import open_workspace

ODD = "</script><img src=x onerror=alert(1)> $a$ [x](http://a.test) \\(b\\)\n\n# no heading"
SHEET = b"""# Pets

Read this first.

1. What is near [cat](/neighbors?word=cat)? ![x](http://a.test/x.png) See [this](http://a.test/b).
   - and why?
2. And `/analogies`, or <b>[this](http://lab.test:8501/map?model=plays)</b>?
"""


def kept(visitor):
    return Report.open(visitor.workspace.files)


def run_notebook(visitor, *tables):
    """Its cells, beside the files that come with it, must give the views' tables."""
    report = kept(visitor)
    entries = [report.view(item) for item in report.items]
    needs = [need for view in entries for need in view.needs]
    notebook = export.to_notebook(report, visitor.workspace)
    packed = sources.with_files(notebook, needs, visitor.workspace)
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        archive.extractall()
        cells = json.loads(archive.read("report.ipynb"))["cells"]
    codes = [cell["source"] for cell in cells if cell["cell_type"] == "code"]
    for code, table in zip(codes, tables, strict=True):
        *steps, last = ast.parse(code).body
        exec(compile(ast.Module(steps, []), "cell", "exec"), names := {})
        pd.testing.assert_frame_equal(eval(ast.unparse(last), names), table, check_dtype=False)


def test_an_entry_outlives_its_model_and_its_notebook_runs(visitor, dense_space):
    space = visitor.use(dense_space)
    for word in ("cat", "tea"):
        visitor.open("neighbors", word=word)
        visitor.click("Add to report")
    report = kept(visitor)
    entries = [report.view(item) for item in report.items]
    pd.testing.assert_frame_equal(entries[1].rows, space.neighbors("tea"), check_dtype=False)
    assert "word=tea" in entries[1].link and entries[1].recipes[space.name]["method"] == "svd"

    run_notebook(visitor, space.neighbors("cat"), space.neighbors("tea"))

    before = export.to_html(report)
    visitor.workspace.delete(space.key)
    assert export.to_html(kept(visitor)) == before
    visitor.open("report")
    assert "no longer have" in visitor.text
    assert f"“Planted” ({len(space.corpus.ids):,} words) by the method SVD" in visitor.text
    assert "dimensions 6" in visitor.text and "lowercase on" in visitor.text


@pytest.mark.parametrize("files", [2, 12])
def test_the_notebook_comes_with_the_uploaded_text(visitor, files):
    texts = [
        (f"{i}.txt", b"Cats chase mice. Dogs chase cats. " * (i + 1), "") for i in range(files)
    ]
    visitor.open("corpus", add="Files").file_uploader[0].set_value(texts)
    visitor.run()
    visitor.open("corpus", view="Concordance", word="mice")
    visitor.click("Add to report")
    run_notebook(visitor, visitor.result.table)


def test_notes_order_and_removal(visitor):
    for word in ("cat", "tea"):
        visitor.open("neighbors", word=word)
        visitor.click("Add to report")
    first, second = kept(visitor).items
    at = visitor.open("report")
    at.text_area(key=f"note-{second.id}").set_value(ODD)
    at.text_input(key="report-author").set_value(ODD[:30])
    visitor.click("Down")
    assert [(i.id, i.note) for i in kept(visitor).items] == [(second.id, ODD), (first.id, "")]

    page = export.to_html(kept(visitor))
    assert html.escape(ODD) in page and "<img src=x" not in page
    for cell in json.loads(export.to_notebook(kept(visitor), visitor.workspace))["cells"]:
        assert cell["cell_type"] == "code" or not re.search(r"<img|[$\\\n]", cell["source"])
    visitor.click("Remove it")
    assert [item.id for item in kept(visitor).items] == [first.id]


@pytest.mark.parametrize("data", [SHEET, SHEET.decode().replace("\n", "\r\n").encode("utf-16")])
def test_a_worksheet_gives_text_and_links_within_the_app(data):
    title, (first, second) = read_worksheet("a.md", data)
    assert title == "Pets"
    assert (
        first.text
        == "Read this first.\nWhat is near cat? x See this (http://a.test/b).\n- and why?"
    )
    assert first.links == [("cat", "/neighbors?word=cat")]
    assert [address for _, address in second.links] == ["/analogies", "/map?model=plays"]
    assert read_worksheet("a.md", b"1. [a](/__init__)").questions[0].links == []
    with pytest.raises(semantics.InputError, match="no questions"):
        read_worksheet("a.md", b"# Only a title")


def test_a_worksheet_is_shown_as_written(visitor):
    sheet = """# Sums

4. Is 2*3*4 *really* 24? See http://lab.test/svd?rank=3, not http://a.test/wiki/cosine.
   1. Why?
   2. Why not?
5. Fill in:

   | word | count |
   |---|---|
   | <cat> | |

   (a) one
   (b) two
"""
    kept(visitor).begin(read_worksheet("a.md", sheet.encode()))
    first, second = kept(visitor).items
    assert first.title.startswith("Is 2*3*4 really 24?")
    assert first.title.endswith("\n1. Why?\n2. Why not?")
    assert [address for _, address in first.links] == ["/svd?rank=3"]
    assert (first.number, second.number) == (4, 5)
    shown = export.question(second)
    assert "<td>&lt;cat&gt;</td><td></td>" in shown and "(a) one\n(b) two" in shown


def test_worksheets_keep_their_titles_and_numbers(visitor):
    for title in ("Pets", "Tea"):
        kept(visitor).begin(read_worksheet("a.md", f"# {title}\n1. a\n1. b\n1. c".encode()))
    kept(visitor).remove(kept(visitor).items[1])
    headings = re.findall(r"<h\d[^>]*>(?:Question )?(.*?)<", export.to_html(kept(visitor)))
    assert headings == ["Report", "Pets", "1", "3", "Tea", "1", "2", "3"]


def test_a_table_is_readable_and_fits_on_paper():
    rows = pd.DataFrame({"my_id": [12345], "p_corrected": [0.00002], "per_text": [3982.0]})
    rows = rows.assign(year=1984, is_new=True, near=[["a", "b"]], far=[[]])
    plain = views.readable(rows, {"p_corrected": "corrected p"}, {"my_id"})
    page = views.table_html(View("/", table=views.table_json(plain)).rows)
    assert re.findall("<t[hd]>(.*?)<", page) == [
        *("my_id", "corrected p", "per text", "year", "is new", "near", "far"),
        *("12345", "0.00002", "3,982", "1984", "yes", "a, b", ""),
    ]
    wide = views.table_html(pd.DataFrame({f"column {i}": [i] for i in range(24)}))
    assert wide.count("<table>") == wide.count("column 0<") == 4
    assert all(wide.count(f"column {i}<") == 1 for i in range(1, 24))


def test_an_entry_of_an_earlier_release_keeps_its_chart(visitor):
    figure = json.dumps({"data": [{"type": "bar", "x": ["</script>"], "y": [3]}], "layout": {}})
    old = {"link": "/map", "sources": [], "methods": [], "recipes": {}, "code": "1", "needs": []}
    old |= {"table": '{"columns": ["word"], "data": [["cat"]]}', "figure": figure}
    item = kept(visitor).add("Old", View("/"))
    visitor.workspace.files.put("report", item.id, json.dumps(old).encode())
    at = visitor.open("report")
    assert at.get("plotly_chart") and at.dataframe and not at.warning
    page = export.to_html(kept(visitor))
    assert "plotly.js v" in page and '"x": ["\\u003c/script>"]' in page and "<td>cat<" in page
    assert "vnd.plotly" in export.to_notebook(kept(visitor), visitor.workspace)


@pytest.mark.parametrize("picture", ["http://a.test/x.png", "data:image/svg+xml;base64,AAAA"])
def test_a_picture_from_another_persons_file_is_only_an_image(visitor, picture):
    item = kept(visitor).add("Theirs", View("/"))
    data = json.dumps({"link": "/", "picture": picture})
    visitor.workspace.files.put("report", item.id, data.encode())
    assert picture not in export.to_html(kept(visitor))


def test_built_in_worksheets_link_to_pages():
    pages = {f"/{name}" for name in TITLES}
    assert len(offered()) == 3
    for path in offered().values():
        for question in read_worksheet(path.name, path.read_bytes()).questions:
            assert question.links and {a.partition("?")[0] for _, a in question.links} <= pages


def test_answers_and_views_fill_the_report_in_order(visitor):
    for _ in range(2):
        first = kept(visitor).begin(read_worksheet("a.md", SHEET))
    at = visitor.open("neighbors", word="cat")
    assert "question 1 of 2" in visitor.text
    at.text_area(key=f"note-{first.id}").set_value("Dogs.")
    visitor.click("Add to report")
    items = [(item.question, item.note) for item in kept(visitor).items]
    assert items == [(True, "Dogs."), (False, ""), (True, "")]


def test_what_was_typed_stays_in_its_box_on_a_full_disk(visitor, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    key = f"note-{kept(visitor).begin(read_worksheet('a.md', SHEET)).id}"
    at = visitor.open("report")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        at.text_area(key=key).set_value("Dogs.")
        visitor.run()
        visitor.click("Try saving again")
    assert at.text_area(key=key).value == "Dogs." and "disk is full" in visitor.text
    visitor.click("Try saving again")
    assert kept(visitor).items[0].note == "Dogs." and not at.warning


def test_a_stale_tab_shows_both_answers_and_can_then_rewrite_them(visitor):
    first = kept(visitor).begin(read_worksheet("a.md", SHEET))
    at, key = visitor.open("report"), f"note-{first.id}"
    kept(visitor).write(first, "Newer.", "")
    at.text_area(key=key).set_value("Older.")
    assert visitor.run().text_area(key=key).value == f"Newer.{DIVIDER}Older."
    at.text_area(key=key).set_value("Final.")
    visitor.run()
    assert kept(visitor).items[0].note == "Final."


def test_a_rejected_workspace_file_can_be_deleted(visitor):
    at = visitor.open("report", view="All my work")
    at.file_uploader[0].set_value(("mine" + archive.SUFFIX, b"text", "application/zip"))
    visitor.run()
    assert "not a whole workspace file" in visitor.text
    visitor.click("Delete this file")
    assert visitor.workspace.files.list(archive.UPLOAD) == []
    assert "was merged" not in visitor.text


def test_work_from_another_browser_joins_this_one(visitor, dense_space):
    visitor.use(dense_space)
    visitor.open("neighbors", word="cat")
    visitor.click("Add to report")
    packed = archive.pack(visitor.workspace)

    visitor.workspace = open_workspace(None)
    visitor.open("neighbors", word="tea")
    visitor.click("Add to report")
    at = visitor.open("report", view="All my work")
    at.file_uploader[0].set_value(("my-work" + archive.SUFFIX, packed, "application/zip"))
    visitor.run()
    report = kept(visitor)
    entries = [report.view(item) for item in report.items]
    assert [view.link.partition("word=")[2][:3] for view in entries] == ["tea", "cat"]
    assert entries[1].needs and not sources.missing(entries[1].needs, visitor.workspace)


def test_damage_costs_one_entry_or_the_notes(visitor):
    for word in ("cat", "tea"):
        visitor.open("neighbors", word=word)
        visitor.click("Add to report")
    first, second = kept(visitor).items
    files = visitor.workspace.files
    view = json.loads(files.get("report", first.id).read())
    files.put("report", first.id, json.dumps(view | {"needs": [["only one"]]}).encode())
    files.put("report", "outline", b"[1")
    assert {item.id for item in kept(visitor).items} == {first.id, second.id}
    at = visitor.open("report")
    assert ["damaged" in warning.value for warning in at.warning] == [True]
    assert len(at.dataframe) == 1
    for label in ("HTML", "Notebook"):
        visitor.click(label)
        [file] = visitor.files.values()
        assert "This entry is damaged" in file and "<strong>tea</strong>" in file


def upload(visitor, name, text):
    visitor.open("corpus", add="Files").file_uploader[0].upload(name, text.encode())
    visitor.run()
    return visitor.workspace.corpus(visitor.workspace.active_corpus)


def test_two_texts_with_one_file_name_each_keep_their_own_cell(visitor):
    tables = []
    for text in ("Cats purr. Cats nap all day.", "Dogs bark. Dogs dig holes in the yard."):
        visitor.open("corpus", corpus=upload(visitor, "essay.txt", text).key, view="Top words")
        visitor.click("Add to report")
        tables.append(visitor.result.table)
    run_notebook(visitor, *tables)


def test_no_download_holds_a_column_that_it_does_not_show(visitor, planted):
    rows = [f"person {i},zqx{i}@example.org,{planted.text(i)}" for i in range(60)]
    corpus = upload(visitor, "survey.csv", "\n".join(["name,mail,text", *rows]))
    space = semantics.build(corpus, "svd", dimensions=6)
    space.recipe["corpus"]["source"] = corpus.source  # as version 2.0.0 wrote it
    key = visitor.use(space).key
    for page, view in [("neighbors", "Nearest"), ("map", "Atlas"), ("documents", "Heat map")]:
        visitor.open(page, view=view)
        visitor.click("Add to report")
    old = View("/map", [], [], {"old": space.recipe}, None, [], None, None)
    item = kept(visitor).add("From version 2.0.0", old)
    report, workspace = kept(visitor), visitor.workspace
    assert len(report.items) == 4 and b"zqx" in workspace.files.get("report", item.id).read()
    assert "zqx0" not in export.to_html(report) + export.to_notebook(report, workspace)
    assert b"zqx" not in exported(workspace, key, "model", with_text=False)
    assert b"zqx" in exported(workspace, key, "model", with_text=True)

    workspace.files.delete("report")
    workspace.delete(corpus.key)
    assert b"zqx" not in archive.pack(workspace)


def test_a_workspace_file_dropped_on_corpus_is_sent_to_the_report(visitor):
    data = archive.pack(visitor.workspace)
    visitor.open("corpus", add="Files").file_uploader[0].upload(f"work{archive.SUFFIX}", data)
    visitor.run()
    assert "Open it under Report > All my work" in visitor.text
    assert not visitor.workspace.files.list()


def test_an_edited_title_and_caption_reach_every_file_and_another_browser(visitor, dense_space):
    visitor.use(dense_space)
    visitor.open("neighbors", word="tea")
    visitor.click("Add to report")
    (item,), other = kept(visitor).items, open_workspace(None)

    def carry():
        packed = semantics.File("work", archive.pack(visitor.workspace))
        archive.keep(other.files.put(archive.UPLOAD, *packed), other, archive.unpack(packed))

    carry()
    at = visitor.open("report")
    at.text_input(key=f"heading-{item.id}").set_value("Drinks <b>")
    at.text_input(key=f"caption-{item.id}").set_value("Figure 1. Near tea")
    visitor.run()
    carry()
    report = Report.open(other.files)
    for text in export.to_html(report), export.to_notebook(report, other):
        assert "Drinks &lt;b&gt;" in text and "Figure 1. Near tea" in text
        assert "Neighbors of tea</h3>" not in text


def test_the_methods_name_the_preparing_and_the_page_leaves_out_typed_cells(visitor):
    file = semantics.File("a.csv", b"name,text\nZqx,Page 1\nBob,The tea was good. So was cake.")
    options = {"drop_lines": ["Page #"], "edits": {"Zqx": {"theme": "x"}}, "header": True}
    corpus = semantics.read_corpus(file, **options)
    view = View("/corpus", methods=sources.paragraphs([corpus]), code=snippets.open_corpus(corpus))
    kept(visitor).add("Words", view)
    page = export.to_html(kept(visitor))
    assert "prepared with drop lines like (1)" in page and "edits=..." in page
    assert "Zqx" in view.code and "Zqx" not in page


def test_the_word_file_has_the_text_pictures_and_whole_tables(visitor):
    Image.new("RGB", (30, 90), "red").save(png := io.BytesIO(), "png")
    picture = "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()
    table = views.table_json(pd.DataFrame({"word": ["<i>"] * 40, "count": range(3_982, 4_022)}))
    report, quoted = kept(visitor), [("In *Alice*", "the **queen** said")]
    view = View("/map", table=table, picture=picture, finding="It is **near** her.", code="x = 1")
    view.quotations = quoted
    report.write(report.add("Queen\v", view), "My\nnote", "")
    report.add("Damaged", View("/map", picture="data:image/png;base64,AAAA"))

    document = docx.Document(io.BytesIO(to_word(export.for_word(report))))
    texts = [paragraph.text for paragraph in document.paragraphs]
    assert {"Queen ", "It is near her.", "the queen said", "My\nnote"} <= set(texts)
    assert "This picture is damaged, and is left out." in texts and "x = 1" not in texts
    finding = document.paragraphs[texts.index("It is near her.")]
    assert [run.text for run in finding.runs if run.bold] == ["near"]
    (shape,), (cells,) = document.inline_shapes, document.tables
    assert shape.height.inches == 5 and shape.width.inches == pytest.approx(5 / 3, abs=0.01)
    assert len(cells.rows) == 41 and [c.text for c in cells.rows[1].cells] == ["<i>", "3,982"]
