"""Other tools' files of vectors."""
