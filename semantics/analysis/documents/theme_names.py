"""Name a theme by a phrase that its own texts use.

A word scores p log(p / q), if a share p of the theme's documents has it, and q of all documents.
A phrase starts and ends with a content word. It scores the sum of its words' scores, scaled down
if few of the texts have it. Long documents have no such phrase, so they get their three best words.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from semantics.analysis.documents.vectors import DocumentVectors
from semantics.core.similarity import top
from semantics.corpus.concordance import spread
from semantics.corpus.tokens import TokenOptions, tokenize

SHORT = 60  # words in a short text
_TEXTS, _LONGEST = 150, 5  # texts of a theme that are read, and words in a phrase
_CLAUSE_END = re.compile(r"[.,;:!?()\"“”…、。，；：！？।\n]")


def theme_names(
    vectors: DocumentVectors, labels: np.ndarray, themes: Iterable[int], taken: set[str]
) -> list[str]:
    """A name for each of these labels. All differ, also from the names that are `taken`."""
    has, size = vectors.weights, len(vectors.words)
    everywhere = np.bincount(has.indices, minlength=size) / len(vectors.usable)
    groups = {theme: np.flatnonzero(labels == theme) for theme in themes}
    used, names = {name.casefold() for name in taken}, {}
    for theme, members in sorted(groups.items(), key=lambda item: -len(item[1])):
        here = np.bincount(has[members].indices, minlength=size) / len(members)
        found = np.flatnonzero((here > 0) & vectors.content)
        scores = here[found] * np.log(here[found] / everywhere[found]).clip(0.01)
        best = {vectors.words[found[i]]: float(scores[i]) for i in top(scores, 100)}
        options = [", ".join(list(best)[:3]).replace("_", " ") or "Other"]
        if np.median(vectors.lengths[members]) <= SHORT:
            options = _phrases(vectors, spread(members, _TEXTS), best) + options
        options += [f"{options[0]} ({number})" for number in range(2, len(used) + 3)]
        name = next(option for option in options if option.casefold() not in used)
        used.add(name.casefold())
        names[theme] = name[0].upper() + name[1:]
    return [names[theme] for theme in groups]


def _phrases(vectors: DocumentVectors, members: np.ndarray, scores: dict[str, float]) -> list[str]:
    """The best few phrases that several of these texts have, each in its commonest spelling."""
    counts: Counter[tuple[str, ...]] = Counter()
    spellings: dict[tuple[str, ...], Counter[str]] = {}
    for text in vectors.openings.take(members).to_pylist():
        own = dict(_runs(text, vectors.options, scores))
        counts.update(own.keys())
        for words, written in own.items():
            spellings.setdefault(words, Counter())[written] += 1

    def score(words: tuple[str, ...]) -> float:
        own = [scores[word] for word in dict.fromkeys(words) if word in scores]
        return sum(own) * (counts[words] - 1) ** 0.25 * (1 if len(own) > 1 else 0.5)

    ranked = sorted((words for words in counts if counts[words] > 1), key=score, reverse=True)
    return [spellings[words].most_common(1)[0][0] for words in ranked[:5]]


def _runs(
    text: str, options: TokenOptions, scores: dict[str, float]
) -> Iterator[tuple[tuple[str, ...], str]]:
    """Runs of words between two that have a score: as they are counted, and as they are written."""
    plain = TokenOptions(lowercase=False, language=options.language)
    for clause in _CLAUSE_END.split(text.replace("’", "'")):
        words, spans, end = [], [], 0
        for token in tokenize(clause, plain):
            if (start := clause.find(token, end)) >= 0:
                end, word = start + len(token), token.lower() if options.lowercase else token
                words.append(options.forms.get(word, word))
                spans.append((start, end))
        ends = [i for i, word in enumerate(words) if word in scores]
        for place, first in enumerate(ends):
            start = spans[first - (words[first - 1 : first] == ["how"])][0]  # as in "how long"
            for last in ends[place : place + _LONGEST]:
                if last - first < _LONGEST:
                    yield tuple(words[first : last + 1]), clause[start : spans[last][1]]
