import contextlib
import csv
import datetime
import io
import json
import pickle
import zipfile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semantics import File, read_corpus
from semantics.errors import InputError, Unclear
from semantics.files import rows, tables
from semantics.files.columns import text_columns, to_numbers, typed, year_in_name, years_of_dates
from semantics.files.header import Style
from semantics.files.options import ReadOptions
from semantics.files.reading import read_documents
from semantics.files.records import read_records
from semantics.files.tables import read_table
from semantics.limits import Limits

HEADER = ["id", "speaker", "text"]
BODY = [
    ["1", "Zoë", "The café was closed, so we walked."],
    ["2", "NA", 'She said "no"; he said nothing.'],
    ["3", "Bob", "null"],
    ["4", "Ann", "One line.\nAnd then another, longer one."],
]
quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)


def written(rows, delimiter=",", **options):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, **options).writerows(rows)
    return out.getvalue()


def workbook(rows):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(out)
    return out.getvalue()


def cells(data, **options):
    table = read_table("t.csv", data.encode() if isinstance(data, str) else data, **options)
    return [list(table.columns), *table.to_numpy().tolist()]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(
    "rows",
    [
        [HEADER, *BODY],
        [["Survey of visitors, spring 2024"], [], HEADER, *BODY],
        [["Survey", "", ""], ["Exported:", "2024-01-05", ""], HEADER, *BODY],
        [["# made by a script"], HEADER, BODY[0], [], ["", "", ""], *BODY[1:], []],
        [["", *row, ""] for row in [HEADER, *BODY]],
        [HEADER, *BODY[:2], HEADER, *BODY[2:]],
    ],
)
def test_a_messy_table_equals_the_clean_one(rows, separator):
    assert cells(written(rows, separator)) == [HEADER, *BODY]


@pytest.mark.parametrize(
    ("encoding", "ending"),
    [("utf-8-sig", "\r"), ("utf-16", "\r\n"), ("cp1252", "\r\n"), ("mac-roman", "\r")],
)
def test_encodings_and_line_ends(encoding, ending):
    text = written([HEADER, *BODY], lineterminator="\n").replace("\n", ending)
    named = None if encoding.startswith("utf") else encoding
    assert cells(text.encode(encoding), encoding=named) == [HEADER, *BODY]


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf", b'<meta charset="utf-8">\n'])
@pytest.mark.parametrize("end", [b"\xc3", b"\xe9 x\n", b"\xed\xa0\x80\n"])
@pytest.mark.parametrize("rows", [3, 20_000])
def test_a_damaged_byte_is_asked_about_or_noted(start, end, rows):
    with contextlib.suppress(Unclear):
        data = start + ("id,text\n" + "1,un café noir\n" * rows).encode() + b"2," + end
        table = tables.TableReader().read(data)
        assert table.encoding in table.notes[-1]


@pytest.mark.parametrize("header", [[], [["title", "text"]]])
@pytest.mark.parametrize("separator", ",;\t")
def test_a_whole_play_in_each_cell(header, separator):
    play = 'HAMLET\tTo be, or "not" to be; that is the question.\n\n' * 3_000 + "Exeunt."
    rows = [*header, *([title, play] for title in ("Hamlet", "Lear", "Macbeth"))]
    table = read_table("plays.csv", written(rows, delimiter=separator).encode())
    assert table.iloc[:, 1].tolist() == [play] * 3


def test_a_workbook_equals_the_csv():
    rows = [["Survey"], [], HEADER, *([int(i), *rest] for i, *rest in BODY)]
    assert cells(workbook(rows)) == [HEADER, *BODY]
    dated = workbook([["text", "day"], ["a b c", datetime.datetime(2020, 3, 4)]])
    assert cells(dated)[1] == ["a b c", "2020-03-04"]


def test_rows_keep_their_line_numbers():
    assert read_table("t", b'# note\na,b\n\n1,"x\ny"\n2,z\n').index.tolist() == [4, 6]
    assert read_table("t", workbook([[], [], ["a"], [], ["b"]]), header=False).index.tolist() == [
        3,
        5,
    ]


def test_an_unclear_header_is_asked_about():
    text = "Who,Tell us about your stay\nAnn,The room was very cold\nBob,We liked the view a lot"
    with pytest.raises(Unclear, match="Line 1 may name") as caught:
        cells(text)
    error = pickle.loads(pickle.dumps(caught.value))
    assert list(error.choices["header"]) == [True, False]
    assert error.rows[1] == (2, ["Ann", "The room was very cold"])
    assert len(cells(text, header=True)) == 3 and len(cells(text, header=False)) == 4
    assert cells(text, header=True, first_line=2)[0][0] == "Ann"


