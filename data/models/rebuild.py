"""Build the ready-made models from recipes.toml. Run it from the top of the project:

    python -m data.models.rebuild CORPORA [MODEL ...]

CORPORA is a folder that holds the files which the recipes name.
"""

import argparse
import io
import tomllib
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from simplemma.strategies.dictionaries import DefaultDictionaryFactory

import semantics
from semantics.analysis.maps.layout import lay_out
from semantics.corpus.corpus import Corpus
from semantics.limits import Limits
from semantics.models.adapted import fit_map
from semantics.models.associations import strongest_contexts
from semantics.space import Space
from semantics.storage.model_file import DEFAULT_MODEL, SUFFIX, load, save

HERE = Path(__file__).parent
MAPPED = 32_000  # the commonest words; with more, the first screen would come later
RECIPES = tomllib.loads((HERE / "recipes.toml").read_text("utf-8"))


@cache
def read(*paths: Path) -> Corpus:
    """Terms such as well-known are split, as the recipes' sizes and scores assume."""
    return semantics.read_corpus(paths, terms=False, limits=Limits(text_bytes=10**9))


def build(recipe: dict[str, Any], corpora: Path) -> Space:
    corpus = read(*(corpora / name for name in recipe["files"]))
    corpus.name = recipe["corpus"]
    space = semantics.build(corpus, recipe["method"], **recipe["settings"])
    space.name, space.recipe["credit"] = recipe["name"], recipe["credit"]
    for name in ("word_vectors", "context_vectors"):  # they would make the file much larger
        space.extras.pop(name, None)
    return cut(space, **recipe["keep"]) if "keep" in recipe else space


def cut(space: Space, frequent: int, ordinary: int) -> Space:
    """The most frequent words, and then only those that a dictionary lists in lower case.

    Most rare words are names of people and places, which students seldom look up.
    """
    dictionary = DefaultDictionaryFactory().get_dictionary("en")
    rare = [row for row in range(frequent, len(space.words)) if space.words[row] in dictionary]
    rows = [*range(frequent), *rare[:ordinary]]
    space.recipe["notes"].append(
        f"Only the {frequent:,} most frequent words were saved, and the next {ordinary:,} that "
        "are in a dictionary."
    )
    words = [space.words[row] for row in rows]
    return replace(space, words=words, vectors=space.vectors[rows], counts=space.counts[rows])


def add_extras(name: str, space: Space, corpus: Corpus) -> None:
    """What a dense model needs of its text once it is without it, and the first map's layout."""
    save(space, saved := io.BytesIO(), small=True)
    space.vectors = load(saved).vectors  # rounded, as they will be in the file
    space.options = replace(space.options, language=corpus.language)
    space.extras |= strongest_contexts(space, corpus)
    space.extras["induction"] = fit_map(corpus, space)
    if name == DEFAULT_MODEL:
        # With the text, regions would be named after the words that tell its sources apart.
        space.extras |= lay_out(replace(space, corpus=None), np.arange(MAPPED))


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the ready-made models from recipes.toml.")
    parser.add_argument("corpora", type=Path, help="the folder that holds the texts")
    parser.add_argument("models", nargs="*", help=f"default: {', '.join(RECIPES)}")
    parser.add_argument("--out", type=Path, default=HERE, help="the folder to write to")
    parser.add_argument("--extras", action="store_true", help="keep the vectors; redo the rest")
    given = parser.parse_args()
    if unknown := set(given.models) - set(RECIPES):
        parser.error(f"there is no recipe for {', '.join(sorted(unknown))}")
    for name in given.models or RECIPES:
        recipe = RECIPES[name]
        space = semantics.ready_made(name) if given.extras else build(recipe, given.corpora)
        if not space.is_sparse:
            add_extras(name, space, read(*(given.corpora / file for file in recipe["files"])))
        save(space, given.out / f"{name}{SUFFIX}", small=True)
        print(f"{space} in {space.recipe['seconds']:.0f} s", flush=True)


if __name__ == "__main__":
    main()
