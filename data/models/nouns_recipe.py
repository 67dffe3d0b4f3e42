"""Build wikipedia-nouns.semantics from texts that have one paragraph on each line.

    python -m data.models.nouns_recipe simplewiki.txt enwiki.txt --parses parses/

It needs the `parse` extra. Parsing is slow, so only running prose is kept: paragraphs that are
full of names and numbers hold few common nouns.
"""

import argparse
import random
from importlib.metadata import version
from pathlib import Path

import pandas as pd

from semantics.analysis.clusters.nouns import NOUN_MODEL, noun_shares
from semantics.corpus.tokens import TokenOptions
from semantics.files.conllu import join_parses
from semantics.libraries import PARSER
from semantics.models import parsing
from semantics.models.parsing import parse_counts
from semantics.models.settings import ModelSettings

SETTINGS = {"contexts": "verbs", "min_count": 5}
LEAST_WORDS, LOWERCASE_SHARE = 15, 0.85  # of a paragraph that is kept
PARAGRAPHS, CHUNK = 120_000, 2_000  # drawn at random, and parsed at a time
MISREAD = {"species": "species", "leaves": "leaf", "data": "data"}  # spaCy: specie, leave, datum


def is_prose(paragraph: str) -> bool:
    words = paragraph.split()
    lowercase = sum(word[0].islower() for word in words)
    return len(words) >= LEAST_WORDS and lowercase >= LOWERCASE_SHARE * len(words)


def parse(paragraphs: list[str], folder: Path) -> pd.DataFrame:
    """Chunks are kept in the folder, so that a run can be taken up again."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = {start: folder / f"{start:07}.parquet" for start in range(0, len(paragraphs), CHUNK)}
    for start, path in paths.items():
        if not path.exists():
            print(f"Parsing: {start / len(paragraphs):.0%}", flush=True)
            parsing.parse_texts(paragraphs[start : start + CHUNK]).to_parquet(path)
    return join_parses([pd.read_parquet(path) for path in paths.values()])


def prose(texts: list[Path]) -> list[str]:
    lines = (line for path in texts for line in path.read_text("utf-8").splitlines())
    paragraphs = list(dict.fromkeys(filter(is_prose, lines)))
    random.Random(0).shuffle(paragraphs)
    return paragraphs[:PARAGRAPHS]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="+", type=Path)
    parser.add_argument(
        "--parses", type=Path, required=True, help="a folder for these texts' parses"
    )
    default = Path(__file__).with_name(f"{NOUN_MODEL}.semantics")
    parser.add_argument("--output", type=Path, default=default)
    given = parser.parse_args()

    paragraphs = prose(given.texts)
    table = parse(paragraphs, given.parses)
    for form, lemma in MISREAD.items():
        table["lemma"] = table["lemma"].cat.set_categories(
            table["lemma"].cat.categories.union([lemma])
        )
        table.loc[table["form"].isin([form, form.title()]) & (table["upos"] == "NOUN"), "lemma"] = (
            lemma
        )
    space = parse_counts(table, ModelSettings.pick(SETTINGS), TokenOptions())
    space.name = "Wikipedia nouns by verbs"
    shares = noun_shares(table, "form", lowercase=True).reindex(space.words, fill_value=0)
    space.extras["noun_share"] = shares.to_numpy("float32")
    space.recipe = {
        "method": "counts",
        "settings": SETTINGS,
        "notes": [],
        "corpus": {
            "name": "Simple English and English Wikipedia",
            "words": sum(len(paragraph.split()) for paragraph in paragraphs),
            "source": {"files": [path.name for path in given.texts]},
        },
        "paragraphs": {
            "drawn": len(paragraphs),
            "least_words": LEAST_WORDS,
            "lowercase_share": LOWERCASE_SHARE,
        },
        "parser": {name: version(name) for name in ("spacy", PARSER)},
        "credit": "Counted from text by the contributors to Simple English Wikipedia and English "
        "Wikipedia (CC BY-SA).",
    }
    space.save(given.output)
    print(space, f"{space.vectors.sum():,.0f} pairs")


if __name__ == "__main__":
    main()
