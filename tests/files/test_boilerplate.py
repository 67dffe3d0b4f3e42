import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semantics import File, read_corpus
from semantics.files.boilerplate import records, without_boilerplate

OWN = [
    "My aunt kept bees behind the barn, and every August we spun the honey out by hand together.",
    "The night train was late again, so we played cards on the platform until the sun came up.",
    "Nobody in our street owned a piano, which did not stop my brother from composing sonatas.",
    "A storm took the roof off the school in my first year, and lessons moved into the chapel.",
]
PROMPT = "Describe a memory from your childhood. Use your own words."
REFRAIN = "And the river runs on and on to the sea."
STOCK = "No, I have nothing more to add at this time."


def article(number):
    paper = ["Hill Gazette", "Bay Times"][number % 2]
    return (
        f"Story {'ABCD'[number]}\n{paper}\nMay {number + 1}, {2001 + number}\n"
        f"Copyright {2001 + number} {paper}\nDesk: City\nLength: {number + 17} words\nFull text\n"
        f"{OWN[number]}\nEnd of record\n\n"
    )


def files(texts):
    return [File(f"{'abcd'[i]}.txt", text.encode()) for i, text in enumerate(texts)]


@pytest.mark.parametrize("together", [False, True])
def test_a_databases_header_becomes_metadata_and_can_come_back(together):
    articles = list(map(article, range(4)))
    upload = files(["".join(articles)] if together else articles)
    corpus = read_corpus(upload)
    assert [corpus.text(i) for i in range(4)] == [
        f"Story {c} {s}" for c, s in zip("ABCD", OWN, strict=True)
    ]
    assert corpus.metadata["year"].tolist() == [2001, 2002, 2003, 2004]
    assert corpus.metadata["source"].tolist() == ["Hill Gazette", "Bay Times"] * 2
    assert corpus.source["boilerplate"]["End of record"] == 4
    assert read_corpus(upload, keep_boilerplate=True).word_counts["copyright"] == 4


@pytest.mark.parametrize(
    ("ending", "count"), [("", 4), ("A note\n", 0), ("A note\nEnd of record\nEnd of record", 0)]
)
def test_an_export_is_divided_only_if_no_text_is_left_over(ending, count):
    assert len(records(["".join(map(article, range(4))) + ending])) == count


@pytest.mark.parametrize("layout", ["{0}\n\n{1}", "{0} {1}", "Essay\n{0}\n{1}", "Task: {0}\n{1}"])
def test_a_prompt_is_left_out(layout):
    found = without_boilerplate([layout.format(PROMPT, own) for own in OWN])
    assert found.texts == OWN
    assert found.left_out["Use your own words."] == 4


def test_a_label_goes_but_the_sentences_after_it_stay():
    found = without_boilerplate([f"A title {own[:9]}\nMethods: {own}" for own in OWN])
    assert [text.partition("\n")[2] for text in found.texts] == OWN


def test_a_questionnaire_loses_its_questions_and_keeps_its_stock_answers():
    form = (
        "1. What do you remember best?\n{}\nDid you like it?\nNo\nIs there anything else?\n" + STOCK
    )
    found = without_boilerplate([form.format(own) for own in OWN])
    assert [text.split() for text in found.texts] == [f"{own} No {STOCK}".split() for own in OWN]


def test_a_form_keeps_a_short_stock_answer():
    found = without_boilerplate([f"Age: 20\nTown: Ely\nVery satisfied\n{own}" for own in OWN])
    assert found.texts == [f"Very satisfied\n{own}" for own in OWN]
    assert found.fields["town"].tolist() == ["Ely"] * 4


def test_a_removed_post_keeps_its_row():
    table = pd.DataFrame({"id": range(4), "text": ["[deleted]", OWN[0], "[No]", "It was deleted"]})
    corpus = read_corpus(File("posts.csv", table.to_csv(index=False).encode()))
    assert [corpus.text(i) for i in range(4)] == ["", *table["text"][1:]]


def verse(own):
    words = own.split()
    return "\n".join(" ".join(words[i : i + 6]) for i in range(0, len(words), 6))


@pytest.mark.parametrize(
    "texts",
    [
        [f"{verse(own)}\n{REFRAIN}" for own in OWN],
        [f"{REFRAIN}\n{verse(own)}" for own in OWN],
        [f"{own}\n{REFRAIN}\n{own.upper()}\n{REFRAIN}" for own in OWN],
        [f"ACT I\n\nEnter the King\n\n{own}\n\nExeunt" for own in OWN],
        ["No"] * 8 + OWN,
        [STOCK] * 8 + OWN,
        [f"No. {own}" for own in OWN],
        [f"{STOCK} {own}" for own in OWN],
        [f"Pros: {own[:9]}\nCons: {own[9:20]}" for own in OWN],
        [f"{OWN[0]}\n{own.upper()}\n{OWN[1]}\n{own.lower()}" for own in OWN],
        [f"{PROMPT}\n{own}" for own in OWN[:2]],
    ],
    ids=[
        "refrain",
        "opening",
        "repeated",
        "plays",
        "no",
        "stock",
        "yes-no",
        "choice",
        "pros",
        "drafts",
        "two",
    ],
)
def test_what_may_be_the_authors_own_is_never_dropped(texts):
    found = without_boilerplate(texts)
    assert found.texts == texts
    assert not found.left_out


LINES = st.lists(st.sampled_from([PROMPT, "Desk: a", "By: b", "© me", "1/2/2003", "Why?", "", "x"]))


@settings(max_examples=100, derandomize=True, deadline=None)
@given(LINES, LINES)
def test_a_documents_own_sentence_always_stays(top, foot):
    found = without_boilerplate(["\n".join([*top, own, *foot]) for own in OWN])
    assert all(own in text for own, text in zip(OWN, found.texts, strict=True))
