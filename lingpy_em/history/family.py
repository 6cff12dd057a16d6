"""The comparative method for one tree. All its findings are views of one fitted history."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain, zip_longest

from lingpy_em.align.correspondences import LOSS
from lingpy_em.data.analysis import Analysis, SetId, concepts_of, id_order, typical_gloss
from lingpy_em.history.clades import Clade
from lingpy_em.history.findings import OpenQuestion, Pattern, Protoform
from lingpy_em.history.lineage import Lineage
from lingpy_em.history.pattern_findings import PatternFindings
from lingpy_em.history.premises import Premises, Steer
from lingpy_em.history.protolanguages import with_indices
from lingpy_em.history.reconstruction.model import ProtoModel
from lingpy_em.history.reconstruction.questions import ranked_questions
from lingpy_em.history.sound_changes import SoundChanges
from lingpy_em.phonetics.form import Form
from lingpy_em.reflex.default.words import ScoredWord, tidy
from lingpy_em.support.memory import no_cycle_search
from lingpy_em.support.workers import Workers

ALTERNATIVES = 3


class Family:
    """Each view is worked out when it is first asked for."""

    @no_cycle_search()
    def __init__(
        self,
        model: ProtoModel | None,
        daughters: Analysis,
        tree: Clade,
        steer: Steer,
        workers: Workers,
        earlier: Sequence["Family"] = (),
        has_concepts: bool = True,
    ) -> None:
        """
        :param model: It is None where the family has only one daughter.
        :param earlier: The list's other families, whose patterns and changes are numbered first.
        :param has_concepts: Whether the words are of a wordlist, and not of dictionaries.
        """
        self.has_concepts = has_concepts
        self.model, self.tree, self._steer = model, tree, steer
        self._first_pattern = 1 + sum(len(x.model.patterns) for x in earlier if x.model)
        self._first_change = 1 + sum(len(own) for x in earlier for own in x.lineage.descent.rules)
        self._reflexes = daughters.exported().reflexes()
        shared = [one.set_id for one in model.sites.sets] if model else []
        lone = sorted((steer.forms.keys() & self._reflexes.keys()) - set(shared), key=id_order)
        self._set_ids = shared + lone
        premises = Premises(model, tree, steer, {x: self._reflexes[x] for x in lone}, workers)
        self.lineage: Lineage = Lineage(premises)

    @cached_property
    def protoforms(self) -> list[Protoform]:
        """They are in the order of the lineage's sets."""
        descent = self.lineage.descent
        own, forms = descent.etymologies, descent.inventory.forms(descent.words)
        at_nodes = dict(
            zip(zip(own.set_of.tolist(), own.node.tolist(), strict=True), forms, strict=True)
        )
        protoforms = []
        for number, (set_id, words) in enumerate(zip_longest(self._set_ids, self.lineage.words)):
            node = own.nodes.above_all(self.lineage.members[number])
            at_node = own.nodes.clades[node].name, tidy(at_nodes[number, node])
            protoforms.append(self._protoform(set_id, words, *at_node))
        return protoforms

    def _protoform(
        self, set_id: SetId, words: Sequence[ScoredWord], node: str, at_node: Form
    ) -> Protoform:
        forms: list[tuple[str, Form, float | None]]
        if given := set_id in self._steer.forms:
            own, has_tones = self._steer.forms[set_id], self.lineage.attested.has_tones
            forms = [(x.text, with_indices(x.segments, has_tones), None) for x in own]
        else:
            likely = words[:1], (x for x in words[1 : ALTERNATIVES + 1] if x.probability >= 0.005)
            forms = [
                (f"?*{''.join(x.form) or LOSS}", x.form, x.probability) for x in chain(*likely)
            ]
        (text, segments, probability), *others = forms
        members = self._reflexes[set_id]
        at_node = segments if node == self.tree.name else at_node
        concepts = concepts_of(members) if self.has_concepts else [typical_gloss(members)]
        about = str(set_id), concepts, text, segments
        return Protoform(*about, given, probability, others, node, members, at_node)

    @cached_property
    def changes(self) -> SoundChanges:
        return SoundChanges(self.lineage, self.protoforms, self._first_change)

    @cached_property
    def of_patterns(self) -> PatternFindings:
        assert self.model
        fixed, first = self._steer.sounds, self._first_pattern
        return PatternFindings(self.model, self.lineage, self.protoforms, fixed, first)

    @property
    def patterns(self) -> list[Pattern]:
        return self.of_patterns.patterns if self.model else []

    @property
    def is_steered(self) -> bool:
        return any(x.given for x in self.protoforms) or any(x.given for x in self.patterns)

    def questions(self) -> list[OpenQuestion]:
        if not (self.model and self.lineage.guess):
            return []
        shown, first = {pattern.number for pattern in self.patterns}, self._first_pattern
        ranked = ranked_questions(self.model, self.lineage.guess, set(self._steer.sounds))
        return [
            OpenQuestion(
                self.protoforms[number], [x + first for x in own if x + first in shown][:3]
            )
            for number, own in ranked
        ]
