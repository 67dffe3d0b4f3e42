"""Vectors by counting: count contexts, reweight the table, and perhaps reduce it by SVD."""
