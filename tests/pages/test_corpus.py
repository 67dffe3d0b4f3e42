import json
from pathlib import Path

import pytest

import semantics
from semantics import File, InputError, read_corpus
from server import originals

VIEWS = ["Findings", "Zipf's law", "Tokens", "Concordance", "Documents", "Prepare"]
ESSAY = ("essay.txt", "The Café sold tea.\nThe café sold cake in 1984.".encode())
TABLE = ("r.csv", b"title,stars,review\nFine tea,5,The tea was very good\nBad cake,1,It was dry\n")


def upload(visitor, *files, box=0):
    if box == 0 and any(button.label == "Add a text" for button in visitor.at.button):
        visitor.open("corpus", **visitor.address | {"add": "Files"})
    for name, data in files:
        Path(name).write_bytes(data)  # for "Show the code"
    visitor.at.file_uploader[box].set_value([(name, data, "text/plain") for name, data in files])
    return visitor.run()


def widget(elements, label):
    return next(element for element in elements if element.label == label)


def numbers(visitor):
    return [metric.value for metric in visitor.at.metric]


def names(visitor):
    return [entry.name for entry in visitor.workspace.corpora() if not entry.shared]


def stored(visitor):
    return sum(file.size > 0 for file in visitor.workspace.files.list())


@pytest.fixture
def student(visitor):
    visitor.open("corpus", view="Tokens", corpus="Pets (sample)")
    return visitor


def shown(visitor):
    return visitor.workspace.corpus(visitor.address["corpus"])


def prepare(visitor, **changes):
    visitor.open("corpus", view="Prepare", corpus=visitor.address["corpus"], **changes)
    preview = visitor.text
    assert visitor.result.title.startswith("What preparing changes") and len(visitor.result.table)
    visitor.click("Apply")
    return preview


def build(visitor):
    corpus = visitor.address["corpus"]
    space = visitor.use(semantics.build(visitor.workspace.corpus(corpus), "counts"))
    visitor.open("corpus", corpus=corpus)
    return space.key


@pytest.mark.parametrize("file", [TABLE, ("x.txt", b"word"), ("zh.txt", "我喜欢喝茶。".encode())])
def test_every_view_has_code_that_gives_its_table(student, file):
    upload(student, file)
    for view in VIEWS:
        student.open("corpus", view=view)
        assert not student.at.warning
        assert student.check_code() == 1


def test_every_choice_is_previewed_and_can_be_changed_later(student):
    upload(student, TABLE)
    assert numbers(student) == ["2", "8", "7", "English"]
    assert "words from 8 to **4**" in prepare(student, text_column="title")
    assert numbers(student)[1] == "4"
    preview = prepare(student, text_column="review", lemmas="true", replacements="tea, chai\ndry =")
    assert "After: the chai be very good" in preview
    assert shown(student).tokens(1) == ["it", "be"]
    assert student.check_code() == 1
    prepare(student, lemmas="false", language="de")
    assert numbers(student)[3] == "German"
    assert shown(student).tokens(1) == ["it", "was"]
    assert names(student) == ["r"]
    assert stored(student) == 1


def test_the_encoding_and_split_can_be_changed(student):
    upload(student, ESSAY)
    prepare(student, split="file", encoding="windows-1252")
    assert len(shown(student).metadata) == 1
    assert "cafã" in shown(student).words


def test_a_failed_upload_changes_nothing_and_waits_to_be_discarded(student):
    upload(student, ESSAY)
    before = student.workspace.active_corpus, numbers(student)
    upload(student, ("scan.png", b"\x89PNG"))
    assert "“scan.png” could not be read. It is a picture" in student.text
    student.open("corpus")
    assert before == (student.workspace.active_corpus, numbers(student))
    student.click("Discard")
    assert not student.workspace.files.list("upload")


def test_adding_a_file_keeps_the_passages(student):
    upload(student, ("book.txt", b"The river runs to the sea. " * 1000), ("broken.zip", b"PK"))
    assert "broken" in student.at.warning[0].value
    passages = len(shown(student).metadata)
    student.open("corpus", append="true")
    upload(student, ("book.txt", b"More tea."))
    assert passages > 20
    assert numbers(student)[:2] == [str(passages + 1), "6,002"]
    assert len(names(student)) == 1


def test_a_model_keeps_its_text_and_both_corpora_keep_their_files(student):
    upload(student, ESSAY)
    model = build(student)
    student.open("corpus", view="Prepare")
    student.click("Add this text's function words (English)")
    student.click("Apply")
    assert numbers(student)[1] == "7"
    assert len(student.workspace.model(model).corpus.ids) == 10
    assert stored(student) == 2


def test_a_corpus_without_its_files_can_still_be_prepared(student):
    student.workspace.active_corpus = student.workspace.add_corpus(read_corpus(File(*ESSAY)))
    student.open("corpus")
    prepare(student, lowercase="false")
    assert "Café" in shown(student).words
    assert len(names(student)) == 2


