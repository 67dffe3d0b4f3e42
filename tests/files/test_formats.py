import contextlib
import io
import zipfile

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from fpdf import FPDF
from hypothesis import given, settings
from hypothesis import strategies as st

from semantics import File, read_corpus
from semantics.errors import InputError, Unclear
from semantics.files import decode, markup
from semantics.files.books import without_gutenberg
from semantics.files.conllu import join_parses, read_conllu
from semantics.files.documents import split_text
from semantics.files.formats import read_file
from semantics.files.pdf import pdf_text
from semantics.files.tables import TableReader
from semantics.files.turns import find_conversation

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)


def content(name, data):
    return read_file(File(name, data.encode() if isinstance(data, str) else data), TableReader())


def text_in(name, data):
    return "".join(content(name, data).blocks)


def zipped(members):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return out.getvalue()


def test_an_unclear_encoding_is_asked_about_for_that_file_alone():
    short = File("a.txt", "Утро, мир".encode("cp1251"))
    with pytest.raises(Unclear, match=r"a\.txt.*encoding is unclear") as caught:
        read_corpus(short)
    assert "Утро" in caught.value.choices["unclear_encoding"]["windows-1251"]
    other = File("b.txt", "Утро".encode("utf-16"))
    assert read_corpus([short, other], unclear_encoding="windows-1251").word_counts["утро"] == 2


@pytest.mark.parametrize(
    ("data", "encoding", "word"),
    [
        ("text\nA naïve café".encode("cp1252"), "windows-1252", "naïve"),
        ("text\nУтро".encode() + b"\xff\n" + "было".encode(), "utf-8", "утро"),
        ("id;metin\n1;Çay çok güzel\n2;Işık ve ağaç".encode("cp1254"), "windows-1254", "ağaç"),
    ],
)
def test_any_other_unsure_answer_is_a_question_that_offers_the_right_one(data, encoding, word):
    with pytest.raises(Unclear) as caught:
        read_corpus(File("a.csv", data))
    assert encoding in list(caught.value.choices["unclear_encoding"])[:3]
    assert word in read_corpus(File("a.csv", data), unclear_encoding=encoding).words


def test_garbled_letters_are_found_far_into_a_file():
    text = "It is late.\n" * 20_000 + "Było już późno, że aż żal."
    assert decode.decode(text.encode().decode("cp1252").encode()) == text


@pytest.mark.parametrize(
    "paragraph",
    [
        "Als die Frau am Morgen aus dem Haus ging, lag noch Nebel über dem Fluß. Sie hatte die "
        "ganze Nacht nicht geschlafen und wollte nun zu ihrer Schwester in die Stadt fahren. Der "
        "Zug kam später als sonst, und auf dem Bahnsteig standen nur wenige Leute, die sich nicht "
        "ansahen. Ein alter Mann erzählte von seinem Garten, aber niemand hörte ihm zu. ",
        "When the woman left the house in the morning, there was still a fog on the river. She "
        "hadn’t slept all night, and now she wanted to go and see her sister in the town. The "
        "train was later than usual, and there were only a few people waiting for it. “It’s "
        "going to rain,” said an old man, but nobody was listening to him at the time. ",
    ],
    ids=["German", "English"],
)
def test_a_damaged_byte_among_few_accents_is_repaired_or_asked_about(paragraph):
    book = paragraph * 90
    assert decode.decode(book.encode("cp1252")) == book
    plain = book.encode("ascii", "ignore")
    for damaged in book.encode() + b"\xe9 ", plain + "città ".encode() + b"\x92" + plain:
        with contextlib.suppress(Unclear):
            assert decode.decode(damaged + b"\n" + paragraph.encode()).endswith(paragraph)


def test_windows_1252_is_taken_without_asking_and_can_be_changed():
    text = "She said that it wasn’t the naïve answer that they had all been waiting for.\n"
    corpus = read_corpus(file := File("a.txt", text.encode("cp1252")))
    assert "naïve" in corpus.words and corpus.source["encodings"] == {"windows-1252": 1}
    assert "read as windows-1252" in corpus.notes[0]
    assert "naпve" in read_corpus(file, encoding="windows-1251").words


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_garbled_letters_are_repaired_unless_the_encoding_is_given(name):
    text = "text\n" + ("The café wasn’t open.\n" + "She said so to the others.\n" * 9) * 30
    twice = text.encode().decode("cp1252").encode()
    for data in twice, text.encode() + b"It\x92s late.\n":
        corpus = read_corpus(File(name, data))
        assert corpus.word_counts["café"] == corpus.word_counts["wasn't"] == 30
        assert any("repaired" in note for note in corpus.notes)
    assert "café" not in read_corpus(File(name, twice), encoding="utf-8").words
    assert not read_corpus(File(name, text.encode())).notes


