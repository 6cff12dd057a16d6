"""Finding the language that a user means."""

from collections import defaultdict
from collections.abc import Iterable

from lingpy_em.data.table import clean
from lingpy_em.support.errors import InputError, did_you_mean


class LanguageNames:
    """A language goes by its name or its id, in whatever case they are typed."""

    def __init__(self, names: Iterable[str], ids: Iterable[tuple[str, str]] = ()) -> None:
        """:param ids: Each with the name of its language. One that several share names none."""
        self.names = sorted(set(names) - {""})
        owners = defaultdict(set)
        for key, name in ids:
            owners[clean(key)].add(name)
        self._spellings = {key: min(x) for key, x in owners.items() if key and len(x) == 1}
        self._spellings |= {name: name for name in self.names}
        self._folded = {key.casefold(): name for key, name in self._spellings.items()}

    def get(self, text: str) -> str | None:
        return self._spellings.get(clean(text)) or self._folded.get(clean(text).casefold())

    def hint(self, text: str) -> str:
        return did_you_mean(text, self.names) or did_you_mean(text, self._spellings)

    def one(self, text: str, place: str) -> str:
        if (name := self.get(str(text))) is None:
            raise InputError(f"{place}: the data has no language {text!r}{self.hint(str(text))}")
        return name

    def several(self, texts: str | Iterable[str], place: str) -> list[str]:
        many = isinstance(texts, Iterable) and not isinstance(texts, str)
        return sorted({self.one(str(text), place) for text in (texts if many else [texts])})