def test_long_headers_above_repeating_answers():
    body = [
        [f"Guest {c}", f"We liked room {c} a lot", "Yes" if c < "e" else "No"] for c in "abcdefgh"
    ]
    top = ["Name of the guest", "Please describe the room", "Would you return"]
    assert cells(workbook([top, *body])) == [top, *body]


@pytest.mark.parametrize(
    "extra",
    [
        [["Start Date", "Why did you come?"], ['{"ImportId":"startDate"}', '{"ImportId":"QID1"}']],
        [["", "Open-Ended Response"]],
    ],
)
def test_a_survey_tools_header_rows(extra):
    table = [["Start", "Q1"], ["2024-05-01", "For the tea"], ["2024-05-02", "To see a friend"]]
    assert cells(written([table[0], *extra, *table[1:]])) == table


@pytest.mark.parametrize(
    ("text", "documents"),
    [
        ("AU\tAB\tPY\n" + 'Lee\t"Wet" soil holds carbon\t2010\t\n' * 3, 3),
        ("ham\tWet soil holds carbon\n" * 3, 3),
        ("id;text\n1;Wet soil\n2;holds carbon\n", 2),
    ],
)
def test_a_table_saved_as_txt(text, documents):
    corpus = read_corpus(File("a.txt", text.encode()))
    assert sorted(corpus.words) == ["carbon", "holds", "soil", "wet"]
    assert len(corpus.metadata) == documents


def test_verse_with_tabs_is_no_table():
    for text in "\tOne line of verse\n" * 5, "One half line\tof verse\n" * 5:
        assert read_corpus(File("a.txt", text.encode())).word_counts["one"] == 5


def test_parquet():
    table = pd.DataFrame({"text": ["hot tea", None], "n": [1, 2], "tags": [["a", "b"], []]})
    data = table.assign(by=[{"name": "Z"}, {"name": "Y"}], image=b"\xff").to_parquet()
    expected = [["text", "n", "tags", "by.name"], ["hot tea", "1", "a b", "Z"], ["", "2", "", "Y"]]
    assert cells(data) == expected


def ods(rows):
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    with zipfile.ZipFile(out := io.BytesIO(), "w") as book:
        book.writestr("mimetype", kind)
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr(
            "content.xml",
            '<d xmlns:table="t" xmlns:office="o" xmlns:text="x"><table:table table:name="S">'
            + "".join(
                f'<table:table-row table:number-rows-repeated="{times}"><table:table-cell '
                f'office:value-type="string"><text:p>{text}</text:p></table:table-cell>'
                "</table:table-row>"
                for text, times in rows
            )
            + "</table:table></d>",
        )
    return out.getvalue()


def shared_text(text, times, sheet="odd.xml", quote='"'):
    """A workbook whose rows all point at one stored text."""
    source = zipfile.ZipFile(io.BytesIO(workbook([["text"]])))
    body = "".join(
        f'<row r="{n}"><c r="A{n}" t="s"><v>0</v></c></row>' for n in range(1, times + 1)
    ).replace('"', quote)
    parts = {name: source.read(name) for name in source.namelist()}
    links = "xl/_rels/workbook.xml.rels"
    parts[links] = parts[links].replace(b"worksheets/sheet1.xml", sheet.encode())
    parts[f"xl/{sheet}"] = f"<worksheet><sheetData>{body}</sheetData></worksheet>"
    parts["xl/sharedStrings.xml"] = f"<sst><si><t>{text}</t></si></sst>"
    with zipfile.ZipFile(out := io.BytesIO(), "w") as book:
        for name, data in parts.items():
            book.writestr(name, data)
    return out.getvalue()


@pytest.mark.parametrize(
    "make",
    [
        shared_text,
        lambda *row: shared_text(*row, "a/sharedStrings.xml", "'"),
        lambda *row: ods([row]),
    ],
    ids=["xlsx", "unusual xlsx", "ods"],
)
def test_a_workbooks_text_counts_against_the_limit(make, monkeypatch):
    def read(*sizes):
        files = [File("a.xlsx", make("A long line. " * 1_000, rows)) for rows in sizes]
        return read_documents(files, ReadOptions(), limits=Limits(text_bytes=2_000_000))

    assert read(100).documents.count == 100
    with pytest.raises(InputError, match="more than 2 MB"):
        read(100, 100)
    monkeypatch.setattr("python_calamine.CalamineWorkbook", None)  # it would hold every copy
    with pytest.raises(InputError, match="more than 2 MB"):
        read(200)


