"""Model files, vector formats and the workspace."""
