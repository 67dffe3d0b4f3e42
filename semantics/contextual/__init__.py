"""Vectors that depend on the sentence: encoders, and what can be asked of them."""
