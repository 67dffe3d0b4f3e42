"""What a method's builder is given, and the checks that builders share."""

from typing import NamedTuple

from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.limits import DEFAULT, Limits
from semantics.models.settings import ModelSettings
from semantics.progress import Progress, silent
from semantics.space import Space


class Task(NamedTuple):
    source: Corpus | Space  # a Space is a table of counts
    settings: ModelSettings  # with every default filled in
    limits: Limits = DEFAULT
    progress: Progress = silent
    base: Space | None = None  # a larger model to start from

    @property
    def corpus(self) -> Corpus:
        """The source, for a method that cannot start from counts."""
        assert isinstance(self.source, Corpus)
        return self.source

    @property
    def size(self) -> int:
        """How many words get a vector. They are the first of the source's."""
        if isinstance(self.source, Space):
            return len(self.source.words)
        s = self.settings
        return min(self.source.vocabulary_size(s.min_count or 1), s.max_words)

    def checked_size(self) -> int:
        corpus = self.corpus
        if len(corpus.words) < 2:
            raise InputError(
                f"The text has only one distinct word, “{corpus.words[0][:40]}”, so there is "
                "nothing to compare. Use at least a few sentences."
            )
        if self.size < 2:
            raise InputError(
                f"Fewer than two words occur {self.settings.min_count:,} times. "
                f"Lower the minimum count to {corpus.counts[1]:,} or less."
            )
        return self.size

    def check_room(self, words: int, dimensions: int, matrices: int = 1) -> None:
        """Refuse a dense model that would hold more numbers than the limit allows."""
        if matrices * words * dimensions > self.limits.dense_cells:
            copies = f", in {matrices} matrices," if matrices > 1 else ""
            raise InputError(
                f"{words:,} words by {dimensions:,} dimensions{copies} is over the limit of "
                f"{self.limits.dense_cells:,} numbers. Use fewer dimensions or a higher minimum "
                "count."
            )
