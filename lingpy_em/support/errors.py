"""The one error that users are meant to see."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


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


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A hint to end a message with, or nothing where no known name is close."""
    folded = {other.casefold(): other for other in known}
    close = get_close_matches(name.casefold(), folded, n=1)
    return f" (did you mean {folded[close[0]]!r}?)" if close else ""


def some(items: list[str], shown: int = 12) -> str:
    more = f" and {len(items) - shown} more" if len(items) > shown else ""
    return ", ".join(items[:shown]) + more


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
