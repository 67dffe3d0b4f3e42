"""Build the ready-made models from recipes.toml. Run it from the top of the project:

    python -m data.models.rebuild CORPORA [MODEL ...]

CORPORA is a folder that holds the files which the recipes name.
"""

import argparse
import tomllib
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import semantics
from semantics.corpus.corpus import Corpus
from semantics.models.adapted import directions, fit_map
from semantics.models.associations import strongest_contexts
from semantics.space import Space
from semantics.storage.model_file import DEFAULT_MODEL, SUFFIX, save

HERE = Path(__file__).parent
RECIPES = tomllib.loads((HERE / "recipes.toml").read_text("utf-8"))


@cache
def read(*paths: Path) -> Corpus:
    return semantics.read_corpus(paths, terms=False)  # as the recipes' sizes and scores assume


def build(recipe: dict[str, Any], corpora: Path) -> Space:
    corpus = read(*(corpora / name for name in recipe["files"]))
    corpus.name, corpus.source = recipe["corpus"], {"files": recipe["files"]}
    space = semantics.build(corpus, recipe["method"], **recipe["settings"])
    space.name, space.recipe["credit"] = recipe["name"], recipe["credit"]
    for name in ("word_vectors", "context_vectors"):  # they would make the file much larger
        space.extras.pop(name, None)
    if keep := recipe.get("keep"):
        space.recipe["notes"].append(f"Only the {keep:,} most frequent words were saved.")
        top = {name: getattr(space, name)[:keep] for name in ("words", "vectors", "counts")}
        return replace(space, **top)
    return space


def add_extras(name: str, space: Space, corpus: Corpus) -> None:
    """What a dense model needs of its text once it is without it, and the first map's layout."""
    space.vectors = space.vectors.astype("float16").astype("float32")  # as they will be saved
    space.options = replace(space.options, language=corpus.language)
    space.extras |= strongest_contexts(space, corpus)
    space.extras["induction"] = fit_map(corpus, space, directions(space))
    if name == DEFAULT_MODEL:
        semantics.word_atlas(space)  # leaves its layout in the extras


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
