"""Each sound of the proto-forms, with what it has become in each language."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lingpy_em.align.correspondences import LOSS
from lingpy_em.align.scores import VOWEL, kind_of, sound_of
from lingpy_em.align.sites import Sites, symbol_of
from lingpy_em.history.environments import Place, places_in
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import has_index

#: So many sounds that a word lacks or adds at an edge are a morpheme, and no matter for a law.
_LACKING, _ADDED = 3, 2


class Spot(NamedTuple):
    """A segment of a proto-form, or a gap between two where a language may insert a sound."""

    set_number: int
    #: LOSS for a gap.
    sound: str
    place: Place


class Descent:
    def __init__(self, sites: Sites, labels: Sequence[Sequence[Form]]) -> None:
        """:param labels: For each set, the proto-form's label in each slot: edge, sites, edge."""
        self.sites, self.spots = sites, list[Spot]()
        #: For each site, the spot of its first proto-sound, if it has any.
        self.spot_of: dict[int, int] = {}
        #: By language and spot.
        self.reflexes: dict[int, dict[int, str]] = defaultdict(dict)
        self._first_use: dict[tuple[int, Form, Form], int] = {}
        self._segments = {x for one in sites.sets for row in one.rows.values() for x in row}
        for number, own in enumerate(labels):
            self._add(number, own)

    def unchanged(self, sound: str) -> str:
        """The reflex that takes no law. For *ě it is not e, unless the daughters write ě too."""
        return sound if has_index(sound) and sound not in self._segments else symbol_of(sound)

    def _add(self, number: int, labels: Sequence[Form]) -> None:
        form = tuple(x for label in labels for x in label)
        first, (own, gaps) = len(self.spots), places_in(form)
        self.spots += map(Spot, [number] * len(form), form, own)
        self.spots += (Spot(number, LOSS, place) for place in gaps)
        # Each column has a place in the proto-form or None, and a site's number in the set or None.
        columns: list[tuple[int | None, int | None]] = []
        done = 0
        for slot, label in enumerate(labels):
            site = slot - 1 if 0 < slot < len(labels) - 1 else None
            columns += [(done + k, None if k else site) for k in range(len(label))]
            if not label and site is not None:
                columns.append((None, site))
            elif site is not None:
                self.spot_of[self.sites.set_starts[number] + site] = first + done
            done += len(label)
        one = self.sites.sets[number]
        for language, row in one.rows.items():
            # A word that the list has under several concepts shows its sounds once.
            if self._first_use.setdefault((language, row, form), number) != number:
                continue
            absent = one.absent[language]
            pairs = [
                (i, LOSS if j is None else "" if absent[j] else symbol_of(row[j]))
                for i, j in columns
            ]
            for spot, reflex in _reflexes(
                form, [x for x in pairs if x[0] is not None or x[1] not in ("", LOSS)]
            ):
                self.reflexes[language][first + spot] = reflex


def _is_vowel(sound: str) -> bool:
    return kind_of(sound_of(sound)) == VOWEL


def _reflexes(form: Form, pairs: list[tuple[int | None, str]]) -> Iterator[tuple[int, str]]:
    """The spots of one word, counted from its first. Its gaps follow its segments.

    :param pairs: In order, a place in the proto-form or None; and a reflex, or "" for no evidence.
    """
    pairs = _without_false_gaps(form, pairs)
    for order in pairs[:], pairs[::-1]:
        own = [(i, reflex) for i, reflex in order if i is not None]
        lacking = next((k for k, (_, x) in enumerate(own) if x not in (LOSS, "")), len(own))
        hidden = {i for i, _ in own[:lacking]} if lacking >= _LACKING else set()
        pairs = [(i, "" if i in hidden else reflex) for i, reflex in pairs]
    inserted: dict[int, list[str]] = defaultdict(list)
    known, position = {-1, len(form)}, 0
    for i, reflex in pairs:
        if i is None:
            inserted[position].append(reflex)
        else:
            position = i + 1
            if reflex and "+" not in (form[i], reflex):
                known.add(i)
                yield i, reflex
    for gap in range(len(form) + 1):
        sounds = inserted[gap]
        if {gap - 1, gap} <= known and len(sounds) < _ADDED and not {"", "+"} & set(sounds):
            yield len(form) + gap, sounds[0] if sounds else LOSS


def _without_false_gaps(
    form: Form, pairs: list[tuple[int | None, str]]
) -> list[tuple[int | None, str]]:
    """A loss beside an insertion of the same kind is one change, which the columns have parted."""
    joined: list[tuple[int | None, str]] = []
    for i, reflex in pairs:
        j, earlier = joined[-1] if joined else (None, "")
        place, sounds = (i if j is None else j), {reflex, earlier} - {LOSS}
        if joined and (i is None) != (j is None) and place is not None and len(sounds) == 1:
            sound = sounds.pop()
            if LOSS in (reflex, earlier) and sound and _is_vowel(sound) == _is_vowel(form[place]):
                joined[-1] = place, sound
                continue
        joined.append((i, reflex))
    return joined
