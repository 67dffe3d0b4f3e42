"""Imported items on the map and under Clusters. test_grid.py opens their other views."""

import numpy as np
import pandas as pd
import pytest

import semantics

ROWS = np.arange(120)
TOPICS = np.array(["tea", "bus", "dog"])[ROWS % 3]


@pytest.fixture
def shopper(visitor):
    """Three planted groups, a column that names them, and one that has nothing to do with them."""
    random = np.random.default_rng(0)
    vectors = np.eye(8)[ROWS % 3] + random.normal(0, 0.05, (len(ROWS), 8))
    table = pd.DataFrame(
        {
            "text": [f"Review {row}, of the {topic}." for row, topic in enumerate(TOPICS)],
            "topic": TOPICS,
            "shop": random.permutation(TOPICS),
            "price": ROWS,
            "embedding": vectors.tolist(),
        }
    )
    visitor.use(semantics.read_vectors(semantics.File("a.csv", table.to_csv().encode())))
    return visitor


def test_the_colors_say_whether_neighbors_agree(shopper):
    shopper.open("map", color="column:topic")
    assert "**100%** of the items" in shopper.result.finding and "33%" in shopper.result.finding
    shopper.open("map", color="column:shop")
    assert int(shopper.result.finding.split("**")[3].strip("%")) < 50
    assert list(shopper.result.table)[-2:] == ["region", "shop"]


def test_the_filter_opens_and_its_code_gives_the_same_map(shopper):
    shopper.open("map", where=["topic=tea", "price>=60"])
    assert shopper.result.table["word"].tolist() == [
        f"Review {row}, of the tea." for row in range(60, 120, 3)
    ]
    shopper.check_code()
    shopper.at.session_state["filter"] = True
    shopper.run()
    box = next(box for box in shopper.at.selectbox if box.label == "Choose items by")
    assert box.options == ["topic", "shop", "price", "text"]


def test_clusters_are_the_planted_groups_and_are_named_after_them(shopper):
    shopper.open("clusters", k="3")
    table = shopper.result.table
    assert len(table) == len(ROWS) and set(table["name"]) == set(TOPICS)
    assert all(name in label for label, name in zip(table["word"], table["name"], strict=True))
