import io
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from fpdf import FPDF
from hypothesis import given, settings
from hypothesis import strategies as st

from semantics.errors import InputError
from semantics.files import decode, markup
from semantics.files.conllu import join_parses, read_conllu
from semantics.files.gutenberg import without_gutenberg
from semantics.files.pdf import join_broken_words, pdf_text
from semantics.files.split import choose_split, split_text

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)


def test_html_keeps_words_whole_and_blocks_apart():
    page = """<html><head><title>Tab</title><script src="a.js"/><style>p {}</style></head><body>
    <nav><button>Home</button></nav><h1>Tea</h1><p>Un<b>believ</b>able &amp;
    good<br>again</p><script>var x</script><!-- note --><table><tr><td>a<td>b</table>
    <pre>one\n\ntwo</pre>"""
    expected = "Tea\n\nUnbelievable & good\nagain\n\na\n\nb\n\none\n\ntwo"
    assert markup.html_text(page) == expected


def test_markdown_and_xml():
    text = "---\ntitle: T\n---\n# Tea\n\nA [good](http://x.org) *cup*.\n\n```py\nx = 1\n```\n- hot"
    assert markup.markdown_text(text) == "Tea\n\nA good cup.\n\nhot"
    xml = "<doc><head>Tea</head><l>hot</l><l><![CDATA[a < b]]></l></doc>"
    assert markup.xml_text(xml).split() == ["Tea", "hot", "a", "<", "b"]


def test_leftover_html_goes_but_special_tokens_stay():
    texts = ['Good.<br /><br />Tom &amp; <a href="x">Jerry</a>', "<s> <unk> a<b & c>d &copy=1"]
    assert markup.without_leftovers(texts) == (["Good.\n\nTom & Jerry", texts[1]], True)


def test_subtitles():
    cues = "1\n00:00:01,000 --> 00:00:02,000\n<i>It was</i>\na dark\n\n"
    cues += "2\n00:00:02,000 --> 00:00:03,000\n{\\an8}night.\n\n"
    cues += "3\n00:00:04,000 --> 00:00:05,000\n1984!\n"
    assert markup.subtitle_text(cues) == "It was a dark night.\n\n1984!"
    assert markup.subtitle_text("WEBVTT\n\n" + cues) == "It was a dark night.\n\n1984!"


def test_docx_has_tables_and_accepted_changes():
    document, out = docx.Document(), io.BytesIO()
    paragraph = document.add_paragraph("Tea ")._p
    paragraph.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>new</w:t></w:r></w:ins>"))
    paragraph.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:t>old</w:t></w:r></w:del>"))
    row = document.add_table(1, 2).rows[0]
    row.cells[0].merge(row.cells[1]).text = "merged"
    document.save(out)
    assert markup.docx_text(out.getvalue()) == "Tea new\n\nmerged"


def test_epub_follows_the_reading_order():
    out = io.BytesIO()
    items = "".join(f'<item id="{n}" href="{n}%20.html" media-type="text/html"/>' for n in "ab")
    with zipfile.ZipFile(out, "w") as book:
        book.writestr("META-INF/container.xml", '<c><rootfile full-path="O/p.opf"/></c>')
        book.writestr("O/p.opf", f'<p>{items}<itemref idref="b"/><itemref idref="a"/></p>')
        book.writestr("O/a .html", "<p>second</p>")
        book.writestr("O/b .html", "<p>first</p>")
    assert markup.epub_text(out.getvalue()) == "first\n\nsecond"


def pdf(pages, password=None):
    document = FPDF()
    document.set_font("helvetica")
    if password:
        document.set_encryption("owner", password)
    for text in pages:
        document.add_page()
        document.multi_cell(0, 6, text)
    return bytes(document.output())


def test_pdf_loses_running_heads_and_hyphenation():
    bodies = ["This is an exam-\nple of a sen-", "tence that runs on.", "The end."]
    pages = [f"A Book of Tea\n{body}\nPage {i}" for i, body in enumerate(bodies, 1)]
    text, notes = pdf_text(pdf(pages))
    assert " ".join(text.split()) == "This is an example of a sentence that runs on. The end."
    assert "running heads" in notes[0]


