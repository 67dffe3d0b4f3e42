"""The main names of a text: where they appear, and which appear together.

A name is a word that has a capital letter also in the middle of a sentence. That finds people,
places and institutions in any language whose script has capitals, and in no other.
"""

import re
from collections import Counter, defaultdict
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np
import pandas as pd

from semantics.analysis.shuffling import LEVEL
from semantics.analysis.words.keyness import Parts, parts_of
from semantics.corpus.concordance import around, spread
from semantics.corpus.corpus import Corpus
from semantics.corpus.language import stop_list
from semantics.corpus.query import find_word

PASSAGE = 100  # words; two names occur together if one passage has both
_SHOWN, _LEAST = 10, 5  # names, and uses of each
_FULL_NAME = 0.1  # of a name's mentions; if so many follow another name, the two are one person's
_SENTENCES = 8_000  # are read to see how words are written
_INSIDE = re.compile(r"(?:(?<=[\w,;] )|(?<=\w\. ))[^\W\d_]+")  # a word that opens no sentence
_WITH_CASES = {"be", "cs", "de", "el", "et", "fi", "hr", "hu", "la", "pl", "ru", "sk", "sr", "uk"}
_DETERMINER = re.compile(
    r"d(er|ie|as|en|em|es)|(k?ein|[mds]ein|ihr|unser|dies|jed|all)(e[mnrs]?)?|[aiv]o?m|zu[mr]|beim|ins"
)


class Names(NamedTuple):
    uses: pd.DataFrame  # a row a name, commonest first, and a column for each of the `parts`
    pairs: pd.DataFrame  # first, second, passages (with both), expected, together
    parts: Parts
    queries: dict[str, str]  # the forms of each name, to search for; none for speakers
    speakers: bool  # whether these are the speakers of a play or a transcript, and uses are turns


def main_names(corpus: Corpus) -> Names:
    """`together` marks the pairs that share more passages than chance would give them."""
    speakers = "speaker" in corpus.metadata and corpus.metadata["speaker"].nunique() > 1
    full_names: list[set[str]] = []
    if speakers:
        who, queries = corpus.metadata["speaker"].fillna("").astype(str), {}
        starts = corpus.document_token_starts[:-1].clip(max=len(corpus.ids) - 1)
        busiest = who[who != ""].value_counts().index[:_SHOWN]
        places = {name: starts[(who == name).to_numpy()] for name in busiest}
    else:
        written = _capitalized(corpus)
        forms = _names(corpus, written)
        queries = {name: ", ".join(corpus.words[i] for i in ids) for name, ids in forms.items()}
        mentions = ((name, _mentions(corpus, ids, written)) for name, ids in forms.items())
        places = dict(sorted(mentions, key=lambda pair: -len(pair[1])))
        full_names = _full_names(corpus, forms, places)
    parts = parts_of(corpus)
    counts = [np.histogram(at, parts.starts)[0] for at in places.values()]
    uses = pd.DataFrame(counts, index=list(places), columns=parts.names)
    pairs = [pair for pair in combinations(places, 2) if set(pair) not in full_names]
    return Names(uses, _test(pairs, places, len(corpus.ids)), parts, queries, bool(speakers))


def _full_names(
    corpus: Corpus, forms: dict[str, list[int]], places: dict[str, np.ndarray]
) -> list[set[str]]:
    """Pairs such as Jane and Fairfax, which share passages because they are one person."""
    before = {name: around(corpus, at, np.array([-1]))[:, 0] for name, at in places.items()}
    return [
        {first, last}
        for first, last in permutations(places, 2)
        if np.isin(before[last], forms[first]).mean() >= _FULL_NAME
    ]


