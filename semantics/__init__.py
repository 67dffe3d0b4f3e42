"""Semantics Lab."""
