"""Words, and the uses of one word, in groups."""