def test_a_latin_1_label_means_windows_1252():
    page = '<meta charset="ISO-8859-1"><p>It’s an œuvre'
    assert text_in("a.html", page.encode("cp1252")) == "It’s an œuvre"


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_names_in_a_zip_without_the_flag(encoding):
    name = "Müller.txt".encode(encoding)
    data = zipped({"x" * len(name): "tea"}).replace(b"x" * len(name), name)
    assert read_corpus(File("a.zip", data)).metadata["name"].tolist() == ["Müller"]


def test_empty_xhtml_elements_close_at_once():
    page = (
        '<?xml version="1.0"?><html><head><title/></head><p>a <span class="pagenum"/>b</p></html>'
    )
    assert text_in("a.xhtml", page) == text_in("a.xml", page) == "a b"


def test_deep_nesting_is_refused_at_once():
    assert text_in("a.html", "<div>" * 1_000 + "deep") == "deep"
    with pytest.raises(InputError, match="nested over 5,000"):
        text_in("a.html", "<div>" * 200_000)


def test_tei_gives_the_edited_text():
    play = """<!DOCTYPE TEI SYSTEM "tei.dtd"><TEI xmlns="http://www.tei-c.org/ns/1.0">
    <teiHeader><title>Header</title></teiHeader><text><div><head>One</head><sp><speaker>A</speaker>
    <l>The caf&eacute;<note>a note</note> is <choice><sic>opne</sic> <corr>open</corr></choice></l>
    <l>to<fw>12</fw><hi>day</hi> for gen-
    <lb break="no"/>tle <app><lem>folk</lem><rdg>men</rdg></app></l></sp></div>
    <div><head>Two</head><p><del>Go</del><add>Stay</add></p></div></text></TEI>"""
    found = content("a.xml", play)
    assert [turn[:2] for turn in find_conversation(found.blocks).turns] == [
        ("One", ""),
        ("The café is open\ntoday for gentle folk", "A"),
        ("Two\n\nStay", ""),
    ]
    assert found.headings == ["One", "Two"]


def test_other_xml_has_no_special_tags():
    source = "<doc><title>a</title><annotation>b</annotation></doc>\n<doc><script>c</script></doc>"
    assert text_in("a.xml", source).split() == ["a", "b", "c"]
    with pytest.raises(InputError, match=r"well-formed.*line 2"):
        text_in("a.xml", "<a>\n<b></a>")


def test_html_keeps_words_whole_and_blocks_apart():
    page = """<html><head><title>Tab</title><script src="a.js"/><style>p {}</style></head><body>
    <nav><button>Home</button></nav><h1>Tea</h1><p>Un<b>believ</b>able &amp;
    good<br>again</p><script>var x</script><!-- note --><table><tr><td>a<td>b</table>
    <pre>one\n\ntwo</pre>"""
    expected = "Tea\n\nUnbelievable & good\nagain\n\na\n\nb\n\none\n\ntwo"
    assert text_in("a.html", page) == expected


def test_markdown_and_xml():
    text = "---\ntitle: T\n---\n# Tea\n\nA [good](http://x.org) *cup*.\n\n```py\nx = 1\n```\n- hot"
    assert text_in("a.md", text) == "Tea\n\nA good cup.\n\nhot"
    xml = "<doc><head>Tea</head><l>hot</l><l><![CDATA[a < b]]></l></doc>"
    assert text_in("a.xml", xml).split() == ["Tea", "hot", "a", "<", "b"]


def test_leftover_html_goes_but_special_tokens_stay():
    texts = ['Good.<br /><br />Tom &amp; <a href="x">Jerry</a>', "<s> <unk> a<b & c>d &copy=1"]
    assert list(map(markup.without_leftovers, texts)) == ["Good.\n\nTom & Jerry", texts[1]]


