"""One target language: from questions about it to their batch of evidence."""

from collections.abc import Sequence

import numpy as np

from lingpy_em.align.multiple import Batch, CognateForms
from lingpy_em.numeric.arrays import Indices, ranges
from lingpy_em.phonetics.form import AlignedForm, Form
from lingpy_em.reflex.default.batch import QuestionBatch, label_numbers
from lingpy_em.reflex.default.contexts import context_keys
from lingpy_em.reflex.default.dataset import Dataset
from lingpy_em.reflex.default.estimates import NONE
from lingpy_em.reflex.default.evidence import gather
from lingpy_em.reflex.default.labels import labelled
from lingpy_em.reflex.default.patterns import Voters, phones_of
from lingpy_em.reflex.default.revision import TargetWords, count_words
from lingpy_em.reflex.default.segments import Numbers
from lingpy_em.reflex.default.sites import AlignedSets, lay_out, some_sets
from lingpy_em.reflex.default.tally import fill
from lingpy_em.reflex.default.target import describe_target, ranks
from lingpy_em.reflex.model import Reflexes

#: Of a set, only the words of this many languages are read: those of the most reliable ones.
MAX_SOURCES = 16


class TargetLanguage:
    def __init__(self, dataset: Dataset, number: int, sources: int = MAX_SOURCES) -> None:
        self.dataset, self._number, self._most = dataset, number, sources
        words = np.flatnonzero(dataset.aligned.language == number)
        #: The numbers that its known sets have in the dataset.
        self.sets = np.searchsorted(dataset.aligned.set_start, words, "right") - 1
        self.target, self.forms = describe_target(dataset, number, words, sources)
        known, labels = self.target.known, self.target.labels
        rank = ranks(self.target.reliability, dataset)
        room = 2 * len(known.sources.segments) + 6 * len(known.label)
        counts = fill(lambda tally: count_words(tally, known, labels), room)
        self._words = TargetWords(counts, known, labels, self.target.reliability)
        self._phones = phones_of(dataset.scores, np.flatnonzero(rank < sources))
        self._voters, self._rank = Voters(known, dataset.traits), rank.tolist()

    def batch(
        self,
        questions: Sequence[Reflexes],
        left_out: Indices | int = NONE,
        wanted: Sequence[Form] = (),
    ) -> QuestionBatch:
        """:param left_out: For each question, a known set whose counts must not bear on it.
        :param wanted: For each column, a label to have among the candidates, if it has a number.
        """
        sets = list(map(self._sources, questions))
        aligned = self._align(sets, [CognateForms(list(one.values())) for one in sets])
        return self._batch(aligned, np.full(len(sets), left_out), label_numbers(wanted, self.forms))

    def own_batch(self, numbers: Indices, listed: bool = False) -> tuple[QuestionBatch, Numbers]:
        """These known sets as questions, each without its own counts; and their right labels.

        :param listed: Whether those labels must be among the candidates.
        """
        sources, starts, labels = self.target.known
        right = labels[ranges(starts[numbers], np.diff(starts)[numbers])]
        return self._batch(
            some_sets(sources, numbers), numbers, right if listed else right[:0]
        ), right

    def true_labels(self, questions: Sequence[Reflexes], answers: Sequence[Form]) -> list[Form]:
        """What each answer has in each column of its question."""
        pairs = zip(questions, answers, strict=True)
        sets = [self._sources(known) | {self._number: answer} for known, answer in pairs]
        aligned = self._align(sets, [_with_answer(*one.values()) for one in sets])
        _, labels = labelled(aligned, aligned.set_start[1:] - 1)
        return [tuple(self.dataset.segments.names[s] for s in label) for label in labels]

    def _batch(self, questions: AlignedSets, left_out: Indices, wanted: Numbers) -> QuestionBatch:
        keys, own = context_keys(questions, self.dataset.traits), left_out.astype(np.int32)
        evidence = gather(
            questions, keys, own, wanted, self._voters.of(questions), self.target, self._phones
        )
        return QuestionBatch(questions, own, *evidence, self._words, self.forms)

    def _align(self, sets: Sequence[Reflexes], forms: Sequence[CognateForms]) -> AlignedSets:
        return lay_out(sets, self.dataset.aligner.align(Batch(forms)), self.dataset.segments)

    def _sources(self, known: Reflexes) -> Reflexes:
        return {k: known[k] for k in sorted(known, key=self._rank.__getitem__)[: self._most]}


def _with_answer(*forms: Form) -> CognateForms:
    """The last form must not move the others, whose columns are those of the question."""
    widths = {form.width if isinstance(form, AlignedForm) else 0 for form in forms}
    if len(widths) == 1 and 0 not in widths:  # the linguist has aligned them all
        return CognateForms(forms)
    return CognateForms(forms[:-1], [tuple(forms[-1])])
