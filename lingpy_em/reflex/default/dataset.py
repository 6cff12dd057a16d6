"""The training sets, aligned and ready for questions."""

from collections.abc import Iterable, Sequence
from copy import copy

import numpy as np

from lingpy_em.align.multiple import given_columns, learn, number_words, with_new_segments
from lingpy_em.align.segments import Segments
from lingpy_em.phonetics.form import Form
from lingpy_em.reflex.default.contexts import context_keys
from lingpy_em.reflex.model import Reflexes


class Dataset:
    def __init__(self, sets: Sequence[Reflexes], languages: int) -> None:
        self.segments = Segments([]).extended(form for one in sets for form in one.values())
        self.traits = self.segments.traits()
        words = number_words(sets, self.segments)
        self.aligned, self.scores = learn(
            words, given_columns(sets), self.segments.likeness(), languages
        )
        self.keys = context_keys(self.aligned, self.traits)
        phone = self.scores.phone
        self.phone_segment = np.zeros(phone.max() + 1, np.int32)
        self.phone_segment[phone[phone >= 0]] = np.nonzero(phone >= 0)[1]

    def with_room_for(self, forms: Iterable[Form]) -> "Dataset":
        """With numbers for these forms' segments. Nothing is learnt from them."""
        wider = copy(self)
        wider.segments = self.segments.extended(forms)
        wider.traits = wider.segments.traits()
        wider.scores = with_new_segments(self.scores, wider.segments.likeness())
        return wider
