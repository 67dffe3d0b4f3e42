import re
import sys

import numpy as np
import pandas as pd
import pytest

import semantics

VIEWS = [
    {"view": "K-means"},
    {"view": "K-means", "show": "Map", "words": "My list"},
    {"view": "K-means", "show": "Choose k", "words": "Top words"},
    {"view": "Step by step"},
    {"view": "Tree"},
    {"view": "Grammar"},
    {"view": "Verbs"},
    {"view": "Verbs", "ask": "Does a noun fit?"},
    {"view": "Verbs", "ask": "Least expected"},
]


@pytest.fixture(scope="module")
def parsed_space(topics):
    """Each topic's nouns are the subjects of two verbs of their own."""
    verbs = {"animal": ("run", "eat"), "drink": ("spill", "cool"), "vehicle": ("run", "park")}
    pairs = [
        (n, v)
        for t, nouns in topics.items()
        for i, n in enumerate(nouns)
        for v in verbs[t] + verbs[t][:1] * i
    ]
    rows = [
        (i, word, word, tag, head, relation)
        for i, (noun, verb) in enumerate(pairs)
        for word, tag, head, relation in (
            (noun, "NOUN", 2 * i + 1, "nsubj"),
            (verb, "VERB", -1, "root"),
        )
    ]
    parse = pd.DataFrame(rows, columns=["sentence", "form", "lemma", "upos", "head", "relation"])
    corpus = semantics.Corpus.from_texts(
        [" ".join(pair) for pair in pairs], parse=parse, name="Parsed"
    )
    return semantics.build(corpus, "ppmi", contexts="dependencies")


def cards(at):
    return "".join(
        element.proto.body for element in at.get("html") if "<section" in element.proto.body
    )


@pytest.mark.parametrize("query", VIEWS, ids=lambda query: "-".join(query.values()))
def test_every_view_gives_a_table_and_its_code(visitor, parsed_space, query):
    visitor.use(parsed_space)
    at = visitor.open("clusters", **query)
    assert not at.warning
    assert "is not available" not in visitor.text
    assert visitor.check_code() == 1


def test_the_noun_experiment_is_a_link_whatever_the_model(visitor):
    visitor.use(
        semantics.Space(["猫", "狗", "茶", "水"], np.eye(4, dtype="f4") + 1, name="Chinese")
    )
    visitor.open("clusters", view="Verbs")
    visitor.click("Use nouns by verbs")
    assert "noun clusters by more than chance (★)" in visitor.text
    at = visitor.open("clusters", source="Nouns by verbs", find="month")
    assert "**200 clusters** of the 2,000 most frequent nouns" in visitor.text
    assert cards(at).count("<b>") == 200
    assert "<mark>month</mark>" in cards(at).split("</div>")[0]
    assert visitor.check_code() == 1


def test_brown_classes_and_a_words_path(visitor):
    at = visitor.open("clusters", view="Brown", corpus="royals", classes="6", find="King")
    table = visitor.result.table
    assert table["path"].nunique() == 6
    assert f"<b>{table.set_index('word')['path']['king']}</b>" in cards(at).split("</div>")[0]
    assert visitor.check_code() == 1


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"words": "My list", "list": "cat dog tea", "k": "5"}, "3 words cannot make 5 clusters"),
        (
            {"words": "My list", "list": "cat dog un deux trois"},
            "no vector for them: un, deux, trois",
        ),
        ({"view": "Verbs", "verb": "runs"}, "did you mean"),
        ({"view": "Senses", "use": "zebra"}, "does not occur"),
        ({"view": "Brown", "corpus": "pets", "classes": "500"}, "cannot make 500 classes"),
    ],
)
def test_messages(visitor, dense_space, query, message):
    visitor.use(dense_space)
    visitor.open("clusters", **query)
    assert message in visitor.text


def test_words_stay_text(visitor):
    words = ["<img/src=x>", "<b>", "*x*", "1984"]
    visitor.use(semantics.Space(words, np.eye(4, dtype="f4") + 1, name="Odd"))
    shown = cards(visitor.open("clusters"))
    assert "&lt;img/src=x&gt;" in shown
    assert "<img" not in shown


