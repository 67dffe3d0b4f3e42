"""Every setting of every method. None means: chosen from the corpus's size (see defaults.py)."""

from dataclasses import dataclass

from semantics import limits
from semantics.settings import Settings, setting

SMOOTHING = 0.75  # word2vec's, which Levy, Goldberg & Dagan 2015 advise for PPMI too


@dataclass(frozen=True, kw_only=True)
class ModelSettings(Settings):
    dimensions: int | None = setting(
        None,
        "Dimensions",
        "Numbers in each vector. More can hold finer distinctions, but need more text.",
        low=1,
        high=limits.DIMENSIONS,
    )
    window: int | None = setting(
        None,
        "Window",
        "Words on each side that count as context. Short windows find words of the same kind; "
        "long ones find words of the same topic.",
        low=1,
        high=limits.WINDOW,
    )
    min_count: int | None = setting(
        None, "Minimum count", "Rarer words get no vector.", low=1, high=1_000_000
    )
    contexts: str | None = setting(
        None,
        "Contexts",
        "What describes a word: the words in its window, the documents or sentences that hold it, "
        "the verbs whose subject or object it is, or all of its dependency relations.",
        choices=("window", "documents", "sentences", "verbs", "dependencies"),
    )
    max_words: int = setting(
        limits.VOCABULARY,
        "Most words",
        "Keep only this many of the most frequent words.",
        low=2,
        high=limits.VOCABULARY,
    )
    side: str = setting(
        "both",
        "Window side",
        "Look both ways, or only at the words before (left) or after (right).",
        choices=("both", "left", "right"),
    )
    distance: str | None = setting(
        None,
        "Weight by distance",
        "Flat counts the whole window alike. Linear fades evenly toward its edge, as word2vec "
        "does. Harmonic counts 1, 1/2, 1/3 and so on, as GloVe does.",
        choices=("flat", "linear", "harmonic"),
    )
    within: str | None = setting(
        None,
        "Window stays within",
        "Stop a window at the end of its sentence, or let it run on into the next ones.",
        choices=("sentence", "document"),
    )
    subsample: float | None = setting(
        None,
        "Subsampling",
        "Randomly skip words that make up more than this share of the text. 0 skips none.",
        low=0,
        high=1,
    )

    weighting: str = setting(
        "ppmi",
        "Weighting",
        "How counts are reweighted before they are reduced.",
        choices=("ppmi", "ttest", "tfidf", "frequencies", "counts"),
    )
    smoothing: float | None = setting(
        None,
        "Context smoothing",
        "Raise context counts to this power, so that rare contexts matter less. 0.75 is usual, "
        "and 1 is no smoothing.",
        low=0,
        high=1,
    )
    add_k: float = setting(
        0.0, "Add-k", "Add this to every count, to damp rare events.", low=0, high=1_000
    )
    shift: float = setting(
        1.0,
        "Shift",
        "Subtract the logarithm of this from PMI, as skip-gram does with its number of negatives. "
        "1 is no shift.",
        low=1,
        high=1_000,
    )
    local_weight: str | None = setting(
        None,
        "Term frequency",
        "Use each count as it is, or its logarithm.",
        choices=("raw", "log"),
    )
    global_weight: str | None = setting(
        None,
        "Word weight",
        "How to play down words that occur everywhere.",
        choices=("idf", "entropy", "none"),
    )
    exponent: float | None = setting(
        None,
        "Singular-value exponent",
        "Scale each dimension by its singular value to this power. 0 treats all alike; 1 is "
        "classic LSA.",
        low=0,
        high=1,
    )
    emphasis: float | None = setting(
        None,
        "Favor frequent words",
        "In finding the dimensions, weigh each word by its count to this power, since a frequent "
        "word's row is less noisy. 0 is the plain SVD.",
        low=0,
        high=1,
    )
    drop: int = setting(
        0,
        "Drop top dimensions",
        "Skip this many of the strongest dimensions, which often reflect frequency.",
        low=0,
        high=100,
    )

    epochs: int | None = setting(None, "Epochs", "Passes over the text.", low=1, high=5_000)
    negatives: int | None = setting(
        None, "Negative samples", "Random words to push away for each real one.", low=1, high=50
    )
    learning_rate: float | None = setting(
        None,
        "Learning rate",
        "Size of the first steps. Later ones are smaller.",
        low=0.0001,
        high=0.5,
    )
    vectors: str | None = setting(
        None,
        "Vectors to keep",
        "Training learns a word vector and a context vector for each word. Keep either, their "
        "sum, or both end to end.",
        choices=("word", "context", "sum", "concatenation"),
    )
    engine: str | None = setting(
        None,
        "Engine",
        "numba is faster and repeatable. gensim adds hierarchical softmax and fastText.",
        choices=("numba", "gensim"),
    )
    objective: str = setting(
        "negative",
        "Objective",
        "Negative sampling, or hierarchical softmax (gensim engine).",
        choices=("negative", "hierarchical"),
    )
    x_max: float | None = setting(
        None,
        "Full-weight count",
        "GloVe heeds a pair less if its count is below this.",
        low=1,
        high=1_000,
    )
    zeros: float | None = setting(
        None,
        "Pairs that never meet",
        "For each pair that meets, GloVe draws this many at random, and learns to keep apart those "
        "that never do. 0 is GloVe as published.",
        low=0,
        high=10,
    )
    mix: float = setting(
        0.3,
        "Share of the larger model",
        "How much of a word's own vector in the larger model is mixed in. At 0, a word is known "
        "only by its contexts in your text; at 1, your text plays no part.",
        low=0,
        high=1,
    )
    watch: str = setting("", "Watch a word", "Show this word's neighbors as training runs.")
    seed: int = setting(
        0, "Seed", "The same seed repeats the random choices.", low=0, high=2**31 - 1
    )
    threads: int | None = setting(None, "Threads", "Processor cores to use.", low=1, high=64)
