"""A class's reports are read back, and give a sheet of students by questions."""

import base64
import csv
import io
import json
import zipfile
from pathlib import Path

import docx
import pytest
from PIL import Image

from pages.ui import state
from semantics import limits
from semantics.files.unpack import File
from server import archive
from server.report import export, hand_ins
from server.report.hand_ins import MISSING
from server.report.outline import Report
from server.report.reading import read_report
from server.report.views import View
from server.report.word import to_word
from server.report.worksheets import read_worksheet
from server.workspace import open_workspace

PETS = (
    b"# Pets\n\nRead this first.\n\n1. What is near cat?\n   - and why?\n2. And dog?\n3. And hen?"
)
FIRST = "1. Read this first. What is near cat? - and why?"
ODD = '=1+1 </div><img src=x onerror=alert(1)> $a$ \\(b\\) "é猫"\n\nQuestion 2\tend'
Image.new("RGB", (4, 4), "red").save(_png := io.BytesIO(), "PNG")
PICTURE = f"data:image/png;base64,{base64.b64encode(_png.getvalue()).decode()}"


def filled(name, *answers, sheet=PETS):
    report = Report.open(open_workspace(None).files)
    report.begin(read_worksheet("sheet.md", sheet))
    report.write("author", name, "")
    for item, answer in zip(report.items, answers, strict=False):
        report.write(item, answer, "")
    return report


def saved(report, suffix="html"):
    if suffix == "docx":
        return to_word(export.for_word(report))
    if suffix == "ipynb":
        return export.to_notebook(report, open_workspace(None)).encode()
    return export.to_html(report).encode()


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as folder:
        for name, data in files.items():
            folder.writestr(name, data)
    return packed.getvalue()


def read(files):
    store = open_workspace(None).files
    for record in hand_ins.read_files([File(*pair) for pair in files.items()]):
        store.put(*record)
    return list(hand_ins.load(store.list(hand_ins.KIND)).values())


def cells(files, title="Pets"):
    return hand_ins.sheets(read(files))[title].table().to_numpy().tolist()


@pytest.mark.parametrize("suffix", ["html", "docx", "ipynb"])
def test_every_format_gives_what_the_student_wrote(suffix):
    report = filled("Ana <b>", ODD, "", "Methods")
    view = View("/map", methods=["Built."], code="1", picture=PICTURE, finding="Ours")
    view.table, view.quotations = '{"columns": ["w"], "data": [["x"]]}', [("Lines", "a\nb")]
    item = report.add("Map", view)
    for part, text in {"heading": "Question 3", "caption": "Red", "note": "See"}.items():
        report.write(item, text, "", part)
    report.begin(read_worksheet("more.md", b"# More\n\n7. And dog?"))
    name, answers = read_report(saved(report, suffix))
    assert name == "Ana <b>"
    assert [(a.worksheet, a.number, a.paragraphs, a.pictures) for a in answers] == [
        ("Pets", 1, [ODD, "[View: Question 3]", "Red", "See"], [PICTURE]),
        ("Pets", 2, [], []),
        ("Pets", 3, ["Methods"], []),
        ("More", 7, [], []),
    ]


def test_what_was_added_in_word_or_jupyter_counts():
    report = filled("Ana", "one", "two", "three")
    document = docx.Document(io.BytesIO(saved(report, "docx")))
    document.add_heading("Later", 2)
    document.add_table(1, 1).cell(0, 0).text = "More"
    document.save(file := io.BytesIO())
    notebook = json.loads(saved(report, "ipynb"))
    notebook["cells"].append({"cell_type": "markdown", "source": ["Later\n", "More"]})
    files = {"a.docx": file.getvalue(), "b.ipynb": json.dumps(notebook, sort_keys=True).encode()}
    assert cells(files) == [["Ana", "a.docx\nb.ipynb", "", "one", "two", "three\nLater\nMore"]]


def test_moved_and_removed_questions_keep_their_columns_even_from_version_2_0():
    """There, question 2 was removed and 3 moved to the top, which renumbered them."""
    report = filled("Ana", "one", "two", "three")
    report.move(report.items[2], -2)
    report.remove(report.items[1])
    report.write("title", "Homework", "Pets")
    old = {path.name: path.read_bytes() for path in Path(__file__).with_name("hand_ins").iterdir()}
    ana, _, olga = cells(old | {"a.html": saved(report), "b.html": saved(filled("Bo"))})
    assert ana == ["Ana", "a.html", "", MISSING, "two", "three"]
    assert olga[:3] == ["Olga Old", "version2.0.html\nversion2.0.ipynb", ""]
    first = "Old answer 1\nin two lines\n[View: Neighbors of cat]\nOld note"
    assert olga[3:] == [first, MISSING, "Old answer 3\nin two lines"]


def test_no_report_hides_another():
    reports = [("Li", "x"), ("li", "x"), ("Li", "y"), ("", "z"), ("", "z")]
    rows = cells({f"{i}.html": saved(filled(*report)) for i, report in enumerate(reports)})
    twice, nameless = (
        "2 reports have this name, and their answers differ.",
        "This report has no name.",
    )
    assert [row[:4] for row in rows] == [
        ["Li", "0.html\n1.html", twice, "x"],
        ["Li", "2.html", twice, "y"],
        ["", "3.html", nameless, "z"],
        ["", "4.html", nameless, "z"],
    ]


