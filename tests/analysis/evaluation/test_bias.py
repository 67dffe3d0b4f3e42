import numpy as np
import pytest
from scipy import sparse, stats

import semantics
from semantics.analysis.evaluation.bias import published_tests

WORDS = [f"w{i}" for i in range(60)]


def random_space(seed=0):
    return semantics.Space(WORDS, np.random.default_rng(seed).normal(size=(60, 10)))


def along_first_axis(moves):
    """Each move is for a list of six words."""
    change = np.zeros((60, 10))
    change[: 6 * len(moves), 0] = np.repeat(moves, 6)
    return change


def test_by_hand():
    vectors = np.array([[2, 0], [3, 4], [4, 3], [0, 5], [1, 0], [0, 1]], float)
    for matrix in vectors, sparse.csr_array(vectors):
        space = semantics.Space(["p", "q", "r", "s", "a", "b"], matrix)
        test = semantics.weat(space, ["p", "q", "gone"], ["r", "s"], ["A"], ["b"])
        assert test.words["association"].tolist() == pytest.approx([1, -0.2, 0.2, -1])
        assert test.effect_size == pytest.approx(0.8 / np.sqrt(2.08 / 3))
        assert test.words["part"].sum() == pytest.approx(test.effect_size)
        assert (test.p_value, test.missing) == (pytest.approx(2 / 6), ["gone"])


@pytest.mark.parametrize(("n", "m", "within"), [(7, 5, 1e-9), (20, 20, 0.015)])
def test_equals_gensims_cosines_and_scipys_test(n, m, within):
    space = random_space()
    x, y, a, b = WORDS[:n], WORDS[n : n + m], WORDS[40:48], WORDS[48:]
    cosine = space.to_gensim().similarity
    s = [np.mean([cosine(w, v) for v in a]) - np.mean([cosine(w, v) for v in b]) for w in x + y]
    theirs = stats.permutation_test(
        (s[:n], s[n:]),
        lambda x, y, axis: x.mean(axis) - y.mean(axis),
        alternative="greater",
        random_state=0,
    )
    ours = semantics.weat(space, x, y, a, b)
    assert ours.effect_size == pytest.approx(theirs.statistic / np.std(s, ddof=1), abs=1e-5)
    assert ours.p_value == pytest.approx(theirs.pvalue, abs=within)
    assert ours.p_attributes == pytest.approx(semantics.weat(space, a, b, x, y).p_value, abs=0.015)


def test_tight_targets_need_more_than_arbitrary_attributes():
    lists, found = [WORDS[i : i + 6] for i in (0, 6, 12, 18)], []
    for seed in range(100):
        space = random_space(seed)
        space.vectors = space.vectors + along_first_axis([6, -6])
        test = semantics.weat(space, *lists)
        found.append((test.p_value < 0.05, test.found))
    assert np.mean(found, axis=0)[0] > 0.15 and np.mean(found, axis=0)[1] <= 0.07
    space = random_space()
    space.vectors = space.vectors + along_first_axis([4, -4, 4, -4])
    assert semantics.weat(space, *lists).found


def test_models_are_compared_on_shared_words():
    whole = random_space()
    part = semantics.Space(WORDS[1:], whole.vectors[1:])
    lists = WORDS[:5], WORDS[5:10], WORDS[10:15], WORDS[15:20]
    table = semantics.weat_models({"whole": whole, "part": part}, *lists)
    assert table["effect_size"].tolist() == [semantics.weat(part, *lists).effect_size] * 2
    assert table["lacks"].tolist() == ["", "w0"]


@pytest.mark.parametrize(
    ("y", "message"), [(["zz"], "lacks: zz"), ([], "no word"), (["W0"], "both")]
)
def test_unusable_lists(y, message):
    with pytest.raises(semantics.InputError, match=message):
        semantics.weat(random_space(), ["w0"], y, ["w2"], ["w3"])


def test_the_published_lists_are_whole():
    sizes = [[len(words) for words in lists.values()] for lists in published_tests().values()]
    assert [x for x, *_ in sizes] == [25, 25, 32, 16, 16, 8, 8, 8, 6, 8]
    assert all(x == y and a == b for x, y, a, b in sizes)


def test_too_few_words_give_no_effect_size():
    space, attributes = random_space(), (WORDS[10:14], WORDS[14:18])
    with pytest.raises(semantics.InputError, match=r"Too few words.*only “w0” of list X"):
        semantics.weat(space, ["w0", "gone"], ["w1"], *attributes)
    # Three against three can be split in 20 ways, so p is never below .05. Three and four: 35.
    assert not semantics.weat(space, WORDS[:3], WORDS[3:6], *attributes).enough_targets
    test = semantics.weat(space, WORDS[:3], WORDS[3:7], "w10, w11", "w12")
    assert test.enough_targets and not test.enough_attributes
