"""Where the languages that were added to a list stand among the others."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, takewhile

from lingpy_em.api.history import Reconstruction
from lingpy_em.data.analysis import Analysis
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.sources import SOURCE
from lingpy_em.history.findings import Derivation, DerivedForm, Innovation, SoundChange, SoundLaw
from lingpy_em.history.innovations import SOUND_CHANGE
from lingpy_em.phonetics.form import Form

_RELATIVES, _INNOVATIONS, _NEWCOMERS = 3, 5, 20
#: A language that shares fewer concepts than this part of the most may be near by chance.
_OVERLAP = 0.25


def newcomers(lexicon: Lexicon) -> list[str]:
    """The languages that the main source of a joined list lacks. An output knows them too.

    The main source has the most judged words, or else the most languages. Dictionaries have no
    main source, and no concepts by which to tell who is nearest.
    """
    if lexicon.table.column([SOURCE]) is None or not lexicon.has_concepts:
        return []
    languages, judged = defaultdict(set), Counter[str]()
    rows = zip(
        lexicon.table.cells(SOURCE),
        lexicon.words,
        lexicon.given.sets[False].memberships,
        strict=True,
    )
    for source, word, sets in rows:
        if word.usable:
            languages[source].add(word.language)
            judged[source] += bool(sets)
    main = max(sorted(languages), key=lambda x: (judged[x], len(languages[x])))
    return sorted(set().union(*languages.values()) - languages[main])


def nearest_relatives(
    names: Sequence[str], sets: Analysis
) -> dict[str, list[tuple[str, int, int]]]:
    """For each, the others: with how many concepts have a cognate, of those that both have."""
    ids: dict[str, dict[str, set]] = defaultdict(lambda: defaultdict(set))
    for row, m in sets if names else ():
        if (word := sets.words[row]).usable and not sets.is_loan(row, m.span):
            ids[word.language][word.concept].update(m.set_ids)
    found = {}
    for name in names:
        counts = []
        for other in ids.keys() - {name}:
            shared = ids[name].keys() & ids[other].keys()
            counts.append(
                (other, sum(bool(ids[name][x] & ids[other][x]) for x in shared), len(shared))
            )
        fewest = _OVERLAP * max((x[2] for x in counts), default=0)
        counts = [x for x in counts if x[1] and x[2] >= fewest]
        found[name] = sorted(counts, key=lambda x: (-x[1] / x[2], x[0]))
    return found


def on_relatives(lexicon: Lexicon, sets: Analysis) -> Iterator[str]:
    for name, found in nearest_relatives(newcomers(lexicon)[:_NEWCOMERS], sets).items():
        texts = (f"{x} ({cognates} of {shared})" for x, cognates, shared in found[:_RELATIVES])
        yield f"Nearest to {name}, by the concepts with a cognate: {', '.join(texts) or 'none'}"


def _edits(a: Form, b: Form) -> int:
    """The number of sounds that must be added, dropped or replaced."""
    row = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        above, row = row, [i]
        for j, y in enumerate(b):
            row.append(min(above[j] + (x != y), above[j + 1] + 1, row[j] + 1))
    return row[-1]


def _keeps(word: Derivation, sounds: str) -> bool:
    """Whether it has these sounds, and no regular change has brought them back."""

    def has(form: DerivedForm) -> bool:
        places = combinations(range(len(form.segments) + 1), 2)
        return any("".join(form.segments[i:j]) == sounds for i, j in places)

    having = list(takewhile(has, reversed(word.forms)))
    return bool(having) and having[-1].change is None


def _is_shown(
    innovation: Innovation,
    changes: Sequence[SoundChange],
    laws: Sequence[SoundLaw],
    words: Mapping[str, Derivation],
) -> bool | None:
    """Whether most of the words that could show a sound change show it, or most the old state.

    It is None if neither holds. The tree is not asked, since a later change may undo this one.

    :param laws: Those of one language.
    :param words: Those of that language, by their sets.
    """
    meant = [x for x in changes if (x.clade, x.text) == (innovation.clade, innovation.text)]
    numbers = {x.number for x in meant}
    # A change without a condition could show in any word that still has the old sound.
    old = {x.source for x in laws if x.change in numbers and not x.environment}
    gains = {key: 0 for key, word in words.items() if any(_keeps(word, x) for x in old)}
    for case in (case for x in meant for case in (*x.examples, *x.exceptions)):
        if word := words.get(key := case.protoform.set_id):
            form = word.forms[-1].segments
            gains[key] = _edits(form, case.before) - _edits(form, case.after)
    if 2 * sum(x > 0 for x in gains.values()) > len(gains):
        return True
    return False if 2 * sum(x < 0 for x in gains.values()) > len(gains) else None


def on_innovations(lexicon: Lexicon, sets: Analysis, history: Reconstruction) -> Iterator[str]:
    """A language lacks what its nearest relatives show, if its own words speak against it."""
    for name, found in nearest_relatives(newcomers(lexicon)[:_NEWCOMERS], sets).items():
        near = {x[0] for x in found[:_RELATIVES]}
        concepts = {word.concept for word in sets.words if word.language == name and word.usable}
        words = {
            x.protoform.set_id: x for x in history.derivations if x.member.word.language == name
        }
        laws = [x for x in history.laws if x.language == name]
        verdicts: list[tuple[Innovation, bool | None]] = []
        for x in history.innovations:
            if x.kind == SOUND_CHANGE:
                verdicts.append((x, _is_shown(x, history.changes, laws, words)))
            elif any(concepts.intersection(form.concepts) for form in x.examples):
                verdicts.append((x, name in x.languages))
        own = [x for x, is_shown in verdicts if is_shown and name in x.languages]
        shown_too = {x.text for x, is_shown in verdicts if is_shown}
        lacking = [
            x
            for x, is_shown in verdicts
            if is_shown is False and not (near.isdisjoint(x.languages) or x.text in shown_too)
        ]
        for verb, side in ("shares", own), ("lacks", lacking):
            side.sort(key=lambda x: (bool(x.weakness), -len(x.examples), x.clade, x.text))
            whose = " of its nearest relatives" if side is lacking else ""
            # A change that happened on several branches stands once, with the best of them.
            side[:] = [
                next(x for x in side if x.text == text)
                for text in dict.fromkeys(x.text for x in side)
            ]
            shown = f", of which these are the best {_INNOVATIONS}" if side[_INNOVATIONS:] else ""
            yield f"Innovations{whose} that {name} {verb}: {len(side)}{shown}"
            for x in side[:_INNOVATIONS]:
                yield f"  {x.text} (in {x.clade}{'; weak' if x.weakness else ''})"