def test_a_real_hyphen_at_a_line_end_stays():
    text = "A well-\nknown and well-known idea of an exam-\nple, an example, in Anglo-\nSaxon."
    expected = "A well-known and well-known idea of an example, an example, in Anglo-Saxon."
    assert join_broken_words(text) == expected


def test_unreadable_pdfs_name_the_cause():
    for data, cause in (pdf([""]), "scan"), (pdf(["a"], "key"), "password"), (b"%PDF-", "readable"):
        with pytest.raises(InputError, match=cause):
            pdf_text(data)


def test_gutenberg_wrapping():
    book = (
        "The Project Gutenberg eBook\n\n*** START OF THE PROJECT GUTENBERG EBOOK A\nTALE ***\n\n"
        "Produced by Some\nVolunteers\n\nOnce upon a time.\n\nEnd of Project Gutenberg's A Tale\n\n"
        "*** END OF THE PROJECT GUTENBERG EBOOK A TALE ***\nThe license.\n"
    )
    assert without_gutenberg(book) == "Once upon a time."
    assert without_gutenberg(book * 2) == "Once upon a time.\n\nOnce upon a time."
    assert without_gutenberg("Project Gutenberg is a library.") == "Project Gutenberg is a library."


TREEBANK = """# newdoc id = first
1-2 Don't _ _ _ _ _ _ _ _
1 Do do AUX _ _ 3 aux _ _
2 n't not PART _ _ 3 advmod _ _
3 go go VERB _ _ 0 root _ SpaceAfter=No
3.1 gone go VERB _ _ _ _ _ _
4 ! ! PUNCT _ _ 3 punct _ _

# newdoc id = second
# text = Cats purr
1 Cats cat NOUN _ _ 2 nsubj _ _
2 purr purr VERB _ _ 0 root _ _
"""
TREEBANK = "\n".join(s if s[:1] == "#" else s.replace(" ", "\t") for s in TREEBANK.split("\n"))


def test_conllu():
    documents, parse = read_conllu(TREEBANK)
    assert documents.to_numpy().tolist() == [["first", "Don't go!"], ["second", "Cats purr"]]
    assert parse["head"].tolist() == [2, 2, -1, 2, 5, -1]
    assert parse["lemma"].tolist() == ["do", "not", "go", "!", "cat", "purr"]
    twice = join_parses([parse, parse])
    assert twice["head"].tolist()[6:] == [8, 8, -1, 8, 11, -1]
    assert twice["sentence"].tolist()[4:8] == [1, 1, 2, 2]
    assert twice["relation"].dtype == "category"
    with pytest.raises(InputError, match="near line 12"):
        read_conllu(TREEBANK.replace("2\tnsubj", "9\tnsubj"))


WRAPPED = (
    "It was a bright day, and the people of the town had all come\n"
    "down to the river to see the boats. Nobody could remember such\n"
    "a crowd.\n\n"
)
SENTENCE = "The people of the town came down to the river. "


@pytest.mark.parametrize(
    ("text", "split"),
    [
        ("the cat sat\nthe dog ran\n\nthe bird flew", "line"),
        (WRAPPED * 3, "paragraph"),
        (WRAPPED * 200, "length"),
        (f"River\n{SENTENCE * 4}\n{SENTENCE}\n\n" * 200, "paragraph"),
        (f"{SENTENCE}\n" * 500, "line"),
        ("word " * 5000, "length"),
    ],
    ids=["typed", "essay", "book", "articles", "list", "one line"],
)
def test_the_default_split(text, split):
    assert choose_split([text]) == split


def test_passages_end_with_sentences_and_have_about_the_length_asked():
    pieces = split_text([SENTENCE * 300], "length", 100)
    assert all(piece.endswith("river.") and 50 <= len(piece.split()) <= 150 for piece in pieces)


texts = st.lists(st.sampled_from(["word", "é😀", ".", " ", "\n", "\n\n", "\r\n"]), max_size=150)


@quick
@given(texts.map("".join), st.sampled_from(["file", "paragraph", "line", "length"]))
def test_decoding_in_blocks_and_splitting_lose_nothing(text, split):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(decode, "BLOCK", 16)
        blocks = list(decode.decode_blocks(text.encode("utf-8-sig"), "utf-8"))
    assert "".join(blocks) == text.replace("\r\n", "\n")
    assert " ".join(split_text(blocks, split, 10)).split() == text.split()
