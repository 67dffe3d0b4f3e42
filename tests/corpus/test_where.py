import io

import pandas as pd
import pytest

import semantics
from semantics.corpus.query import Query, name_of, split_concepts, split_list
from semantics.storage import model_file


@pytest.fixture(scope="module")
def letters():
    metadata = {
        "name": list("abcd"),
        "year": [1979, 1980, None, 1990],
        "sent on": ["1979-12-31", "1980-01-01", "", "1990-12-31"],
        "party": ["Whig", "Tory", "", "Whig"],
    }
    texts = ["New York votes.", "Aliens vote. York is new.", "An alien.", "Refugees vote."]
    return semantics.Corpus.from_texts(texts, pd.DataFrame(metadata), name="Letters")


@pytest.mark.parametrize(
    ("conditions", "names"),
    [
        ({"year": (1980, None)}, "bd"),
        ({"year": (None, 1980), "party": "Whig"}, "a"),
        ({"year": [1979, "1990"]}, "ad"),
        ({"party": ["Tory", None]}, "bc"),
        ({"sent on": (1980, 1990)}, "bd"),
        ({"sent on": (None, "1980-01")}, "ab"),
        ({"containing": "new york"}, "a"),
        ({"containing": "{alien*, refugees, absent}", "year": (1980, None)}, "bd"),
    ],
)
def test_where_keeps_the_documents_that_meet_every_condition(letters, conditions, names):
    assert "".join(letters.where(**conditions).metadata["name"]) == names


def test_a_part_is_counted_afresh_and_saved_with_its_filter(letters):
    part = letters.where(year=(1980, None), party=["Whig"])
    assert part.name == "Letters (year from 1980; party is Whig)" and letters.where() is letters
    assert part.word_counts.to_dict() == {"refugees": 1, "vote": 1}
    model_file.save_corpus(part, file := io.BytesIO())
    assert model_file.load_corpus(file).source["filters"] == part.source["filters"]
    assert "filters" not in letters.source


@pytest.mark.parametrize(
    ("conditions", "message"),
    [
        ({"author": "x"}, "no column"),
        ({"party": ("A", "Z")}, "no numbers or dates"),
        ({"year": (1, 2, 3)}, "two ends"),
        ({"year": ("soon", None)}, "Use a number"),
        ({"sent on": ("31/12/1990", None)}, "Use a date"),
        ({"year": (2000, None)}, "Make it wider"),
        ({"containing": "{absent, missing}"}, "does not occur"),
    ],
)
def test_refusals(letters, conditions, message):
    with pytest.raises(semantics.InputError, match=message):
        letters.where(**conditions)


def test_a_concept_is_one_item_and_its_name_is_no_word(letters):
    concept = "{vote: alien*, new york, absent}"
    assert split_concepts(f"york, {concept}, new") == ["york", concept, "new"]
    assert name_of(concept) == "vote" and name_of("{a, b}") == "{a, b}"
    assert split_list(concept) == ["alien*", "new york", "absent"]
    query = Query(concept, letters)
    assert query.left_out == ["absent"] and {*query.terms()} == {"alien", "aliens", "new", "york"}
