"""Twelve topics of twenty words. Between periods, "mouse" moves from one topic to another,
"cloud" spreads from one to all, and "modem" appears only at the end."""

import dataclasses
from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import cosine

import semantics
from semantics.analysis.change import drift
from semantics.analysis.change.ranking import changes, rate_changes, screen
from semantics.analysis.shuffling import pooled
from semantics.core.similarity import unit_rows
from semantics.progress import silent


def period(seed, mouse=0, cloud=(1,), modem=0.0):
    random, texts = np.random.default_rng(seed), []
    chances = 1 / np.arange(1, 21) / (1 / np.arange(1, 21)).sum()
    for _ in range(60):
        sentences = []
        for topic in random.integers(0, 12, 40):
            words = [f"t{topic}w{i}" for i in random.choice(20, 7, p=chances)]
            words += ["mouse"] * bool(topic == mouse and random.random() < 0.5)
            words += ["cloud"] * bool(topic in cloud and random.random() < 0.5 / len(cloud))
            words += ["modem"] * bool(topic == 3 and random.random() < modem)
            sentences.append(" ".join(random.permutation(words)).capitalize() + ".")
        texts.append(" ".join(sentences))
    return semantics.Corpus.from_texts(texts)


@pytest.fixture(scope="module")
def periods():
    return {"old": period(0), "middle": period(1, modem=0.01), "new": period(2, mouse=5, modem=0.5)}


@pytest.fixture(scope="module")
def line(periods):
    return semantics.timeline(periods)


@pytest.mark.parametrize("measure", ["cosine", "neighborhood"])
def test_a_planted_change_ranks_first(periods, measure):
    table = semantics.word_change(periods["old"], periods["new"], measure)
    first = table.iloc[0]
    assert (first["word"], first["changed"]) == ("mouse", True)
    assert table["change"].is_monotonic_decreasing
    assert first["near earlier"].startswith("t0w")
    assert first["near later"].startswith(("t5w", "modem"))
    assert "modem" not in table["word"].tolist()


def test_broadening_and_narrowing(periods):
    wide = period(3, cloud=range(12))
    for sign, sides in (1, (periods["old"], wide)), (-1, (wide, periods["old"])):
        first = semantics.word_change(*sides, "breadth").iloc[0]
        assert (first["word"], first["changed"], np.sign(first["change"])) == ("cloud", True, sign)


def test_documents_dealt_at_random_flag_no_word(periods):
    random, fired = np.random.default_rng(0), []
    for _ in range(5):
        halves = map(periods["new"].select, np.split(random.permutation(60), 2))
        for table in changes(*halves, threads=1).values():
            assert len(table) > 150
            fired.append(table["changed"].any())
    assert sum(fired) <= 1


@pytest.mark.parametrize("n", [4, 8])
def test_few_words_change_between_periods_dealt_at_random(periods, n):
    parts = map(periods["new"].select, np.array_split(np.random.default_rng(n).permutation(60), n))
    line = semantics.timeline(dict(zip("abcdefgh", parts, strict=False)))
    histories = [line.history(word, 1) for word in line.pool.words[:40]]
    assert sum(history["p_corrected"].notna().any() for history in histories) > 30
    assert sum(history["changed"].any() for history in histories) <= 4


def test_a_few_documents_give_distances_but_no_verdict(periods):
    whole = {
        name: semantics.Corpus.from_texts([" ".join(c.sentences.to_pylist())])
        for name, c in periods.items()
    }
    mouse = semantics.timeline(whole).history("mouse")
    assert mouse["change"][2] > 0.5 and not mouse["changed"].any()
    table = semantics.word_change(whole["old"], whole["new"])
    assert table["word"][0] == "mouse" and table["z"].isna().all() and not table["changed"].any()
    assert not rate_changes(whole["old"], whole["new"])["distinct"].any()


def test_whole_swaps_are_marked_and_the_reported_power_is_theirs(periods):
    later, swapped = periods["middle"], [f"t{topic}w9" for topic in range(10)]
    words = list(later.words)
    for word, donor in zip(swapped, swapped[1:] + swapped[:1], strict=True):
        words[later.index[donor]] = word
    table = semantics.word_change(periods["old"], dataclasses.replace(later, words=words))
    assert table["changed"][table["word"].isin(swapped)].sum() >= 9
    assert table["power"][0] > 0.8
    noise = dataclasses.replace(later, ids=np.random.default_rng(0).permutation(later.ids))
    assert semantics.word_change(*map(noise.select, np.split(np.arange(60), 2)))["power"][0] < 0.1


