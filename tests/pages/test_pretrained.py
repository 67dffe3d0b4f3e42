import pytest

from pages.ui import downloads
from server.hosting import Hosting

CLASSIC = ["GloVe 100 (134 MB)", "word2vec (1,744 MB)", "fastText (1,005 MB)"]
TABLES = ["MiniLM (47 MB)", "GPT-2 (156 MB)", "BERT (94 MB)", "(393 MB)"]


@pytest.mark.parametrize(
    ("rule", "offered"),
    [
        ("any", [*CLASSIC, *TABLES, "its size"]),
        ("listed", [*CLASSIC, *TABLES]),
        ("glove-wiki-gigaword-100", CLASSIC[:1]),
        ("openai-community/gpt2", ["GPT-2 (156 MB)"]),
    ],
)
def test_only_what_the_host_allows_is_offered_and_nothing_starts(
    visitor, monkeypatch, rule, offered
):
    monkeypatch.setattr(downloads, "hosting", lambda: Hosting(downloads=rule))
    at = visitor.open("models", view="Pretrained", hub="our/tiny")
    assert all(
        b.label.replace("\\", "").endswith(e) for b, e in zip(at.button, offered, strict=True)
    )
    assert visitor.text.count("does not allow") == 8 - len(offered) and not at.warning


def test_a_name_cannot_leave_the_folder_of_downloads(visitor):
    assert "not the name" in visitor.open("models", view="Pretrained", hub="../x").warning[0].value
