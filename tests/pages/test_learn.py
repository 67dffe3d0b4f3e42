import json
import re

import numpy as np
import pandas as pd
import pytest

import semantics

TABLE_VIEWS = [
    *({"page": "ppmi", "step": s} for s in ("Counts", "Probabilities", "PMI", "PPMI", "tf-idf")),
    {"page": "ppmi", "step": "t-test"},
    {"page": "ppmi", "view": "Rare words"},
    {"page": "cosine"},
    {"page": "cosine", "view": "All dimensions", "weighting": "PPMI"},
    {"page": "cosine", "view": "All dimensions", "compare": "Columns"},
    *({"page": "svd", "show": s} for s in ("Factors", "Reconstruction", "Word vectors")),
    {"page": "svd", "view": "Hidden likeness"},
    {"page": "svd", "view": "Dimensions"},
    {"page": "svd", "view": "PCA", "points": "Words of a table"},
]
OTHER_VIEWS = [
    {"page": "ppmi", "view": "Sliding window"},
    {"page": "ppmi", "view": "Sliding window", "matrix": "Term-document"},
    {"page": "ppmi", "view": "Guess the word"},
    {"page": "ppmi", "view": "Guess the word", "own": "true", "puzzle": "7"},
    {"page": "ppmi", "table": "My corpus"},
    {"page": "svd", "table": "My corpus", "columns": "Documents", "weighting": "Log-entropy"},
    {"page": "svd", "view": "PCA"},
    {"page": "svd", "view": "Dimensions", "of": "The active model"},
    {"page": "word2vec"},
    {"page": "word2vec", "method": "CBOW", "objective": "Full softmax", "before": "3"},
    {"page": "word2vec", "view": "Vectors settle"},
    {"page": "word2vec", "view": "Softmax or sampling"},
    {"page": "tokens", "text": "<b>茶茶 <b>茶", "new": "<i>"},
]
HOSTILE = '<img src=x>,*x*,"1984"'


def drawn(at):
    """Every frame on the board."""
    return [f for b in at.get("bidi_component") for f in json.loads(b.proto.json)["frames"]]


def name_of(query):
    return "-".join(query.values())


@pytest.fixture
def student(visitor, dense_space):
    """Their corpus is the planted one, which the code that pages show can read again."""
    dense_space = visitor.use(dense_space)
    corpus = dense_space.corpus
    texts = (corpus.text(i) for i in range(len(corpus.metadata)))
    with open("your_text.txt", "w") as file:  # noqa: PTH123
        file.write("\n\n".join(texts))
    return visitor


@pytest.mark.parametrize("query", TABLE_VIEWS + OTHER_VIEWS, ids=name_of)
def test_every_view_opens_on_a_result_that_its_code_repeats(student, query):
    at = student.open(**query)
    assert not at.warning
    assert not at.info  # no part of the link was refused
    assert drawn(at) or at.get("plotly_chart")
    assert "Next:" in at.button[-1].label
    assert student.check_code() == 1
    assert at.expander[-1].code[0].value.startswith("def ")


@pytest.mark.parametrize("query", TABLE_VIEWS[3:], ids=name_of)
def test_a_typed_table_with_odd_words_stays_text(visitor, query):
    rows = f"word,{HOSTILE},unseen\n<script>,1,0,2.5,0\n=1+1,3,1,0,0\n茶,0,4,1,0\n"
    at = visitor.open(**query, counts=rows)
    assert not at.warning
    html = "".join(drawn(at))
    assert "&lt;" in html
    assert not re.search("<img|<script|nan", html)
    assert visitor.check_code() == 1


def test_a_cell_shows_its_arithmetic(visitor):
    visitor.open("ppmi")
    assert "frac{0.3158}{0.5789 times 0.3684} = 0.566" in visitor.text  # true on a calculator
    assert "mathbf{0.566}" in visitor.text
    visitor.open("ppmi", word="apricot", context="sugar", smoothing="0.75")
    assert "mathbf{1.982}" in visitor.text
    visitor.at.slider(key="smoothing").set_value(1.0)
    visitor.at.slider(key="add_k").set_value(2.0)
    visitor.run()
    assert "mathbf{0.561}" in visitor.text


