"""Work for the workers in these tests, which import it by name."""

import os
import time
from pathlib import Path

from semantics.errors import InputError, UnknownWordError


def until(gate, progress):
    """It never looks for a cancel."""
    progress(0.5, "Waiting", pid=os.getpid())
    while not Path(gate).exists():
        time.sleep(0.01)


def echo(*values):
    return values


def name_of(space):
    return space.name


def unnamed(space):
    space.name = ""
    return space


def fail(how):
    print("Libraries print.")
    if how == "crash":
        os.abort()
    while how == "grow":
        fail.held = [*getattr(fail, "held", []), b"x" * 20_000_000]
        time.sleep(0.01 if len(fail.held) < 40 else 9)
    if how == "word":
        raise UnknownWordError("No such word.", ["cat"], "cta")
    raise InputError("Too few.") if how == "input" else KeyError("secret")
