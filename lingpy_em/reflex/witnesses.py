"""The correspondences that speak for each sound of a prediction."""

from collections import Counter
from collections.abc import Sequence

from lingpy_em.align.correspondences import CorrespondenceTable, counted_as
from lingpy_em.phonetics.form import Form
from lingpy_em.reflex.field_list import ReflexCount

#: The languages that are named for each sound.
WITNESSES = 3


class Witnesses:
    """For one target language, from the table that the report and the export show too."""

    def __init__(self, table: CorrespondenceTable, language: str) -> None:
        self._counts: Counter[tuple[str, str, str]] = Counter()
        self._totals: Counter[tuple[str, str]] = Counter()
        for source, found in table.of_language(language).items():
            for one in found:
                self._counts[source, one.sound_b, one.sound_a] = one.count
                self._totals[source, one.sound_b] += one.count

    def of(self, predicted: Form, cells: Sequence[tuple[str, str]]) -> list[ReflexCount]:
        """The most regular first.

        :param cells: Each source language, with its segment in the column, if any.
        """
        found = []
        for source, segment in cells:
            sound = counted_as(segment)
            if sound and (segment or predicted):
                counts = {x: self._counts[source, sound, counted_as(x)] for x in predicted or [""]}
                reflex = max(counts, key=counts.__getitem__)
                count, total = counts[reflex], self._totals[source, sound]
                is_same = sound in map(counted_as, counts)
                # One with no example speaks only for its own sound.
                if count or (is_same and not total):
                    regularity = (count + is_same) / (total + 2)  # so few examples rank lower
                    found.append((regularity, ReflexCount(source, segment, count, total, reflex)))
        found.sort(key=lambda item: -item[0])
        return [witness for _, witness in found[:WITNESSES]]
