"""The conditions under which each kind of change usually takes place.

A short list has few words for a change, and some odd condition often fits them by accident. So a
usual condition is cheaper. The table is model-labelled, like that of `phonetics/sound_changes.py`.
"""

from lingpy_em.history.change.cascade import FAR_LEFT, FAR_RIGHT, LEFT, RIGHT, STRESS, SYLLABLE
from lingpy_em.history.change.inventory import (
    CLOSED,
    EDGE,
    OPEN,
    SIGNS,
    STRESSED,
    TONE,
    UNSTRESSED,
    classes_of,
    kind_in_rules,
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
#: By a class that the sound joins, or a mark that it gains. Most of these are assimilations.
_OF_GAINS = {
    "[voiced]": _beside("V", "[voiced]") | {(LEFT, "[nasal]")},
    "[voiceless]": _beside("[voiceless]") | {_INITIAL, _FINAL},
    "[fricative]": _beside("V"),
    "[liquid]": _beside("V"),
    "[glide]": _beside("V"),
    "[stop]": {_INITIAL, (LEFT, "[nasal]")},
    "[aspirated]": {_INITIAL},
    "[nasal]": _beside("[nasal]", "[nasalised]"),
    "[palatal]": _PALATALISING,
    "ʲ": _PALATALISING,
    "[labial]": {(RIGHT, "[labial]"), (RIGHT, "[round]")},
    "ʷ": _beside("[round]"),
    "[velar]": {(RIGHT, "[velar]"), _FINAL},
    "[nasalised]": _beside("[nasal]"),
    "[long]": _PROMINENT | {_FINAL},
    "[short]": _WEAK | {(SYLLABLE, SIGNS[CLOSED])},
    "[front]": _beside("[palatal]") | {(FAR_RIGHT, x) for x in ("[front]", "i")},
    "[high]": _WEAK | {(FAR_RIGHT, "[high]"), (RIGHT, "[nasal]")},
    "[mid]": _beside("q", "ɢ", "χ"),
    "[round]": _beside("[labial]") | {(x, "[round]") for x in (FAR_LEFT, FAR_RIGHT)},
}
#: A tone splits by the onset of its syllable, or by a final stop.
_OF_TONES = {(FAR_LEFT, x) for x in ("[voiced]", "[voiceless]", "[aspirated]", "[sonorant]")}
_OF_TONES |= {(LEFT, "[stop]")}
_HUSHING, _HISSING = {*"ʃʒɕʑ"}, {*"sz"}


def usual_conditions(source: Form, outcome: Form) -> set[Condition]:
    if source[1:]:
        return set()
    if any(kind_in_rules(x) == TONE for x in source + outcome):
        return _OF_TONES
    before = set(classes_of(source[0])) if source else set()
    if "V" in before and outcome in ((), ("ə",)):
        return _WEAK
    if "V" in before and _is_diphthong(outcome):
        return _PROMINENT
    if "C" in before and outcome in ((), ("ʔ",), ("h",)):
        return _beside("V") | {_INITIAL, _FINAL, (RIGHT, "C")}
    if len(outcome) > len(source):
        return {_INITIAL} | (_beside("C" if "V" in classes_of(outcome[0]) else "V"))
    if not outcome:
        return set()
    (old, marks), (new, new_marks) = parts_of(source[0]), parts_of(outcome[0])
    gains = (set(classes_of(outcome[0])) - before) | (new_marks - marks)
    is_assibilated = new[-1] in _HISSING and "[stop]" in before and not old[1:]
    if is_assibilated or (new[-1] in _HUSHING and old[-1] not in _HUSHING):
        gains.add("[palatal]")
    return set().union(*(_OF_GAINS.get(x, ()) for x in gains))


def _is_diphthong(form: Form) -> bool:
    is_vocalic = all({"V", "[glide]"}.intersection(classes_of(x)) for x in form)
    return is_vocalic and len("".join(parts_of(x)[0] for x in form)) > 1
