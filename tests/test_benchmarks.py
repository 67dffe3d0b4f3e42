from benchmarks.__main__ import line, topics
from benchmarks.measure import Row
from benchmarks.scores import Scores, compared


def test_topics_are_the_modules_that_have_run():
    assert {"training", "counting", "scaling"} <= set(topics())
    assert not {"measure", "scores", "__main__"} & set(topics())


def test_a_row_shows_the_ratio_to_its_peer():
    assert line(Row("a|b", 4.0, 1234.5, "5x", "n")) == "| a\\|b | 4 | 1,234 | 309x | 5x | n |"
    assert line(Row("alone", 0.01234)) == "| alone | 0.0123 |  |  |  |  |"


def test_worse_quality_is_flagged():
    peer = Scores(0.6, 0.3, 0.3)
    assert "NOT EQUAL" not in compared(Scores(0.58, 0.3, 0.3), peer)
    assert "NOT EQUAL" in compared(Scores(0.56, 0.3, 0.3), peer)