def test_a_word_that_appears_changes_in_rate(periods, line):
    table = rate_changes(periods["old"], periods["new"])
    assert table["word"][table["distinct"]].tolist() == ["modem"]
    modem = line.rates("modem")
    assert modem["rate first"][0] == 0 and modem["rate_differs"].tolist()[1:] == [True, True]
    assert not line.rates("cloud")["rate_differs"].any()


def test_the_control_removes_the_pull_of_frequency(periods):
    table = semantics.word_change(periods["old"], periods["middle"])
    pull = table[["raw", "change"]].corrwith(table["earlier"], method="spearman")
    assert pull["raw"] < -0.5
    assert abs(pull["change"]) < 0.2


def test_history_finds_when_and_shows_rare_periods_as_missing(line):
    mouse = line.history("Mouse")
    assert mouse["period"][mouse["change"].idxmax()] == "new"
    assert abs(mouse["change"][1]) < 0.05 < 0.5 < mouse["change"][2]
    assert mouse["changed"].tolist() == [False, False, True]
    assert mouse["since"].tolist() == ["", "old", "middle"]
    modem = line.history("modem")
    assert modem["missing"].tolist() == [True, True, False]
    assert modem["count"][0] == 0 < modem["count"][1]
    assert modem["raw"].isna().all() and not modem["changed"].any()
    assert line.path("modem")["period"].unique().tolist() == ["new"]
    with pytest.raises(semantics.InputError, match="does not occur"):
        line.history("zebra")


def test_periods_share_axes(line):
    old, middle, new = line.vectors("t7w0").values()
    assert min(old @ middle, old @ new) > 0.9
    old, middle, new = line.path("mouse")[["x", "y"]].to_numpy()[:3]
    assert np.linalg.norm(new - middle) > 3 * np.linalg.norm(middle - old)


def test_neighborhood_change_equals_its_definition():
    before, after = unit_rows(np.random.default_rng(0).normal(size=(60, 5))).reshape(2, 30, 5)
    found = drift.neighborhood_change(drift.Pair([""] * 30, None, before, after, None), silent)
    near = list({i for v in (before, after) for i in np.argsort(-v @ v[4])[1:7]})
    assert found[4] == pytest.approx(cosine(before[near] @ before[4], after[near] @ after[4]))


def test_breadth_is_the_mean_distance_between_uses():
    earlier = semantics.Corpus.from_texts(["x a", "x b", "x c"])
    pool = pooled([earlier, semantics.Corpus.from_texts(["x a", "x a"])])
    vectors = np.array([[1, 1], [1, 0], [0, 1], [3, 4]], np.float32)
    assert pool.words == ["x", "a", "b", "c"]
    _, found = screen(pool, vectors, ["x"], silent)
    before = np.mean([cosine(*pair) for pair in combinations(vectors[1:], 2)])
    assert found["raw"]["x"] == pytest.approx(0 - before)


def test_refusals_and_cancel(periods):
    pets = semantics.sample_corpus("pets")
    with pytest.raises(semantics.InputError, match="too little text"):
        semantics.word_change(pets, pets)
    with pytest.raises(semantics.InputError, match="No measure"):
        semantics.word_change(pets, pets, "size")
    with pytest.raises(semantics.InputError, match="two or more corpora"):
        semantics.word_change("a.txt", "b.txt")

    def cancel(done, step):
        raise semantics.Cancelled

    with pytest.raises(semantics.Cancelled):
        semantics.word_change(periods["old"], periods["new"], progress=cancel)


def test_a_pattern_a_list_and_a_phrase_are_traced_like_a_word(line, periods):
    mouse = line.history("mouse")
    assert line.history("mous*").equals(mouse)
    both = line.history("mouse, cloud")
    assert both["count"].tolist() == (mouse["count"] + line.history("cloud")["count"]).tolist()
    assert not {"mouse", "cloud"} & set(both["neighbors"].sum())
    written = [len(semantics.concordance(p, "t7w0 t7w1", None)) for p in periods.values()]
    history, rates, path, lines = line.trace("t7w0 t7w1")
    assert history["count"].tolist() == written and not history["changed"].any()
    assert all(word.startswith("t7") for word in path["word"]) and not rates["rate_differs"].any()
    assert lines["new"]["word"].str.lower().tolist() == ["t7w0 t7w1"] * 3
    assert line.trace("modem")[3]["old"].empty
