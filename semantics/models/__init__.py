"""From a Corpus to a Space."""
