"""Describe a lemma by its syntactic relations instead of by the words near it (Lin 1998).

In "trees grow", tree has the context grow/subject, and grow has the context tree/has-subject.
The parse comes with the corpus, or from spaCy's small English model, which is an optional extra.

The relations follow meaning rather than word order. The subject of a passive is an object and its
agent a subject; a preposition becomes the name of a relation (Levy & Goldberg 2014); nouns joined
by "and" share their role; and a relative pronoun stands for its noun. The understood subject of
an infinitive ("wants to run") is left out.
"""

import threading
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from semantics import libraries
from semantics.corpus import tokens
from semantics.corpus.corpus import Corpus
from semantics.corpus.language import UNKNOWN, language_of
from semantics.corpus.tokens import TokenOptions, normalize
from semantics.errors import InputError
from semantics.files.conllu import STRINGS
from semantics.models.settings import ModelSettings
from semantics.progress import Progress, part, silent
from semantics.space import Space

_PLAIN = {
    "subject": ("nsubj", "obl:agent"),
    "object": ("obj", "dobj", "nsubjpass", "nsubj:pass"),
    "recipient": ("iobj", "dative"),
    "adjective": ("amod",),
    "adverb": ("advmod", "npadvmod", "neg"),
    "determiner": ("det",),
    "number": ("nummod",),
    "owner": ("poss", "nmod:poss"),
    "conjunct": ("conj",),
    "particle": ("prt", "compound:prt"),
    "auxiliary": ("aux", "auxpass"),
    "relative": ("relcl", "acl:relcl"),
    "complement": ("ccomp", "xcomp", "pcomp"),
    "apposition": ("appos",),
    "predicate": ("attr", "acomp"),
    "preposition": ("prep",),
    "": ("cop", "nsubj:outer"),  # dropped. An outer subject is that of a copula around the verb.
}
_NAMES = {label: plain for plain, labels in _PLAIN.items() for label in labels}
_RELATIVE_PRONOUNS = ("that", "which", "who", "whom")
_BATCH = 15_000  # characters parsed between two reports of progress
_LOCK = threading.Lock()  # a pipeline adds to its vocabulary as it reads


def dependency_counts(
    corpus: Corpus, settings: ModelSettings, progress: Progress = silent
) -> Space:
    """Nouns by the verbs that take them (contexts="verbs"), or all lemmas by all relations."""
    share = 0.95 if corpus.parse is None else 0
    parse = parse_of(corpus, part(progress, 0, share))
    return parse_counts(parse, settings, corpus.options, part(progress, share, 1))


def parse_counts(
    parse: pd.DataFrame, s: ModelSettings, options: TokenOptions, progress: Progress = silent
) -> Space:
    progress(0, "Finding relations")
    word_of, words = _words(parse, options)
    table = triples(parse)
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
    ids, spellings = lemmas(parse)
    stops = tokens.stop_set(options)
    read = [tokens.token_of(normalize(s), options) for s in spellings]
    kept = [word if word and word.lower() not in stops else None for word in read]
    numbers, words = pd.factorize(np.array(kept, dtype=object))
    return numbers[ids], list(words)


def _frequent(counts: np.ndarray, least: int) -> np.ndarray:
    return np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= least)]


def _plain(label: str) -> str:
    """UD's subtypes, such as aux:pass, count as their type unless they are listed."""
    kind = label.split(":")[0]
    return _NAMES.get(label, _NAMES.get(kind, kind))


def lemmas(parse: pd.DataFrame) -> tuple[np.ndarray, list[str]]:
    """An id for each token, and the lemmas that they stand for. Forms fill in for missing ones."""
    lemma, form = parse["lemma"].astype("category").cat, parse["form"].astype("category").cat
    missing = (parse["lemma"].isin(["_", ""]) | parse["lemma"].isna()).to_numpy()
    ids = np.where(missing, form.codes.to_numpy(np.int64) + len(lemma.categories), lemma.codes)
    return ids, [*lemma.categories, *form.categories]