def test_a_joined_table_reaches_the_model_and_filters_the_concordance(student):
    upload(student, ("a.txt", b"Honour first. " * 30), ("b.txt", b"My honours last."))
    model = build(student)
    student.open("corpus", view="Documents")
    upload(student, ("genres.csv", b"file,genre\na,sad\nb,glad\nc,odd\n"), box=-1)
    assert "match nothing, or repeat an earlier row: “c”" in student.text
    assert student.check_code() == 1
    assert student.workspace.model(model).corpus.metadata["genre"].tolist() == ["sad", "glad"]

    student.open("corpus", view="Concordance", word="honour*")
    student.at.number_input(key="page").set_value(2)
    student.run()
    assert "31 times: honour 30, honours 1." in student.text and "uses 21 to 31" in student.text
    assert len(student.result.table) == 31
    student.open("corpus", view="Concordance", word="honour*", by="genre", group="glad")
    assert student.result.table[["word", "genre"]].to_numpy().tolist() == [["honours", "glad"]]
    assert list(student.result.summary) == ["left", "word", "right", "document"]
    assert student.check_code() == 1

    student.open("corpus", view="Documents")
    student.click("Remove genres")
    assert "genre" not in shown(student).metadata
    assert stored(student) == 1


def test_paste_once_then_rename_and_delete(visitor):
    visitor.open("corpus", add="Paste")
    visitor.at.text_area(key="pasted").set_value("the cat sat\nthe dog ran\nthe end")
    visitor.click("Read this text")
    assert "Read this text" not in visitor.text
    assert numbers(visitor)[:3] == ["3", "8", "6"]
    widget(visitor.at.text_input, "New name").set_value("Mine")
    visitor.click("Save")
    assert names(visitor) == ["Mine"]
    visitor.click("Yes, delete it")
    assert names(visitor) == []
    assert not visitor.workspace.files.list()


def test_unsaved_edits_outlast_a_reload(student):
    upload(student, ("a.txt", b"Tea is hot."), ("b.txt", b"Cake is dry."))
    corpus, unsaved = student.address["corpus"], '{"b": {"genre": "memo"}}'
    student.open("corpus", view="Documents", corpus=corpus, unsaved=unsaved)
    assert "Not saved yet: 1 cell" in student.text
    student.click("Save changes")
    assert shown(student).metadata["genre"].iloc[1] == "memo"
    assert "unsaved" not in student.address


TWO = ("a.txt", b"Tea is hot.\n\nMilk is cold."), ("b.txt", b"Cake is dry.\n\nJam is sweet.")


def typed(visitor, corpus, edits):
    visitor.open("corpus", view="Documents", corpus=corpus, unsaved=json.dumps(edits))
    visitor.click("Save changes")


def column(visitor, name):
    return shown(visitor).metadata[name].tolist()


def test_a_second_sheet_adds_to_the_first(student):
    upload(student, *TWO)
    student.open("corpus", view="Documents")
    upload(student, ("sheet.csv", b"file,genre,mark\na,sad,1\nb,glad,2\n"), box=-1)
    second = b"file,author,mark\na,Ann,\nb,Bob,5\n"
    student.at.file_uploader[-1].set_value([("sheet.csv", second, "text/plain")])
    Path("sheet (2).csv").write_bytes(second)
    student.run()
    cells = shown(student).metadata[["genre", "author", "mark"]].to_numpy().tolist()
    assert cells == [["sad", "Ann", 1], ["glad", "Bob", 5]]
    assert "replaces earlier values of “mark” (1)" in student.text
    assert student.check_code() == 1
    student.click("Remove sheet")
    assert "genre" not in shown(student).metadata and column(student, "author") == ["Ann", "Bob"]


def test_a_stale_tab_saves_only_its_own_cells(student):
    upload(student, *TWO)
    stale = shown(student)
    typed(student, stale.key, {"a": {"genre": "ode", "name": "first"}})
    typed(student, stale.key, {"b": {"genre": "memo"}})
    originals.save_edits(student.workspace, stale, {"a": {"mark": "3"}})
    student.open("corpus", view="Documents", corpus=stale.key)
    assert column(student, "genre") == ["ode", "memo"] and column(student, "mark")[0] == 3
    assert column(student, "name") == ["first", "b"] and len(names(student)) == 1
    assert student.check_code() == 1


