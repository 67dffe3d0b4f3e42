import csv
import datetime
import io
import json

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semantics.errors import InputError
from semantics.files.columns import text_columns, typed, year_in_name
from semantics.files.records import read_records
from semantics.files.tables import read_rows, read_table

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
    assert cells(text.encode(encoding)) == [HEADER, *BODY]


def test_a_workbook_equals_the_csv():
    rows = [["Survey"], [], HEADER, *([int(i), *rest] for i, *rest in BODY)]
    assert cells(workbook(rows)) == [HEADER, *BODY]
    dated = workbook([["text", "day"], ["a b c", datetime.datetime(2020, 3, 4)]])
    assert cells(dated)[1] == ["a b c", "2020-03-04"]


def test_rows_keep_their_line_numbers():
    rows = read_rows("t.csv", b'# note\na,b\n\n1,"x\ny"\n2,z\n')
    assert rows == [(1, ["# note"]), (2, ["a", "b"]), (4, ["1", "x\ny"]), (6, ["2", "z"])]
    assert [row.line for row in read_rows("t.xlsx", workbook([[], [], ["a"], [], ["b"]]))] == [3, 5]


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
        ("My data\n\nAntwort\nEs war sehr gut.\nEs war nicht gut.", "Antwort", 2),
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
    book.active["A1"], book.active["XFD1000000"] = "text", "stray"
    book.save(out)
    with pytest.raises(InputError, match="1,000,000 rows by 16,384 columns"):
        cells(out.getvalue())


prose = st.text('abc é,;|\t"\n', max_size=20).map(lambda text: f"x{text}x")


@quick
@given(st.lists(prose, min_size=1, max_size=8), st.sampled_from(",;\t|"), st.booleans())
def test_what_the_csv_module_writes_is_read_back(texts, separator, quote_all):
    rows = [HEADER, *([str(i), "Ann", text] for i, text in enumerate(texts))]
    quoting = csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    assert cells(written(rows, separator, quoting=quoting), encoding="utf-8") == rows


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


def test_years_in_file_names():
    names = ["1961-Kennedy.txt", "2004/a.txt", "log_20190302.txt", "pg1661.txt", "a123456.txt"]
    assert list(map(year_in_name, names)) == [1961, 2004, 2019, None, None]
