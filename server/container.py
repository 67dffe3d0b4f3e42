"""The image's two commands: `compile` while it is built, and otherwise start the app.

numba reuses machine code only on the very model of processor that it was compiled for. So the image
holds two sets: one for the processor that built it, and a portable one for any other.
"""

import os
import platform
import subprocess
import sys
from pathlib import Path

from llvmlite import binding as llvm

import semantics

_BUILT_ON = Path(sys.prefix) / "built-on.txt"
# What x86-64-v3 requires. Processors since about 2015 have it, but some virtual machines hide it.
_X86_FEATURES = {"avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe", "xsave"}


def processor() -> list[str]:
    """This processor's name, then its features."""
    features = llvm.get_host_cpu_features()
    return [llvm.get_host_cpu_name(), *sorted(name for name in features if features[name])]


def portable(machine: str) -> dict[str, str]:
    """The variables that make numba compile and load the portable set."""
    name = "x86-64-v3" if machine == "x86_64" else "generic"
    return {"NUMBA_CPU_NAME": name, "NUMBA_CPU_FEATURES": ""}


def runs_portable(here: list[str], machine: str) -> bool:
    return machine != "x86_64" or _X86_FEATURES.issubset(here)


def choose_kernels(built_on: list[str], here: list[str], machine: str) -> dict[str, str]:
    """numba's variables. Without any, it compiles for this processor what it does not find."""
    can_run = runs_portable(built_on, machine) and runs_portable(here, machine)
    return portable(machine) if here != built_on and can_run else {}


def use_every_kernel() -> None:
    """A kernel is compiled when it is first called, and only a large input calls it."""
    corpus = semantics.sample_corpus("sotu")
    space = semantics.build(corpus, "svd", max_words=3_000)
    semantics.word_atlas(space)
    semantics.word_atlas(semantics.build(corpus, "ppmi", max_words=3_000))
    semantics.evaluate(space, "google")
    semantics.shared_passages(corpus, "2010 Obama", "2011 Obama", space)
    news = semantics.sample_corpus("lee")
    semantics.brown_clusters(news, 20, words=500)
    for method in ("skipgram", "cbow", "fasttext", "glove"):
        semantics.build(news, method, epochs=1)


def compile_kernels() -> None:
    here, machine = processor(), platform.machine()
    sets = [{}, portable(machine)] if runs_portable(here, machine) else [{}]
    for variables in sets:  # numba reads them once, so each set needs a process of its own
        code = "import server.container; server.container.use_every_kernel()"
        subprocess.run([sys.executable, "-c", code], env=os.environ | variables, check=True)
    _BUILT_ON.write_text(" ".join(here))


def start(flags: list[str]) -> None:
    variables = choose_kernels(_BUILT_ON.read_text().split(), processor(), platform.machine())
    variables |= os.environ
    # Without a name, the app would answer to any, and so to any web site that poses as this host.
    if not variables.get("SEMANTICS_ALLOW_HOST"):
        variables["SEMANTICS_ALLOW_HOST"] = variables.get("SPACE_HOST") or "localhost"
    command = ["semantics", "--no-browser", "--host", "0.0.0.0", "--port", "8501", *flags]
    os.execvpe(command[0], command, variables)


if __name__ == "__main__":
    if sys.argv[1:] == ["compile"]:
        compile_kernels()
    else:
        start(sys.argv[1:])
