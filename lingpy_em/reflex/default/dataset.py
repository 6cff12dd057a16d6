"""The training sets, aligned and ready for questions."""

from collections.abc import Iterable, Sequence
from copy import copy

import numpy as np

from lingpy_em.align.multiple import Aligner, Batch, CognateForms
from lingpy_em.phonetics.form import Form
from lingpy_em.reflex.default.log_odds import learn_log_odds, with_new_segments
from lingpy_em.reflex.default.segments import Segments
from lingpy_em.reflex.default.sites import lay_out
from lingpy_em.reflex.forms import by_vocabulary
from lingpy_em.reflex.model import Reflexes


class Dataset:
    def __init__(self, sets: Sequence[Reflexes], languages: int) -> None:
        self.segments = Segments([]).extended(form for one in sets for form in one.values())
        self.traits = self.segments.traits()
        batch = Batch([CognateForms(list(one.values())) for one in sets])
        self.aligner = Aligner(batch)
        self.aligned = lay_out(sets, self.aligner.align(batch), self.segments)
        order = {language: place for place, language in enumerate(by_vocabulary(sets))}
        #: For each language, its place where the evidence is tied. Its number comes from its name.
        self.precedence = np.array([order.get(k, len(order) + k) for k in range(languages)])
        self.scores = learn_log_odds(self.aligned, self.segments.likeness(), self.precedence)

    def with_room_for(self, forms: Iterable[Form]) -> "Dataset":
        """With numbers for these forms' segments. Nothing is learnt from them."""
        wider = copy(self)
        wider.segments = self.segments.extended(forms)
        wider.traits = wider.segments.traits()
        wider.scores = with_new_segments(self.scores, wider.segments.likeness())
        return wider
