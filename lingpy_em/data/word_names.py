"""Naming a word as a linguist does: `German hant`, `Maori #2`, or `English diə ‘deer’`."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from lingpy_em.data.languages import LanguageNames
from lingpy_em.data.table import clean, name_key
from lingpy_em.data.word import ExcludedWord, Span, Word
from lingpy_em.support.errors import InputError, did_you_mean, some

_MORPHEME = re.compile(r"(.*\S) *#(\d{1,3})")
_CONCEPT = re.compile(r"(.*?\S) +(?:‘(.+)’|'(.+)'|\"(.+)\")")


class Named(NamedTuple):
    #: There are several if the list has the same word twice.
    rows: list[int]
    #: Counted from 1; or None for the whole word.
    morpheme: int | None


def name_of(word: Word, concept: str, morpheme: int | None = None) -> str:
    """:param concept: That of the decision. Only another one has to be named."""
    parts = [word.language, word.spelling]
    if morpheme is not None:
        parts.append(f"#{morpheme}")
    if word.concept != concept:
        parts.append(f"‘{word.concept}’")
    return " ".join(parts).replace(";", ",")


def morpheme_number(spans: Sequence[Span], start: int) -> int | None:
    """Of the stretch that starts there, among all of its word. It is None for a whole word."""
    return [span[0] for span in spans].index(start) + 1 if spans[1:] else None


def _key(text: str) -> str:
    """A semicolon parts two names, so within a name it is written as a comma."""
    return clean(text).replace(" ", "").replace(";", ",")


class WordNames:
    def __init__(
        self,
        words: Sequence[Word],
        typed: Callable[[int], str],
        names: LanguageNames,
        now: Callable[[], Sequence[Word]],
    ) -> None:
        """:param typed: Gives the form of the word in a row, as it stands in the file.

        :param now: Gives the words as they have been mended, and after them any that were added.
        """
        self._words, self._typed, self.languages, self._now = words, typed, names, now
        self._other_forms: dict[int, set[str]] = defaultdict(set)
        self._rows: dict[str, list[int]] = defaultdict(list)
        for row, word in enumerate(words):
            self._rows[word.concept].append(row)
        self._rows = {
            name: rows for name, rows in self._rows.items() if any(words[x].usable for x in rows)
        }
        #: Free glosses may differ only in their case, or in a semicolon for a comma.
        self._alike: dict[str, list[str]] = defaultdict(list)
        for name in sorted(self._rows):
            self._alike[name_key(_key(name))].append(name)

    def rows_of(self, concept: str) -> list[int]:
        alike = self._alike.get(name_key(_key(concept)))
        name = concept if concept in self._rows else alike and alike[-1]
        if not name:
            raise InputError(
                f"the list has no concept {concept!r}{did_you_mean(concept, self._rows)}"
            )
        now = self._now()
        added = (row for row in range(len(self._words), len(now)) if now[row].concept == name)
        return [*(row for row in self._rows[name] if self._words[row].usable), *added]

    def find(self, text: str, concept: str) -> Named:
        """A mended word goes by its earlier form too."""
        readings, now = [(text, concept)], self._now()
        if other := _CONCEPT.fullmatch(text):
            readings.append((other[1], other[other.lastindex or 0]))
        name, meaning = readings[-1]
        twins = [(name, x) for x in self._alike.get(name_key(_key(meaning)), ()) if x != meaning]
        for name, meaning in [*readings, *twins]:
            numbered = _MORPHEME.fullmatch(name)
            if rows := self._matching(numbered[1] if numbered else name, meaning, now):
                break
        else:
            name, meaning = readings[-1]
            raise InputError(
                f"there is no word {name!r} for ‘{meaning}’{self._hint(name, meaning)}"
            )
        choices = sorted({name_of(now[row], now[row].concept) for row in rows})
        if len(choices) > 1:
            raise InputError(f"{text!r} may be {' or '.join(choices)}; give the form too")
        return Named(rows, int(numbered[2]) if numbered else None)

    def also_call(self, rows: Sequence[int], form: str) -> None:
        """Let these words go by a form that they have had."""
        for row in rows:
            self._other_forms[row].add(_key(form))

    def _matching(self, text: str, concept: str, now: Sequence[Word]) -> list[int]:
        key, present, earlier = _key(text), [], []
        for row in self.rows_of(concept):
            language = _key(now[row].language)
            if key[: len(language)].casefold() == language.casefold():
                form = key[len(language) :]
                if form in ("", _key(now[row].spelling)):
                    present.append(row)
                elif form in self._other_forms[row] or (
                    row < len(self._words)
                    and form in (_key(self._words[row].spelling), _key(self._typed(row)))
                ):
                    earlier.append(row)
        return present or earlier

    def _hint(self, text: str, concept: str) -> str:
        def is_named(language: str) -> bool:
            return _key(text).casefold().startswith(_key(language).casefold())

        words = [self._now()[row] for row in self.rows_of(concept)]
        if own := [word for word in words if is_named(word.language)]:
            return f" (the list has {some(sorted({name_of(w, w.concept) for w in own}), 3)})"
        excluded = {word.language for word in self._words if isinstance(word, ExcludedWord)}
        if language := max(filter(is_named, excluded), default=""):
            return f", since {language} is excluded"
        return did_you_mean(text.partition(" ")[0], {word.language for word in words})
