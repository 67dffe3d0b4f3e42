"""Names for groups of items, whose labels may be too long to name a group themselves."""

import re
from collections import Counter
from collections.abc import Sequence
from math import log

import numpy as np

from semantics.corpus.language import UNKNOWN, detect, stop_list
from semantics.files.documents import distinct

_WORD = re.compile(r"[^\W\d_][^\s.,;:!?()\[\]\"“”…/]{2,24}")
_READ = 300  # labels of a group
_LETTERS = 30


def shortened(label: str, letters: int = _LETTERS) -> str:
    return label if len(label) <= letters else label[: letters - 1].rstrip() + "…"


def item_names(labels: Sequence[str], groups: np.ndarray, typical: Sequence[str]) -> list[str]:
    """For each group, the two words that are much commoner in its labels than in all labels.

    A group that has no such word is named after its `typical` label.
    """
    stops = stop_list(detect([" ".join(labels[:200])]) or UNKNOWN)
    counts, sizes = list[Counter[str]](), []
    for group in range(len(typical)):
        members = np.flatnonzero(groups == group)
        read = members[:: len(members) // _READ + 1]
        words = (dict.fromkeys(_WORD.findall(labels[i].lower())) for i in read)
        counts.append(Counter(word for each in words for word in each if word not in stops))
        sizes.append(len(read))
    overall: Counter[str] = Counter()
    for own in counts:
        overall.update(own)
    names, total = [], sum(sizes)
    for own, size, fallback in zip(counts, sizes, typical, strict=True):
        lifts = {word: count / size / (overall[word] / total) for word, count in own.items()}
        telling = [w for w in own if own[w] >= max(2, size / 20) and lifts[w] >= 1.5]
        best = sorted(telling, key=lambda word: -own[word] * log(lifts[word]))
        second = [word for word in best if word[:4] != best[0][:4]]
        names.append(" · ".join(best[:1] + second[:1]) or shortened(fallback))
    return distinct(names)
