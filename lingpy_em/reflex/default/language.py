"""One target language: from questions about it to their batch of evidence."""

from collections.abc import Sequence

from lingpy_em.align.multiple import Batch, CognateForms
from lingpy_em.phonetics.form import AlignedForm, Form
from lingpy_em.reflex.default.batch import QuestionBatch
from lingpy_em.reflex.default.contexts import context_keys
from lingpy_em.reflex.default.dataset import Dataset
from lingpy_em.reflex.default.evidence import gather
from lingpy_em.reflex.default.revision import count_words
from lingpy_em.reflex.default.sites import AlignedSets, lay_out
from lingpy_em.reflex.default.tally import fill
from lingpy_em.reflex.default.target import describe_target, labelled
from lingpy_em.reflex.model import Reflexes

#: A question is answered from this many of its words at most: those of the most reliable sources.
MAX_SOURCES = 24


class TargetLanguage:
    def __init__(self, dataset: Dataset, number: int) -> None:
        self.dataset, self._number = dataset, number
        aligned = dataset.aligned
        self.target, self.forms = describe_target(
            number, aligned, dataset.keys, dataset.scores, dataset.segments
        )
        columns, labels = self.target.columns, self.target.labels
        self._word_counts = fill(lambda t: count_words(t, columns, aligned.segments, labels), 2**15)
        self._rank = (-self.target.reliability).argsort(kind="stable").argsort().tolist()

    def batch(self, questions: Sequence[Reflexes]) -> QuestionBatch:
        dataset, target = self.dataset, self.target
        sets = list(map(self._sources, questions))
        aligned = self._align(sets, [CognateForms(list(one.values())) for one in sets])
        keys = context_keys(aligned, dataset.traits)
        evidence = gather(aligned, keys, target, dataset.scores, dataset.phone_segment)
        return QuestionBatch(
            aligned, *evidence, target.labels, self.forms, self._word_counts, target.reliability
        )

    def true_labels(self, questions: Sequence[Reflexes], answers: Sequence[Form]) -> list[Form]:
        """What each answer has in each column of its question."""
        pairs = zip(questions, answers, strict=True)
        sets = [self._sources(known) | {self._number: answer} for known, answer in pairs]
        aligned = self._align(sets, [_with_answer(*one.values()) for one in sets])
        _, labels = labelled(aligned, aligned.set_start[1:] - 1)
        return [tuple(self.dataset.segments.names[s] for s in label) for label in labels]

    def _align(self, sets: Sequence[Reflexes], forms: Sequence[CognateForms]) -> AlignedSets:
        return lay_out(sets, self.dataset.aligner.align(Batch(forms)), self.dataset.segments)

    def _sources(self, known: Reflexes) -> Reflexes:
        return {k: known[k] for k in sorted(known, key=self._rank.__getitem__)[:MAX_SOURCES]}


def _with_answer(*forms: Form) -> CognateForms:
    """The last form must not move the others, whose columns are those of the question."""
    widths = {form.width if isinstance(form, AlignedForm) else 0 for form in forms}
    if len(widths) == 1 and 0 not in widths:  # the linguist has aligned them all
        return CognateForms(forms)
    return CognateForms(forms[:-1], [tuple(forms[-1])])
