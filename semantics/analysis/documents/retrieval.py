"""Score the rankings of a search on questions whose answers are known.

    recall at k     = the share of a question's answers that its first k passages hold
    reciprocal rank = 1 / the rank of the first passage that holds an answer, or 0 if none does

Both are averaged over the questions. A question is left out if the text lacks its answer. If the
text has the answer but no one passage does, it scores 0, so that passage sizes compare fairly.
"""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from semantics.analysis.documents.embedding import model_for
from semantics.analysis.documents.questions import (
    QuestionSource,
    find_answers,
    read_questions,
    span_texts,
)
from semantics.analysis.documents.search import (
    Passages,
    index_passages,
    match_words,
    ranked,
    score_passages,
)
from semantics.analysis.shuffling import LEVEL, corrected, p_values
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.progress import Progress, part, silent
from semantics.space import Space

NOT_IN_TEXT = "The text does not have the answer"
DIVIDED = "No one passage holds the whole answer"
UNUSABLE = "The question has no words, too many, or a * that fits none"
FEWEST_QUESTIONS = 7  # with fewer, no difference among three rankings can be significant
_SHUFFLES = 4_999
_CURVE = 20  # the largest k for which recall is always given


@dataclass(eq=False)
class SearchScores:
    scores: pd.DataFrame  # ranking, recall (at k), mrr
    questions: pd.DataFrame  # question, its first answer's rank in each ranking, and any problem
    differences: pd.DataFrame  # better, worse, gap (in MRR), p_value, significant
    recall: pd.DataFrame  # a row for each k, and a column for each ranking
    notes: list[str]  # on how the questions were read

    def __repr__(self) -> str:
        return self.scores.to_string(index=False)


def evaluate_search(
    corpus: Corpus,
    questions: QuestionSource,
    space: Space | None = None,
    k: int = 5,
    *,
    unit: str = "sentences",
    size: int | None = None,
    overlap: int = 0,
    sentence: bool = False,
    multilingual: bool = False,
    index: Passages | None = None,
    progress: Progress = silent,
    **reading: Any,
) -> SearchScores:
    """Recall at k and mean reciprocal rank for each ranking of `search_passages`.

    `questions` is a file or a table with the columns question and answer, or a mapping. An answer
    is a stretch of the text, or a document's name. `reading` is for a file that leaves doubt.
    """
    if k < 1 or k % 1:
        raise InputError("Give k as a whole number of passages, such as 5.")
    rows, notes = read_questions(questions, **reading)
    if index is None:
        across = multilingual or (sentence and model_for(rows["question"]) == "multilingual")
        how: dict[str, Any] = {"size": size, "overlap": overlap, "sentence": sentence}
        index = index_passages(
            corpus, unit, space, multilingual=across, progress=part(progress, 0, 0.3), **how
        )
    texts = span_texts(index.cut or corpus, np.append(index.spans[:, 0], index.spans[-1, 1]))
    names = index.names(corpus, np.arange(len(texts)))
    holders, named, missing = find_answers(rows, corpus, texts, names, part(progress, 0.3, 0.5))
    if missing:
        notes = [f"Answers that the text does not have ({missing:,}) are left out.", *notes]
    if named:
        notes = [*notes, f"Answers that name a document ({named:,}) match any passage of it."]
    ranks, problems = {}, {}
    for number, (question, answers) in enumerate(holders.items()):
        progress(0.5 + 0.5 * number / len(holders), "Asking the questions")
        if not answers:
            problems[question] = NOT_IN_TEXT
        elif not _is_usable(corpus, question):
            problems[question] = UNUSABLE
        else:
            problems[question] = "" if any(map(len, answers)) else DIVIDED
            found = score_passages(corpus, index, question, space)
            ranks[question] = {name: answer_ranks(s, answers) for name, s in found.items()}
    if not ranks:
        raise InputError(
            "No question can be scored. An answer must be a stretch of this text, word for word, "
            f"or a document's name, such as “{names[0][:60]}”. {notes[-1]}"
        )
    return _tabulate(pd.DataFrame.from_dict(ranks, "index"), problems, int(k), notes)


def _is_usable(corpus: Corpus, question: str) -> bool:
    try:
        return bool(match_words(corpus, question, None))
    except InputError:
        return False


def answer_ranks(scores: np.ndarray, answers: list[np.ndarray]) -> np.ndarray:
    """For each answer, the best rank among its passages, or infinity if none was found."""
    order, ranks = ranked(scores, len(scores)), np.full(len(scores), np.inf)
    ranks[order] = np.arange(1, len(order) + 1)
    return np.array([ranks[passages].min(initial=np.inf) for passages in answers])


def _tabulate(
    ranks: pd.DataFrame, problems: dict[str, str], k: int, notes: list[str]
) -> SearchScores:
    """`ranks` is questions x rankings, and each cell holds the ranks of that question's answers."""
    ks = np.union1d(np.arange(1, _CURVE + 1), [k])
    curves = {
        name: np.mean([(own[:, None] <= ks).mean(axis=0) for own in column], axis=0)
        for name, column in ranks.items()
    }
    recall, first = pd.DataFrame(curves, pd.Index(ks, name="k")), ranks.map(np.min)
    scores = pd.DataFrame({"recall": recall.loc[k], "mrr": (1 / first).mean()})
    questions = first.replace(np.inf, np.nan).reindex(list(problems)).astype("Int64")
    return SearchScores(
        scores.reset_index(names="ranking"),
        questions.assign(problem=list(problems.values())).reset_index(names="question"),
        differences(1 / first),
        recall,
        notes,
    )


def differences(values: pd.DataFrame) -> pd.DataFrame:
    """Test each pair of columns. If two rankings are as good, either could have had either score.

    So each shuffle swaps the two scores of a random half of the questions (a paired permutation
    test). The p-values allow for the number of pairs.
    """
    signs = np.random.default_rng(0).choice(
        np.array([-1, 1], np.int8), (1 + _SHUFFLES, len(values))
    )
    signs[0], rows = 1, []
    best_first = values.mean().sort_values(ascending=False, kind="stable").index
    for better, worse in combinations(best_first, 2):
        gaps = (values[better] - values[worse]).to_numpy(float)
        shuffled = np.abs(np.einsum("sq,q->s", signs, gaps)) / len(gaps)
        rows.append((better, worse, gaps.mean(), p_values(shuffled[None])[0]))
    table = pd.DataFrame(rows, columns=["better", "worse", "gap", "p_value"])
    table["p_value"] = corrected(table["p_value"].astype(float), [True] * len(table))
    return table.assign(significant=table["p_value"] < LEVEL)
