import numpy as np
import pandas as pd
import pytest

import semantics
from pages.views.compare.experiments import _answer, _numbers
from semantics.analysis.change.periods import POSITION
from semantics.analysis.compare.experiments import RIVALS


@pytest.fixture
def own(visitor, planted, monkeypatch):
    """A visitor whose corpus the code under a result can open too."""
    monkeypatch.setattr(semantics, "read_corpus", lambda *a, **k: planted, raising=False)
    visitor.use(semantics.build(planted, "svd", dimensions=6))
    visitor.use(semantics.build(planted, "ppmi"))
    return visitor


def test_opens_on_the_two_wikipedia_models(visitor):
    visitor.open("compare")
    table = visitor.result.table
    assert table["model"].nunique() == 2
    assert all("Wikipedia" in name for name in table["model"])
    assert (table["lists"] == 2).any()


def test_a_lone_model_is_compared_with_ordinary_vectors(visitor):
    visitor.use(semantics.build(semantics.sample_corpus("lee"), "svd"))
    visitor.open("compare")
    assert "Wikipedia · SVD" in set(visitor.result.table["model"])


@pytest.mark.parametrize("view", ["Neighbors", "Overlap", "Maps", "Stability", "Translate"])
def test_sparse_against_dense(own, view):
    assert not own.open("compare", view=view).warning
    assert own.check_code() == 1


@pytest.mark.parametrize(
    ("across", "column", "lists"),
    [
        ("Weightings", "model", ["Counts", "tf-idf", "PPMI"]),
        ("Measures", "measure", ["cosine", "jaccard", "dice"]),
        ("Windows", "model", ["Window 1", "Window 3", "Window 15"]),
    ],
)
def test_builds_what_a_comparison_needs(own, across, column, lists):
    own.open("compare", across=across)
    assert own.result.table[column].unique().tolist() == lists
    assert own.check_code() == 1


def test_count_or_predict_and_sweep(visitor):
    visitor.use(semantics.build(semantics.sample_corpus("lee").select(range(100)), "ppmi"))
    visitor.open("compare", view="Count or predict?")
    summary = visitor.click("Build and score").dataframe[0].value
    assert list(summary.columns[1:6]) == ["PPMI", "SVD", "GloVe", "Skip-gram", "CBOW"]
    assert "★" in "".join(summary.iloc[0])
    assert "Neither counting nor predicting" in visitor.text and "tuned on three" in visitor.text
    before = len(visitor.workspace.models())
    visitor.click("Build these models")
    assert len(visitor.workspace.models()) == before + 5

    visitor.open("compare", view="Sweep", **{"dimensions-values": "2, 8"})
    visitor.click("Build and score 2")
    assert visitor.result.table["dimensions"].tolist() == [2, 8]
    assert "scores highest" in visitor.text


@pytest.mark.parametrize(
    ("scores", "behind", "answer"),
    [
        ([0.2, 0.6, 0.5, 0.3, 0.2], [True, False, False, True, True], "**Counting wins"),
        ([0.2, 0.3, 0.5, 0.6, 0.2], [True, True, False, False, True], "**Predicting wins"),
        ([0.2, 0.6, 0.5, 0.55, 0.2], [True, False, False, False, True], "**Neither"),
    ],
)
def test_count_or_predict_names_a_winner_only_beyond_luck(scores, behind, answer):
    table = pd.DataFrame({"test": "t", "model": list(RIVALS), "score": scores, "behind": behind})
    assert _answer(table, 5_000_000).startswith(answer)


@pytest.mark.parametrize(
    "typed", ["100, 500, 1,000", "100,500,1000", "100 500 1000", "1000;100;500"]
)
def test_sweep_reads_numbers(typed):
    assert _numbers(typed) == [100, 500, 1_000]


@pytest.mark.parametrize(
    ("page", "view", "key"),
    [("compare", "Neighbors", "with"), ("compare", "Translate", "into"), ("bias", "", "against")],
)
def test_the_compared_model_can_be_made_active(own, page, view, key):
    own.open(page, view=view, **{key: own.workspace.active_model})
    assert "not available" not in own.text and own.address.get(key) is None


def test_stability_takes_a_list(own):
    own.open("compare", view="Stability", word="cat, dog")
    assert not {"cat", "dog"} & set(own.result.table["word"]) and own.result.table["held"][0] > 0.5


def test_a_text_in_another_language_gets_the_sample_and_a_reason(visitor):
    text = "Der Hund schläft im Garten, und die Katze sitzt auf dem Dach und wartet auf den Abend."
    visitor.use(semantics.build(semantics.Corpus.from_texts([text]), "ppmi"))
    visitor.open("compare", view="Sweep")
    assert "tests are in English" in visitor.text and visitor.address["corpus"] == "sotu"