def test_subtitles():
    cues = "1\n00:00:01,000 --> 00:00:02,000\n<i>It was</i>\na dark\n\n"
    cues += "2\n00:00:02,000 --> 00:00:03,000\n{\\an8}night.\n\n"
    cues += "3\n00:00:04,000 --> 00:00:05,000\n1984!\n"
    assert text_in("a.srt", cues) == "It was a dark night.\n\n1984!"
    assert text_in("a.vtt", "WEBVTT\n\n" + cues) == "It was a dark night.\n\n1984!"


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        (["we go", "we go\nby sea", "by sea\nat dawn"], "we go by sea at dawn"),
        (["<u>we</u> go", "we <u>go</u>", "<u>by</u> sea", "by <u>sea</u>"], "we go by sea"),
        (["we", "we go", "we go by sea"], "we go by sea"),
        (["no", "no", "we go", "by sea"], "no no we go by sea"),
    ],
)
def test_rolling_captions_count_once(cues, expected):
    text = "WEBVTT\n\n" + "".join(f"00:01.000 --> 00:02.000\n{cue}\n\n" for cue in cues)
    assert text_in("a.vtt", text) == expected


@pytest.mark.parametrize(
    ("stamp", "attachment"),
    [
        ("[03.04.21, 09:05:00] ", "\u200eBild weggelassen"),
        ("[4/3/21, 9:05:00\u202fAM] ", "\u200e<attached: 01-PHOTO.jpg>"),
        ("4/3/21, 9:05\u202fPM - ", "<Media omitted>"),
        ("03/04/2021 à 09:05 - ", "IMG-1.jpg (fichier joint)"),
        ("3/4/21 9:05 p. m. - ", "<Multimedia omitido>"),
        ("2021/4/3 下午9:05 - ", "null"),
        ("[2021-04-03 09:05] ", "This message was deleted"),
        ("2021. 4. 3. 오후 9:05, ", ""),
    ],
)
def test_chats(stamp, attachment):
    lines = ["Ann joined", "Ann: tea at 5: yes?\nor later", f"Bo Li: {attachment}", "Bo Li: yes"]
    corpus = read_corpus(File("chat.txt", "\n".join(stamp + line for line in lines).encode()))
    assert [corpus.text(0), corpus.text(1)] == ["tea at 5: yes? or later", "yes"]
    assert corpus.metadata[["speaker", "year"]].to_numpy().tolist() == [
        ["Ann", 2021],
        ["Bo Li", 2021],
    ]


def test_docx_breaks_readings_and_hidden_text():
    body = """<w:p><w:pPr><w:pStyle w:val="Heading1"/><w:rPr><w:vanish/></w:rPr></w:pPr>
    <w:r><w:t>one</w:t><w:br w:type="page"/><w:t>two</w:t><w:br w:type="column"/></w:r>
    <w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r><w:r><w:instrText>PAGE</w:instrText></w:r>
    <w:r><w:ruby><w:rt><w:r><w:t>ちゃ</w:t></w:r></w:rt><w:rubyBase><w:r><w:t>茶</w:t></w:r>
    </w:rubyBase></w:ruby></w:r></w:p><AlternateContent><Choice><w:p><w:r><w:t>box</w:t></w:r></w:p>
    </Choice><Fallback><w:p><w:r><w:t>box</w:t></w:r></w:p></Fallback></AlternateContent>"""
    data = zipped({"word/document.xml": f"<w:document {nsdecls('w')}>{body * 2}</w:document>"})
    found = content("a.docx", data)
    assert found.blocks[0].split() == ["one", "two", "茶", "box"] * 2
    assert found.headings == ["one", "one"]


def test_docx_text_that_a_style_hides():
    document, out = docx.Document(), io.BytesIO()
    document.styles.add_style("Aside", WD_STYLE_TYPE.CHARACTER).font.hidden = True
    for name, base, hidden in ("Key", None, True), ("Hint", "Key", None), ("Open", "Key", False):
        style = document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.base_style, style.font.hidden = base and document.styles[base], hidden
        document.add_paragraph(name, name)
    document.paragraphs[-1].add_run(" secret", "Aside")
    document.paragraphs[-1].add_run(" text")
    document.save(out)
    assert text_in("a.docx", out.getvalue()) == "Open text"


def test_an_rtf_link_gives_only_its_text():
    link = rb'{\rtf1 See {\field{\*\fldinst{HYPERLINK "tea.org/green"}}{\fldrslt{our tea}}}.}'
    assert text_in("a.rtf", link) == "See our tea."


def test_slides_with_no_text_are_not_called_damaged():
    with pytest.raises(InputError, match="has no text"):
        read_corpus(File("a.pptx", zipped({"ppt/presentation.xml": "<presentation/>"})))


