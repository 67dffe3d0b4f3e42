import sys

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import semantics
from semantics import libraries
from semantics.corpus.tokens import TokenOptions
from semantics.models import parsing

needs_spacy = pytest.mark.skipif(
    bool(libraries.missing(*libraries.PARSE)),
    reason="spaCy or its model en_core_web_sm is not installed",
)

# lemma:tag:head:relation, first as in UD and then as in spaCy, and the triples that both mean.
SENTENCES = [
    (
        "crop:NOUN:3:nsubj:pass be:X:3:aux:pass plant:VERB:0:root by:ADP:5:case farmer:NOUN:3:obl",
        "crop:NOUN:3:nsubjpass be:X:3:auxpass plant:VERB:0:ROOT by:X:3:agent farmer:NOUN:4:pobj",
        {"plant object crop", "plant subject farmer", "plant auxiliary be"},
    ),
    (
        "cat:NOUN:4:nsubj dog:NOUN:1:conj cow:NOUN:1:conj eat:VERB:0:root fish:NOUN:4:obj",
        "cat:NOUN:4:nsubj dog:NOUN:1:conj cow:NOUN:2:conj eat:VERB:0:ROOT fish:NOUN:4:dobj",
        {"eat subject cat", "eat subject dog", "eat subject cow", "eat object fish"},
    ),
    (
        "tree:NOUN:0:root that:PRON:3:nsubj grow:VERB:1:acl:relcl in:ADP:5:case soil:NOUN:3:obl",
        "tree:NOUN:0:ROOT that:PRON:3:nsubj grow:VERB:1:relcl in:ADP:3:prep soil:NOUN:4:pobj",
        {"grow subject tree", "grow in soil", "tree relative grow"},
    ),
    (
        "old:ADJ:2:amod tree:NOUN:4:nsubj be:AUX:4:cop tall:ADJ:0:root",
        "old:ADJ:2:amod tree:NOUN:3:nsubj be:AUX:0:ROOT tall:ADJ:3:acomp",
        {"tall subject tree", "tree adjective old"},
    ),
]


def treebank(tmp_path, sentences, **options):
    lines = []
    for sentence in sentences:
        for number, token in enumerate(sentence.split(), 1):
            lemma, tag, head, relation = token.split(":", 3)
            lines.append(f"{number}\t{lemma}\t{lemma}\t{tag}\t_\t_\t{head}\t{relation}\t_\t_")
        lines.append("")
    path = tmp_path / "trees.conllu"
    path.write_text("\n".join(lines) + "\n", "utf-8")
    return semantics.read_corpus(path, **options)


def cells(space):
    table = space.vectors.tocoo()
    return {
        (space.words[r], space.contexts[c]): n
        for r, c, n in zip(*table.coords, table.data, strict=True)
    }


@pytest.mark.parametrize("scheme", [0, 1], ids=["UD", "spaCy"])
@pytest.mark.parametrize("sentence", SENTENCES)
def test_both_schemes_give_the_same_triples(tmp_path, sentence, scheme):
    parse = treebank(tmp_path, [sentence[scheme]]).parse
    table = parsing.triples(parse).query("relation != 'conjunct'")
    found = [f"{parse.lemma[h]} {r} {parse.lemma[d]}" for h, r, d in table.itertuples(index=False)]
    assert sorted(found) == sorted(sentence[2])


def test_an_outer_subject_is_not_the_verbs(tmp_path):
    sentence = "problem:NOUN:4:nsubj:outer be:AUX:4:cop dog:NOUN:4:nsubj bark:VERB:0:root"
    table = parsing.triples(treebank(tmp_path, [sentence]).parse)
    assert table.to_numpy().tolist() == [[3, "subject", 2]]


@given(st.data())
def test_any_heads_give_triples_within_the_parse(data):
    n = data.draw(st.integers(1, 8))

    def column(values):
        return data.draw(st.lists(st.sampled_from(values), min_size=n, max_size=n))

    parse = pd.DataFrame(
        {
            "form": column(["by", "x"]),
            "lemma": column(["be", "by", "that", "_"]),
            "upos": column(["NOUN", "ADP", "VERB"]),
            "head": column(range(-1, n)),
            "relation": column(
                ["nsubj", "pobj", "case", "conj", "attr", "relcl", "obl", "agent", "_"]
            ),
        }
    )
    assert parsing.triples(parse)[["head", "dependent"]].isin(range(n)).all(axis=None)


def test_counts_by_hand(tmp_path):
    corpus = treebank(tmp_path, [s[0] for s in SENTENCES] + ["Tree:NOUN:2:nsubj grow:VERB:0:root"])
    space = semantics.build(corpus, "counts", contexts="verbs")
    assert (space.words[0], space.counts[0]) == ("tree", 3)
    assert cells(space) == {
        ("tree", "grow/subject"): 2,
        ("crop", "plant/object"): 1,
        ("farmer", "plant/subject"): 1,
        ("fish", "eat/object"): 1,
        **{(noun, "eat/subject"): 1 for noun in ("cat", "dog", "cow")},
    }
    everything = cells(semantics.build(corpus, "counts", contexts="dependencies"))
    assert everything["grow", "tree/has-subject"] == everything["tree", "grow/subject"] == 2
    assert everything["soil", "grow/in"] == everything["tree", "old/has-adjective"] == 1


@pytest.mark.parametrize("method", ["counts", "frequencies", "ppmi", "svd"])
@pytest.mark.parametrize("contexts", ["verbs", "dependencies"])
def test_every_count_method(tmp_path, method, contexts):
    space = semantics.build(
        treebank(tmp_path, [s[0] for s in SENTENCES]), method, contexts=contexts
    )
    assert space.similarity("dog", "cow") > 0.99
    assert abs(space.similarity("dog", "crop")) < 0.01


def test_stop_words_and_missing_tags(tmp_path):
    corpus = treebank(tmp_path, [SENTENCES[1][0]])
    corpus.options = TokenOptions(stop_words=("Dog",))
    assert semantics.build(corpus, "counts", contexts="verbs").words == ["cat", "cow", "fish"]
    with pytest.raises(semantics.InputError, match="UPOS, HEAD and DEPREL"):
        semantics.build(treebank(tmp_path, ["a:_:_:_ b:_:_:_"]), "counts", contexts="verbs")


def test_without_spacy_the_error_gives_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(semantics.InputError, match="spacy download en_core_web_sm"):
        semantics.build(semantics.Corpus.from_texts(["Trees grow."]), "ppmi", contexts="verbs")


@needs_spacy
def test_another_language_is_not_parsed_as_english():
    corpus = semantics.Corpus.from_texts(
        ["Der Baum wächst in dem alten Garten hinter dem Haus."] * 40
    )
    with pytest.raises(semantics.InputError, match="not seem to be English"):
        semantics.build(corpus, "ppmi", contexts="verbs")


@needs_spacy
def test_the_real_parser(tmp_path):
    text = "The crops were planted by farmers.\nCats and dogs eat fish. The trees grow slowly."
    corpus = semantics.Corpus.from_texts([text])
    space = semantics.build(corpus, "counts", contexts="verbs")
    assert set(cells(space)) == {
        ("crop", "plant/object"),
        ("farmer", "plant/subject"),
        ("cat", "eat/subject"),
        ("dog", "eat/subject"),
        ("fish", "eat/object"),
        ("tree", "grow/subject"),
    }
    space.save(tmp_path / "parsed.semantics", corpus=True)
    kept = semantics.load(tmp_path / "parsed.semantics").corpus.parse
    pd.testing.assert_frame_equal(kept, corpus.parse, check_categorical=False)
