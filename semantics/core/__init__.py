"""From text to word vectors and their neighbors, with only NumPy and SciPy. Read in this order:

1. text.py        A text becomes an array of word numbers.
2. counts.py      Count the words around each word.
3. ppmi.py        Turn the counts into measures of association.
4. similarity.py  Compare vectors, to find neighbors and to answer analogies.
5. svd.py         Compress long, sparse rows into short, dense vectors.
6. word2vec.py    Or learn the vectors by predicting words,
7. glove.py       or by predicting counts.
8. projection.py  Flatten the vectors to two dimensions, to draw them.

__main__.py joins the steps: `python -m semantics.core FILE WORD`.

The rest of the library calls this code. Only four loops have a faster, compiled twin, which a test
holds equal to the one here: window counts, the SVD's products, and the steps of word2vec and GloVe.
In the shapes, V is the number of words, C the number of contexts and d the number of dimensions.
"""
