"""word2vec at full size. Read core/word2vec.py first; this makes it fast."""
