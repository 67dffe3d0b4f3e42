"""Declare a setting once; widgets, keyword checks and flags are all made from it."""

import dataclasses
import numbers
import typing
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple, Self

from semantics.errors import InputError


class Setting(NamedTuple):
    """What a widget or a flag needs to know. A default of None is chosen from the data."""

    name: str
    kind: type
    default: Any
    label: str
    help: str
    low: Any
    high: Any
    choices: tuple[str, ...] | None


def setting(
    default: Any,
    label: str,
    help: str,
    *,
    low: float | None = None,
    high: float | None = None,
    choices: tuple[str, ...] | None = None,
) -> Any:
    """Declare a field of a Settings class. A number needs both `low` and `high`."""
    return dataclasses.field(default=default, metadata={"about": (label, help, low, high, choices)})


@dataclasses.dataclass(frozen=True, kw_only=True)
class Settings:
    """Base class. Fields are bool, int, float, str or tuple[str, ...], each perhaps with None."""

    def __post_init__(self) -> None:
        for name, about in self.describe().items():
            value = getattr(self, name)
            if value is not None or about.default is not None:
                object.__setattr__(self, name, _checked(about, value))

    @classmethod
    @cache
    def describe(cls) -> dict[str, Setting]:
        hints = typing.get_type_hints(cls)
        return {
            f.name: Setting(f.name, _kind(hints[f.name]), f.default, *f.metadata["about"])
            for f in dataclasses.fields(cls)
            if "about" in f.metadata
        }

    @classmethod
    def pick(cls, values: dict[str, Any]) -> Self:
        """An instance made from those of `values` that are fields of this class."""
        return cls(**{name: values[name] for name in cls.describe() if name in values})

    def changed(self) -> dict[str, Any]:
        """The values that differ from their defaults."""
        values = {name: getattr(self, name) for name in self.describe()}
        return {name: v for name, v in values.items() if v != self.describe()[name].default}


def refuse_unknown(given: Iterable[str], known: Iterable[str], owner: str) -> None:
    known = list(known)
    for name in given:
        if name not in known:
            raise InputError(f"{owner} has no setting “{name}”. Use one of: {', '.join(known)}.")


def _kind(hint: Any) -> type:
    if typing.get_origin(hint) is tuple:
        return tuple
    return _kind(typing.get_args(hint)[0]) if typing.get_args(hint) else hint


def _checked(about: Setting, value: Any) -> Any:
    if about.choices:
        fits, wanted = value in about.choices, "one of " + ", ".join(about.choices)
    elif about.kind in (int, float):
        whole = about.kind is int
        fits = (
            isinstance(value, numbers.Integral if whole else numbers.Real)
            and not isinstance(value, bool)
            and about.low <= value <= about.high
        )
        wanted = f"{'a whole number' if whole else 'a number'} from {about.low:,} to {about.high:,}"
    elif about.kind is tuple:
        fits = isinstance(value, list | tuple | set | frozenset)
        fits, wanted = fits and all(isinstance(item, str) for item in value), "a list of words"
    else:
        fits = isinstance(value, about.kind)
        wanted = "True or False" if about.kind is bool else "text"
    if not fits:
        raise InputError(f"{about.name} must be {wanted}, not {value!r}.")
    return about.kind(sorted(value) if isinstance(value, set | frozenset) else value)
