import io

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import label_ranking_average_precision_score, top_k_accuracy_score

import semantics
from semantics import Corpus, File, InputError, Space
from semantics.analysis.documents.passages import cut_passages
from semantics.analysis.documents.questions import read_questions
from semantics.analysis.documents.retrieval import DIVIDED, NOT_IN_TEXT, UNUSABLE, differences
from semantics.corpus.tokens import TokenOptions


def passages(texts, size, overlap, **options):
    cut = cut_passages(Corpus.from_texts(texts, options=TokenOptions(**options)), size, overlap)
    return [cut.text(i) for i in range(len(cut.metadata))]


@pytest.mark.parametrize("options", [{}, {"stop_words": ("two",), "markers": True}])
def test_passages_have_the_size_and_overlap_asked_for(options):
    texts = ["“One two — three. Four five six,” seven eight.", "Nine ten"]
    assert passages(texts, 4, 1, **options) == [
        "“One two — three. Four",
        "Four five six,” seven",
        "seven eight.",
        "Nine ten",
    ]
    assert passages(["a b c d"], 3, 2) == ["a b c", "b c d"]
    assert passages(["老师喜欢数学。"], 2, 1) == ["老师喜欢", "喜欢数学。"]


@pytest.mark.parametrize(
    "options",
    [{"size": 0}, {"size": 2.5}, {"size": 3, "overlap": 3}, {"overlap": 1}, {"ranking": "vectors"}],
)
def test_impossible_searches_are_refused(options):
    with pytest.raises(InputError):
        semantics.search_passages(Corpus.from_texts("tea cup"), "tea", **options)


@pytest.mark.parametrize("size", [None, 2])
def test_the_three_scores_by_hand(size):
    """Each word is in one of two equally long passages, so all have the same weight."""
    space = Space(
        ["tea", "cup", "car", "bus", "chai"], np.float32([[2, 0], [0, 5], *[[-1, 0]] * 2, [3, 4]])
    )
    corpus = Corpus.from_texts(["tea cup", "", "car bus"])
    found = semantics.search_passages(corpus, "tea", space, ranking="all", size=size, vectors=True)
    assert found["ranking"].tolist() == ["keywords", "vectors", "combined"]
    assert found["score"].tolist() == pytest.approx([np.log(2), 0.5**0.5, (1 + 0.5**0.5) / 2])
    assert found["vector"][0] == pytest.approx([0.5**0.5] * 2)
    unseen = semantics.search_passages(corpus, "chai", space, ranking="vectors", size=size)
    assert unseen["score"].tolist() == pytest.approx([1.4 * 0.5**0.5])


TEA = Corpus.from_texts(
    ["tea tea tea red", "tea tea big green", "tea costs 3.5 euros", "bus stops at Paris"],
    pd.DataFrame({"name": ["a.txt", "notes/b.txt", "c.txt", "Paris"]}),
)


def test_recall_and_reciprocal_rank_by_hand():
    questions = {
        "**Tea?**": "RED!",  # rank 1
        "Which tea?": ["B", "3.5 Euros", "absent"],  # ranks 2 and 3
        "What tea?": "Paris",  # never found
        "Tea costs?": "5",
        "Tea, then?": "gree",
        "?": "red",
    }
    found = semantics.evaluate_search(TEA, questions, k=2)
    assert found.scores.iloc[0].tolist() == ["keywords", (1 + 1 / 2) / 3, (1 + 1 / 2) / 3]
    assert found.recall["keywords"][:3].tolist() == pytest.approx([1 / 3, 1 / 2, 2 / 3])
    assert found.questions["keywords"].fillna(0).tolist() == [1, 2, 0, 0, 0, 0]
    assert found.questions["problem"].tolist() == ["", "", "", NOT_IN_TEXT, NOT_IN_TEXT, UNUSABLE]
    with pytest.raises(InputError, match="No question can be scored"):
        semantics.evaluate_search(TEA, {"Tea?": "coffee"})


def test_an_answer_that_is_cut_in_two_scores_nothing_until_passages_overlap():
    cut, joined = (
        semantics.evaluate_search(TEA, {"What stops?": "stops at"}, size=2, overlap=overlap)
        for overlap in (0, 1)
    )
    assert (cut.questions["problem"][0], cut.scores["mrr"][0]) == (DIVIDED, 0)
    assert (joined.questions["problem"][0], joined.scores["recall"][0]) == ("", 1)


def test_a_document_narrows_an_answer_and_a_word_is_not_taken_for_a_name():
    table = pd.DataFrame({"question": ["Tea?"], "answer": ["tea"], "file": ["C.TXT"]})
    assert semantics.evaluate_search(TEA, table).questions["keywords"][0] == 3
    for other, rank in ("red", None), ("a.txt", 1):
        found = semantics.evaluate_search(TEA, {"Bus?": "Paris", "Tea?": other}, size=2)
        assert found.questions["keywords"].fillna(0)[0] == (rank or 0)
    chinese = Corpus.from_texts(["老师喜欢数学。", "学生喜欢音乐。"])
    assert semantics.evaluate_search(chinese, {"学生喜欢什么？": "音乐"}).scores["mrr"][0] == 1


