"""Describe a lemma by its syntactic relations instead of by the words near it (Lin 1998).

In "trees grow", tree has the context grow/subject, and grow has the context tree/has-subject.
"""

import numpy as np
import pandas as pd
from scipy import sparse

from semantics.corpus import tokens
from semantics.corpus.corpus import Corpus
from semantics.corpus.tokens import TokenOptions, normalize
from semantics.errors import InputError
from semantics.models.counts import parsing, relations
from semantics.models.settings import ModelSettings
from semantics.progress import Progress, part, silent
from semantics.space import Space


def dependency_counts(
    corpus: Corpus, settings: ModelSettings, progress: Progress = silent
) -> Space:
    """Nouns by the verbs that take them (contexts="verbs"), or all lemmas by all relations."""
    share = 0.95 if corpus.parse is None else 0
    parse = parsing.parse_of(corpus, part(progress, 0, share))
    return parse_counts(parse, settings, corpus.options, part(progress, share, 1))


def parse_counts(
    parse: pd.DataFrame, s: ModelSettings, options: TokenOptions, progress: Progress = silent
) -> Space:
    progress(0, "Finding relations")
    word_of, words = _words(parse, options)
    table = relations.triples(parse)
    progress(0.5, "Counting contexts")
    head, dependent = table["head"].to_numpy(), table["dependent"].to_numpy()
    relation = table["relation"].cat.codes.to_numpy(np.int64)
    names = list(table["relation"].cat.categories)
    kept, counted = (word_of[head] >= 0) & (word_of[dependent] >= 0), word_of >= 0
    if s.contexts == "verbs":
        noun, verb = ((parse["upos"] == tag).to_numpy() for tag in ("NOUN", "VERB"))
        kept &= noun[dependent] & verb[head] & table["relation"].isin(["subject", "object"])
        counted &= noun
    rows, others, relation = word_of[dependent[kept]], word_of[head[kept]], relation[kept]
    if not len(rows):
        wanted = "noun that is a verb's subject or object" if s.contexts == "verbs" else "relation"
        raise InputError(
            f"The parse has no {wanted}. Use whole sentences; a CoNLL-U file needs its UPOS, HEAD "
            "and DEPREL columns filled."
        )
    if s.contexts != "verbs":
        rows, others = np.append(rows, others), np.append(others, rows)
        relation = np.append(relation, relation + len(names))
        names += [f"has-{name}" for name in names]

    columns, features = pd.factorize(others * len(names) + relation)
    counts = sparse.csr_array((np.ones(len(rows)), (rows, columns)), (len(words), len(features)))
    progress(0.8, "Counting contexts")
    least = s.min_count or 1
    top_columns = _frequent(counts.sum(axis=0), least)
    counts = counts[:, top_columns]
    frequency = np.bincount(word_of[counted], minlength=len(words))
    top_rows = _frequent(frequency * (np.diff(counts.indptr) > 0), least)[: s.max_words]
    if len(top_rows) < 2:
        raise InputError(
            f"Fewer than two words have a dependency context at a minimum count of {least:,}. "
            "Lower the minimum count, or use more text."
        )
    counts = counts[top_rows].sorted_indices()
    counts.indices, counts.indptr = counts.indices.astype(np.int32), counts.indptr.astype(np.int32)
    contexts = [f"{words[f // len(names)]}/{names[f % len(names)]}" for f in features[top_columns]]
    return Space(
        [words[row] for row in top_rows],
        counts,
        counts=frequency[top_rows],
        contexts=contexts,
        options=options,
    )


def _words(parse: pd.DataFrame, options: TokenOptions) -> tuple[np.ndarray, list[str]]:
    """Each token's lemma as the corpus's options read it: an id, or -1 if it is left out."""
    ids, spellings = relations.lemmas(parse)
    stops = tokens.stop_set(options)
    read = [tokens.token_of(normalize(s), options) for s in spellings]
    kept = [word if word and word.lower() not in stops else None for word in read]
    numbers, words = pd.factorize(np.array(kept, dtype=object))
    return numbers[ids], list(words)


def _frequent(counts: np.ndarray, least: int) -> np.ndarray:
    return np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= least)]