def test_too_few_items_give_no_score(own):
    own.open("compare", view="Sweep")
    own.click("Build and score")
    assert "too few of the tests' words" in own.text


def test_translates_through_an_uploaded_list(visitor, tmp_path):
    vectors = np.random.default_rng(0).normal(size=(40, 5))
    words = ["<b>", "*x*", "=1+1", "1984", *(f"en{i}" for i in range(4, 40))]
    visitor.use(
        semantics.Space([f"de{i}" for i in range(40)], vectors[:, ::-1].copy(), name="German")
    )
    english = visitor.use(semantics.Space(words, vectors, name="<i>English</i>"))
    at = visitor.open("compare", view="Translate", word="*x*", into="German")
    assert "give Translate a list" in visitor.text
    data = "\n".join(f"en{i};de{i}" for i in range(10, 36)).encode()
    (tmp_path / "list.csv").write_bytes(data)
    at.file_uploader[0].set_value(("list.csv", data, "text/csv"))
    visitor.run()
    assert visitor.result.table["word"][0] == "de1"

    visitor.open("compare", view="Translate", model="wikipedia-skipgram", into="wikipedia-svd")
    assert "that both spell alike" in visitor.text and visitor.result.table["word"][0] == "king"
    visitor.workspace.active_model = english.key
    chosen = {"into": "German", "list": "list.csv", "pairs": "en37, de37"}
    visitor.open("compare", view="Translate", word="*x*", **chosen)
    assert "27 that they know of the 27 pairs in list.csv and your typed list" in visitor.text
    assert visitor.check_code() == 1
    visitor.open("compare", view="Translate", into="<i>English</i>")
    assert "is not available here" in visitor.text


@pytest.mark.parametrize("view", ["Neighbors", "Overlap", "Maps", "Stability", "Translate"])
def test_four_sentences(visitor, view):
    pets = semantics.sample_corpus("pets")
    visitor.use(semantics.build(pets, "counts"))
    visitor.use(semantics.build(pets, "svd"))
    assert not visitor.open("compare", view=view).warning
    assert visitor.result


def test_change_opens_on_the_addresses(visitor):
    visitor.use(semantics.build(semantics.sample_corpus("pets"), "svd"))  # it has no dates
    visitor.open("change")
    assert "1790–1858" in visitor.text and "That text has no dates. To add them" in visitor.text
    word = visitor.result.summary["word"].iloc[0]
    assert [set(lines["word"].str.lower()) for _, lines in visitor.result.quotations] == [
        {word}
    ] * 2
    known = ["energy", "economy", "welfare", "want"]
    assert visitor.result.table.set_index("word").loc[known, "changed"].all()
    # Their ranks depend on where the first period ends, so those are held for fixed tokens.
    first, *_, last = semantics.split_periods(semantics.sample_corpus("sotu", terms=False)).values()
    assert set(known) <= set(semantics.word_change(first, last)["word"][:20])
    visitor.open("change", view="One word", word="nuclear")
    assert visitor.result.table["missing"].tolist() == [True, True, True, False]
    corpus = semantics.sample_corpus("sotu")
    for typed, word in ("immigra*", "immigra*"), ("new york", "new york"), ("tax, war", "tax"):
        visitor.open("change", view="One word", word=typed)
        uses = semantics.group_frequencies(corpus, word, "party")["count"].sum()
        assert visitor.result.table["count"].sum() == uses, typed
        assert f"The words around **{word}**" in visitor.text
        assert all(len(lines) == 3 for _, lines in visitor.result.quotations)
    assert "permutation test" in visitor.result.method


@pytest.mark.parametrize(
    "query",
    [
        {},
        {"measure": "Breadth", "way": "Broadened"},
        {"measure": "Neighborhood", "show": "Least changed", "starts": "1920,1940"},
        {"view": "Frequency control", "by": POSITION},
        {"view": "One word", "word": "Cat"},
    ],
)
def test_change_views(own, query):
    assert not own.open("change", **query).warning
    assert own.check_code() == 1


def test_no_change_is_claimed_where_there_is_none(own):
    own.open("change", view="One word", word="cat")
    assert "around **cat** changed **no more than by chance**" in own.text
    assert "covered 1 of 1 step" in own.text and "**differs**" not in own.text
    own.open("change")
    assert "**No word** changed" in own.text and "as a check, the test found" in own.text


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"least": "5000"}, "too little text"),
        ({"view": "One word", "word": "<b>catt"}, "does not occur"),
    ],
)
def test_change_explains_what_it_cannot_do(own, query, message):
    own.open("change", **query)
    assert message in own.text


def test_a_link_that_splits_by_a_label_leads_to_compare_groups(visitor, dense_space):
    visitor.use(dense_space)
    visitor.open("change", view="One word", by="topic", word="tea")
    assert visitor.result.title == "The use of tea, by topic"
