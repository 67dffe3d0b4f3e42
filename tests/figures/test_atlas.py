import json
import re

import numpy as np
import pytest

from pages.figures.atlas import Atlas, Card

POINTS = np.array([[0, 0], [4, 0], [4, 2], [0, 2.0]])  # placed at x = ±1 and y = ±0.5
HOSTILE = "</script><img src=x onerror=alert(1)>{script}"


def test_a_selection_is_an_outline_or_a_group_of_this_layout():
    atlas = Atlas(POINTS, list("abcd"), "Map", groups=["x", "y", None, "y"])
    assert atlas.inside(f"{atlas.stamp}_0_-1_2_-1_2_1_0_1").tolist() == [1, 2]
    assert atlas.inside(f"{atlas.stamp}_1").tolist() == [1, 3]


@pytest.mark.parametrize("link", ["", "zzzz_0_-1_2_-1_2_1", "{}", "{}_a_b", "{}_nan", "{}_1_2_3"])
def test_a_stale_or_broken_selection_is_empty(link):
    atlas = Atlas(POINTS, list("abcd"), "Map")
    assert not len(atlas.inside(link.format(atlas.stamp)))


def test_a_point_is_found_by_label_or_number():
    atlas = Atlas(POINTS, ["a", "#3", "", "a"], "Map")
    assert [atlas.find(text) for text in ("a", "#2", "#3", "#4", "")] == [0, 2, 1, None, None]


def test_users_text_stays_text_in_the_file():
    texts = [HOSTILE] * 4
    card = Card(HOSTILE, "Near", [(HOSTILE, 1, 0.5)], [0], [(0, 2)])
    atlas = Atlas(POINTS, texts, HOSTILE, HOSTILE, groups=texts, notes=texts, card=card)
    page = atlas.to_html()
    assert "<img" not in page and page.count("</script>") == 2
    assert json.loads(re.search('json">(.*?)</script>', page)[1])[0]["labels"] == texts


def test_a_map_of_some_items_claims_neighbors_only_among_them():
    shown = Atlas(np.eye(2), ["a", "b"], "Two words")
    assert shown.map_data()["heading"] == "Nearest among these words, by cosine"
