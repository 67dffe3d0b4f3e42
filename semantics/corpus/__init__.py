"""From files to a Corpus of integer ids."""
