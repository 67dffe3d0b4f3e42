from itertools import combinations

import numpy as np
import pytest

from pages.figures import basic, theme
from pages.figures.map import place_labels, scatter_map, text_width


@pytest.mark.parametrize("seed", range(3))
def test_every_label_finds_a_free_place_inside_the_frame(seed):
    rng = np.random.default_rng(seed)
    points = np.repeat(rng.uniform(30, 370, (4, 2)), 15, axis=0) + rng.normal(size=(60, 2)) * 4
    names = ["w" * rng.integers(1, 4) + "ord" for _ in points]
    placed = place_labels(points, names, (600, 400), every=True)
    centers = points + [label[:2] for label in placed]
    halves = np.array([(text_width(name, 14) / 2, 8) for name in names]) - 0.1
    assert (centers > halves).all() and (centers + halves < (600, 400)).all()
    for i, j in combinations(range(60), 2):
        assert (abs(centers[i] - centers[j]) >= halves[i] + halves[j]).any()
    assert any(label.leader for label in placed)


def test_without_leaders_the_first_choose_first():
    placed = place_labels(np.full((9, 2), 100.0), ["word"] * 9, (200, 200), first=[8])
    assert placed[8].dx == 0 and placed[8].dy < 0
    assert placed[0] and not placed[7]


def test_a_long_label_at_the_edge_turns_inward():
    (label,) = place_labels(np.array([[395.0, 50]]), ["absence–presence"], (400, 400))
    assert label.dx < 0


@pytest.mark.parametrize("dimensions", [2, 3])
def test_a_figure_labels_every_word_of_a_crowd(dimensions):
    points = np.vstack([np.zeros((23, dimensions)), np.ones(dimensions)])
    names = [f"word{i}" for i in range(24)]
    chart = scatter_map(points, names)
    leaders = chart.layout.annotations + chart.layout.scene.annotations
    shown = [*filter(None, chart.data[0].text), *(leader.text for leader in leaders)]
    assert sorted(shown) == sorted(names)


def test_long_names_show_the_part_that_differs():
    essays = [f"ENG101 Assignment 2, final version, {who}.docx" for who in ("Ada", "Alan", "Bo")]
    short = theme.short_names([*essays, essays[0], "cat", "x" * 50], 24)
    assert short == ["…Ada.docx", "…Alan.docx", "…Bo.docx", "…Ada.docx", "cat", "x" * 23 + "…"]
    numbered = [f"{'long ' * 9}{group} {'tail ' * 9}{n}" for group in "ab" for n in (11, 12)]
    assert len(set(theme.short_names([*numbered, "long " * 9], 24))) == 5


def test_a_large_count_is_written_out():
    assert basic.heatmap([[3982]], ["a"], ["b"]).data[0].texttemplate == "%{z:,.1~f}"
