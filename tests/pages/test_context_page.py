import io

import pytest

from semantics.contextual import encoder
from semantics.contextual.bilm.training import untrained
from semantics.web import encoder_file

neural = pytest.mark.skipif(not encoder.has_neural(), reason="needs the neural extra")


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ({}, "Layer 0 sees only the word"),
        ({"word": "1984", "uses": "<b> 1984 *x*\n=1+1 in 1984", "lambda0": "0"}, "b [1984] x"),
        (
            {"view": "Senses", "corpus": "lee", "target": "fire", "like": "They fire guns."},
            "cosine",
        ),
        ({"view": "Predictions", "position": "2"}, "**wrote** (orange)"),
        ({"view": "Probes"}, "model-labelled"),
        ({"view": "Probes", "task": "Word senses"}, "average vector"),
    ],
)
def test_each_view_has_a_result_and_its_code(visitor, query, said):
    at = visitor.open("context", **query)
    assert said in visitor.text
    assert not at.warning
    assert visitor.check_code() == 1


@pytest.mark.parametrize(
    ("query", "said"),
    [
        (
            {"word": "公园", "uses": "孩子在公园玩\n公园很大"},
            "language that the model never saw",
        ),
        ({"view": "Predictions", "sentence": "on " * 300}, "the limit is 250"),
        ({"view": "Predictions", "sentence": " "}, "no words"),
        ({"lambda0": "0", "lambda1": "0", "lambda2": "0"}, "Raise one"),
        ({"view": "Senses", "corpus": "pets", "target": "zebra"}, "zebra"),
    ],
)
def test_unfit_input_gets_a_message(visitor, query, said):
    assert visitor.open("context", **query).warning
    assert said in visitor.text


def test_a_probe_runs_on_an_upload_and_sets_the_sliders(visitor):
    rows = [f"tea;{s};We {v} the tea {n} times." for n in range(9) for s, v in ("ab", "cd")]
    at = visitor.open("context", view="Probes", task="Word senses")
    at.file_uploader[0].upload("mine.csv", "\n".join(["Word;Sense;Sentence", *rows]).encode())
    visitor.run()
    assert "Your file: trained on 12 words, and tested on 6" in visitor.text
    learned = visitor.shared[0][0]["lambda"].dropna().round(2).tolist()
    assert [slider.value for slider in visitor.click("Set the sliders").slider] == learned


@pytest.mark.parametrize("query", [{"view": "Train"}])
def test_without_the_extra_the_page_gives_the_command(visitor, monkeypatch, query):
    monkeypatch.setattr(encoder, "_NEURAL", ("not_installed",))
    assert encoder.INSTALL_NEURAL in [code.value for code in visitor.open("context", **query).code]


@neural
def test_a_trained_model_is_kept_used_and_deleted(visitor, dense_space):
    visitor.use(dense_space)
    at = visitor.open("context", view="Train", start="From scratch")
    at.number_input(key="train-epochs").set_value(1)
    visitor.click("Train")
    assert "It learned from “Planted”" in visitor.text
    assert visitor.click("Use it").selectbox(key="encoder").value == "own"
    visitor.open("context", view="Train")
    visitor.click("Delete for good")
    assert encoder_file.own_key(visitor.workspace) is None
    assert "Train" in [button.label for button in visitor.at.button]


def test_a_downloaded_model_can_be_opened(visitor, planted):
    untrained(planted, size=8).save(file := io.BytesIO())
    for data, said in ((b"no", "not a language model"), (file.getvalue(), "Your language model")):
        visitor.open("context", view="Train").file_uploader[0].upload("m.npz", data)
        visitor.run()
        assert said in visitor.text
