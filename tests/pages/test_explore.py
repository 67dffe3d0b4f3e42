import pytest

VIEWS = [
    (
        "neighbors",
        ["Nearest", "Two words", "Why similar?", "Nearby or alike", "Rank a list", "Odd one out"],
    ),
    ("map", ["Top words", "Groups", "Around a word", "Custom axes"]),
    ("analogies", ["Analogy", "Arithmetic"]),
]


@pytest.mark.parametrize("kind", ["sparse_space", "dense_space"])
@pytest.mark.parametrize(("page", "view"), [(p, v) for p, views in VIEWS for v in views])
def test_views(visitor, request, kind, page, view):
    visitor.use(request.getfixturevalue(kind))
    at = visitor.open(page, view=view)
    assert not at.warning
    assert at.session_state["view"] == view
    assert visitor.check_code() == 1