def test_two_sentences_with_case_and_markers_go_on_to_ppmi(visitor):
    at = visitor.open("ppmi", view="Sliding window")
    at.text_area(key="sentences").set_value(
        "All that glitters isn't gold\nAll's well that ends well"
    )
    at.toggle(key="case").set_value(True)
    at.toggle(key="markers").set_value(True)
    visitor.run()
    table = visitor.result.table
    assert table.shape == (10, 10)
    assert table.loc["<s>"][lambda row: row > 0].to_dict() == {"All": 1, "All's": 1}
    well = {"</s>": 1, "All's": 1, "ends": 1, "that": 1}
    assert table.loc["well"][lambda row: row > 0].to_dict() == well
    assert table.loc["isn't", "gold"] == 1
    assert len(drawn(at)) == 14 + 2
    visitor.click("Turn these counts into PPMI")
    pd.testing.assert_frame_equal(visitor.result.table, semantics.explain_ppmi(table).ppmi)


def test_a_large_table_shows_a_piece_and_builds_a_model(visitor):
    counts = pd.DataFrame(np.random.default_rng(0).poisson(3, (60, 50)))
    counts = counts.rename(index="word{}".format, columns="context{}".format)
    at = visitor.open("svd", table="My CSV file", weighting="PPMI")
    at.file_uploader[0].upload("large.csv", counts.to_csv().encode(), "text/csv")
    visitor.run()
    visitor.open("svd", **visitor.address)  # a reload
    assert visitor.result.table.shape == (6, 2)
    visitor.click("Build a model")
    assert len(visitor.workspace.model(visitor.workspace.active_model).words) == 60


def test_an_edited_table_goes_on_to_the_next_page_and_is_kept_until_deleted(visitor):
    box = visitor.open("ppmi", step="Counts").text_area(key="counts")
    head, *rows = box.value.replace("pinch", '"salt, pepper"').splitlines()
    box.set_value("\n".join([f"{head}, pie", *(f"{row}, 7" for row in rows)]))
    visitor.run()
    counts = visitor.result.table
    assert counts.loc["apricot", ["salt, pepper", "sugar", "pie"]].tolist() == [1, 1, 7]
    typed = visitor.address["counts"]
    assert visitor.click("Next:").title[0].value == "Cosine"
    assert visitor.address["counts"] == typed

    mine, other = "Mine: apricot, pineapple, digital", "Mine 2: apricot, pineapple, digital"
    visitor.open("ppmi", counts="w,x,y\napricot,1,2\npineapple,3,4\ndigital,5,6")
    visitor.open("svd", show="Reconstruction").selectbox(key="table").set_value(mine)
    visitor.run()
    assert visitor.result.table.columns.equals(counts.columns)
    left = visitor.click("Delete this table").selectbox(key="table").options
    assert [name for name in left if name.startswith("Mine")] == [other]
    assert "nine paper titles" in visitor.open("svd").caption[0].value


def test_a_context_that_never_occurs_has_no_pmi(visitor):
    visitor.open("ppmi", counts="w,x,y,z\na,1,2,0\nb,3,0,0", context="z")
    assert "is undefined" in visitor.text
    assert "infty" not in visitor.text


