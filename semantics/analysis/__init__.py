"""Answers computed from a Space or a Corpus."""