def test_stray_quotes_in_an_unquoted_tsv_swallow_nothing():
    body = [["pos", '" a fine film'], ["neg", 'dull as a " lecture "'], ["pos", '"so good']]
    body += [["neg", 'not for me"'], ["pos", '" yes " and " no "']]
    text = "label\ttext\n" + "\n".join(map("\t".join, body))
    assert cells(text)[1:] == body


def test_one_column_keeps_its_commas():
    lines = ["Well, it was fine.", "No commas here.", "Red, green, and blue.", "Yes, 1,000 times."]
    assert cells("text\n" + "\n".join(lines)) == [["text"], *([line] for line in lines)]
    assert cells("\n".join(lines)) == [["column 1"], *([line] for line in lines)]


@pytest.mark.parametrize(
    "text",
    ["pos,A fine film\nneg,A dull film\npos,Very good indeed", "cat\tdog\t7.5\na\tb\t1\nc\td\t2"],
)
def test_a_table_with_no_header_keeps_its_first_row(text):
    assert len(cells(text)) == 4


@pytest.mark.parametrize(
    ("text", "header", "rows"),
    [
        ("Name,What did you like?\nAnn,The labs were fun\nBob,The kind staff", "Name", 2),
        ("Reviews, from 2024\nid,opinion\n1,it was good\n2,it was bad", "id", 2),
        ("My data\n\nAntwort\n" + "Es war sehr gut.\nEs war nicht gut.\n" * 3, "Antwort", 6),
        ("#love it so much\n#hate it a lot\nfine by me", "column 1", 3),
        ("it was good,\nit was bad,x\nit was long,y\nit was fine,z", "column 1", 4),
        ("word,score\ncat,high\ndog,1\nowl,2\nant,3\nbee,4\nelk,5", "word", 6),
    ],
)
def test_where_the_table_starts(text, header, rows):
    found = cells(text)
    assert (found[0][0], len(found) - 1) == (header, rows)


def test_a_matrix_with_an_empty_corner_or_none():
    expected = [["column 1", "1990", "2000"], ["cat", "1", "2"], ["dog", "3", "4"]]
    assert cells(",1990,2000\ncat,1,2\ndog,3,4") == expected
    assert cells("pet\twild\ncat\t1\t2\ndog\t3\t4")[0] == ["column 1", "pet", "wild"]


def test_unquoted_commas_return_to_the_text():
    text = "text,label\nit was very good,pos\nslow, dull, and long,neg\nnot bad at all,pos"
    assert cells(text)[2] == ["slow, dull, and long", "neg"]
    with pytest.raises(InputError, match="Line 3 has 3 cells"):
        cells("a,b\n1,2\n3,4,5\n6,7")


def test_a_very_long_cell():
    long = "word, " * 100_000 + "end"
    assert cells(written([HEADER, ["1", "A", long], *BODY]))[1][2] == long


def test_a_far_off_cell_is_refused_before_it_is_allocated():
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["AU1048576"] = "text", "stray"
    book.save(out)
    with pytest.raises(InputError, match="1,048,576 rows by 47 columns"):
        cells(out.getvalue())


prose = st.text('abc é,;|\t"\n', max_size=20).map(lambda text: f"x{text}x")


@quick
@given(st.lists(prose, min_size=1, max_size=8), st.sampled_from(",;\t|"), st.booleans())
def test_what_the_csv_module_writes_is_read_back(texts, separator, quote_all):
    rows = [HEADER, *([str(i), "Ann", text] for i, text in enumerate(texts))]
    quoting = csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    assert cells(written(rows, separator, quoting=quoting), encoding="utf-8") == rows


lines = st.lists(st.text('a é,\t"\n#', max_size=4), min_size=2, max_size=2)


@quick
@given(st.lists(lines, min_size=1, max_size=4), st.sampled_from(",\t"), st.booleans())
def test_arrow_and_the_csv_module_agree(body, separator, quoted):
    text = written([["id", "text"], *[["1", "a b c"]] * 20], separator)
    text += written(body, separator) if quoted else "\n".join(map(separator.join, body))
    whole = read_table("t", text.encode(), encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tables, "SAMPLE", 21)
        pd.testing.assert_frame_equal(read_table("t", text.encode(), encoding="utf-8"), whole)


def test_a_regular_file_is_left_to_arrow():
    text = rows.Delimited(b'a,b\n1,"x\ny"\n\n 2,z')
    next(text.rows())
    rest = text.rest(2, lambda *_: None)
    assert rest.to_dict("index") == {2: {0: "1", 1: "x\ny"}, 5: {0: "2", 1: "z"}}