def triples(parse: pd.DataFrame) -> pd.DataFrame:
    """head and dependent, as rows of the parse, and the relation between them."""
    ids, spellings = lemmas(parse)
    labels = parse["relation"].astype("category").cat
    plain = [_plain(label.lower()) for label in labels.categories]
    # Prepositions name relations too, so both kinds of name share one numbering.
    numbers, names = pd.factorize(np.array(["subject", "", *plain, *map(str.lower, spellings)]))
    subject, dropped = numbers[:2]
    # One more token at the end, in no relation, is what a head of -1 finds.
    relation = np.append(numbers[2:][labels.codes], dropped)
    word = np.append(numbers[2 + len(plain) :][ids], dropped)
    head = np.append(parse["head"].to_numpy(), -1)

    def among(values: np.ndarray, *wanted: str) -> np.ndarray:
        return np.isin(names, wanted)[values]

    def tagged(*tags: str) -> np.ndarray:
        return np.append(parse["upos"].isin(tags).to_numpy(), False)

    # spaCy: live -> in -> city. UD: live -> city -> in. Both become (live, in, city).
    objects = np.flatnonzero(among(relation, "pobj"))
    markers = head[objects]
    relation[objects] = np.where(among(relation[markers], "agent"), subject, word[markers])
    head[objects], relation[markers] = head[markers], dropped
    markers = np.flatnonzero(among(relation, "case") & (tagged("ADP") | among(word, "by")))
    nouns = head[markers]
    passive = np.zeros(len(head), bool)
    passive[head[:-1][parse["relation"].isin(["aux:pass", "auxpass", "nsubj:pass"])]] = True
    agent = among(word[markers], "by") & passive[head[nouns]]
    oblique = among(relation[nouns], "obl", "nmod")
    relation[nouns[oblique]] = np.where(agent, subject, word[markers])[oblique]
    relation[markers] = dropped

    # spaCy: is -> tree, is -> tall. UD, as here: tall -> tree.
    predicates = np.flatnonzero(among(relation, "predicate") & among(word[head], "be"))
    instead = np.arange(len(head))
    instead[head[predicates]] = predicates
    head = np.where((relation == subject) & (head >= 0), instead[head], head)
    relation[predicates] = dropped

    dependent = np.arange(len(head))
    argument = among(relation, "subject", "object")
    pronouns = argument & among(word, *_RELATIVE_PRONOUNS) & among(relation[head], "relative")
    dependent[pronouns] = head[head[pronouns]]

    conjunct = among(relation, "conjunct")
    first = np.where(conjunct, head, np.arange(len(head)))
    for _ in range(4):  # spaCy chains the items of a list, and each round doubles the reach
        first = first[first]
    more = np.flatnonzero(conjunct & argument[first] & tagged("NOUN", "PROPN", "PRON"))

    table = pd.DataFrame(
        {
            "head": np.append(head, head[first[more]]),
            "relation": pd.Categorical.from_codes(
                np.append(relation, relation[first[more]]), names
            ),
            "dependent": np.append(dependent, more),
        }
    )
    kept = (table["head"] >= 0) & (table["dependent"] >= 0) & (table["relation"] != "")
    return table[kept].reset_index(drop=True)


def parse_of(corpus: Corpus, progress: Progress = silent) -> pd.DataFrame:
    """The corpus's own parse, or else spaCy's, which is then kept on the corpus."""
    if corpus.parse is None:
        check_parsable(corpus)
        corpus.parse = parse_texts(corpus.sentences.to_pylist(), progress)
    return corpus.parse


def parse_texts(texts: Sequence[str], progress: Progress = silent) -> pd.DataFrame:
    """A row for each token, as the CoNLL-U reader gives, but with spaCy's names for relations."""
    progress(0, "Loading the parser")
    nlp = _pipeline()
    pieces = [" ".join(t[i : i + _BATCH].split()) for t in texts for i in range(0, len(t), _BATCH)]
    ends = np.cumsum([len(piece) for piece in pieces]) // _BATCH
    batches = np.split(np.array(pieces, dtype=object), np.flatnonzero(np.diff(ends)) + 1)
    columns = ["ORTH", "LEMMA", "POS", "DEP", "HEAD", "SENT_START"]
    arrays = []
    for number, batch in enumerate(batches):
        progress(number / len(batches), "Parsing")
        with _LOCK:
            arrays += [doc.to_array(columns) for doc in nlp.pipe(batch.tolist())]

    tokens = np.concatenate(arrays)
    to_head, starts = tokens[:, 4:].astype(np.int64).T
    table = {
        "sentence": (np.cumsum(starts == 1) - 1).astype(np.int32),
        "head": np.where(to_head == 0, -1, np.arange(len(tokens)) + to_head).astype(np.int32),
    }
    for name, hashes in zip(STRINGS, tokens.T, strict=False):
        codes, distinct = pd.factorize(hashes)
        table[name] = pd.Categorical.from_codes(
            codes, [nlp.vocab.strings[int(h)] for h in distinct]
        )
    return pd.DataFrame(table)[["sentence", "form", "lemma", "upos", "head", "relation"]]


def check_parsable(corpus: Corpus) -> None:
    if corpus.parse is not None:
        return
    if missing := libraries.missing(*libraries.PARSE):
        raise InputError(f"Upload a CoNLL-U file, or have English text parsed. {missing}")
    if language_of(corpus) not in ("en", UNKNOWN):  # the parser would misread it in silence
        raise InputError(
            "The text does not seem to be English prose, which is all that the parser reads. "
            "For another language, upload a parsed CoNLL-U file."
        )


@cache
def _pipeline() -> Any:
    import spacy

    return spacy.load(libraries.PARSER, exclude=["ner", "senter"])
