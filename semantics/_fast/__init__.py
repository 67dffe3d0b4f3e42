"""Compiled plumbing. Nothing here is needed to understand a method."""
