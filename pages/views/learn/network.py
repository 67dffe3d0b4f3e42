"""word2vec's network as two tables, with a row for each word, in three moments of a step."""

import numpy as np

from pages.views.learn.board import box, cell, number, panel, sentence, word
from semantics.corpus.corpus import Corpus
from semantics.lessons.training import Step, Training
from semantics.lessons.worked import decimals_for

LOOK_UP, PREDICT, UPDATE = range(3)
_MOMENTS = ("Look up", "Predict", "Update")


def step_frames(training: Training, softmax: bool, rate: float) -> list[str]:
    frames = []
    for count, step in enumerate(training.steps, 1):
        pairs = _pairs(training.corpus, step, softmax)
        for moment in (LOOK_UP, PREDICT, UPDATE):
            tabs = (
                f"<span class={'on' if i == moment else 'off'}>{name}</span>"
                for i, name in enumerate(_MOMENTS)
            )
            said = _said(training.corpus.words, step, moment, softmax, rate)
            frames.append(
                box("row pairs", panel(f"Example {count}", box("moments", *tabs)), pairs)
                + box("scroll", network(training.corpus.words, step, moment, softmax))
                + box("said", said)
            )
    return frames


def network(words: list[str], step: Step, moment: int, softmax: bool, inputs: bool = True) -> str:
    """One-hot input, W, h, C, dot products, chances and errors. Without `inputs`, from C on."""
    p, task = step.prediction, step.task
    w, c = step.after if moment == UPDATE else step.before
    changes = (step.after - step.before) * (moment == UPDATE)
    largest, d = max(float(np.abs(step.before).max()), 1), w.shape[1]
    scored = {row: place for place, row in enumerate(p.rows.tolist())}

    def vector(values: np.ndarray, moves: np.ndarray, used: bool) -> str:
        styles = ("up" if m > 0 else "down" if m < 0 else "" if used else "idle" for m in moves)
        return "".join(
            cell(v, largest, 2, f"wide {s}") for v, s in zip(values, styles, strict=True)
        )

    def table(head: str, lines: list[str]) -> str:
        size = "small" if len(words) > 14 else "medium" if d > 3 or not inputs else ""
        return f'<table class="net {size}"><thead><tr>{head}<tbody><tr>{"<tr>".join(lines)}</table>'

    gap, given, scores = '<td class="gap">', [], []
    for row, name in enumerate(words):
        share, place = task.inputs.count(row) / len(task.inputs), scored.get(row)
        line = f"<th>{word(name, 'center' if share else 'far')}"
        line += cell(share, 1, 0 if share == 1 else 2) + gap
        given.append(line + vector(w[row], changes[0, row], bool(share)))

        role = "near" if place == 0 else "far" if place is None or softmax else "noise"
        line = f"<th>{word(name, role)}"
        line += vector(c[row], changes[1, row], place is not None and moment != LOOK_UP) + gap
        if place is None or moment == LOOK_UP:
            line += '<td class="blank">' * 4
        else:
            line += cell(p.dots[place], max(np.abs(p.dots).max(), 1)) + cell(p.chances[place], 1)
            line += f'<td class="total">{int(place == 0)}' + cell(p.errors[place], 1)
        scores.append(line)
    h = "".join(f"<tr>{cell(value, largest)}" for value in p.hidden)
    given[0] += f'<td class="hidden" rowspan="{len(words)}"><div>→<table>{h}</table>→</div>'
    left = table(f'<th><th>one-hot<th><th colspan="{d}"><b>W</b> word vectors<th><b>h</b>', given)
    head = f'<th><th colspan="{d}"><b>C</b> context vectors<th><th>c·h'
    right = table(f"{head}<th>{'softmax' if softmax else 'σ(c·h)'}<th>wanted<th>error", scores)
    return box("halves", left if inputs else "", right)


def side_by_side(words: list[str], full: Step, sampled: Step) -> str:
    """The same update under both objectives."""
    panels = [
        panel(
            f"{name} <i>moves {len(step.prediction.rows)} of {len(words)} rows</i>",
            network(words, step, UPDATE, step is full, inputs=False),
        )
        for name, step in (("Full softmax", full), ("Negative sampling", sampled))
    ]
    return box("row", *panels)


def _pairs(corpus: Corpus, step: Step, softmax: bool) -> str:
    (number_, center, around), inputs, target, place = step.task
    if place == center:  # CBOW
        styles = dict.fromkeys(around, "center") | {center: "near"}
    else:
        styles = dict.fromkeys(around, "waiting") | {center: "center", place: "near"}
    given = " ".join(word(corpus.words[i], "center") for i in inputs)
    text = sentence(corpus.tokens(number_), styles, int(corpus.sentence_starts[number_]))
    panels = [
        panel("Window", text),
        panel("Positive pair", box("sentence", given, "→", word(corpus.words[target], "near"))),
    ]
    if not softmax:
        noise = (word(corpus.words[i], "noise") for i in step.prediction.rows[1:])
        panels.append(panel("Negative pairs", box("sentence", given, "→", *noise)))
    return "".join(panels)


def _said(words: list[str], step: Step, moment: int, softmax: bool, rate: float) -> str:
    p, target = step.prediction, word(words[step.task.target], "near")
    if moment == LOOK_UP:
        h = ", ".join(map(number, p.hidden))
        if len(step.task.inputs) > 1:
            return f"The mean of the one-hot inputs, times W, averages their rows: h = ({h})."
        return f"Multiplying the one-hot input by the table W picks out that word’s row: h = ({h})."
    if moment == UPDATE:
        return (
            f"Each c moves by {rate:g} × error × h, and each input row by {rate:g} × Σ error × c. "
            f"This example’s loss goes from {p.loss:.3f} to <b>{step.loss_after:.3f}</b>."
        )
    if softmax:
        total = np.exp(np.logaddexp.reduce(p.dots))
        shown = decimals_for(np.log, p.chances[:1], 3, least=3)
        before = decimals_for(lambda dot, total: np.exp(dot) / total, (p.dots[0], total), shown)
        chance = f"{p.chances[0]:.{shown}f}"
        return (
            f"P({target}) = exp(c·h) / Σ exp(c·h) = exp({number(p.dots[0], before)}) / "
            f"{total:,.{before}f} = {chance}, so loss = −ln {chance} = <b>{p.loss:.3f}</b>"
        )
    shown = decimals_for(_sampling_loss, p.chances, 3)
    terms = "".join(f" − ln(1 − {chance:.{shown}f})" for chance in p.chances[1:])
    return (
        f"σ(x) = 1 / (1 + e<sup>−x</sup>) is the chance that a pair is real. "
        f"Loss = −ln {p.chances[0]:.{shown}f}{terms} = <b>{p.loss:.3f}</b>"
    )


def _sampling_loss(real: float, *noise: float) -> float:
    return -np.log(real) - np.log(1 - np.array(noise)).sum()
