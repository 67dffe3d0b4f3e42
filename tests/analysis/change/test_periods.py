import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import semantics
from semantics.analysis.change.periods import POSITION, period_columns, split_periods
from semantics.analysis.shuffling import passages, pooled, shuffled


def dated(values):
    texts = [f"word{i} and more" for i in range(len(values))]
    return semantics.Corpus.from_texts(texts, pd.DataFrame({"name": texts, "when": values}))


def test_years_give_ranges_of_equal_size(planted):
    periods = split_periods(planted, "year", 3)
    assert list(periods) == ["1900–1919", "1920–1939", "1940–1959"]
    assert [len(period.ids) for period in periods.values()] == [1200] * 3
    assert period_columns(planted) == ["year", POSITION]


def test_starts_and_groups(planted):
    periods = split_periods(planted, starts=["1950", 1910, 3000])
    assert list(periods) == ["1900–1909", "1910–1949", "1950–1959"]
    groups = split_periods(planted, "topic", groups=["vehicle", "animal"])
    assert list(groups) == ["vehicle", "animal"]
    assert "car" in groups["vehicle"].index
    assert "cat" not in groups["vehicle"].index


def test_one_document_splits_by_position():
    corpus = semantics.Corpus.from_texts(["One two. Three four. Five six. Seven eight."])
    assert [p.words for p in split_periods(corpus, POSITION, 2).values()] == [
        ["one", "two", "three", "four"],
        ["five", "six", "seven", "eight"],
    ]


@pytest.mark.parametrize(
    "dates",
    [
        ["2020-11-25", "2020-01-02", "2020-10-03", "2020-02-01"],
        ["2020-11-25T08:00:00Z", "2020-01-02 09:30", "2020-10-03", "2020-02-01"],
        ["25/11/2020", "2/1/2020", "3/10/2020", "1/2/2020"],
        ["11/25/2020", "1/2/2020", "10/3/2020", "2/1/2020"],
        ["25.11.2020", "02.01.2020", "03.10.2020", "01.02.2020"],
        ["Nov 25, 2020", "2 January 2020", "Oct 3, 2020", "February 1, 2020"],
    ],
)
def test_dates_however_written(dates):
    periods = split_periods(dated([*dates, ""]), "when", 2)
    assert list(periods) == ["2020-01-02 to 2020-02-01", "2020-10-03 to 2020-11-25"]
    assert list(split_periods(dated(dates), "when", starts=["2020-11-01"]))[1] == "2020-11-25"


@pytest.mark.parametrize(
    ("values", "more", "message"),
    [
        (["1/2/2020", "3/4/2020"], {}, "day or the month"),
        ([1, 1, np.nan], {}, "only one period"),
        ([np.nan, np.nan], {}, "only one period"),
        ([1, 2], {"starts": ["soon"]}, "cannot start"),
        ([1, 2], {"n": 99}, "2 to 12"),
        (["a", "b"], {"groups": ["a", "c"]}, "No text has"),
    ],
)
def test_refusals(values, more, message):
    with pytest.raises(semantics.InputError, match=message):
        split_periods(dated(values), "when", **more)


@given(
    st.lists(st.integers(0, 9), min_size=2, max_size=20).filter(lambda v: len(set(v)) > 1),
    st.integers(2, 5),
)
def test_every_document_lands_in_one_period_in_order(values, n):
    periods = split_periods(dated(values), "when", n).values()
    assert 2 <= len(periods) <= n
    assert [v for p in periods for v in sorted(p.metadata["when"])] == sorted(values)


@pytest.mark.parametrize("blank", ["", "unknown", None])
@pytest.mark.parametrize("times", [["1990", "2000"], ["2020-01-02", "2020-03-04"]])
def test_documents_with_no_date_are_noted(times, blank):
    periods = split_periods(dated([*times, blank] * 2), "when")
    assert list(periods) == times
    assert periods[times[0]].notes == ["Left out, with no when: 2 of 6 documents."]


@pytest.mark.parametrize("name", ["2024-0{}-03", "diary/2024_0{}_03 notes", "20240{}03"])
def test_dates_in_names_split_a_single_year(name):
    names = [name.format(month) for month in (4, 1, 2, 3)]
    corpus = semantics.Corpus.from_texts(["a b"] * 4, pd.DataFrame({"name": names, "year": 2024}))
    assert period_columns(corpus) == ["date", POSITION]
    assert list(split_periods(corpus, "date", 2))[1] == "2024-03-03 to 2024-04-03"
    with pytest.raises(semantics.InputError, match="Split by date"):
        split_periods(corpus)


def test_shuffling_keeps_words_and_sizes_and_mixes_periods(planted):
    periods = list(split_periods(planted, "topic").values())[:2]
    mixed = list(shuffled(*periods, 1))
    words = [
        pd.concat([c.word_counts for c in cs]).groupby(level=0).sum() for cs in (periods, mixed)
    ]
    assert words[0].equals(words[1])
    assert [len(corpus.ids) for corpus in mixed] == [1200] * 2
    assert all({"cat", "tea"} <= set(corpus.words) for corpus in mixed)


def test_documents_are_cut_only_where_there_are_too_few_to_shuffle(planted):
    for size, pieces in (5, 5), (2, 20):
        pool = pooled([planted.select(range(size)), planted.select(range(10, 10 + size))])
        assert pool.metadata["part"].tolist() == [0] * pieces + [1] * pieces


def test_passages_stay_inside_documents(planted):
    assert np.diff(passages(planted, 25).document_token_starts)[:6].tolist() == [25, 25, 10] * 2


def test_uploaded_files_with_dates_for_names_split_by_every_column_that_is_offered(tmp_path):
    for month in range(1, 5):
        (tmp_path / f"2024-0{month}-03.txt").write_text("A day went by.")
    corpus = semantics.read_corpus(tmp_path)
    assert period_columns(corpus) == ["date", "file", POSITION]
    for column in ("date", "file"):
        assert list(split_periods(corpus, column, 2))[1] == "2024-03-03 to 2024-04-03"
