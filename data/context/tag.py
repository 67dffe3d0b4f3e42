"""Make tags.conllu: the sentences of senses.tsv, tagged by spaCy's en_core_web_sm."""

from pathlib import Path

import pandas as pd
import spacy

HERE = Path(__file__).parent

lines = []
for sentence in spacy.load("en_core_web_sm").pipe(
    pd.read_csv(HERE / "senses.tsv", sep="\t")["sentence"]
):
    lines.append(f"# text = {sentence.text}")
    lines += ["\t".join([str(t.i + 1), t.text, "_", t.pos_, *"______"]) for t in sentence]
    lines.append("")
(HERE / "tags.conllu").write_text("\n".join(lines) + "\n", "utf-8")
