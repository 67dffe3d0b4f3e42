"""Every limit on input. Input past one is refused with a message that gives the number."""

from typing import NamedTuple

TEXT_BYTES = 500_000_000  # bytes of one corpus, after unpacking
FILES = 100_000  # files in one corpus
TABLE_ROWS = 2_000_000  # rows of a table
TABLE_COLUMNS = 2_000  # columns of a table of documents or of a test set
ARCHIVE_DEPTH = 3  # archives inside archives

VOCABULARY = 500_000  # words in a model that is built here
IMPORTED_WORDS = 1_000_000  # words in a file of vectors
LABEL_LETTERS = 200  # letters of an item's label that name it; its row holds the whole
WINDOW = 50  # words on each side
DIMENSIONS = 1_000  # dimensions of a model that is built here
DENSE_CELLS = 200_000_000  # words x dimensions of one dense model
SPARSE_CELLS = 150_000_000  # non-zero cells of one sparse matrix

MAP_WORDS = 5_000  # words in typed groups on a map, or in clusters
MAP_POINTS = 100_000  # words or documents on a map
MDS_WORDS = 1_000  # words on an MDS map
LIST_WORDS = 200  # words in a typed list or sum
CONCORDANCE_LINES = 10_000  # lines of a concordance on the page and in its table
LESSON_WORDS = 40  # rows or columns of a table on the Learn pages
LESSON_TOKENS = 150  # words in the sentences typed there

BENCHMARK_BYTES = 20_000_000  # bytes of one test set
BENCHMARK_ITEMS = 200_000  # items in one test set
BENCHMARK_COLUMNS = 50  # columns of a test set that are read
PERIODS = 12  # periods into which a corpus is split
WORD_PAIRS = 200_000  # pairs in a list that aligns two models
WORD_LIST_BYTES = 10_000_000  # bytes of that list
OVERLAP_WORDS = 20_000  # words whose neighbors are compared between models
SWEEP_VALUES = 12  # models built for one curve
REBUILDS = 50  # rebuilds of a model on resampled documents
SHARED_WORDS = 600_000  # words in each of two documents, to find shared passages

PASSAGE_WORDS = 20_000_000  # words in passages of a chosen size, with their overlap
QUESTIONS = 5_000  # questions on which a search is scored
ENCODED_WORDS = 3_000_000  # words that an encoder reads to make document vectors
SENTENCE_TOKENS = 250  # tokens in a sentence that is encoded in context
CONTEXT_USES = 12  # uses of a word in typed sentences
TRAINING_MINUTES = 15  # minutes of language-model training from the page, where others may wait
PROBE_BYTES = 50_000_000  # bytes of a tagged file, after unpacking
ENCODER_BYTES = 50_000_000  # bytes of a language model's file, after unpacking

WORKSHEET_BYTES = 200_000  # bytes of a worksheet
HAND_IN_BYTES = 100_000_000  # bytes of a handed-in report, after unpacking
HAND_INS = 5_000  # files in one upload of hand-ins
RESULT_BYTES = 500_000_000  # bytes of results that pages keep, for all visitors together


class Limits(NamedTuple):
    """The limits that a host may change. Reading and building take them as `limits=`."""

    text_bytes: int = TEXT_BYTES
    dense_cells: int = DENSE_CELLS
    sparse_cells: int = SPARSE_CELLS


DEFAULT = Limits()
