"""Make two of the text files that recipes.toml names. Run it from the top of the project:

    python -m data.models.texts WIKIVISUAL ELTEC CORPORA

WIKIVISUAL and ELTEC are clones of the repositories that data/README.md credits.
"""

import argparse
from pathlib import Path
from xml.etree import ElementTree

TEI = "{http://www.tei-c.org/ns/1.0}"
LEFT_OUT = "Carroll"  # students compare Alice with this model, so it must not have read her


def write_wikipedia(clone: Path, target: Path) -> None:
    with target.open("w", encoding="utf-8") as out:
        for path in sorted(clone.glob("text/*/wiki_*")):
            for line in path.read_text("utf-8").splitlines():
                if line and not line.startswith(("<doc ", "</doc>")):
                    print(line, file=out)


def write_novels(clone: Path, target: Path) -> None:
    with target.open("w", encoding="utf-8") as out:
        for path in sorted(clone.glob("level1/*.xml")):
            if LEFT_OUT not in path.name:
                for paragraph in ElementTree.parse(path).iterfind(f".//{TEI}body//{TEI}p"):
                    print(*"".join(paragraph.itertext()).split(), file=out)


def main() -> None:
    parser = argparse.ArgumentParser(description="Make the texts of the ready-made models.")
    for name in ("wikivisual", "eltec", "corpora"):
        parser.add_argument(name, type=Path)
    given = parser.parse_args()
    write_wikipedia(given.wikivisual, given.corpora / "enwiki_65m.txt")
    write_novels(given.eltec, given.corpora / "novels_11m.txt")


if __name__ == "__main__":
    main()