def planted(noise):
    """Passage i has the word pi, and its question a synonym, qi."""
    random = np.random.default_rng(0)
    vectors = random.normal(size=(40, 8)) + 2
    vectors = np.vstack([vectors, vectors + noise * random.normal(size=(40, 8))]).astype("f4")
    space = Space([f"{side}{i}" for side in "pq" for i in range(40)], np.abs(vectors))
    corpus = Corpus.from_texts([f"p{i}" for i in range(40)])
    return corpus, {f"q{i}": f"p{i}" for i in range(40)}, space


def test_the_measures_equal_those_of_scikit_learn():
    corpus, questions, space = planted(0.8)
    unit = space.unit(np.arange(80))
    cosines = unit[40:] @ unit[:40].T
    found = semantics.evaluate_search(corpus, questions, space, k=3).scores.iloc[1]
    assert 0.3 < found["mrr"] < 0.9
    assert found["mrr"] == pytest.approx(label_ranking_average_precision_score(np.eye(40), cosines))
    assert found["recall"] == pytest.approx(top_k_accuracy_score(range(40), cosines, k=3))


def test_vectors_win_on_synonyms_but_not_once_they_are_shuffled():
    corpus, questions, space = planted(0.01)
    found = semantics.evaluate_search(corpus, questions, space)
    assert found.scores["mrr"].tolist() == [0, 1, 1]
    assert found.differences["significant"].tolist() == [False, True, True]
    shuffled = Space(space.words, np.random.default_rng(0).permutation(space.vectors))
    assert semantics.evaluate_search(corpus, questions, shuffled).scores["mrr"].max() < 0.2


def test_the_verdict_is_a_permutation_test_and_seldom_fires_by_chance():
    values = 1 / np.random.default_rng(0).integers(1, 6, (100, 12, 3))
    exact = stats.permutation_test(
        values[0].T[:2], lambda a, b, axis: (a - b).mean(axis), permutation_type="samples"
    )
    found = differences(pd.DataFrame(values[0, :, :2]))["p_value"][0]
    assert found == pytest.approx(exact.pvalue, abs=0.02)
    assert sum(differences(pd.DataFrame(v))["significant"].any() for v in values) <= 7


def workbook(rows):
    pd.DataFrame(rows).to_excel(data := io.BytesIO(), header=False, index=False)
    return data.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        b"question,answer\nWho won?,Zoe\nWho won?,Al\nWhen was it?,1969\n",
        b"Who won?\tZoe\nWho won?\tAl\nWhen was it?\t1969\n",
        b"Q1,Who won?,Zoe\nQ2,Who won?,Al\nQ3,When was it?,1969\n",
        b"Zoe,Who won?\nAl,Who won?\n1969,When was it?\n",
        b"Nr;Frage;Antwort\r\n1;Who won?;Zoe\r\n2;Who won?;Al\r\n3;When was it?;1969\r\n",
        "ID\tQuery\tAnswer 1\tAnswer 2\nq1\tWho won?\tZoe\tAl\nq2\tWhen was it?\t1969\t\n".encode(
            "utf-16"
        ),
        b"question,answers\nWho won?,\"['Zoe', 'Al']\"\nWhen was it?,['1969']\n",
        b"answers,question\n\"{'text': ['Zoe', 'Al'], 'answer_start': [1, 9]}\",Who won?\n"
        b"1969,When was it?\n",
        b"question,sentence,label\nWho won?,Zoe,1\nWho won?,Bo,0\n"
        b"Who won?,Al,1\nWhen was it?,1969,1",
        workbook(
            [
                ["Week 3", ""],
                ["", ""],
                ["Questions", "Answer"],
                ["Who won?", "Zoe"],
                ["", "Al"],
                ["When was it?", 1969],
            ]
        ),
    ],
    ids=range(10),
)
def test_questions_are_read_as_people_save_them(data):
    rows = read_questions(File("a.xlsx" if data.startswith(b"PK") else "a.csv", data)).rows.query(
        "answer != ''"
    )
    expected = [["Who won?", "Zoe"], ["Who won?", "Al"], ["When was it?", "1969"]]
    assert rows[["question", "answer"]].to_numpy().tolist() == expected


@pytest.mark.parametrize("data", [b"Who won?\nWhen?\n", b'[{"question": "Who?", "answer": "Al"}]'])
def test_a_file_that_is_no_table_of_answers_is_refused(data):
    with pytest.raises(InputError, match=r"two columns|JSON"):
        read_questions(File("questions.txt", data))
