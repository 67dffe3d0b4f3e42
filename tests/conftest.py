"""Small corpora and models for all tests, and a data folder of their own."""

import gc
import os

# As in the server. Threads would round otherwise than its workers do, and fight the other tests'.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
import pytest
from hypothesis import settings

import semantics

gc.set_threshold(100_000, 20, 50)  # each full collection goes through all the libraries
settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs everything, so a skip there is a test that silently never runs."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Skipped in CI: {report.longrepr}"
    return report


def pytest_collection_modifyitems(items):
    """The longest files start first, or one process would run them alone at the end."""
    longest = ("test_links.py", "test_grid.py", "test_docs.py", "test_jobs.py")
    items.sort(key=lambda item: item.path.name not in longest)


def pytest_make_parametrize_id(val, argname):
    """Bytes may hold a time, as gzip's do, and then two workers would collect different tests."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(scope="session", autouse=True)
def no_downloads(tmp_path_factory):
    """What this machine has downloaded would otherwise show in every list of models."""
    os.environ["SEMANTICS_DOWNLOAD_DIR"] = str(tmp_path_factory.mktemp("downloads"))


TOPICS = {
    "animal": ("cat dog horse cow sheep wolf", "fur tail barn paws feeds runs"),
    "drink": ("tea coffee wine beer milk juice", "cup pours glass sips warm bottle"),
    "vehicle": ("car truck bus train tram van", "road wheels drives fuel engine brakes"),
}


@pytest.fixture(scope="session")
def topics():
    """topic -> its six nouns, which share contexts but never meet each other."""
    return {name: nouns.split() for name, (nouns, _) in TOPICS.items()}


@pytest.fixture(scope="session")
def planted():
    """60 documents, each on one topic, with `topic` and `year` metadata."""
    import pandas as pd

    rng, texts, rows = np.random.default_rng(0), [], []
    for number in range(60):
        topic = list(TOPICS)[number % 3]
        nouns, contexts = (words.split() for words in TOPICS[topic])
        sentences = [
            "The {} {} {} {}.".format(
                rng.choice(contexts), rng.choice(nouns), *rng.choice(contexts, 2)
            )
            for _ in range(12)
        ]
        texts.append(" ".join(sentences))
        rows.append({"name": f"{topic} {number}", "topic": topic, "year": 1900 + number})
    return semantics.Corpus.from_texts(texts, pd.DataFrame(rows), name="Planted")


@pytest.fixture(scope="session")
def sparse_space(planted):
    return semantics.build(planted, "ppmi")


@pytest.fixture(scope="session")
def dense_space(planted):
    return semantics.build(planted, "svd", dimensions=6)
