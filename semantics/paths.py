"""Where the app's own files are: beside the package in a checkout, inside it in a wheel."""

from importlib.util import find_spec
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
APP = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
DATA = APP / "data"


def gensim_data(name: str) -> Path:
    """A data file from gensim's package, found without the seconds that importing it takes."""
    spec = find_spec("gensim")
    assert spec and spec.origin
    return Path(spec.origin).parent / "test" / "test_data" / name
