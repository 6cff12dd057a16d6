"""A model's settings: a frozen dataclass that checks its own fields."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from numbers import Integral, Real
from typing import Any, TypeVar

from lingpy_em.support.errors import InputError

MAX_SEED = 2**32 - 1

Chosen = TypeVar("Chosen")


def fields_in(arguments: Mapping[str, Any], *classes: Any) -> dict[str, Any]:
    """Pick those that are fields of these dataclasses, and are not None."""
    names = (field.name for one in classes for field in fields(one))
    return {name: arguments[name] for name in names if arguments.get(name) is not None}


def configure(models: Mapping[str, type[Chosen]], name: str, settings: Mapping[str, Any]) -> Chosen:
    """The named model with these settings. One that is None keeps its default."""
    if name not in models:
        raise InputError(f"model must be one of {', '.join(models)}, not {name!r}")
    model: Any = models[name]
    known = [field.name for field in fields(model)]
    given = {setting: value for setting, value in settings.items() if value is not None}
    for setting in given:
        if setting not in known:
            owners = [x for x, other in models.items() if fields_in({setting: True}, other)]
            hint = f"; it is for the {' or '.join(owners)} model" * bool(owners)
            raise InputError(f"the {name} model has no setting {setting!r}{hint}")
    return model(**given)


class Settings:
    def _check_number(self, setting: str, allowed: Callable[[float], bool], rule: str) -> None:
        value = getattr(self, setting)
        if not (isinstance(value, Real) and math.isfinite(value) and allowed(float(value))):
            raise InputError(f"{setting} must be a number {rule}, not {value!r}")
        object.__setattr__(self, setting, float(value))  # JSON cannot hold NumPy's numbers

    def _check_whole(self, setting: str, lowest: int, highest: int) -> None:
        value = getattr(self, setting)
        if not (isinstance(value, Integral) and lowest <= int(value) <= highest):
            raise InputError(
                f"{setting} must be a whole number from {lowest} to {highest}, not {value!r}"
            )
        object.__setattr__(self, setting, int(value))

    def _check_choice(self, setting: str, choices: Sequence[str]) -> None:
        value = getattr(self, setting)
        if value not in choices:
            raise InputError(f"{setting} must be one of {', '.join(choices)}, not {value!r}")
