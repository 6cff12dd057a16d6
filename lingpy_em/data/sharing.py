"""In how many concepts each two languages have cognates."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lingpy_em.data.analysis import Analysis, SetId


class Sharing(NamedTuple):
    """By two languages: the concepts that both have judged words for; and those that share a set.

    One morpheme or one synonym is enough. A marked loan shares no set, and a prediction is no word.
    """

    common: np.ndarray
    cognate: np.ndarray

    @classmethod
    def of(cls, analysis: Analysis, languages: Sequence[str]) -> "Sharing":
        numbers = {name: n for n, name in enumerate(languages)}
        sets: dict[str, dict[SetId | None, list[int]]] = defaultdict(lambda: defaultdict(list))
        for row, m in analysis.exported():
            word = analysis.words[row]
            if word.usable and not word.is_prediction and word.language in numbers:
                for set_id in m.set_ids if analysis.is_reflex(row, m) else [None]:
                    sets[word.concept][set_id].append(numbers[word.language])
        common, cognate = np.zeros((2, len(languages), len(languages)), np.int32)
        for own in sets.values():
            has = np.zeros((len(languages), len(own)), np.float32)
            for column, members in enumerate(own.values()):
                has[members, column] = 1
            common += np.outer(has.any(1), has.any(1))
            has *= np.array([set_id is not None for set_id in own])
            cognate += has @ has.T > 0
        return cls(common, cognate)

    @classmethod
    def of_dictionaries(cls, analysis: Analysis, languages: Sequence[str]) -> "Sharing":
        """Count the sets of the language that has fewer; and the sets that both have."""
        sets: dict[str, set[SetId]] = {name: set() for name in languages}
        for set_id, members in analysis.exported().reflexes().items():
            for word, _ in members:
                sets.get(word.language, set()).add(set_id)
        cognate = np.array([[len(a & b) for b in sets.values()] for a in sets.values()])
        return cls(np.minimum.outer(cognate.diagonal(), cognate.diagonal()), cognate)

    @property
    def shares(self) -> np.ndarray:
        return self.cognate / np.maximum(self.common, 1)