RECORDS = [{"text": "one fine day", "tag": "a"}, {"text": "two dull days", "tag": "b"}]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=0),
        json.dumps({"description": "Days", "meta": {"n": 2}, "data": RECORDS}, indent=2),
        json.dumps({"x": RECORDS[0], "y": RECORDS[1]}),
        json.dumps(pd.DataFrame(RECORDS).to_dict("list")),
        pd.DataFrame(RECORDS).to_json(),
        pd.DataFrame(RECORDS).to_json(orient="split"),
        "\n\n".join(map(json.dumps, RECORDS)),
        "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    ],
)
def test_json_layouts(text):
    table, notes = read_records(text)
    assert table[["text", "tag"]].to_dict("records") == RECORDS
    assert notes == []


def test_a_broken_json_line_is_named_and_the_rest_load():
    table, notes = read_records('{"text": "a", "by": {"name": "Z"}}\n{"text": "b"}\n{"text": "c')
    assert table.to_dict("list") == {"text": ["a", "b"], "by.name": ["Z", ""]}
    assert "line 3" in notes[0]
    with pytest.raises(InputError, match="line 2"):
        read_records('[\n  {"text": oops}\n]')


values = st.recursive(
    st.none() | st.integers() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["text", "data", "columns", "0"]), inner)
    ),
)


@quick
@given(values)
def test_any_json_gives_a_table_or_a_message(value):
    try:
        assert all(kind == "str" for kind in read_records(json.dumps(value))[0].dtypes)
    except InputError as error:
        assert "no records" in str(error)


def test_the_text_column_is_the_one_with_varied_words():
    table = pd.DataFrame(
        {
            "url": [f"https://example.org/a/long/address/{i}" for i in range(3)],
            "source": ["The Daily Paper of Record"] * 3,
            "内容": ["今天天气很好我们去公园", "他喜欢看书也喜欢写字", "这家餐厅的菜很好吃"],
            "stars": ["1", "2", "3"],
        }
    )
    assert text_columns(table)[0] == "内容"
    assert "stars" not in text_columns(table)


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (["1", "-2"], [1, -2]),
        (["4,5", "1.200,5"], [4.5, 1200.5]),
        (["4.5", "1,200.5"], [4.5, 1200.5]),
        (["0.125", "1 200"], [0.125, 1200]),
        (["3", "n/a", ""], [3]),
        (["1,234", "5"], ["1,234", "5"]),
        (["007", "12"], ["007", "12"]),
        (["NA", "null"], ["NA", "null"]),
    ],
)
def test_numbers_become_numbers_only_where_that_is_certain(column, expected):
    assert typed(pd.Series(column, dtype="str")).dropna().tolist() == expected


def test_a_much_longer_column_wins_over_a_likely_name():
    table = pd.DataFrame({"description": ["a b c", "d e f"], "stay": ["g " * 9, "h " * 9]})
    assert text_columns(table)[0] == "stay"


@quick
@given(
    st.lists(st.integers(-(10**9), 10**9), min_size=1), st.sampled_from([",.", ".,", " ,", "'."])
)
def test_numbers_in_any_convention(cents, marks):
    written = [f"{n / 100:,.2f}".translate(str.maketrans(",.", marks)) for n in cents]
    assert to_numbers(pd.Series(written, dtype="str")).tolist() == [n / 100 for n in cents]


@pytest.mark.parametrize(
    "dates",
    [
        [43831, 44561.5],
        [1577840000, 1640900000],
        ["2020-01-01 10:00", "2021-12-31"],
        ["1/1/2020", "31/12/2021"],
    ],
)
def test_years_of_dates(dates):
    table = pd.DataFrame({"price": [43831, 44000], "Date": dates})
    assert years_of_dates(table).tolist() == [2020, 2021]


def test_years_in_file_names():
    names = ["1961-Kennedy.txt", "2004/a.txt", "log_20190302.txt", "pg1661.txt", "a123456.txt"]
    assert list(map(year_in_name, names)) == [1961, 2004, 2019, None, None]


def test_a_table_of_words_is_refused_for_its_filled_columns_but_not_its_empty_ones():
    reader = tables.TableReader(Style(words=True), header=False)
    with pytest.raises(InputError, match="more than 2,000 columns"):
        reader.read(b"cat,dog\ntea" + b",milk" * 2_000)
    assert reader.read(b"cat,dog\ntea,milk" + b"," * 2_000).cells.shape == (2, 2)
