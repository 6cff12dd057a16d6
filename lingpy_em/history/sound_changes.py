"""The rules of a fitted history as the linguist reads them: changes on branches, and their laws."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from lingpy_em.align.correspondences import LOSS
from lingpy_em.align.scores import CONSONANT, TONE, kind_of, sound_of
from lingpy_em.history.change.cascade import CONDITIONS, Rule
from lingpy_em.history.change.inventory import classes_of
from lingpy_em.history.change.notation import (
    Shift,
    classes_text,
    environment_text,
    rule_text,
    shifts_of,
    sides_of,
    spelt,
)
from lingpy_em.history.change.order import proven_orders
from lingpy_em.history.change.steps import RuleStep, passages
from lingpy_em.history.change_odds import ChangeOdds, RuleId, Stated
from lingpy_em.history.findings import Case, Instance, Order, Protoform, SoundChange, SoundLaw
from lingpy_em.history.lineage import Lineage
from lingpy_em.phonetics.form import Form
from lingpy_em.reflex.default.words import tidy

#: A sound is still there, or was there already, if so many words have it.
_PRESENT = 2

#: The kind of a change that is rather a suffix which has come or gone.
ENDING = "ending"


class SoundChanges:
    def __init__(self, lineage: Lineage, protoforms: Sequence[Protoform], first: int = 1) -> None:
        """:param first: The number of the first change."""
        self.lineage, self.protoforms, self.descent = lineage, protoforms, lineage.descent
        self._own, self._inventory = self.descent.etymologies, self.descent.inventory
        self.passages = passages(self.descent)
        self.rules: dict[RuleId, Rule] = {
            (branch, place): rule
            for branch, own in enumerate(self.descent.rules)
            for place, rule in enumerate(own)
        }
        self.numbers = {key: n for n, key in enumerate(self.rules, first)}
        self.shifts = {key: shifts_of(x, self._inventory) for key, x in self.rules.items()}
        #: For each rule: the stages that it leads to, with what it does to their words.
        self.steps: dict[RuleId, list[tuple[int, RuleStep]]] = {key: [] for key in self.rules}
        for stage in np.flatnonzero(self._own.is_attested[self._own.parent]).tolist():
            for step in self.passages[stage].steps:
                self.steps[step.branch, step.place].append((stage, step))
        self.shown = {key: self._shown(key) for key in self.rules}
        self.forms = list(map(tidy, self._inventory.forms(self.descent.words)))

    @cached_property
    def changes(self) -> dict[RuleId, SoundChange]:
        """They are in the order of the tree and of each branch, and as yet without `precedes`."""
        probabilities, changes = self.odds.probabilities(), {}
        for key, rule in self.rules.items():
            clade = self.lineage.nodes.clades[key[0]]
            cases: tuple[list[Case], list[Case]] = [], []
            for stage, step in self.steps[key]:
                protoform, node = self._protoform(stage), self._own.node[stage]
                forms = tidy(step.before), tidy(step.after), self.forms[stage]
                cases[not step.is_example].append(
                    Case(protoform, *forms, self.lineage.nodes.clades[node].name)
                )
            present = (x for x, words in self._sounds[key].items() if words >= _PRESENT)
            changes[key] = SoundChange(
                self.numbers[key],
                clade.name,
                sorted(clade.languages),
                rule_text(rule, self._inventory),
                classes_text(self.shown[key], present),
                self._kinds[key],
                probabilities[key] is None,
                probabilities[key],
                [],
                *cases,
            )
        return changes

    @cached_property
    def ordered(self) -> dict[RuleId, SoundChange]:
        """Add the orders that the words prove. A report need not wait for those."""
        orders = self._orders()
        return {key: x._replace(precedes=orders[key]) for key, x in self.changes.items()}

    def _protoform(self, stage: int) -> Protoform:
        return self.protoforms[self._own.set_of[stage]]

    def used(self, step: RuleStep) -> list[Shift]:
        """List those shifts of the step's rule that its word has."""
        return [self.shifts[step.branch, step.place][row] for row in step.shifts]

    def _shown(self, key: RuleId) -> list[Shift]:
        """List the rule's shifts that any word shows, with the commonest first."""
        uses = Counter(x for _, step in self.steps[key] if step.is_example for x in self.used(step))
        return sorted(uses, key=lambda shift: (-uses[shift], shift))

    @cached_property
    def odds(self) -> ChangeOdds:
        return ChangeOdds(self.descent, {key: self._stated(key) for key in self.rules})

    def _stated(self, key: RuleId) -> Stated:
        """A word that the list has under several concepts speaks once."""
        nodes = self._own.node
        steps = {(nodes[n], x.before, self.forms[n]): (n, x) for n, x in self.steps[key]}.values()
        return Stated(
            self.shown[key] or self.shifts[key],
            [x.is_example for stage, x in steps if nodes[stage] == key[0]],
            [stage for stage, x in steps if x.is_example],
            "merger" in self._kinds[key],
        )

    @cached_property
    def _sounds(self) -> dict[RuleId, Counter[str]]:
        """For each rule, count the words that have each sound before it applies."""
        counts = {}
        for branch, (_, evidence) in self.descent.evidence.items():
            words = evidence.words
            for place, rule in enumerate([*self.descent.rules[branch], None]):
                counts[branch, place] = self._inventory.counts(words)
                words = words if rule is None else self.descent.learner.derived(words, [rule])
        return counts

    @cached_property
    def _kinds(self) -> dict[RuleId, str]:
        return {key: self._kind(key) for key in self.rules}

    def _kind(self, key: RuleId) -> str:
        """A split leaves some of the old sound. A merger falls together with another."""
        shifts = self.shown[key] or self.shifts[key]
        before, after = self._sounds[key], self._sounds[key[0], key[1] + 1]
        sources, outcomes = zip(*shifts, strict=True)
        if _is_like_ending(shifts[0]) and self._is_final(key):
            return ENDING
        if not outcomes[0]:
            return "loss"
        if len(sources[0]) != 1 or len(outcomes[0]) != 1:
            longer = len(outcomes[0]) - len(sources[0])
            return "fusion" if longer < 0 else "insertion" if longer else "shift"
        is_split = any(after[x[0]] >= _PRESENT and x not in outcomes for x in sources if x)
        is_merger = len(set(outcomes)) < len(outcomes) or any(
            before[x[0]] >= _PRESENT and (is_split or x not in sources) for x in outcomes if x
        )
        kinds = ["split"] * is_split + ["merger"] * is_merger
        return " and ".join(kinds) or "shift"

    def _is_final(self, key: RuleId) -> bool:
        """Tell whether most examples only grow or shrink at their end, or before a last tone."""
        examples = ((x.before, x.after) for _, x in self.steps[key] if x.is_example)
        pairs = [sorted(map(_toneless, own), key=len) for own in examples]
        return 2 * sum(longer[: len(shorter)] == shorter for shorter, longer in pairs) > len(pairs)

    def _orders(self) -> dict[RuleId, list[Order]]:
        orders = defaultdict(list)
        for branch, (stages, evidence) in self.descent.evidence.items():
            rules, fixed = self.descent.rules[branch], self.descent.fixed.get(branch, ())
            shares = (self.changes[branch, place].probability for place in range(len(rules)))
            probabilities = [1.0 if x is None else x for x in shares]
            for x in proven_orders(self.descent.learner, evidence, rules, fixed, probabilities):
                start, otherwise = self._inventory.forms(
                    np.stack([evidence.words[x.word], x.otherwise])
                )
                stage, later = stages[x.word], self.numbers[branch, x.later]
                order = Order(
                    later, self._protoform(stage), tidy(start), self.forms[stage], tidy(otherwise)
                )
                orders[branch, x.earlier].append(order)
        return orders

    @cached_property
    def laws(self) -> list[SoundLaw]:
        return list(self._laws())

    def _laws(self) -> Iterator[SoundLaw]:
        """Give each language the shifts of all branches above it, with its own words."""
        nodes, own = self.lineage.nodes, self._own
        cases: dict[tuple[int, RuleId, Shift], tuple[list[Instance], list[Instance]]]
        cases = defaultdict(lambda: ([], []))
        for last in np.flatnonzero(own.is_known & (own.node > 0)).tolist():
            node, stage, protoform = int(own.node[last]), last, self._protoform(last)
            member = self.lineage.members[own.set_of[last]][node]
            while own.node[stage] and own.is_attested[own.parent[stage]]:
                passage, stage = self.passages[stage], own.parent[stage]
                for step in passage.steps:
                    for shift in self.used(step):
                        reflex = sides_of(shift)[1]
                        reflex = reflex if step.is_example else _instead(shift, passage.slips)
                        cases[node, (step.branch, step.place), shift][not step.is_example].append(
                            Instance(protoform, member, reflex)
                        )
        for (node, key, shift), (examples, exceptions) in sorted(cases.items(), key=lambda x: x[0]):
            if examples or self.changes[key].given:
                yield SoundLaw(
                    nodes.clades[node].name,
                    spelt(shift[0], self._inventory.numbers),
                    spelt(shift[1], self._inventory.numbers),
                    environment_text(self.rules[key][0, CONDITIONS:].tolist(), self._inventory),
                    examples,
                    exceptions,
                    self.numbers[key],
                    nodes.clades[key[0]].name,
                )


def _toneless(form: Form) -> Form:
    return tuple(x for x in form if kind_of(sound_of(x)) != TONE)


def _is_like_ending(shift: Shift) -> bool:
    """Tell whether it drops a whole syllable or adds a consonant. Sound change hardly does that.

    But a glide or a laryngeal may grow out of a vowel, and one consonant out of another.
    """
    source, outcome = shift
    if not outcome:
        return ["C" in classes_of(x) for x in source] == [True, False]
    if len(outcome) <= len(source) or any("C" in classes_of(x) for x in source):
        return False
    return kind_of(sound_of(outcome[-1])) == CONSONANT


def _instead(shift: Shift, slips: Sequence[tuple[str, str]]) -> str:
    """Name what a word has where the shift's outcome should be."""
    outcome: Form = shift[1] or (LOSS,)
    return next((found for due, found in slips if due in outcome), sides_of(shift)[0])
