"""What import-linter does not check: late imports have a reason, and the first screen is light."""

import ast
import subprocess
import sys
from functools import cache

from semantics.paths import APP

SOURCES = {
    ".".join(path.relative_to(APP).with_suffix("").parts): ast.parse(path.read_text("utf-8"))
    for folder in ("semantics", "server", "pages")
    for path in (APP / folder).rglob("*.py")
}
FIRST_SCREEN = {"numpy", "pandas", "pyarrow", "streamlit", *sys.stdlib_module_names}
CONVENIENCE = ("semantics.space", "semantics.storage.")  # Space.save and Space.to_gensim


def imported(node):
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        inner = (f"{node.module}.{alias.name}" for alias in node.names)
        return [name if name in SOURCES else node.module for name in inner]
    return []


@cache
def is_heavy(module):
    if module not in SOURCES:
        return module.partition(".")[0] not in {"semantics", "server", "pages", *FIRST_SCREEN}
    body = SOURCES[module].body
    compiles = any("kernel" in ast.dump(d) for n in body for d in getattr(n, "decorator_list", ()))
    return compiles or any(is_heavy(name) for node in body for name in imported(node))


def test_an_import_stands_in_a_function_only_to_put_off_a_library():
    needless = {
        f"{module}: {name}"
        for module, tree in SOURCES.items()
        for function in ast.walk(tree)
        if isinstance(function, ast.FunctionDef)
        for node in ast.walk(function)
        for name in imported(node)
        if not is_heavy(name) and not (module == CONVENIENCE[0] and name.startswith(CONVENIENCE[1]))
    }
    assert not needless, "\n".join(sorted(needless))


def test_the_shell_loads_no_slow_library():
    code = "import app, sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=APP, text=True).split()
    assert not {"numba", "scipy", "sklearn", "gensim", "jax", "onnxruntime"} & set(loaded)
