from pathlib import Path

import pytest

import semantics
from server import archive, filters, memory, originals, word_lists
from server.report.outline import Report
from server.workspace import Workspace, open_workspace

TABLE = "year,age group,text\n" + "".join(
    f"{1970 + i},{'young' if i % 2 else 'old'},The alien and the refugee came in ship{i}.\n"
    for i in range(20)
)
WHERE = ["year>=1980", "age group=young"]


@pytest.fixture
def student(visitor):
    Path("t.csv").write_text(TABLE)
    stored = originals.store(visitor.workspace, [semantics.File("t.csv", TABLE.encode())])
    (key,) = originals.keep(None, [stored], visitor.workspace, semantics.read_corpus("t.csv"))
    visitor.workspace.active_corpus = key
    return visitor


def text(visitor):
    return visitor.workspace.corpus(visitor.address["corpus"])


def test_a_filter_is_obeyed_named_and_in_the_code_and_the_report(student):
    student.open("corpus", view="Concordance", word="alien", where=WHERE)
    assert student.result.table["year"].tolist() == [1981, 1983, 1985, 1987, 1989]
    assert "(year from 1980; age group is young)" in student.text and student.check_code() == 1
    student.click("Add to report")
    report = Report.open(student.workspace.files)
    entry = report.view(report.items[0])
    assert "by a filter: year from 1980; age group is young" in entry.methods[0]
    assert "where=year" in entry.link and entry.needs[0][0] == student.address["corpus"]

    selection = student.at.session_state["_selection"]
    student.open("groups", view="Trends", word="alien")
    assert student.result.table["count"].sum() == 20
    student.at.session_state["_selection"] = selection  # as if the tab had come from there
    student.run()
    assert student.result.table["count"].sum() == 5 and student.address["where"] == WHERE
    assert student.check_code() == 1


def test_a_filter_that_leaves_nothing_can_be_removed(student):
    student.open("corpus", view="Concordance", word="alien", where=["year>=2000", "sex=f"])
    assert "Make it wider" in student.text and "no column for “sex=f”" in student.text
    student.at.session_state["filter"] = True
    student.run()
    student.at.session_state["filter"] = True
    student.click("Use all documents")
    assert len(student.result.table) == 20 and "where" not in student.address


def test_changes_act_on_the_whole_text(student):
    student.open("corpus", view="Documents", where=WHERE)
    assert len(student.result.table) == 20
    student.open("corpus", view="Prepare", where=WHERE, lowercase="false")
    student.click("Apply")
    assert len(text(student).metadata) == 20 and "The" in text(student).words
    assert student.address["where"] == WHERE

    student.open("corpus", view="Tokens", where=WHERE, add="Files", append="true")
    more = b"year,age group,text\n1960,old,One more ship came.\n1961,old,And then another one.\n"
    student.at.file_uploader[0].set_value([("u.csv", more, "text/plain")])
    student.run()
    assert len(text(student).metadata) == 22

    part = filters.filtered(text(student), WHERE)
    key = originals.save_edits(student.workspace, part, {part.metadata["name"][0]: {"theme": "x"}})
    assert student.workspace.corpus(key).metadata["theme"].eq("x").tolist().count(False) == 21
    assert [entry.key for entry in student.workspace.corpora() if not entry.shared] == [key]

    student.open("corpus", view="Tokens", corpus=key, where=WHERE)
    student.click("Yes, delete it")
    assert not student.workspace.find(key, "corpus")


def test_a_model_of_a_filter_quotes_its_text_after_a_restart(student):
    student.open("models", where=WHERE, method="counts")
    student.click("Build ")
    for entry in [*student.workspace.models(), *student.workspace.corpora()]:
        if not entry.shared:
            memory.forget(entry)
    again = Workspace(student.workspace.path, persistent=False)
    corpus = again.model(again.active_model).corpus
    assert len(semantics.concordance(corpus, "alien")) == 5 and "ship0" not in corpus
    assert len(again.corpus(again.active_corpus).metadata) == 20


def test_a_list_is_saved_grown_and_written_out_in_any_box(student):
    def click(label, name):
        student.at.session_state["lists-word"] = True
        student.run()
        student.at.session_state["lists-word"] = True
        student.at.text_input(key=f"list-name-{name}").set_value("them")
        student.click(label)

    student.open("groups", word="alien, migrant*")
    click("Save list", "")
    assert student.result.table["count"].sum() == 20 and "left out: migrant*" in student.text
    click("+ refugee", "them")
    assert word_lists.saved(student.workspace.files) == {"them": "alien, migrant*, refugee"}
    assert student.result.table["count"].sum() == 40 and student.check_code() == 1

    student.open("neighbors")
    student.at.text_input(key="word").set_value("{Them}")
    student.run()
    assert student.address["word"] == "{them: alien, migrant*, refugee}"
    assert "alien, migrant*, refugee" in student.result.code and student.check_code() == 1


def test_lists_travel_in_the_workspace_file_and_none_is_lost():
    home, school = open_workspace(None), open_workspace(None)
    word_lists.save(home.files, "them", "alien")
    word_lists.save(school.files, "them", "refugee")
    for _ in range(2):
        upload = school.files.put(archive.UPLOAD, "work", archive.pack(home))
        archive.keep(upload, school, archive.unpack(semantics.File("work", upload.read())))
    assert word_lists.saved(school.files) == {"them": "refugee", "Other them": "alien"}
    assert word_lists.expanded(school.files, "{Other them}, {x}") == "{Other them: alien}, {x}"
