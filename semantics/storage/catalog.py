"""The pretrained models that the app lists: token tables on the hub, and classic word vectors."""

from typing import NamedTuple


class Listed(NamedTuple):
    label: str
    about: str
    revision: str
    tokenizer_bytes: int
    table_bytes: int


LISTED = {
    "sentence-transformers/all-MiniLM-L6-v2": Listed(
        "MiniLM",
        "English, in lower case. Trained to compare sentences, and the best here for similarity.",
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        466_247,
        46_881_792,
    ),
    "openai-community/gpt2": Listed(
        "GPT-2",
        "English, with capitals. Trained to predict the next token, and the best for analogies.",
        "607a30d783dfa663caf39e06633721c8d4cfcd7e",
        1_355_256,
        154_389_504,
    ),
    "google-bert/bert-base-uncased": Listed(
        "BERT",
        "English, in lower case. Trained to fill in hidden tokens.",
        "86b5e0934494bd15c9632b12f734a8a67f723594",
        466_062,
        93_763_584,
    ),
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": Listed(
        "Multilingual MiniLM",
        "About 50 languages in one space, so that a word's neighbors are its translations.",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        9_081_518,
        384_056_832,
    ),
}


class Classic(NamedTuple):
    """`size` and `md5` are those of the .gz file, from list.json in piskvorky/gensim-data."""

    label: str
    dimensions: int
    size: int
    md5: str
    credit: str
    cased: bool = False


_GLOVE = "Trained on Wikipedia 2014 and Gigaword 5 (Pennington, Socher & Manning 2014; PDDL)."
CLASSIC = {
    "glove-wiki-gigaword-50": Classic(
        "GloVe 50", 50, 69_182_535, "c289bc5d7f2f02c6dc9f2f9b67641813", _GLOVE
    ),
    "glove-wiki-gigaword-100": Classic(
        "GloVe 100", 100, 134_300_434, "40ec481866001177b8cd4cb0df92924f", _GLOVE
    ),
    "glove-wiki-gigaword-200": Classic(
        "GloVe 200", 200, 264_336_934, "59652db361b7a87ee73834a6c391dfc1", _GLOVE
    ),
    "glove-wiki-gigaword-300": Classic(
        "GloVe 300", 300, 394_362_229, "29e9329ac2241937d55b852e8284e89b", _GLOVE
    ),
    "word2vec-google-news-300": Classic(
        "GoogleNews word2vec",
        300,
        1_743_563_840,
        "a5e5354d40acb95f9ec66d5977d140ef",
        "Trained on about 100 billion words of Google News (Mikolov et al. 2013).",
        cased=True,
    ),
    "fasttext-wiki-news-subwords-300": Classic(
        "fastText",
        300,
        1_005_007_116,
        "de2bb3a20c46ce65c9c131e1ad9a77af",
        "Trained on Wikipedia 2017, web pages and news (Mikolov et al. 2018; CC BY-SA 3.0).",
        cased=True,
    ),
}
