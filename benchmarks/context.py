"""Speed of the contextual encoders, and their accuracy on public tagged data.

python -m benchmarks.context TRAIN.conllu TEST.conllu SENSES.tsv [--encoder minilm]
"""

import argparse
from pathlib import Path
from statistics import median

import semantics
from benchmarks.measure import Row, timed
from semantics.contextual.bilm.model import BiLM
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("train", "test", "senses"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--encoder", default="bilm")
    parser.add_argument("--most", type=int, help="labeled tokens on each side")
    given = parser.parse_args()
    encoder = semantics.load_encoder(given.encoder)
    for found in (
        semantics.probe_tags(encoder, given.train, given.test, most=given.most),
        semantics.probe_senses(encoder, given.senses, most=given.most),
    ):
        print(f"Trained on {found.trained:,}, tested on {found.tested:,}. {found.doubt}")
        print(found.table.round(4).to_string(index=False), flush=True)


if __name__ == "__main__":
    main()