def test_the_cosine_of_ppmi_rows(visitor):
    visitor.open("cosine", view="All dimensions", table="Cherry and strawberry", weighting="PPMI")
    a, b = np.array([[4.38, 3.30], [4.10, 5.51]])  # the textbook's rows
    cosine = a @ b / np.linalg.norm(a) / np.linalg.norm(b)
    assert visitor.result.table.loc["cherry", "strawberry"] == pytest.approx(cosine, abs=1e-3)


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ({"page": "svd", "counts": "w,x,y\na,9000,0\nb,0,200", "rank": "1"}, "keeps **99.95%**"),
        ({"page": "ppmi", "view": "Rare words", "counts": "w,x,y\na,1,2\nb,2,1"}, "equally freq"),
        ({"page": "svd", "view": "Hidden likeness", "second": "minors"}, "no hidden likeness"),
        ({"page": "svd", "view": "Hidden likeness", "rank": "9"}, "changes little"),
        ({"page": "svd", "view": "Hidden likeness", "counts": "w,x,y\na,1,1\nb,2,1"}, "no corr"),
    ],
)
def test_sentences_follow_the_result(visitor, query, said):
    visitor.open(**query)
    assert said in visitor.text


def test_frequency_changes_the_dot_product_alone(visitor):
    at = visitor.open("cosine")
    assert [metric.value for metric in at.metric] == ["2.00", "6.08", "0.164"]
    at.slider(key="times").set_value(3.0)
    assert [metric.value for metric in visitor.run().metric] == ["6.00", "7.81", "0.164"]


@pytest.mark.parametrize("view", ["Arrows", "All dimensions"])
@pytest.mark.parametrize("weighting", ["counts", "ppmi"])
def test_the_cosine_on_the_page_divides_out(visitor, view, weighting):
    pair = {"first": "digital", "second": "information"}
    visitor.open("cosine", view=view, table="Cherry and strawberry", weighting=weighting, **pair)
    shown = re.search(r"frac{([\d.]+)}{([\d.]+) times ([\d.]+)} = mathbf{([\d.]+)}", visitor.text)
    dot, first, second, cosine = map(float, shown.groups())
    assert round(dot / (first * second), 3) == cosine > 0


def test_the_plane_follows_the_words_until_it_is_chosen(visitor):
    at = visitor.open("cosine", table="Nine titles")
    at.selectbox(key="first").set_value("trees")
    assert not visitor.run().warning
    assert [at.selectbox(key=axis).value for axis in "xy"] == ["c2", "m1"]
    at.selectbox(key="y").set_value("m2")
    visitor.run().selectbox(key="x").set_value("c3")
    assert visitor.run().selectbox(key="y").value == "m2"


@pytest.mark.parametrize("view", ["Arrows", "All dimensions"])
@pytest.mark.parametrize(
    "typed",
    [
        "[2, 1, -3, 0]\n[1, -1, 2, 4]",
        "u = [2,1,−3,0], v = [1,-1,2,4]",
        "word, p, q, r, s\nu, 2, 1, -3, 0\nv, 1, -1, 2, 4",
    ],
)
def test_the_cosine_of_typed_vectors_with_negative_numbers(visitor, view, typed):
    assert not visitor.open("cosine", view=view, counts=typed).warning
    assert re.search(r"\*\*([−\d.]+)\*\*", visitor.result.finding)[1] == "−0.285"  # −5 / √(14 × 22)
    assert visitor.check_code() == 1


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ({"page": "cosine", "counts": "[1, -2]\n[1, 2, 3]"}, "differ in length"),
        ({"page": "cosine", "counts": "[1, -2]"}, "two or more vectors"),
        ({"page": "cosine", "counts": "[1, -2]\n[1, 2]\n3, 4"}, "each in brackets"),
        ({"page": "cosine", "counts": "[1, -2]\n[1, x]"}, "is not a number"),
        (
            {"page": "cosine", "counts": "[1, -2]\n[1, 2]", "weighting": "PPMI"},
            "Only counts can be weighted",
        ),
        ({"page": "ppmi", "counts": "w,x,y\na,1,-2\nb,1,2"}, "is negative"),
    ],
)
def test_vectors_that_cannot_be_used_say_why(visitor, query, said):
    assert said in visitor.open(**query).warning[0].value


