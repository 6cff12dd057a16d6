"""One message for all the doubts about a reading. Options are advised only once they are tried."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.reading import Reading
from lingpy_em.formats.sheets.doubts import orientation
from lingpy_em.formats.wordlists.options import LONG, TRANSPOSED, WIDE, Options, as_typed
from lingpy_em.support.errors import InputError, Misreading, some

#: One remedy may bring out another doubt: the layout, then the header, the columns, and the sets.
_MOST_STEPS = 5
#: If more languages are odd, the fault is the table's, and nobody would type an option for each.
_MOST_EXCLUDED = 4


class Attempt(NamedTuple):
    """Only a sheet that could not be read at all has no words."""

    lexicon: Lexicon | None
    doubts: list[Misreading]
    reading: Reading | None


class Read(NamedTuple):
    """Of one source, or of several. Only those that could not be read at all have no words."""

    lexicon: Lexicon | None
    #: Why the reading is not believable: one message for each table that has a doubt.
    doubts: Sequence[str] = ()
    #: The best that we can propose for each table. They follow the advice of the doubts.
    readings: Sequence[Reading] = ()
    #: The words as those give them.
    advised: Lexicon | None = None


class _Way(NamedTuple):
    options: dict[str, Any]
    #: The doubts that these settle. The user must be able to disagree with them.
    settled: list[Misreading]
    end: Attempt


def advised(attempt: Callable[[Options], Attempt], options: Options) -> Read:
    def safely(more: Mapping[str, Any]) -> Attempt:
        try:
            return attempt(options.with_more(more))
        except InputError as error:
            if not (more or isinstance(error, Misreading)):
                raise
            return Attempt(None, [Misreading.of(error)], None)

    first = safely({})
    if not first.doubts:
        return Read(first.lexicon, (), [first.reading] if first.reading else ())
    remedies = first.doubts[0].remedies if first.doubts[0].remedies[1:] else [_remedy(first)]
    ways = [_followed(safely, first, dict(remedy)) for remedy in remedies if remedy]
    if options.layout != LONG and not any("layout" in x.options or not x.end.doubts for x in ways):
        layout, line = (WIDE, "column") if options.layout == TRANSPOSED else (TRANSPOSED, "row")
        turned = Misreading(
            f"{first.doubts[0].place}: each language has a {line}", {"layout": layout}
        )
        way = _followed(safely, first._replace(doubts=[turned]), {"layout": layout})
        if _sense(way) > 0:
            ways.append(way)
    ways = [x for x in ways if "layout" not in _remedy(x.end)]  # they lead back again
    ways = [x for x in ways if not x.options.get("exclude_language", [])[_MOST_EXCLUDED:]]
    ways = [x for x in ways if not x.end.doubts] or [x for x in ways if _sense(x) > 0]
    ways = [x for x in ways if _sense(x) > 0] or ways
    if ways[1:]:
        texts = (f"{as_typed(x.options)} if the languages are {_languages(x)}" for x in ways)
        message = f"{first.doubts[0].problem}; add {', or '.join(texts)}"
        way, unsettled = ways[0], [message]
    else:
        way = ways[0] if ways else _Way({}, [], first)
        message, unsettled = _message(way), [x.message() for x in way.end.doubts]
    readings = [way.end.reading._replace(doubts=unsettled)] if way.end.reading else ()
    return Read(first.lexicon, [message], readings, way.end.lexicon)


def _sense(way: _Way) -> int:
    return orientation(way.end.lexicon) if way.end.lexicon else 0


def _languages(way: _Way) -> str:
    return some(way.end.lexicon.languages.names, 3) if way.end.lexicon else ""


def _remedy(attempt: Attempt) -> dict[str, Any]:
    """Those of all its doubts together."""
    return _joined([doubt.remedies[0] for doubt in attempt.doubts if doubt.remedies])


def _joined(remedies: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in (item for remedy in remedies for item in remedy.items()):
        is_list = name.startswith("exclude")
        found[name] = list(dict.fromkeys([*found.get(name, ()), *value])) if is_list else value
    return found


def _followed(
    attempt: Callable[[Mapping[str, Any]], Attempt], first: Attempt, remedy: dict[str, Any]
) -> _Way:
    """This remedy, with those for the doubts that come after it."""
    way = _Way({}, [], first)
    for _ in range(_MOST_STEPS):
        options = _joined([way.options, remedy])
        settled = way.settled + [doubt for doubt in way.end.doubts if doubt.remedies]
        way = _Way(options, settled, attempt(options))
        remedy = _remedy(way.end)
        if (
            not remedy
            or "layout" in options.keys() & remedy
            or _joined([options, remedy]) == options
        ):
            break
    return way


def _message(way: _Way) -> str:
    # That the layout was not named is no news beside what was found under the right one.
    settled = [x for x in way.settled if not x.remedies[1:]] or way.settled
    parts = [x.problem for x in settled]
    parts += [f"add {as_typed(way.options)}"] if way.options else []
    parts += [x.otherwise for x in settled if x.otherwise]
    parts += [x.message() for x in way.end.doubts]
    first, *others = dict.fromkeys(parts)
    place = (settled or way.end.doubts)[0].place
    return "; ".join([first, *(x.removeprefix(place).lstrip(":, ") for x in others)])