def test_without_spacy_the_page_gives_the_command(visitor, dense_space, monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    visitor.use(dense_space)
    visitor.open("clusters", view="Grammar")
    assert "spacy download en_core_web_sm" in visitor.text


def test_my_list_leaves_the_noun_model_and_its_count_behind(visitor):
    at = visitor.open("clusters", k="12", top="100")
    assert "model" not in visitor.address
    at.button_group(key="words").set_value("list")
    visitor.run().text_area(key="list").set_value("happy, sad, France, Spain, new york, boston")
    visitor.run()
    assert set(visitor.result.table["word"]) >= {"happy", "france", "new york"}
    assert visitor.address["model"] == "wikipedia-skipgram"
    assert visitor.check_code() == 1


def test_a_found_word_is_on_its_card_however_large(visitor):
    words = [f"word{i}" for i in range(200)]
    visitor.use(semantics.Space(words, np.random.default_rng(0).random((200, 9), "f4")))
    visitor.open("clusters", k="1")
    last = visitor.result.table["word"].iloc[-1]
    assert f"<mark>{last}</mark>" in cards(visitor.open("clusters", k="1", find=last))


@pytest.mark.parametrize("view", ["Verbs", "Grammar"])
def test_a_parsed_upload_is_offered_before_any_model_is_built(visitor, parsed_space, view):
    visitor.workspace.active_corpus = visitor.workspace.add_corpus(parsed_space.corpus)
    visitor.open("clusters", view=view, top="50")
    assert "Wikipedia's, not yet those of **Parsed**" in visitor.text
    visitor.click("Use Parsed")
    assert "Wikipedia" not in visitor.text
    assert visitor.result


@pytest.fixture(scope="module")
def phrases():
    subjects = ["Immigrants", "Immigration", "New York", "The hatter", "The queen", "New tea"]
    endings = ["came by boat", "paid the tax", "sang a song", "won the war"]
    texts = [f"{subject} {ending}." for subject in subjects for ending in endings]
    return semantics.build(semantics.Corpus.from_texts(texts * 2, name="Phrases"), "svd")


@pytest.mark.parametrize(
    ("query", "written"),
    [
        ("immigra*", {"Immigrants", "Immigration"}),
        ("new york", {"New York"}),
        ("hatter, queen", {"hatter", "queen"}),
    ],
)
def test_every_box_reads_patterns_phrases_and_lists(visitor, phrases, query, written):
    visitor.use(phrases)
    for encoder in ("static", "bilm"):
        visitor.open("clusters", view="Senses", use=query, encoder=encoder)
        assert set(visitor.result.table["word"]) == written
    for view in ({"view": "Brown"}, {"words": "Top words"}):
        shown = cards(visitor.open("clusters", find=query, **view))
        assert set(re.findall("<mark>(.*?)<", shown)) == set(" ".join(written).lower().split())


def test_a_list_of_verbs_adds_up_their_counts(visitor, parsed_space):
    visitor.use(parsed_space)

    def uses(verb):
        visitor.open("clusters", view="Verbs", verb=verb)
        return visitor.result.table["count"].sum()

    assert uses("eat, spill") == uses("eat") + uses("sp*")


def test_verbs_does_not_share_its_number_of_clusters(visitor, parsed_space):
    visitor.use(parsed_space)
    visitor.open("clusters", view="Verbs", k="5", clusters="3")
    assert "of 3 noun clusters" in visitor.result.finding


def test_the_first_neighbors_by_grammar_and_by_window_give_a_result(visitor):
    for ranking in ("grammar", "window"):
        visitor.open("clusters", view="Grammar").button(key=f"{ranking}-0").click()
        assert not visitor.run().warning
        assert visitor.address["word"] in visitor.result.title
    visitor.open("clusters", view="Grammar", word="quickly")
    assert "“quickly” has no grammatical contexts in" in visitor.text


def test_the_address_names_the_default_encoder(visitor):
    visitor.open("context", view="Senses", corpus="lee")
    assert visitor.address["encoder"] == "surroundings"


def test_a_word_picked_on_the_map_leads_the_summary(visitor, dense_space):
    visitor.use(dense_space)
    visitor.open("clusters", show="Map", words="Top words", point="tea")
    assert visitor.result.summary["word"][:2].tolist() == [
        "tea",
        dense_space.neighbors("tea")["word"][0],
    ]
