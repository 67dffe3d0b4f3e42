"""100,000 items of 384 dimensions, from a file to their map. `python -m benchmarks.items FORM`
runs one of the forms.
"""

import json
import resource
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.csv

import semantics
from benchmarks.measure import Row, in_new_process, timed

ITEMS, DIMENSIONS, TOPICS = 100_000, 384, 200
FORMS = ("parquet", "npy", "csv", "jsonl", "columns.csv")


def write(folder: Path, form: str) -> list[Path]:
    """Topics that overlap in 40 directions, with noise in all, as sentence embeddings have."""
    random = np.random.default_rng(0)
    topics = random.integers(TOPICS, size=ITEMS)
    hidden = random.normal(size=(TOPICS, 40))[topics] + random.normal(0, 0.8, (ITEMS, 40))
    vectors = hidden.astype("f4") @ random.standard_normal((40, DIMENSIONS), "f4")
    vectors += 3 * random.standard_normal(vectors.shape, "f4")
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    texts = [f"This is sentence {i}, and it is about topic{t}." for i, t in enumerate(topics)]
    table = pd.DataFrame({"text": texts, "topic": topics, "price": random.random(ITEMS).round(2)})
    if form == "npy":
        np.save(folder / "items.npy", vectors)
        table.to_csv(folder / "labels.csv", index=False)
    elif form == "parquet":
        table.assign(embedding=list(vectors)).to_parquet(folder / "items.parquet")
    elif form == "columns.csv":  # Arrow writes the same digits as pandas, and sooner
        table = table.join(pd.DataFrame(vectors.astype(float)).add_prefix("dim_"))
        pyarrow.csv.write_csv(pyarrow.table(table), folder / form)
    else:  # Python prints some 17 digits of each number, so these files are very large
        with (folder / f"items.{form}").open("w", encoding="utf-8", newline="") as file:
            for start in range(0, ITEMS, 5_000):
                rows = slice(start, start + 5_000)
                part = table[rows].assign(embedding=vectors[rows].tolist())
                if form == "csv":
                    part.to_csv(file, index=False, header=not start)
                else:
                    file.writelines(f"{json.dumps(row)}\n" for row in part.to_dict("records"))
    return list(folder.iterdir())


def to_map(files: list[Path]) -> Row:
    reading, space = timed(lambda: semantics.read_vectors(files))
    reading_cpu = time.process_time()
    mapping, table = timed(lambda: semantics.word_atlas(space))
    assert len(table) == ITEMS and space.columns == ["topic", "price"]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    size = sum(file.stat().st_size for file in files) / 1e6
    note = (
        f"{size:.0f} MB; reading {reading:.1f} s ({reading_cpu:.1f} s of CPU); "
        f"{time.process_time():.0f} s of CPU in all; peak {peak:.2f} GB; "
        f"keeps {space.extras['map_kept'][0]:.0%} of neighbors"
    )
    job = f"100,000 x 384 from {max(files, key=lambda f: f.stat().st_size).name} to the map"
    return Row(job, reading + mapping, None, "45 s, 2 GB", note)


def measure(form: str) -> Row:
    with tempfile.TemporaryDirectory() as folder:
        return in_new_process(to_map, in_new_process(write, Path(folder), form))


def run(corpus: Path) -> list[Row]:
    """The vectors are made up, so `corpus` is not used."""
    return [measure(form) for form in FORMS]


if __name__ == "__main__":
    print(measure(sys.argv[1]))