def test_slides_opendocument_and_rtf():
    slide = "<sld><p><r><t>{}</t></r></p><p><fld><t>7</t></fld></p></sld>".format
    slides = {"ppt/slides/slide10.xml": slide("hot tea"), "ppt/slides/slide2.xml": slide("Café")}
    odt = "<d><h>Café</h><p>hot<s/>t<span>ea</span><note><p>aside</p></note></p></d>"
    rtf = rb"{\rtf1\ansi{\fonttbl{\f0 Times;}}Caf\'e9\par hot {\b tea}}"
    files = {"a.pptx": zipped(slides), "a.odt": zipped({"content.xml": odt}), "a.rtf": rtf}
    assert {text_in(*file) for file in files.items()} == {"Café\n\nhot tea"}


def test_docx_has_tables_and_accepted_changes():
    document, out = docx.Document(), io.BytesIO()
    paragraph = document.add_paragraph("Tea ")._p
    paragraph.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>new</w:t></w:r></w:ins>"))
    paragraph.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:t>old</w:t></w:r></w:del>"))
    row = document.add_table(1, 2).rows[0]
    row.cells[0].merge(row.cells[1]).text = "merged"
    document.save(out)
    assert text_in("a.docx", out.getvalue()) == "Tea new\n\nmerged"


def test_epub_follows_the_reading_order():
    out = io.BytesIO()
    items = "".join(f'<item id="{n}" href="{n}%20.html" media-type="text/html"/>' for n in "ab")
    with zipfile.ZipFile(out, "w") as book:
        book.writestr("META-INF/container.xml", '<c><rootfile full-path="O/p.opf"/></c>')
        book.writestr("O/p.opf", f'<p>{items}<itemref idref="b"/><itemref idref="a"/></p>')
        book.writestr("O/a .html", "<p>second</p>")
        book.writestr("O/b .html", "<p>first</p>")
    assert text_in("a.epub", out.getvalue()) == "first\n\nsecond"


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
    pages = [f"A Book of Tea\n\n\n{body}\nPage {i}" for i, body in enumerate(bodies, 1)]
    corpus = read_corpus(File("a.pdf", pdf(pages)), split="file")
    assert corpus.text(0) == "This is an example of a sentence that runs on. The end."
    assert "running heads" in corpus.notes[0]
    assert read_corpus(File("a.pdf", pdf(pages)), running_heads=True).word_counts["tea"] == 3


@pytest.mark.parametrize("gap", ["\n", "\n\n\n"])
def test_titles_and_refrains_on_short_pages_stay(gap):
    pages = [f"Song {i}{gap}We sail\nand we row\nand we sing{gap}Away!" for i in range(6)]
    assert pdf_text(pdf(pages))[0].split() == " ".join(pages).split()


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


def test_conllu_is_known_by_its_fields():
    data = b"1\tText\ttext\tNOUN\t_\t_\t0\troot\t_\t_\n"
    assert content("a.conllu", data).blocks == content("a.txt", data).blocks == ["Text"]


texts = st.lists(st.sampled_from(["word", "é😀", ".", " ", "\n", "\n\n", "\r\n"]), max_size=150)


@quick
@given(texts.map("".join), st.sampled_from(["file", "paragraph", "line", "length"]))
def test_decoding_in_blocks_and_splitting_lose_nothing(text, split):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(decode, "BLOCK", 16)
        blocks = decode.Decoder(b"", "utf-8").text(text.encode("utf-8-sig"))[0]
    assert "".join(blocks) == text.replace("\r\n", "\n")
    assert " ".join(split_text(blocks, split, 10)).split() == text.split()


def test_ascii_with_a_control_character_needs_no_choice_of_encoding():
    data = b"Most of the town is old. The largest\x7f\x7f street is new, and runs to the river."
    assert read_corpus(File("a.txt", data)).word_counts["street"] == 1


def test_a_book_in_parts_is_split_into_chapters_and_a_subtitle_is_no_chapter():
    def book(sentences):
        chapter = "<h3>{0}</h3><h3>The {0} day</h3><p>" + "It rained all day. " * sentences
        days = "".join(map(chapter.format, ["First", "Next", "Last"]))
        page = f"<h1>Rain</h1><h2>Spring</h2>{days}<h2>Autumn</h2>{days}"
        return read_corpus(File("a.html", page.encode())).metadata["name"].tolist()

    names = book(2_000)
    assert len(names) == 6 and names[1:4] == [
        "Next The Next day",
        "Last The Last day",
        "Autumn First",
    ]
    assert book(20) == ["Spring First", "Autumn First"]  # as an article's sections