def test_each_file_that_cannot_be_read_is_named(monkeypatch):
    monkeypatch.setattr(limits, "HAND_IN_BYTES", 50_000)
    report = filled("Ana", "one")
    picture = b'<img src="http://a.test/x.png"><img src="data:image/svg+xml;base64,AAAA">'
    bad = {
        "a.pdf": (b"%PDF-1.7", "not a report"),
        "b.png": (b"", "not a report"),
        "c.html": (b"", "not a report"),
        "d.html": (b"<h1>Essay</h1><h2>Cats</h2><p>Text", "not a report"),
        "e.docx": (saved(report, "docx")[:999], "damaged"),
        "f.ipynb": (saved(report, "ipynb")[:99], "damaged"),
        "g.zip": (b"PK\3\4", "damaged"),
        "h.html": (b" " * 50_001, "is over"),
        "i.semantics-work": (zipped({"workspace.json": "{}", "files/0": "{}"}), "not a report"),
    }
    files = {name: data for name, (data, _) in bad.items()}
    files |= {"Ana_17_/x.txt": saved(report) + picture, "__MACOSX/._x": b""}
    found = {h.file.removeprefix("all.zip/"): h for h in read({"all.zip": zipped(files)})}
    good = found.pop("Ana_17_/x.txt")
    assert good.student == "Ana" and not any(answer.pictures for answer in good.answers)
    assert found.keys() == bad.keys()
    assert all(cause in found[name].problem for name, (_, cause) in bad.items())


def test_students_are_in_alphabetical_order_whatever_their_accents():
    files = {f"{n}.html": saved(filled(name)) for n, name in enumerate(["", "Zoe", "Émile", "bo"])}
    assert [row[0] for row in cells(files)] == ["bo", "Émile", "Zoe", ""]


def test_the_data_of_a_notebook_is_passed_over_but_no_other_file():
    notebook, page = saved(filled("Ana"), "ipynb"), saved(filled("Bo"))
    files = {
        "ana.zip": zipped({"report.ipynb": notebook, "texts/1.txt": "Cats.", "m.semantics": ""}),
        "class.zip": zipped({"report.ipynb": notebook, "bo.html": page, "cy.pdf": "%PDF"}),
        "empty.zip": zipped({}),
    }
    assert {hand_in.file: hand_in.student for hand_in in read(files)} == {
        "ana.zip/report.ipynb": "Ana",
        "class.zip/report.ipynb": "Ana",
        "class.zip/bo.html": "Bo",
        "class.zip/cy.pdf": "",
        "empty.zip": "",
    }


def test_the_instructor_reads_a_question_and_downloads_the_sheet(visitor):
    other = filled("Cy", "far", sheet=b"# Other\n\n1. And dog?")
    files = {"1.html": filled("Bo", "", "bark"), "2.html": filled("@Ana", ODD), "3.html": other}
    upload = [(name, saved(report), "") for name, report in files.items()] + [("4.pdf", b"%", "")]
    for _ in range(2):
        visitor.open("report", view="Hand-ins").file_uploader[0].set_value(upload)
        visitor.run()
    at = visitor.open("report", view="Hand-ins")
    assert "Not read: 4.pdf" in visitor.text and "Answered in 1 of 2 reports" in visitor.text
    [shown] = [each.proto.body for each in at.get("html") if "<article>" in each.proto.body]
    assert "&lt;img src=x" in shown and "<img" not in shown and "bark" not in shown
    visitor.click("Download the sheet")
    text = visitor.files["Pets-answers.csv"].decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(text, newline=""))) == [
        ["Student", "File", "Remark", FIRST, "2. And dog?", "3. And hen?"],
        ["'@Ana", "2.html", "", f"'{ODD}", "", ""],
        ["Bo", "1.html", "", "", "bark", ""],
    ]
    assert not Report.open(visitor.workspace.files).items
    assert b"bark" not in archive.pack(visitor.workspace)

    visitor.open("report", view="Hand-ins", file="1.html (Bo)")
    visitor.click("Remove this file")
    assert "Answered in 1 of 1 report" in visitor.text
    visitor.click("Remove every hand-in")
    assert not visitor.workspace.files.list(hand_ins.KIND)


def test_a_file_is_named_after_its_student_and_worksheet(visitor, monkeypatch):
    report = Report.open(visitor.workspace.files)
    report.begin(read_worksheet("sheet.md", PETS))
    report.write("title", "Homework", "Pets")
    visitor.open("report")
    visitor.click("HTML")
    assert not visitor.files and "Type your name" in visitor.text
    monkeypatch.setattr(state, "signed_in", lambda: "प्रिया Rao")
    visitor.click("HTML")
    assert list(visitor.files) == ["प्रिया-Rao-Pets.html"]
    report.write("author", "Priya", "प्रिया Rao")
    visitor.click("Notebook")
    assert list(visitor.files) == ["Priya-Pets.ipynb"]