def _test(pairs: list[tuple[str, str]], places: dict[str, np.ndarray], size: int) -> pd.DataFrame:
    """Fisher's exact test on the passages, at 5% for all the pairs together (Bonferroni)."""
    from scipy import stats

    passages = {name: set((at // PASSAGE).tolist()) for name, at in places.items()}
    total = -(-size // PASSAGE)
    sizes = [[len(passages[a]), len(passages[b]), len(passages[a] & passages[b])] for a, b in pairs]
    first, second, both = np.array(sizes, int).reshape(-1, 3).T
    p_value = stats.hypergeom.sf(both - 1, total, first, second)
    table = pd.DataFrame(pairs, columns=["first", "second"])
    table = table.assign(passages=both, expected=first * second / total)
    table["together"] = p_value * len(pairs) < LEVEL
    return table.iloc[np.argsort(p_value, kind="stable")].reset_index(drop=True)


def _mentions(corpus: Corpus, ids: list[int], written: dict[int, str]) -> np.ndarray:
    """The places where these words end a name, so that John Smith is one mention, of Smith."""
    places = np.flatnonzero(np.isin(corpus.ids, ids))
    return places[~np.isin(around(corpus, places, np.array([1]))[:, 0], list(written))]


def _names(corpus: Corpus, written: dict[int, str]) -> dict[str, list[int]]:
    """The commonest names as they are written, each with the ids of its forms."""
    labels = {}
    for word in sorted(written)[: 8 * _SHOWN]:
        near = around(corpus, _mentions(corpus, [word], written), np.array([-2, -1]))
        is_title = len(near) < corpus.counts[word] / 2  # Mr, or the Mock of Mock Turtle
        if is_title or len(near) < _LEAST or _is_german_noun(corpus, near):
            continue
        before, times = Counter(near[:, 1].tolist()).most_common(1)[0]
        has_two_words = before in written and times > 0.6 * len(near)
        labels[word] = f"{written[before]} {written[word]}" if has_two_words else written[word]
    forms: dict[int, list[int]] = {}
    for word in labels:
        same = (main for main in forms if _is_form(corpus, word, main))
        forms.setdefault(next(same, word), []).append(word)
    for main, ids in forms.items():
        if (possessive := corpus.index.get(f"{corpus.words[main]}'s")) is not None:
            ids.append(possessive)
    commonest = sorted(forms, key=lambda main: -corpus.counts[forms[main]].sum())[:_SHOWN]
    return {labels[main]: forms[main] for main in commonest}


def _capitalized(corpus: Corpus) -> dict[int, str]:
    """The words that mostly have a capital inside a sentence: their ids and usual spellings."""
    sample = corpus.sentences.take(spread(np.arange(len(corpus.sentences)), _SENTENCES))
    lines = (line for line in sample.to_pylist() if not line.isupper())
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for form, count in Counter(_INSIDE.findall("\n".join(lines))).most_common():
        spellings[form.lower()][form] = count
    found: dict[int, str] = {}
    stops = stop_list(corpus.language)
    for small, counts in spellings.items():
        capitals = counts.total() - counts[small]
        if capitals >= max(0.8 * counts.total(), 3) and len(small) > 1 and small not in stops:
            usual = counts.most_common(1)[0][0]
            if (word := find_word(usual, corpus.index, corpus.options)) is not None:
                found.setdefault(word, usual)
    return found


def _is_german_noun(corpus: Corpus, before: np.ndarray) -> bool:
    """All German nouns have a capital, but a name seldom has an article in the two words before it.

    A rare noun may lack one by chance, so it takes more uses to show that a word is a name.
    """
    if corpus.language != "de":
        return False
    articles = [i for i, w in enumerate(corpus.words[:2_000]) if _DETERMINER.fullmatch(w.lower())]
    return len(before) < 3 * _LEAST or bool(np.isin(before, articles).any(axis=1).mean() > 0.2)


def _is_form(corpus: Corpus, word: int, other: int) -> bool:
    """Whether two names differ only in a short ending, in a language that declines its names."""
    short, long = sorted((corpus.words[word], corpus.words[other]), key=len)
    stem = short[:-1] if len(short) > 4 else short
    return corpus.language in _WITH_CASES and long.startswith(stem) and len(long) - len(short) < 3
