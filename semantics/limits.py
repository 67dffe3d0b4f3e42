"""Every limit on input. Input past one is refused with a message that gives the number."""

TEXT_BYTES = 500_000_000  # of one corpus, after unpacking
FILES = 100_000
TABLE_ROWS = 2_000_000
ARCHIVE_DEPTH = 3  # archives inside archives

VOCABULARY = 500_000  # words in a model that is built here
WINDOW = 50
DIMENSIONS = 1_000
DENSE_CELLS = 200_000_000  # words x dimensions of one dense model
SPARSE_CELLS = 150_000_000  # non-zero cells of one sparse matrix
MAP_WORDS = 5_000
MDS_WORDS = 1_000
LIST_WORDS = 200  # in a typed list or sum
RESULT_BYTES = 500_000_000  # of results that pages keep, for all visitors together
IMPORTED_WORDS = 1_000_000  # in a file of vectors
BENCHMARK_BYTES = 20_000_000  # of one test set
BENCHMARK_ITEMS = 200_000
BENCHMARK_COLUMNS = 50  # later ones are not read
SENTENCE_TOKENS = 250  # in a sentence that is encoded in context
CONTEXT_USES = 12  # of a word in typed sentences
PROBE_BYTES = 50_000_000  # of a tagged file, after unpacking
ENCODER_BYTES = 50_000_000  # of a language model's file, after unpacking
LESSON_WORDS = 40  # rows or columns of a table on the Learn pages
LESSON_TOKENS = 150  # of the sentences typed there
PERIODS = 12  # into which a corpus is split
WORD_PAIRS = 200_000  # in a list that aligns two models
OVERLAP_WORDS = 20_000  # whose neighbors are compared between models
SWEEP_VALUES = 12  # models built for one curve
SHARED_WORDS = 600_000  # in each document, to find shared passages
REBUILDS = 50  # of a model, on resampled documents
WORD_LIST_BYTES = 10_000_000  # of a list that aligns two models
