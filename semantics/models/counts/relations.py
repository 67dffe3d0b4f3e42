"""From a parse to (head, relation, dependent) triples, the same for spaCy's names and for UD's.

The triples follow meaning rather than word order. The subject of a passive is an object and its
agent a subject; a preposition becomes the name of a relation (Levy & Goldberg 2014); nouns joined
by "and" share their role; and a relative pronoun stands for its noun. The understood subject of
an infinitive ("wants to run") is left out.
"""

import numpy as np
import pandas as pd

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
