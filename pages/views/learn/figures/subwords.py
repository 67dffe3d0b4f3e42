"""Pictures of words in pieces: byte-pair merges one by one, and what tokenizers make of a text."""

from collections.abc import Sequence

import pandas as pd

from pages.views.learn.figures.markup import bars, box, panel, word
from semantics.lessons.subwords import Merging, Pair, Stage, length

_PAIRS = 6  # shown of the commonest


def pieces(cut: Sequence[str], pair: Pair | None = None, new: str = "") -> str:
    """Pieces side by side. Those that make up `pair` are orange, and the piece `new` is blue."""
    styles = ["near" if piece == new else "far" for piece in cut]
    for i in range(len(cut) - 1):
        if (cut[i], cut[i + 1]) == pair and styles[i] != "center":
            styles[i : i + 2] = "center", "center"
    return box("pieces", *map(word, cut, styles))


def merge_frames(merging: Merging, unseen: str) -> list[str]:
    """A frame before each merge and one after the last. `unseen` is cut by the merges so far."""
    merges, frames = merging.merges, []
    letters = sum(len(piece) == 1 for piece in merging.vocabulary)
    for done, stage in enumerate(merging.stages):
        pair = merges[done] if done < len(merges) else None
        new = "".join(merges[done - 1]) if done else ""
        text = (
            box("counted", pieces(cut, pair, new), f"<i>×{count}</i>" * (count > 1))
            for cut, count in stage.words.items()
        )
        panels = [panel(f"Text <i>{length(stage.words)} tokens</i>", *text, style="words")]
        if best := stage.pairs[:_PAIRS]:
            names, counts = [" + ".join(p) for p, _ in best], [count for _, count in best]
            ranking = bars(names, counts, merging.stages[0].pairs[0][1], lit=int(bool(pair)))
            panels.append(panel("Commonest pairs", ranking))
        learned = [*dict.fromkeys(map("".join, merges[:done]))]
        title = f"Vocabulary <i>{letters} characters + {len(learned)} learned pieces</i>"
        below = [panel(title, pieces(learned, None, new), style="text")]
        if cut := merging.cut(unseen, done):
            below.insert(0, panel(f"New text <i>{len(cut)} tokens</i>", pieces(cut), style="text"))
        frames.append(box("said", _said(stage, pair)) + box("row", *panels) + box("row", *below))
    return frames


def side_by_side(cuts: pd.DataFrame) -> str:
    """The table of `compare_tokenizers`, a tokenizer to a line."""
    return "".join(
        box("row", panel(f"{name} <i>{len(rows)} tokens, of {size:,} kinds</i>", pieces([*rows])))
        for (name, size), rows in cuts.groupby(["tokenizer", "vocabulary"], sort=False)["piece"]
    )


def _said(stage: Stage, pair: Pair | None) -> str:
    most = stage.pairs[0][1] if stage.pairs else 0
    if pair is None:
        return "That was the last merge asked for." if most > 1 else "Done: no pair occurs twice."
    ties = sum(count == most for _, count in stage.pairs)
    why = f"the first of {ties} tied pairs" if ties > 1 else "the commonest pair"
    left, right = (word(piece, "center") for piece in pair)
    return f"Next, join {left} + {right}: {why}, seen <b>{most}</b> times."
