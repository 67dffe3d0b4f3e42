"""Speed of the contextual encoders, and their accuracy on public tagged data.

python -m benchmarks.context [TRAIN.conllu TEST.conllu SENSES.tsv] [--encoder minilm]

Without files it scores the built-in sense triplets, for the encoder and for its untrained control.
"""

import argparse
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd

import semantics
from benchmarks.measure import Row, timed
from semantics.contextual.bilm import BiLM
from semantics.contextual.encoder import Encoder
from semantics.contextual.in_context import pair_cosines
from semantics.paths import DATA

SENTENCE = """After the long winter the small theater finally opened a new play about two sisters
who run a seaside hotel"""


def run(corpus: Path) -> list[Row]:
    opening, encoder = timed(lambda: BiLM.load(DATA / "context" / "bilm.npz"))
    tokens = SENTENCE.split()
    assert len(tokens) == 20
    encoding = median(timed(lambda: encoder.encode(tokens))[0] for _ in range(50))
    text = semantics.read_corpus(corpus)
    senses, _ = timed(lambda: semantics.contextual_senses(encoder, text, "play"))
    return [
        Row("Open the language model", opening),
        Row("Encode a 20-word sentence", encoding, target="under 0.05 s"),
        Row("Encode and group 400 uses of “play”", senses),
    ]


def triplet_scores(encoder: Encoder, part: str) -> pd.Series:
    """By layer: how often a use is nearer to one of its own sense than to one of the other."""
    sentences, right = pd.read_csv(DATA / "context" / "triplets.tsv", sep="\t"), []
    for word, rows in sentences[sentences["part"] == part].groupby("word"):
        table = semantics.word_in_context(encoder, word, rows["sentence"].tolist())
        same = rows["sense"].to_numpy()[:, None] == rows["sense"].to_numpy()
        triplets = (same & ~np.eye(len(rows), dtype=bool))[:, :, None] & ~same[:, None]
        grids = {name: pair_cosines(table, name) for name in table.columns[3:]}
        right += [
            pd.DataFrame({n: (g[..., None] > g[:, None])[triplets] for n, g in grids.items()})
        ]
    return pd.concat(right).mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("train", "test", "senses"):
        parser.add_argument(name, type=Path, nargs="?")
    parser.add_argument("--encoder", default="bilm")
    parser.add_argument("--most", type=int, help="labeled tokens on each side")
    given = parser.parse_args()
    encoder = semantics.load_encoder(given.encoder)
    if given.senses is None:
        for name, reader in (("Trained", encoder), ("Untrained", encoder.untrained())):
            scores = {part: triplet_scores(reader, part) for part in ("tuning", "held-out")}
            print(name, pd.DataFrame(scores).round(3), sep="\n")
        return
    for found in (
        semantics.probe_tags(encoder, given.train, given.test, most=given.most),
        semantics.probe_senses(encoder, given.senses, most=given.most),
    ):
        print(f"Trained on {found.trained:,}, tested on {found.tested:,}. {found.doubt}")
        print("Over untrained:", found.over_untrained, "Over cosine:", found.over_cosine)
        print(found.table.round(4).to_string(index=False), flush=True)


if __name__ == "__main__":
    main()
