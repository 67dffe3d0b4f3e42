"""Imported items on the map and under Clusters. test_grid.py opens their other views."""

import numpy as np
import pandas as pd
import pytest

import semantics
from server.report import export
from tests.pages.test_models import upload
from tests.pages.test_report_page import kept, run_notebook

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


def test_only_the_notebooks_data_holds_the_other_columns(shopper):
    shopper.open("map", color="column:topic", where=["price>=60"])
    table = shopper.result.table
    shopper.click("Add to report")
    run_notebook(shopper, table)
    assert semantics.load("a.semantics").columns == ["topic", "shop", "price"]
    report = kept(shopper)
    assert "shop" not in export.to_notebook(report, shopper.workspace)
    assert "shop" not in export.to_html(report)


@pytest.mark.parametrize(
    ("answer", "words"), [("", ["Hot tea", "A late bus"]), ("code", ["7", "9"])]
)
def test_the_page_asks_for_the_labels(visitor, answer, words):
    data = b',code,embedding\nHot tea,7,"[1, 0.5]"\nA late bus,9,"[0.5, 1]"\n'
    upload(visitor, "a.csv", data)
    box = next(box for box in visitor.at.selectbox if box.label == "The labels are in")
    assert box.options == ["label", "code"]
    box.set_value(answer)
    visitor.click("Read it this way")
    assert visitor.workspace.model(visitor.workspace.active_model).words == words


def test_clusters_are_the_planted_groups_and_are_named_after_them(shopper):
    shopper.open("clusters", k="3")
    table = shopper.result.table
    assert len(table) == len(ROWS) and set(table["name"]) == set(TOPICS)
    assert all(name in label for label, name in zip(table["word"], table["name"], strict=True))
