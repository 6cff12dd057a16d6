"""The conditions under which each kind of change usually takes place.

A short list has few words for a change, and some odd condition often fits them by accident. So a
usual condition is cheaper. The table is model-labelled, like that of `phonetics/sound_changes.py`.
"""

from lingpy_em.history.change.cascade import (
    FAR_LEFT,
    FAR_RIGHT,
    LEFT,
    RIGHT,
    STRESS,
    SYLLABLE,
)
from lingpy_em.history.change.inventory import (
    CLOSED,
    EDGE,
    OPEN,
    SIGNS,
    STRESSED,
    UNSTRESSED,
    classes_of,
)
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sound_changes import parts_of

#: A place, and the term that stands there.
Condition = tuple[int, str]


def _beside(*terms: str) -> set[Condition]:
    return {(place, term) for place in (LEFT, RIGHT) for term in terms}


_INITIAL, _FINAL = (LEFT, SIGNS[EDGE]), (RIGHT, SIGNS[EDGE])
_PROMINENT = {(STRESS, SIGNS[STRESSED]), (SYLLABLE, SIGNS[OPEN])}
_WEAK = {(STRESS, SIGNS[UNSTRESSED]), _FINAL}
_PALATALISING = {(RIGHT, x) for x in ("[front]", "[high]", "i", "j")}
#: By a class that the sound joins. Most of these are assimilations.
_OF_JOINING = {
    "[voiced]": _beside("V", "[voiced]") | {(LEFT, "[nasal]")},
    "[voiceless]": _beside("[voiceless]") | {_INITIAL, _FINAL},
    "[fricative]": _beside("V"),
    "[liquid]": _beside("V"),
    "[glide]": _beside("V"),
    "[stop]": {_INITIAL, (LEFT, "[nasal]")},
    "[aspirated]": {_INITIAL},
    "[nasal]": _beside("[nasal]", "[nasalised]"),
    "[palatal]": _PALATALISING,
    "[labial]": {(RIGHT, "[labial]"), (RIGHT, "[round]")},
    "[velar]": {(RIGHT, "[velar]"), _FINAL},
    "[nasalised]": _beside("[nasal]"),
    "[long]": _PROMINENT | {_FINAL},
    "[short]": _WEAK | {(SYLLABLE, SIGNS[CLOSED])},
    "[front]": _beside("[palatal]") | {(FAR_RIGHT, x) for x in ("[front]", "i")},
    "[high]": _WEAK | {(FAR_RIGHT, "[high]"), (RIGHT, "[nasal]")},
    "[round]": _beside("[labial]") | {(x, "[round]") for x in (FAR_LEFT, FAR_RIGHT)},
}
#: A tone splits by the onset of its syllable, or by a final stop.
_OF_TONES = {(FAR_LEFT, x) for x in ("[voiced]", "[voiceless]", "[aspirated]", "[sonorant]")}
_OF_TONES |= {(LEFT, "[stop]")}
_SIBILANTS = "szʃʒɕʑ"


def usual_conditions(source: Form, outcome: Form) -> set[Condition]:
    if not source:
        return {_INITIAL} if "V" in classes_of(outcome[0]) else _beside("V") | {_INITIAL}
    if not (before := set(classes_of(source[0]))):
        return _OF_TONES
    if "V" in before and not source[1:]:
        if outcome in ((), ("ə",)):
            return _WEAK
        if outcome[1:] or parts_of(outcome[0])[0][1:]:  # a diphthong
            return _PROMINENT
    if "C" in before and outcome in ((), ("ʔ",), ("h",)):
        return _beside("V") | {_FINAL, (RIGHT, "C")}
    if source[1:] or outcome[1:] or not outcome:
        return {_INITIAL} if outcome[1:] == source else set()
    joined = set(classes_of(outcome[0])) - before
    conditions = set[Condition]().union(*(_OF_JOINING.get(x, ()) for x in joined))
    is_hissing = "C" in before and parts_of(outcome[0])[0][-1] in _SIBILANTS
    return conditions | _PALATALISING if is_hissing else conditions
