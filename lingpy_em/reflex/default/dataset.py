"""The training sets, aligned and ready for questions."""

from collections.abc import Iterable, Sequence
from copy import copy

from lingpy_em.align.multiple import Aligner, Batch, CognateForms
from lingpy_em.phonetics.form import Form
from lingpy_em.reflex.default.log_odds import learn_log_odds, with_new_segments
from lingpy_em.reflex.default.segments import Segments
from lingpy_em.reflex.default.sites import lay_out
from lingpy_em.reflex.model import Reflexes


class Dataset:
    def __init__(self, sets: Sequence[Reflexes], languages: int) -> None:
        self.segments = Segments([]).extended(form for one in sets for form in one.values())
        self.traits = self.segments.traits()
        batch = Batch([CognateForms(list(one.values())) for one in sets])
        self.aligner = Aligner(batch)
        self.aligned = lay_out(sets, self.aligner.align(batch), self.segments)
        self.scores = learn_log_odds(self.aligned, self.segments.likeness(), languages)

    def with_room_for(self, forms: Iterable[Form]) -> "Dataset":
        """With numbers for these forms' segments. Nothing is learnt from them."""
        wider = copy(self)
        wider.segments = self.segments.extended(forms)
        wider.traits = wider.segments.traits()
        wider.scores = with_new_segments(self.scores, wider.segments.likeness())
        return wider