def test_a_word_with_no_arrow_gets_a_message(visitor):
    at = visitor.open("cosine", table="Fruit and data", first="apricot", x="computer", y="data")
    assert "no arrow" in at.warning[0].value


def test_each_view_has_its_own_example_until_one_is_chosen(visitor):
    at = visitor.open("cosine")
    at.button_group(key="view").set_value("All dimensions")
    assert visitor.run().selectbox(key="table").value == "Four plays"
    at.selectbox(key="table").set_value("Nine titles")
    visitor.run().button_group(key="view").set_value("Arrows")
    assert visitor.run().selectbox(key="first").value == "human"


def test_a_rank_or_dimension_past_a_smaller_table_falls_back(visitor):
    for query in ({"rank": "9"}, {"view": "Dimensions", "dimension": "6"}):
        visitor.open("svd", **query).selectbox(key="table").set_value("Three words")
        assert not visitor.run().warning
        assert visitor.result.table.shape == (3, 2)


@pytest.mark.parametrize("view", ["Step by step", "Vectors settle", "Softmax or sampling"])
@pytest.mark.parametrize("text", ["a b", "我喜欢喝茶。他喜欢喝咖啡。", "<b> it's 1984 =1+1 *x*"])
def test_the_network_takes_any_text(visitor, view, text):
    at = visitor.open("word2vec", view=view, text=text, world=text, negatives="15", window="3")
    assert not at.warning
    assert semantics.toy_corpus(text).words[-1] in drawn(at)[-1]


def test_human_and_user_become_alike(visitor):
    visitor.open("svd", view="Hidden likeness")
    assert re.search(r"never occur together.*−0\.378.*0\.939.*more alike", visitor.text)


def test_guesses_get_answers(visitor):
    at = visitor.open("ppmi", view="Guess the word")
    for guess, answer in (("beer", "number 1"), ("zzz", "zzz"), ("Tezvo", "Yes, it is **tezvo")):
        at.text_input(key="guess").set_value(guess)
        visitor.run()
        assert answer in visitor.text
        assert ("tezvo" in "".join(drawn(at))) == (guess == "Tezvo")


def test_hidden_pmi_uses_an_active_skipgram(visitor, planted):
    space = visitor.use(semantics.build(planted, "skipgram", negatives=3, epochs=20))
    visitor.open("word2vec", view="Hidden PMI")
    pairs = semantics.shifted_pmi(space, 3)
    assert f"at **{pairs['dot'].corr(pairs['shifted_pmi']):.2f}**" in visitor.result.finding
    assert "k = 3" in visitor.text
    assert visitor.check_code() == 1


def test_an_untrained_skipgram_is_not_said_to_have_found_pmi(visitor, planted):
    visitor.use(semantics.build(planted, "skipgram", epochs=1, learning_rate=0.001))
    visitor.open("word2vec", view="Hidden PMI", least="1")
    assert "far from matching" in visitor.text


def test_a_sparse_model_is_offered_a_dense_one(visitor, sparse_space):
    visitor.use(sparse_space)
    visitor.open("svd", view="Dimensions", of="The active model")
    visitor.click("Build a model")
    assert "Dimension 4" in drawn(visitor.at)[0]


def test_an_unclear_file_asks_how_to_read_it(visitor):
    at = visitor.open("ppmi", table="My CSV file", step="Counts")
    at.file_uploader[0].upload("t.csv", b"w,\xbfal,\xb3za\nwar,3,1\npeace,2,5\n", "text/csv")
    visitor.run().selectbox[-1].set_value("windows-1250")
    visitor.run()
    visitor.click("Read it this way")
    assert visitor.result.table.columns.tolist() == ["żal", "łza"]


def test_real_tokenizers_wait_for_a_click(visitor):
    visitor.open("tokens", view="Real tokenizers", text="sing sing", cut="singe")
    assert "Download GPT-2’s tokenizer (1 MB)" in visitor.text
    assert visitor.result.table["piece"].tolist() == ["▁sing", "e"]
