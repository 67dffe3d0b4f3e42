import itertools
from pathlib import Path

import numpy as np
import pytest

import semantics

VIEWS = ["Similarity", "Analogies", "Multiple choice", "Categories", "Verb preferences"]


@pytest.fixture
def files(topics):
    nouns = [(word, topic) for topic, words in topics.items() for word in words]
    pairs = list(itertools.combinations(nouns, 2))[::4]
    rows = list(zip(*topics.values(), strict=True))
    return {
        "Similarity": [f"{a},{b},{int(s == t)}" for (a, s), (b, t) in pairs],
        "Analogies": [
            ": <b>",
            *(f"{a} {b} {c} {d}" for (a, b, _), (c, d, _) in itertools.permutations(rows, 2)),
        ],
        "Multiple choice": [
            f"{p[i]},{q[i]},{q[i - 1]}" for p, q in itertools.pairwise(rows) for i in range(3)
        ],
        "Categories": [f"{word},*{topic}*" for word, topic in nouns],
        "Verb preferences": [f"drink,object,{word},{int(t == 'drink')}" for word, t in nouns],
    }


def upload(visitor, view, lines, **query):
    Path("mine.csv").write_text("\n".join(lines))
    at = visitor.open("evaluate", view=view, set="Your own", **query)
    at.file_uploader[0].set_value(("mine.csv", Path("mine.csv").read_bytes(), "text/csv"))
    return visitor.run()


def test_opens_on_a_score(visitor):
    visitor.open("evaluate")
    score = semantics.evaluate(semantics.ready_made(), "simlex999", brief=True).score
    assert f"Spearman's correlation is **{score:.3f}**" in visitor.result.finding
    assert "Pearson's correlation is" in visitor.text
    assert "Kendall's correlation is" in visitor.text


@pytest.mark.parametrize("page", ["evaluate", "bias"])
def test_a_model_without_the_tests_words_leads_to_the_ready_made_one(visitor, dense_space, page):
    visitor.use(dense_space)
    visitor.open(page)
    assert visitor.at.warning and not visitor.result
    visitor.click("Run this test on the ready-made model")
    assert visitor.address["model"] == "wikipedia-skipgram" and visitor.result.finding


@pytest.mark.parametrize("view", VIEWS)
def test_uploaded_sets_alone_and_compared(visitor, sparse_space, dense_space, files, view):
    other = visitor.use(dense_space)
    visitor.use(sparse_space)
    at = upload(visitor, view, files[view])
    assert not at.warning and "**100%**" in visitor.result.finding
    assert visitor.check_code() == 1
    at.multiselect[0].select(other.key)
    visitor.run()
    assert "items that all these models cover" in visitor.text
    assert visitor.check_code() == 1 and len(visitor.result.table) == 2
    visitor.open("evaluate", view=view, set="Your own")
    assert visitor.result  # the file is still there


@pytest.mark.parametrize("view", VIEWS)
def test_a_tiny_model_gets_a_reason(visitor, view):
    visitor.use(semantics.build(semantics.sample_corpus("pets"), "ppmi"))
    visitor.open("evaluate", view=view)
    assert "Too few items" in visitor.text and visitor.result is None


def test_remedies_fit_the_cause(visitor, dense_space, files):
    visitor.use(dense_space)
    upload(visitor, "Similarity", files["Similarity"][:8])
    assert "Add more items to the test set" in visitor.text
    text = "Der Hund schläft im Garten, und die Katze sitzt auf dem Dach und wartet auf den Abend."
    visitor.use(semantics.build(semantics.Corpus.from_texts([text]), "ppmi"))
    visitor.open("evaluate")
    assert "This test is in English" in visitor.text


def test_a_tie_is_a_tie(visitor, dense_space, files):
    twin = visitor.use(semantics.Space(dense_space.words, dense_space.vectors, name="Twin"))
    visitor.use(dense_space)
    upload(visitor, "Similarity", files["Similarity"], against=twin.key)
    assert "Twin** tie" in visitor.text and "lead" not in visitor.result.finding


def test_an_adapted_model_is_scored_without_its_mixed_in_vectors(visitor):
    visitor.use(semantics.build(semantics.sample_corpus("lee"), "adapted"))

    def score(**query):
        visitor.open("evaluate", set="WordSim-353", **query)
        return float(visitor.result.finding.split("**")[1])

    own = score()
    assert "with none mixed in" in visitor.text and visitor.check_code() == 1
    assert score(mixed="1") > own + 0.1
    assert "is not the text's" in visitor.text


def test_an_unclear_file_asks_for_its_columns(visitor, dense_space, files):
    visitor.use(dense_space)
    upload(visitor, "Similarity", [f"{row},{row.split(',')[0]}s" for row in files["Similarity"]])
    visitor.click("Read it this way")
    assert "**100%**" in visitor.result.finding
    assert visitor.check_code() == 1


def test_a_bad_file_is_explained(visitor, dense_space):
    visitor.use(dense_space)
    upload(visitor, "Similarity", ["cat,animal", "dog,animal"])
    assert "two words and a rating" in visitor.text


def test_the_game_keeps_score(visitor, dense_space, files):
    visitor.use(dense_space)
    at = upload(visitor, "Multiple choice", files["Multiple choice"])
    answers = dict(line.split(",")[:2] for line in files["Multiple choice"])
    for right in True, False:
        answer = next(a for word, a in answers.items() if f"[{word}]" in visitor.text)
        picks = [b for b in at.button if (b.key or "").startswith("pick")]
        next(b for b in picks if (b.label == answer) == right).click()
        visitor.run()
    assert "You **1**, the model **2**, after 2 of 15" in visitor.text


@pytest.mark.parametrize("column", ["topic", "year"])
def test_prediction(visitor, dense_space, column):
    visitor.use(dense_space)
    visitor.open("evaluate", view="Prediction", predict=column)
    table = visitor.result.table
    assert table["statistic"][0] == ("Accuracy" if column == "topic" else "Mean error")
    visitor.open("evaluate", view="Prediction", corpus="Pets (sample)")
    assert "no label or grade" in visitor.text


def test_spelling_ranks_a_typed_word_and_its_verdict_needs_real_vectors(visitor):
    visitor.open("evaluate", view="Spelling", sentence="They played muzic in a band. Qqqqzzz!")
    assert "The context helps" in visitor.result.finding and "Lee news" in visitor.result.title
    assert "becomes **music**" in visitor.text and "one edit away from" in visitor.text
    ready = semantics.ready_made()
    noise = np.random.default_rng(0).permutation(ready.vectors[:8_000])
    visitor.use(semantics.Space(ready.words[:8_000], noise, counts=ready.counts[:8_000]))
    visitor.open("evaluate", view="Spelling", sentence="the")
    assert "context helps" not in visitor.result.finding and "no unknown word" in visitor.text
