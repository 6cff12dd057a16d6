"""The recorded words and the linguist's forms, as the history takes them: with their stress."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, chain, pairwise

import numpy as np

from lingpy_em.align.scores import LARYNGEAL, TONE, kind_of, sound_of
from lingpy_em.align.sets import CognateForms, align_forms
from lingpy_em.align.sites import symbol_of
from lingpy_em.history.change.etymologies import Stressed, Witness
from lingpy_em.history.change.inventory import SECONDARY, STRESSED, UNSTRESSED, Words, classes_of
from lingpy_em.history.protolanguages import sounding
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import GAP, has_index

_JOINT = ("+",)


class Attested:
    def __init__(self, sets: Iterable[Mapping[int, Form]], tips: Collection[int]) -> None:
        """:param sets: The forms of each, as they were typed, by their nodes."""
        segments: dict[int, set[str]] = defaultdict(set)
        #: Those that a set has as one segment in one language, and as two vowels in another.
        self.diphthongs: dict[str, Form] = {}
        for forms in sets:
            self.diphthongs |= _written_both_ways(forms.values())
            for node, form in forms.items():
                segments[node].update(form)
        self._symbols = {node: set(map(symbol_of, own)) for node, own in segments.items()}
        self._of_daughters = set(sounding(tuple(x for node in tips for x in segments[node])))
        self._marking_stress = {node for node, own in segments.items() if "ˈ" in "".join(own)}
        self.has_tones = any(kind_of(sound_of(x)) == TONE for x in self._of_daughters)

    def sounds(self, form: Form) -> Form:
        """Give it in normal spelling. But *ě is not e, unless the daughters write ě too."""
        return tuple(
            x if has_index(x) and x not in self._of_daughters else symbol_of(x) for x in form
        )

    def rejoined(self, node: int, form: Form) -> Form:
        """Write the diphthongs as this language does."""
        sounds = list(form[:1])
        for sound in form[1:]:
            both = sounds[-1] + sound
            if both in self.diphthongs and both in self._symbols[node]:
                sounds[-1] = both
            else:
                sounds.append(sound)
        return tuple(sounds)

    def witness(self, node: int, labels: Sequence[Form], typed: Form) -> Witness:
        """:param labels: What the word has in each slot of its set."""
        labels = list(map(self.sounds, labels))
        sounds = list(chain.from_iterable(labels))
        return Witness(with_stress(sounds, typed if node in self._marking_stress else ()), labels)

    def whole(self, node: int, form: Form, typed: Form) -> Witness:
        """A set that has nothing left to reconstruct needs no slots."""
        return self.witness(node, [form], typed)._replace(labels=())

    def stems(self, words: Sequence[tuple[int, Form, Form]]) -> Iterator[Witness]:
        """Give words of such sets, each from its node, its form as typed, and its root's form."""
        pairs = [CognateForms([sounding(typed), root]) for _, typed, root in words]
        aligned = align_forms([x for x in pairs if _JOINT[0] in x.forms[0]])
        for (node, typed, _), pair in zip(words, pairs, strict=True):
            if _JOINT[0] in pair.forms[0]:
                own, root = map(labels_of, next(aligned))
                yield stem(self.witness(node, own, typed), root)._replace(labels=())
            else:
                yield self.whole(node, pair.forms[0], typed)


def labels_of(row: Form) -> list[Form]:
    return [() if x == GAP else (x,) for x in row]


def stem(word: Witness, root: Sequence[Form]) -> Witness:
    """Leave out the marked morphemes that the root lacks, or an affix would look like a change.

    :param root: Its label in each slot.
    """
    is_joint = [x == _JOINT for x in word.labels]
    morphemes = list(accumulate(is_joint))  # a boundary goes with the morpheme after it
    is_old = defaultdict(list)
    for n, own, old in zip(morphemes, word.labels, root, strict=True):
        if own not in ((), _JOINT):
            is_old[n].append(old not in ((), _JOINT))
    # One stray sound of a draft must not make a whole affix old.
    most = max(map(sum, is_old.values()), default=0)
    inherited = {n for n, own in is_old.items() if sum(own) == most or 2 * sum(own) > len(own)}
    if len(inherited) == len(is_old):
        return word
    is_kept = [
        n in inherited and (n > min(inherited) or not x)
        for n, x in zip(morphemes, is_joint, strict=True)
    ]
    slots_of_sounds = (slot for slot, label in enumerate(word.labels) for _ in label)
    sounds = [x for x, slot in zip(word.sounds, slots_of_sounds, strict=True) if is_kept[slot]]
    return Witness(
        sounds, [x if kept else () for x, kept in zip(word.labels, is_kept, strict=True)]
    )


def _written_both_ways(forms: Collection[Form]) -> dict[str, Form]:
    """The two vowels may still have a laryngeal between them, which the other language has lost."""
    symbols = {symbol_of(x) for form in forms for x in form}
    oral = ([symbol_of(x) for x in form if kind_of(sound_of(x)) != LARYNGEAL] for form in forms)
    return {
        a + b: (a, b)
        for form in oral
        for a, b in pairwise(form)
        if a + b in symbols and "V" in classes_of(a) and "V" in classes_of(b)
    }


def with_stress(sounds: Sequence[str], typed: Form) -> list[Stressed]:
    """Give each vowel the stress that it has as typed.

    A mark may stand before the onset, and a word of one syllable needs none.
    """
    stresses, mark = [], UNSTRESSED
    for segment in typed:
        mark = STRESSED if "ˈ" in segment else SECONDARY if "ˌ" in segment else mark
        if "V" in classes_of(symbol_of(segment)):
            stresses.append(mark)
            mark = UNSTRESSED
    stresses = [STRESSED] if len(stresses) == 1 else stresses if STRESSED in stresses else []
    vowels = [i for i, sound in enumerate(sounds) if "V" in classes_of(sound)]
    by_place = dict(zip(vowels, stresses, strict=True)) if len(vowels) == len(stresses) else {}
    return [(sound, by_place.get(i, 0)) for i, sound in enumerate(sounds)]


def slot_stresses(known: Sequence[Mapping[int, Witness]]) -> Words:
    """A slot has the stress of the linguist's form, or else of most words that mark any."""
    stresses = list[int]()
    for own in known:
        votes = [Counter[int]() for _ in next(iter(own.values())).labels]
        for node, (sounds, labels) in own.items():
            slots = (slot for slot, label in enumerate(labels) for _ in label)
            for slot, (_, stress) in zip(slots, sounds, strict=False):
                if stress:
                    votes[slot][stress] += 1 if node else len(own)
        stresses += (max(sorted(x), key=x.__getitem__, default=0) for x in votes)
    return np.array(stresses, np.int32)
