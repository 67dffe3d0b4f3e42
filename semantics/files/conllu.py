"""CoNLL-U treebanks (universaldependencies.org/format.html) as texts and a table of parses.

Multiword tokens shape the text but have no row in the table, and empty nodes are left out.
"""

import io
from typing import Any

import pandas as pd

from semantics.errors import InputError
from semantics.progress import Progress, silent

STRINGS = ["form", "lemma", "upos", "relation"]


def read_conllu(text: str, *, progress: Progress = silent) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The documents (`name`, `text`), as `# newdoc` divides them, and the parse table.

    The parse table has a row for each token: `sentence`, `form`, `lemma`, `upos`, `head` (the row
    of the token's head, or -1 for a root) and `relation`.
    """
    import conllu

    unparsed: dict[str, Any] = dict.fromkeys(["xpos", "feats", "deps", "misc"], lambda x, i: x[i])
    documents: list[tuple[str, list[str]]] = []
    rows: list[tuple[int, str, str, str, int, str]] = []
    stream, number = io.StringIO(text), 0
    try:
        for sentence in conllu.parse_incr(stream, field_parsers=unparsed):
            about = sentence.metadata
            if not documents or "newdoc id" in about or "newdoc" in about:
                documents.append((about.get("newdoc id") or "", []))
            words = [token for token in sentence if isinstance(token["id"], int)]
            if not words:
                continue
            row_of = {token["id"]: len(rows) + i for i, token in enumerate(words)}
            row_of |= {0: -1, None: -1}
            rows += [
                (number, t["form"], t["lemma"], t["upos"], row_of[t["head"]], t["deprel"])
                for t in words
            ]
            documents[-1][1].append(about.get("text") or _spell_out(sentence))
            number += 1
            if number % 500 == 0:
                progress(stream.tell() / len(text), "Reading parses")
    except (conllu.exceptions.ParseException, KeyError):
        line = text.count("\n", 0, stream.tell())
        raise InputError(
            f"The sentence that ends near line {line:,} is not valid CoNLL-U. Each word needs ten "
            "tab-separated fields, and a head in its own sentence."
        ) from None
    parse = pd.DataFrame(rows, columns=["sentence", "form", "lemma", "upos", "head", "relation"])
    texts = [(name, "\n\n".join(sentences)) for name, sentences in documents if sentences]
    return pd.DataFrame(texts, columns=["name", "text"], dtype="str"), join_parses([parse])


def join_parses(parses: list[pd.DataFrame]) -> pd.DataFrame:
    """One parse table, with sentences and heads renumbered."""
    shifted, rows, sentences = [], 0, 0
    for parse in parses:
        heads = parse["head"].where(parse["head"] < 0, parse["head"] + rows)
        shifted.append(parse.assign(sentence=parse["sentence"] + sentences, head=heads))
        rows, sentences = rows + len(parse), sentences + parse["sentence"].nunique()
    kinds = dict.fromkeys(STRINGS, "category") | {"sentence": "int32", "head": "int32"}
    return pd.concat(shifted, ignore_index=True).astype(kinds)


def _spell_out(sentence: Any) -> str:
    text, covered = "", 0
    for token in sentence:
        number = token["id"]
        if isinstance(number, tuple) and number[1] == "-":
            covered = number[2]
        elif isinstance(number, tuple) or number <= covered:
            continue
        text += token["form"] + ("" if "SpaceAfter=No" in token.get("misc", "") else " ")
    return text.strip()
