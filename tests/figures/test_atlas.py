import json
import re

import numpy as np
import pytest

from pages.figures.atlas import Atlas, Card
from pages.figures.atlas.still import still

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


def test_users_text_stays_text_in_the_file_and_the_still():
    texts = [HOSTILE] * 4
    card = Card(HOSTILE, "Near", [(HOSTILE, 1, 0.5)], [0], [(0, 2)])
    atlas = Atlas(POINTS, texts, HOSTILE, HOSTILE, groups=texts, notes=texts, card=card)
    page = atlas.to_html()
    assert "<img" not in page and page.count("</script>") == 2
    assert json.loads(re.search('json">(.*?)</script>', page)[1])[0]["labels"] == texts
    assert "<img" not in str(still(atlas).to_dict())


def test_the_still_shows_what_is_in_view():
    atlas = Atlas(POINTS, list("abcd"), "Map")
    atlas.view["at"] = f"{atlas.stamp}_1_0_1.5"
    assert list(still(atlas).data[0].hovertext) == ["b", "c"]


def test_the_stills_scale_reads_as_the_screens():
    shading = {"values": np.arange(4), "value_range": (1, 2), "value_ends": ("rare", "common")}
    bar = still(Atlas(POINTS, list("abcd"), "Map", **shading)).data[0].marker.colorbar
    assert (bar.tickvals, bar.ticktext) == ((1, 2), ("rare", "common"))


def test_a_far_neighbor_stands_at_the_edge_of_the_still():
    card = Card("a", "Near", [("b", 1, 0.9), ("c", 2, 0.8)], [0])
    atlas = Atlas(np.array([[0, 0], [1, 0], [200, 0.0]]), list("abc"), "Map", card=card)
    atlas.view["at"] = f"{atlas.stamp}_-1_0_50"
    drawn = still(atlas).data[0]
    assert list(drawn.hovertext) == ["a", "b", "c (farther)"]
    assert drawn.x[2] == pytest.approx(drawn.x[1])


def test_a_map_of_some_items_claims_neighbors_only_among_them():
    shown = Atlas(np.eye(2), ["a", "b"], "Two words")
    assert shown.map_data()["heading"] == "Nearest among these words, by cosine"