def test_edits_stay_in_the_table_when_a_save_fails(student, monkeypatch):
    upload(student, *TWO)

    def full(size):
        raise InputError("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr(student.workspace, "check_disk", full)
        typed(student, student.address["corpus"], {"b": {"genre": "memo"}})
    assert "The disk is full." in student.text and "Not saved yet: 1 cell" in student.text
    assert student.at.dataframe[0].value["genre"].tolist() == ["", "memo"]
    student.click("Save changes")
    assert column(student, "genre") == ["", "memo"]


def test_typed_metadata_follows_the_text_into_another_split(student):
    upload(student, *TWO)
    typed(student, student.address["corpus"], {"a": {"genre": "ode"}, "b": {"genre": "memo"}})
    assert "is lost" not in prepare(student, split="paragraph", stop_words="is")
    assert column(student, "genre") == ["ode", "ode", "memo", "memo"]
    assert student.check_code() == 1
    typed(student, student.address["corpus"], {"Jam is sweet.": {"genre": "ad", "mark": "1"}})
    assert "is lost" not in prepare(student, split="line")
    assert column(student, "genre") == ["ode", "ode", "memo", "ad"]
    preview = prepare(student, split="file")
    assert "under “genre” for “Cake is dry.”, “Jam is sweet.” is lost" in preview
    assert column(student, "genre") == ["ode", ""]


def test_a_long_concordance_is_an_even_sample_and_says_so(student, monkeypatch):
    monkeypatch.setattr("pages.views.corpus.concordance.CONCORDANCE_LINES", 3)
    upload(student, ("a.txt", b"one two three four five"))
    student.open("corpus", view="Concordance", word="*")
    assert student.result.table["word"].tolist() == ["one", "three", "five"]
    assert "sample of 3 of the 5 uses" in student.text and "(3 of 5)" in student.result.title
    assert student.check_code() == 1


def test_the_concordance_offers_near_spellings(student):
    upload(student, *TWO)
    student.open("corpus", view="Concordance", word="swete")
    student.click("sweet")
    assert student.result.table["word"].tolist() == ["sweet"]


def test_quotations_read_as_written(visitor):
    text = ["'Tea,' she said. 'Cake,' she said."] * 5
    visitor.use(semantics.build(semantics.Corpus.from_texts(text), "ppmi"))
    visitor.open("neighbors", word="tea")
    assert "'**Tea**,' she said." in visitor.text


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("immigra*", ["Immigrants", "immigration"]),
        ("new york", ["New York"]),
        ("hatter, queen", ["Queen", "Hatter"]),
    ],
)
def test_the_concordance_reads_stars_phrases_and_lists(student, typed, found):
    upload(
        student, ("a.txt", b"Immigrants like New York. The new Queen and Hatter back immigration.")
    )
    student.open("corpus", view="Concordance", word=typed)
    assert student.result.table["word"].tolist() == found and student.check_code() == 1


def test_dropped_lines_cannot_come_back_without_the_files(student):
    corpus = read_corpus(File("a.txt", b"Tea is hot.\n[Exit]\nCake is dry."), drop_lines=["[*]"])
    student.workspace.active_corpus = student.workspace.add_corpus(corpus)
    student.open("corpus", view="Prepare", drop_lines="")
    student.click("Apply")
    assert "cannot be undone" in student.at.warning[0].value and names(student) == ["a"]


def test_rows_keep_their_places_when_their_lines_are_dropped():
    corpus = read_corpus(
        File("a.csv", b"id,answer\n1,Good tea\n2,N/A\n3,Dry\n"), drop_lines=["n/a"]
    )
    assert corpus.table()["answer"].tolist() == ["Good tea", "", "Dry"]


def test_a_link_from_before_apply_opens_the_changed_corpus(student):
    upload(student, ESSAY)
    old = student.address["corpus"]
    prepare(student, lowercase="false")
    for page in ("corpus", "models", "documents"):
        student.open(page, corpus=old)
        assert "not available" not in student.text and "Café" in shown(student).words


def test_the_older_corpus_follows_to_models(student):
    upload(student, ESSAY)
    older = student.address["corpus"]
    upload(student, TABLE)
    student.at.selectbox("corpus").set_value(older)
    student.run()
    student.open("models")
    assert student.address["corpus"] == older


def test_boilerplate_is_listed_and_one_click_brings_it_back(student):
    upload(student, ("posts.csv", b"id,text\n1,Good tea\n2,[deleted]\n3,Dry cake\n"))
    student.open("corpus", view="Tokens", corpus=student.address["corpus"])
    assert "deleted" not in shown(student).words
    assert "1 × [deleted]" in [text.value for text in student.at.text]
    student.click("Bring it back")
    assert "deleted" in shown(student).words


def test_a_speaker_is_left_out_and_names_come_back_after_a_preview(student):
    upload(student, ("talk.txt", b"Ann: Tea or cake?\nBo: Milk.\n" * 3))
    prepare(student, without_speakers="Ann")
    assert shown(student).words == ["milk"]
    upload(student, ("more.txt", b"Ann: Tea or cake?\nBo: Milk.\n" * 3))
    prepare(student, drop_speakers="false")
    assert shown(student).word_counts["ann"] == 3


def test_a_corpus_from_before_speakers_were_found_is_read_again_as_it_was():
    file = File("talk.txt", b"Ann: Tea or cake?\nBo: Milk.\n" * 3)
    old = read_corpus(file, drop_speakers=False)
    old.source = {"read": 1, "options": {}}
    assert read_corpus(file, **originals.options_of(old)).words == old.words
