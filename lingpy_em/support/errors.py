"""The one error that users are meant to see."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any


class InputError(ValueError):
    """The error for data, a setting or an output that cannot be used.

    Its message is one line, which names the cause. It is a kind of `ValueError`.

    Examples
    --------
    >>> try:
    ...     lingpy_em.cognate_detect("examples/european.tsv", threshold=2)
    ... except lingpy_em.InputError as error:
    ...     print(error)
    threshold must be a number above 0 and below 1, not 2
    """


class Misreading(InputError):
    """A table cannot be read as the options say, or the result is not believable.

    The reader tries the remedies, and advises one only if the table can be read with it.
    """

    def __init__(
        self, problem: str, *remedies: Mapping[str, Any], advice: str = "", otherwise: str = ""
    ) -> None:
        """:param remedies: Each is some options for reading, the likeliest first.

        :param advice: In words, for when no remedy works.
        :param otherwise: What to do if the remedy is not what the user wants.
        """
        self.problem, self.remedies = problem, remedies
        self._advice, self.otherwise = advice, otherwise
        super().__init__(self.message())

    @classmethod
    def of(cls, error: InputError) -> "Misreading":
        return error if isinstance(error, Misreading) else cls(str(error))

    @property
    def place(self) -> str:
        """The file, with which each message begins."""
        return re.split(r"(?:, rows? \d.*?)?: ", self.problem)[0]

    def message(self) -> str:
        """For when no remedy is advised."""
        return "; ".join(filter(None, (self.problem, self._advice or self.otherwise)))


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A hint to end a message with, or nothing where no known name is close."""
    folded, key = {other.casefold(): other for other in known}, name.casefold()
    # As "Norse" is a part of "Old Norse".
    longer = [other for other in folded if re.search(rf"(?<![^\W_]){re.escape(key)}", other)]
    close = (longer[:3] if key[2:] else []) or get_close_matches(key, folded, n=1)
    return f" (did you mean {' or '.join(repr(folded[x]) for x in close)}?)" if close else ""


def some(items: list[str], shown: int = 12) -> str:
    if len(items) <= shown + 1:  # one more takes no more room than saying so
        return ", ".join(items)
    return f"{', '.join(items[:shown])} and {len(items) - shown} more"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Around the import of a library that only one of the package's extras installs."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(
            f"this needs {error.name}: in the clone of lingpy-em, run "
            f'`pip install ".[{extra}]"`, or use `uv run --extra {extra}`'
        ) from error
