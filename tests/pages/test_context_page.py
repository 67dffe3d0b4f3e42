import io
import sys

import numpy as np
import pandas as pd
import pytest

import semantics
from pages.ui import downloads
from pages.views.context import probes, train, word
from semantics import libraries
from semantics.contextual import tagged
from semantics.contextual.probes import LEARNED, PLAIN, Gain, Probe
from semantics.contextual.training import untrained
from semantics.storage import hub
from server.hosting import Hosting

BANK = """I deposited my money at the bank.
We sat on the bank of the river.
The bank approved my loan.
The river flooded the muddy bank."""
neural = pytest.mark.skipif(
    bool(libraries.missing(*libraries.NEURAL)), reason="needs an optional package"
)


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ({}, "use 1 is nearest to 2, 2 to 1, 3 to 4, 4 to 3"),
        ({"word": "bank", "uses": BANK}, "words, **use 1 is nearest to 3, 2 to 4, 3 to 1, 4 to 2"),
        ({"word": "bank", "uses": "Banks lend.\nA bank.\nNo."}, "bank** is not in them: “No.”"),
        ({"lambda1": "0", "lambda2": "0"}, "no use has a clear nearest one"),
        ({"word": "1984", "uses": "<b> 1984 *x*\n=1+1 in 1984", "lambda0": "0"}, "b [1984] x"),
        (
            {"view": "Senses", "corpus": "lee", "target": "fire", "like": "They fire guns."},
            "cosine",
        ),
        ({"view": "Predictions", "position": "2"}, "**wrote** (orange)"),
        ({"view": "Probes"}, "untrained.** Training helped"),
        ({"view": "Probes", "task": "Word senses"}, "finds senses that the plain cosine does not"),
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


def test_a_near_tie_has_no_winner():
    table = pd.DataFrame({"first": ["1", "1", "2", "random"], "Mix": [0.8, 0.79, 0.3, 0.1]})
    assert word.finding(table).endswith(
        "**use 2 is nearest to 1, 3 to 1**. For use 1, it is a near tie between 2 and 3."
    )


@pytest.mark.parametrize(
    ("size", "training", "cosine"),
    [
        (0.1, "Training helped", "finds senses that"),
        (0.04, "could be chance", "no clear gain"),
        (-0.1, "untrained network does better", "no clear gain"),
    ],
)
def test_a_probes_finding_follows_its_result(size, training, cosine):
    table = pd.DataFrame({"features": [LEARNED, PLAIN], "accuracy": 0.8, "untrained": 0.8 - size})
    said = probes.finding(
        Probe(table, 9, 9, 0, "", {}, Gain(0.3, 0.05), Gain(size, 0.05), Gain(size, 0.05))
    )
    assert training in said and cosine in said


def test_a_probe_claims_nothing_for_random_senses():
    data = tagged.built_in_senses()
    for seed in range(3):
        labels = np.random.default_rng(seed).choice(["a", "b"], len(data.items), p=[0.8, 0.2])
        noise = data._replace(items=data.items.assign(label=labels))
        found = semantics.probe_senses(semantics.load_encoder(), noise)
        assert "not clearly better than guessing" in probes.finding(found)


def test_an_older_language_model_is_downloaded_without_its_sentences(visitor, planted):
    model = untrained(planted, size=8)
    model.recipe["sample"] = [["private", "marker"]]
    model.save(file := io.BytesIO())
    visitor.workspace.files.put("encoder", "language-model.npz", file.getvalue())
    saved = visitor.workspace.files.get("encoder", "language-model.npz")
    assert b"marker" in saved.read() and b"marker" not in train._download(saved)
    visitor.open("context", encoder="own")
    assert "By the surrounding words" in visitor.text


def test_both_links_lead_to_one_senses_view_with_a_choice_of_text(visitor, dense_space):
    visitor.use(dense_space)
    visitor.open("clusters", view="Senses", corpus="lee", use="fire", encoder="surroundings")
    first = visitor.result.table
    visitor.open("context", view="Senses", corpus="lee", target="fire")
    assert first.equals(visitor.result.table)
    visitor.open("context", view="Senses", target="tea", encoder="static")
    assert "the words around them" in visitor.text and "Text: Planted" in visitor.text


def test_a_probe_keeps_its_files_apart_and_sets_the_sliders(visitor):
    rows = [f"tea;{s};We {v} the tea {n} times." for n in range(9) for s, v in ("ab", "cd")]
    data = "\n".join(["Word;Sense;Sentence", *rows]).encode()
    visitor.open("context", view="Probes", task="Word senses").file_uploader[0].upload(
        "a.csv", data
    )
    visitor.run()
    visitor.open("context", view="Probes", task="Word senses")
    assert "Trained on 12 words of a.csv, and tested on 6" in visitor.text
    learned = visitor.result.table["lambda"].dropna().round(2).tolist()
    assert [slider.value for slider in visitor.click("Set the sliders").slider] == learned

    visitor.workspace.files.delete("probe-senses")
    visitor.workspace.files.put("probe-senses-test", "b.csv", data)
    visitor.open("context", view="Probes", task="Word senses")
    assert "No sense in the test" not in visitor.text  # an earlier upload is not used unasked
    visitor.open("context", view="Probes", task="Word senses", test="b.csv")
    assert (
        "No sense in the test sentences has training examples" in visitor.text
    )  # and it is not trained on


def test_without_the_extra_the_page_gives_the_command(visitor, monkeypatch):
    monkeypatch.setitem(sys.modules, "jax", None)
    visitor.open("context", view="Train")
    assert libraries.missing("jax") in visitor.text and "jax, which is not" in visitor.text


@pytest.mark.parametrize(("rule", "said"), [("listed", "MiniLM (24 MB)"), ("none", "not allow")])
def test_a_download_waits_for_a_click_that_the_host_allows(visitor, monkeypatch, rule, said):
    monkeypatch.setattr(downloads, "hosting", lambda: Hosting(downloads=rule))
    visitor.open("context", encoder="Transformer")
    assert said in visitor.text and ("Download MiniLM" in visitor.text) == (rule == "listed")
    assert not visitor.result and not hub.MINILM.is_here()


@neural
def test_a_trained_model_is_kept_used_and_deleted(visitor, dense_space):
    visitor.use(dense_space)
    visitor.open("context", view="Train", start="From scratch", epochs="1")
    visitor.click("Train")
    assert "Your language model learned from “Planted”" in visitor.text
    assert visitor.click("Use it").selectbox(key="encoder").value == "own"
    visitor.open("context", view="Train")
    visitor.click("Delete for good")
    assert not visitor.workspace.files.list("encoder")


def test_a_downloaded_model_can_be_opened(visitor, planted):
    untrained(planted, size=8).save(file := io.BytesIO())
    for data, said in ((b"no", "not a language model"), (file.getvalue(), "Your language model")):
        visitor.open("context", view="Train").file_uploader[0].upload("m.npz", data)
        visitor.run()
        assert said in visitor.text
