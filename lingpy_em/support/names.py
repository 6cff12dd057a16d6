"""Giving a number to a name that is taken."""

from collections.abc import Iterable


class UniqueNames:
    """Gives out names that differ from each other in more than their case."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = {name.casefold() for name in taken}
        # Counting goes on from here, so that many equal names take linear time.
        self._last_number: dict[str, int] = {}

    def add(self, name: str) -> str:
        """The name, with a number if it is taken."""
        candidate, number = name, self._last_number.get(name.casefold(), 1)
        while candidate.casefold() in self._taken:
            number += 1
            candidate = f"{name}_{number}"
        self._last_number[name.casefold()] = number
        self._taken.add(candidate.casefold())
        return candidate


def unused(name: str, taken: Iterable[str]) -> str:
    """One name that is not taken. For many, keep a `UniqueNames`."""
    return UniqueNames(taken).add(name)
