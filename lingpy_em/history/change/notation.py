"""How a rule is written. `parsing.py` reads the same notation.

*k > tʃ / _ [front]
*p, t, k > f, θ, h / [not s] _
*e > je / stressed, in an open syllable
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

from lingpy_em.align.correspondences import LOSS
from lingpy_em.align.sites import symbol_of
from lingpy_em.history.change.cascade import (
    CONDITIONS,
    FAR_LEFT,
    FAR_RIGHT,
    LEFT,
    OUTCOME,
    OWN_TONE,
    PLACES,
    RIGHT,
    SECOND_LEFT,
    SECOND_RIGHT,
    SOURCE,
    STRESS,
    Rule,
)
from lingpy_em.history.change.inventory import (
    CLASSES,
    EDGE,
    TONE,
    Inventory,
    classes_of,
    kind_in_rules,
)
from lingpy_em.history.protolanguages import with_indices
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import has_index, segment_ipa

#: For a neighbour that may be any sound; and before a sound that need not be a neighbour.
ANY, BEYOND = "[any]", "…"
#: A source and its outcome.
Shift = tuple[Form, Form]


def sounds_in(text: str, known: Collection[str]) -> Iterator[str]:
    """Cut a text without spaces into sounds. Two that are one sound of the list stay together."""
    has_tones = any(kind_in_rules(x) == TONE for x in known)
    typed = with_indices(segment_ipa(f"*{text}"), has_tones)
    segments = [x if has_index(x) else symbol_of(x) for x in typed]
    if text in known:
        segments = [text]
    while segments:
        size = 2 if "".join(segments[:2]) in known else 1
        yield "".join(segments[:size])
        del segments[:size]


def spelt(sounds: Form, known: Collection[str]) -> str:
    """Spaces are needed only where the sounds would be cut in another way without them."""
    text = "".join(sounds)
    return (text if tuple(sounds_in(text, known)) == sounds else " ".join(sounds)) or LOSS


def sides_of(shift: Shift) -> tuple[str, str]:
    return "".join(shift[0]) or LOSS, "".join(shift[1]) or LOSS


def shifts_of(rule: Rule, inventory: Inventory) -> list[Shift]:
    side = inventory.side
    return [(side(row[SOURCE:OUTCOME]), side(row[OUTCOME:CONDITIONS])) for row in rule.tolist()]


def sides_text(rule: Rule, inventory: Inventory) -> tuple[str, str]:
    """Write the sources and the outcomes. A whole class with one outcome goes by its name."""
    sources, outcomes = (
        [spelt(x, inventory.numbers) for x in side]
        for side in zip(*shifts_of(rule, inventory), strict=True)
    )
    if len(set(outcomes)) > 1:
        return ", ".join(sources), ", ".join(outcomes)
    for name in CLASSES if sources[2:] else ():
        members = {inventory.sounds[x] for x in inventory.members(inventory.classes[name])}
        if members - {outcomes[0]} == set(sources):
            return name, outcomes[0]
    return ", ".join(sources), outcomes[0]


def classes_text(shifts: Sequence[Shift], sounds: Iterable[str]) -> str:
    """Describe a series, as `[voiceless stop] > [voiceless fricative]`. It may be empty.

    :param sounds: Those of the language. A class is named only if most of its sounds change.
    """
    if len(shifts) < 2 or any(len(source) != 1 or outcome[1:] for source, outcome in shifts):
        return ""
    old, new = (
        [x for x in CLASSES if all(own and x in classes_of(own[0]) for own in side)]
        for side in zip(*shifts, strict=True)
    )
    sizes = Counter(name for sound in sounds for name in classes_of(sound))
    fitting = [name for name in old if 2 * len(shifts) > sizes[name]]

    def best(names: list[str], others: list[str]) -> str:
        return max(names, key=lambda x: (x not in others, " " in x, x[0] == "["), default="")

    outcomes = {"".join(outcome) or LOSS for _, outcome in shifts}
    source, outcome = best(fitting, new), outcomes.pop() if len(outcomes) == 1 else best(new, old)
    return f"{source} > {outcome}" if source and outcome and source != outcome else ""


def environment_text(conditions: Sequence[int], inventory: Inventory) -> str:
    def term(place: int) -> str:
        number = abs(conditions[place])
        name = "#" if number == EDGE else inventory.terms[number] if number else ""
        return f"[not {name.strip('[]')}]" if conditions[place] < 0 else name

    def side(near: int, second: int, *far: int) -> list[str]:
        parts = [term(near) or (ANY if term(second) else ""), term(second)]
        parts += (x for place in far if term(place) for x in (BEYOND, term(place)))
        return list(filter(None, parts))

    left, right = side(LEFT, SECOND_LEFT, FAR_LEFT), side(RIGHT, SECOND_RIGHT, FAR_RIGHT, OWN_TONE)
    around = " ".join([*left[::-1], "_", *right]) if left or right else ""
    return ", ".join(filter(None, [around, *map(term, range(STRESS, PLACES))]))


def starred(sounds: str) -> str:
    """A class and a lack of sound take no asterisk."""
    return sounds if sounds == LOSS or sounds in CLASSES else f"*{sounds}"


def change_text(source: str, outcome: str, environment: str) -> str:
    return f"{starred(source)} > {outcome}" + (f" / {environment}" if environment else "")


def rule_text(rule: Rule, inventory: Inventory) -> str:
    environment = environment_text(rule[0, CONDITIONS:].tolist(), inventory)
    return change_text(*sides_text(rule, inventory), environment)
