import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, pre_tokenizers

from pages.views.learn.tokens import merge_frames, side_by_side
from semantics import InputError
from semantics.lessons.subwords import START, compare_tokenizers, explain_bpe
from semantics.storage import hub

TEXTS = st.lists(st.text("abc", min_size=1, max_size=7), min_size=1, max_size=12).map(" ".join)


def test_merges_by_hand():
    merging = explain_bpe("hug " * 4 + "pug pug hugs pun", 9)
    assert merging.table.to_numpy().tolist() == [
        ["u", "g", 7, 26],
        ["▁", "h", 5, 21],
        ["▁h", "ug", 5, 16],
        ["▁", "p", 3, 13],
        ["▁p", "ug", 2, 11],
    ]
    assert merging.cut("mugs hug") == ["▁", "m", "ug", "s", "▁hug"]
    assert merging.cut("hug", 1) == ["▁", "h", "ug"]
    frames = merge_frames(merging, "<b>")
    assert ["tied" in frame for frame in frames] == [False, True, False, False, False, False]
    assert "no pair occurs twice" in frames[-1]
    assert "&lt;" in frames[0]


@given(TEXTS, TEXTS)
def test_new_text_is_cut_as_the_tokenizers_library_cuts_it(text, new):
    merging = explain_bpe(text)
    pieces = dict.fromkeys([START, *"abc", *map("".join, merging.merges)])
    model = models.BPE({piece: i for i, piece in enumerate(pieces)}, merging.merges)
    theirs = Tokenizer(model).compile()
    cut = [theirs.id_to_token(i) for word in new.split() for i in theirs.encode(START + word).ids]
    assert merging.cut(new) == cut
    assert "".join(cut).replace(START, " ") == f" {new}"


@pytest.mark.parametrize(("text", "message"), [(" ", "Type a few"), ("a " * 151, "not 151")])
def test_unfit_text_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        explain_bpe(text)


def test_a_downloaded_tokenizer_stands_beside_the_learned_merges(monkeypatch, tmp_path):
    monkeypatch.setenv("SEMANTICS_DOWNLOAD_DIR", str(tmp_path))
    name = "google-bert/bert-base-uncased"
    path = hub.tokenizer_files(name).paths[0]
    path.parent.mkdir(parents=True)
    tokenizer = Tokenizer(models.WordPiece({"[UNK]": 0, "walk": 1, "##ing": 2, "the": 3}))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    path.write_bytes(tokenizer.to_str().encode().ljust(hub.LISTED[name].tokenizer_bytes))
    cuts = compare_tokenizers("walking", [name], explain_bpe("walk walk"))
    assert cuts.groupby("tokenizer")["piece"].agg(" ".join).to_dict() == {
        "BERT": "walk ##ing",
        "Your merges": "▁walk i n g",
    }
    assert "BERT <i>2 tokens, of 4 kinds" in side_by_side(cuts)
