"""The rules of the comparative method that hold for whole patterns.

Patterns that contrast need a proto-sound each, and those in complementary places need only one.
A pattern that the linguist has set, or has in a form of their own, stays as it is.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import accumulate, pairwise

import numpy as np

from lingpy_em.align.patterns import NONE
from lingpy_em.align.scores import CONSONANT
from lingpy_em.align.sites import LOST, symbol_of
from lingpy_em.history.environments import EDGE, Contexts, Place, Rule, places_in
from lingpy_em.history.reconstruction.choices import EMPTY, Choices
from lingpy_em.history.reconstruction.model import Guess, ProtoModel
from lingpy_em.history.reconstruction.steering import NOTHING
from lingpy_em.numeric.arrays import Doubles
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sound_changes import change_costs, is_common, parts_of

#: Two patterns can be one proto-sound if it costs no more for that sound to become the other's.
NATURAL = 2.5
#: The share of the sites that may be on the wrong side of the rule that parts the two.
SLIPS = 0.05
#: Two patterns contrast if this share of the languages differ, and of the sites overlap.
DIFFERING, OVERLAP = 0.4, 0.1
#: A pattern takes another sound only if its claim is this strong. On the tuning lists a lower
#: value takes the draft away from the experts, who allow some splits without a cause.
LIKELY = 0.2
#: Of a pattern that is joined to another; and of one that is parted from it.
FEWEST_JOINED, FEWEST_PARTED = 3, 5


def with_proto_sounds(model: ProtoModel, guess: Guess, sounds: Mapping[int, Form]) -> Guess:
    """With these patterns' proto-sounds made certain, but in the linguist's own forms."""
    candidates, shares = guess.choices.candidates.copy(), guess.choices.shares.copy()
    pattern = model.slots.spread(model.patterns.of_site, NONE)
    is_open = ~np.isin(model.slots.set_of, list(guess.given))
    for number, label in sounds.items():
        own = is_open & (pattern == number)
        candidates[own], shares[own] = EMPTY, 0
        candidates[own, 0], shares[own, 0] = guess.labels.number(label), 1
    return guess._replace(choices=Choices(candidates, shares))


def made_regular(model: ProtoModel, guess: Guess, fixed: set[int]) -> Guess:
    """:param fixed: The patterns whose proto-sound the linguist has set."""
    system = _System(model, guess, fixed)
    system.part_contrasts()
    system.join_complements()
    return guess._replace(choices=Choices(system.candidates, guess.choices.shares))


class _System:
    """The proto-sound of each pattern. Each slot's first candidate is its likeliest."""

    def __init__(self, model: ProtoModel, guess: Guess, fixed: set[int]) -> None:
        self._usual, self._symbols = model.patterns.usual, model.sites.symbols
        self._kinds = model.sites.kinds
        letters, self._marks = zip(*map(parts_of, self._symbols), strict=True)
        #: Sounds that differ only in their marks have one number, as transcribers vary in those.
        self._letters = np.unique(letters, return_inverse=True)[1]
        self.candidates, self._shares = guess.choices.candidates.copy(), guess.choices.shares
        self._labels = max(len(self._symbols), self.candidates.max(initial=0) + 1)
        self._contexts = Contexts(_places(model, guess))
        pattern = model.slots.spread(model.patterns.of_site, NONE)
        given = np.isin(model.slots.set_of, list(guess.given))
        self._is_steered = bool(guess.given)
        self._settled = fixed | set(pattern[given].tolist())
        self._slots = defaultdict(list)
        for slot in np.flatnonzero((pattern != NONE) & (self.candidates[:, 0] != NOTHING)).tolist():
            self._slots[int(pattern[slot])].append(slot)
        #: A label below the number of symbols is that symbol. Any other is left alone.
        self._sound = {
            number: Counter(self.candidates[own, 0].tolist()).most_common(1)[0][0]
            for number, own in sorted(self._slots.items())
        }

    def _set(self, number: int, sound: int) -> None:
        """The two trade their places, so the earlier guess comes second."""
        earlier, self._sound[number] = self._sound[number], sound
        for row in (self.candidates[slot] for slot in self._slots[number]):
            if row[0] == earlier:
                row[row == sound], row[0] = earlier, sound

    def _reflexes(self, number: int) -> np.ndarray:
        """For each language, the reflex that two words or more show, or NONE."""
        return np.where(self._usual.agreeing[:, number] > 1, self._usual.symbol[:, number], NONE)

    def _claims(self, number: int) -> Doubles:
        """Give each label's mean probability in the pattern's slots.

        In a draft, its share of the reflexes counts as much.
        """
        own, reflexes = self._slots[number], self._reflexes(number)
        candidates, shares = self.candidates[own], self._shares[own]
        listed = candidates != EMPTY
        guessed = np.bincount(candidates[listed], shares[listed], self._labels) / len(own)
        if self._is_steered:  # the linguist's forms have shown what the reflexes are worth
            return guessed
        shown = np.bincount(reflexes[reflexes != NONE], minlength=self._labels)
        return (guessed + shown / max((reflexes > LOST).sum(), 1)) / 2

    def _parting(self, own: list[int], rest: list[int]) -> tuple[list[Rule], float]:
        """The rules that tell the two apart; and their errors, as a share of the fewer slots."""
        is_own = [True] * len(own) + [False] * len(rest)
        rules = self._contexts.rules(np.array(own + rest), is_own, False)
        chosen = {slot for rule in rules if rule.outcome for slot in rule.cases.tolist()}
        return rules, len(chosen.symmetric_difference(own)) / min(len(own), len(rest))

    def _contrast(self, one: int, other: int) -> bool:
        a, b = self._reflexes(one), self._reflexes(other)
        both = (a > LOST) & (b > LOST)
        if (self._letters[a] != self._letters[b])[both].sum() < max(DIFFERING * both.sum(), 1):
            return False
        return self._parting(self._slots[one], self._slots[other])[1] > OVERLAP

    def part_contrasts(self) -> None:
        """A sound goes to the pattern with the best claim. Another takes one of its reflexes."""
        large = [n for n, own in self._slots.items() if len(own) >= FEWEST_PARTED]
        # Vowels and tones split by stress and by lost syllables, which our rules do not see.
        large = [n for n in large if self._kinds[self._usual.core[n]] == CONSONANT]
        large.sort(key=lambda n: (n not in self._settled, -self._claims(n)[self._sound[n]], n))
        holders: dict[int, list[int]] = defaultdict(list)
        for number in large:
            if number not in self._settled and any(
                self._contrast(number, other) for other in holders[self._sound[number]]
            ):
                shown = {x for x in self._reflexes(number).tolist() if x > LOST}
                claims = self._claims(number)
                for sound in sorted(shown, key=lambda x: (-claims[x], x)):
                    if claims[sound] > LIKELY and not any(
                        self._contrast(number, other) for other in holders[sound]
                    ):
                        self._set(number, sound)
                        break
            holders[self._sound[number]].append(number)

    def join_complements(self) -> None:
        """A pattern that stands only where a commoner proto-sound never does is a reflex of it.

        Either some language must still show that sound, or a neighbour must explain the change.
        Else *h would be joined to any sound that never begins a word.
        """
        costs = change_costs(self._symbols)
        for number, own in self._slots.items():
            sound = self._sound[number]
            if number in self._settled or len(own) < FEWEST_JOINED or sound >= len(costs):
                continue
            to_it, is_alone = costs[:, sound], list(self._sound.values()).count(sound) == 1
            claims = self._claims(number)
            natural = np.flatnonzero((to_it > 0) & (to_it <= NATURAL))
            for other in natural[np.argsort(to_it[natural], kind="stable")].tolist():
                if other == NOTHING or not self._marks[other] <= self._marks[sound]:
                    continue
                is_shown = claims[other] > LIKELY / 2
                may_be_lost = is_alone and is_common(self._symbols[other], self._symbols[sound])
                if not (is_shown or may_be_lost):
                    continue
                rest = np.setdiff1d(np.flatnonzero(self.candidates[:, 0] == other), own).tolist()
                if len(rest) < len(own):
                    continue
                (first, *others), slips = self._parting(own, rest)
                by_neighbour = first.outcome and EDGE not in str(first.environment)
                if len(others) == 1 and slips <= SLIPS and (is_shown or by_neighbour):
                    self._set(number, other)
                    break


def _places(model: ProtoModel, guess: Guess) -> list[Place]:
    """For each slot, in the likeliest proto-form."""
    best, starts, places = guess.choices.best.tolist(), model.slots.starts.tolist(), list[Place]()
    for start, stop in pairwise(starts):
        labels = [guess.labels[x] for x in best[start:stop]]
        of_segments, gaps = places_in(tuple(symbol_of(x) for label in labels for x in label))
        firsts = accumulate(map(len, labels), initial=0)
        places += [of_segments[i] if x else gaps[i] for i, x in zip(firsts, labels, strict=False)]
    return places
