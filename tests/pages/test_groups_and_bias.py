import semantics
from server.report.outline import Report


def test_groups_open_on_the_addresses_by_party(visitor):
    visitor.use(semantics.build(semantics.sample_corpus("pets"), "ppmi"))  # it has no groups
    visitor.open("groups", view="Words")
    pairs = visitor.result.table
    assert {"Democratic", "Republican"} <= {*pairs["first"], *pairs["second"]}
    assert "That text has no column to group its documents by" in visitor.text
    assert pairs["p_value"].notna().all() and "permutation test" in visitor.result.method
    assert (pairs["low first"] < pairs["overall first"]).all() and pairs["count second"].all()
    visitor.open("groups", words="new york")
    quoted = {word for _, lines in visitor.result.quotations for word in lines["word"]}
    assert quoted == {"New York"}


def test_groups_say_what_they_found(visitor, dense_space):
    visitor.use(dense_space)
    visitor.open("groups", words="the, cat")
    assert "The words around **the** differ" in visitor.text
    visitor.open("groups", words="the, cat", word="cat")
    assert "Fewer than two of these groups use **cat**" in visitor.text
    assert "The rate of **cat** **differs**" in visitor.text and "no uses in drink" in visitor.text
    visitor.click("Add to report")  # though two groups have no line to quote
    report = Report.open(visitor.workspace.files)
    assert "**cat**" in "".join(lines for _, lines in report.view(report.items[0]).quotations)
    visitor.open("groups", view="What sets a group apart", group="drink")
    assert visitor.result.table["others"][0] == 0 and "**more** in drink" in visitor.text


def test_bias_gives_no_effect_size_for_too_few_words(visitor):
    for x, y in (("john", "amy"), ("john, paul", "amy, lisa")):
        visitor.open("bias", x=x, y=y)
        assert "Too few words to test" in visitor.text and "size is **" not in visitor.text
    visitor.open("bias", x=x, y=y, against="wikipedia-svd")
    assert "share too few" in visitor.text and visitor.result is None


def test_bias_opens_on_a_published_test_and_takes_own_words(visitor):
    visitor.open("bias")
    assert "This model ties **Male names** to **Career**" in visitor.text
    visitor.open("bias", x="nurse, new york, teachr")
    assert visitor.result.table["word"][:2].tolist() == ["nurse", "new york"]
    assert "lacks 1 of 3 (teachr)" in visitor.text and "teacher" in visitor.text
    assert visitor.check_code() == 1
    visitor.open("bias", against="wikipedia-svd")
    assert len(visitor.result.table) == 2 and visitor.check_code() == 1
    assert "ties **Male names** to **Career**" in visitor.result.finding
    visitor.open(
        "bias", a="red, stone, river, nine", b="blue, wood, lake, six", against="wikipedia-svd"
    )
    assert "does not show that any of these models" in visitor.result.finding
