import dataclasses

import numpy as np
import pytest

import semantics
from semantics.analysis.documents import embedding
from semantics.analysis.evaluation.prediction import deal_folds, predictable_columns


def labeled(corpus, values):
    return dataclasses.replace(corpus, metadata=corpus.metadata.assign(label=values))


def test_a_planted_label_is_found_even_when_sorted(planted, sparse_space):
    corpus = planted.select(np.argsort(planted.metadata["topic"].to_numpy()))
    table = semantics.predict_documents(corpus, "topic", sparse_space)
    assert table["score"].tolist() == pytest.approx([1, 1, 1, 1 / 3])
    assert predictable_columns(corpus) == ["topic", "year"]


def test_a_planted_grade_is_found_and_blanks_are_left_out(planted, dense_space):
    grades = planted.metadata["topic"].map({"animal": 1, "drink": 5, "vehicle": 6.0})
    table = semantics.predict_documents(
        labeled(planted, grades.mask(grades.index < 3)), "label", dense_space
    )
    assert (table["score"][:3] < 0.3).all() and (table["Pearson"][:3] > 0.98).all()
    assert table["score"][3] == pytest.approx(5 / 3) and table["documents"][0] == 57


def test_random_labels_stay_at_chance_even_with_copies(planted, dense_space):
    corpus = labeled(planted, np.random.default_rng(0).choice(["a", "b"], 60))
    table = semantics.predict_documents(corpus.select(np.arange(180) % 60), "label", dense_space)
    assert table["score"].max() < 0.68


def test_the_language_model_gets_a_row(planted, dense_space):
    table = semantics.predict_documents(planted, "topic", dense_space, encoders=["lm"])
    assert table["features"][3] == "Language model" and table["score"][3] > 0.9
    assert table["coverage"][3] == 1


def test_an_encoder_reads_a_sample_of_long_documents(planted, dense_space, monkeypatch):
    read = []

    def embed(encoder, texts, progress):
        read.extend(texts)
        return np.random.default_rng(0).random((len(texts), 4))

    monkeypatch.setattr(embedding, "embed_texts", embed)
    texts = [" ".join([planted.text(i)] * 70) for i in range(60)]
    long = semantics.Corpus.from_texts(texts, planted.metadata)
    table = semantics.predict_documents(long, "topic", dense_space, encoders=["lm"])
    words = len(" ".join(read).split())
    assert words <= 100_000 < len(long.ids) / 2
    assert table["coverage"][3] == pytest.approx(words / len(long.ids), abs=0.02)


def test_folds_are_balanced():
    truth = np.repeat([0, 1], [40, 10])
    folds = deal_folds(truth, np.arange(50))
    assert np.bincount(folds[truth == 1]).tolist() == [2] * 5


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ("same", "the same"),
        (["a", "b"] * 5 + [""] * 50, "Too few"),
        ([*map(str, range(60))], "60 different"),
    ],
)
def test_unusable_labels(planted, dense_space, values, message):
    with pytest.raises(semantics.InputError, match=message):
        semantics.predict_documents(labeled(planted, values), "label", dense_space)
