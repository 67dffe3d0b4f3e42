"""Pictures of counting: the sliding window, the hidden word, and the factors of a table."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from pages.views.learn.figures.markup import Cell, bars, box, matrix, panel, sentence, word
from semantics.core.counts import Window
from semantics.corpus.corpus import Corpus
from semantics.lessons.windows import Puzzle, tally
from semantics.lessons.worked import Decomposition, ends


def window_frames(corpus: Corpus, table: pd.DataFrame, reach: int | None) -> list[str]:
    """The empty table, a frame for each word of the text, and the finished table."""
    if not reach:
        table = table.set_axis([f"d{i + 1}" for i in range(table.shape[1])], axis=1)
    largest = table.to_numpy().max()
    title = "Words × context words" if reach else "Words × documents <i>a sentence each</i>"

    def frame(
        counts: pd.DataFrame, said: str, at: Window | None = None, cells: Collection[Cell] = ()
    ) -> str:
        styles = {at.center: "center"} | dict.fromkeys(at.around, "near") if at else {}
        lines = [
            sentence(corpus.tokens(i), styles, start, "" if reach else f"d{i + 1}")
            for i, start in enumerate(corpus.sentence_starts[:-1].tolist())
        ]
        heat = matrix(counts, largest=largest, marked=cells)
        text = panel("Text", *lines, box("said", said), style="text")
        return box("row", text, panel(title, heat))

    frames = [frame(table * 0, "Every count starts at zero.")]
    for at, counts, cells in tally(corpus, table, reach):
        center, *near = (corpus.words[i] for i in corpus.ids[[at.center, *at.around]])
        under = " ".join(word(w, "near") for w in near) if reach else f"d{at.sentence + 1}"
        said = f"In the row of {word(center, 'center')}, add 1 under {under}"
        frames.append(frame(counts, said if cells else "This word stands alone.", at, cells))
    return [*frames, frame(table, "Each row is now a word’s vector. Press Play to see it counted.")]


def clue_frames(puzzle: Puzzle, answer: str | None) -> list[str]:
    """One more line in each frame, beside the best guesses from the lines so far."""
    lines = [
        sentence(
            [token or answer or "?????" for token in tokens],
            dict.fromkeys(around, "near") | {i: "center" for i, t in enumerate(tokens) if not t},
        )
        for tokens, around in puzzle.clues
    ]
    frames = []
    for n in range(1, len(lines) + 1):
        best = puzzle.guesses[puzzle.guesses["clues"] == n]
        ranking = bars(
            best["word"].tolist(), best["similarity"], puzzle.guesses["similarity"].max()
        )
        guesses = ranking if len(best) else box("said", "No word shares these contexts yet.")
        clues = panel(f"Clue {n} of {len(lines)}", *lines[:n], style="wide")
        frames.append(box("row", clues, panel("Words in like company <i>by cosine</i>", guesses)))
    return frames


def factors(d: Decomposition, rank: int) -> str:
    """X = W S C, with the dimensions past `rank` shrunk and faded."""
    s = pd.DataFrame(np.diag(d.s), d.s.index, d.s.index)
    w = matrix(d.w, faded=lambda _, c: c >= rank, repeats=True)
    return box(
        "row product",
        panel("X <i>words × contexts</i>", matrix(d.x)),
        box("sign", "=" if rank == len(d.s) else "≈"),
        panel("W <i>words</i>", w),
        box("sign", "×"),
        panel("S <i>strengths</i>", matrix(s, faded=lambda *at: max(at) >= rank, repeats=True)),
        box("sign", "×"),
        panel("C <i>contexts</i>", matrix(d.c, faded=lambda r, _: r >= rank, repeats=True)),
    )


def reconstruction(d: Decomposition, rank: int) -> str:
    rebuilt, largest = d.rebuilt(rank), float(np.abs(d.x.to_numpy()).max())
    error = matrix((d.x - rebuilt).round(9), largest=largest, repeats=True)
    return box(
        "row product spaced",
        panel(f"Rebuilt <i>at rank {rank}</i>", matrix(rebuilt, largest=largest)),
        panel("Error <i>X − rebuilt</i>", error),
        panel("Singular values", bars(d.s.index, d.s, d.s.iloc[0], lit=rank)),
    )


def dimension_ends(vectors: pd.DataFrame, n: int = 6) -> str:
    panels = []
    for name, values in vectors.items():
        high, low = ends(values, n)
        both = pd.concat([high, low])
        ranking = bars(both.index, both, both.abs().max(), split=len(high))
        panels.append(panel(f"Dimension {name}", ranking))
    return box("row product spaced", *panels)
