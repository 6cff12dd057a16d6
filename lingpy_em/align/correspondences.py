"""The one table of sound correspondences, which the report, the export and `fill` all show.

A *site* is a column of an aligned set. Two sounds of two languages correspond once for each site
in which they stand, however many synonyms show it there. Only inherited, recorded words count.
"""

from collections import defaultdict
from collections.abc import Container, Sequence
from functools import cache, cached_property
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from lingpy_em.align.scores import BOUNDARY, SYLLABIC, TONE, VOWEL, kind_of, sound_of
from lingpy_em.data.analysis import Analysis, Member
from lingpy_em.numeric.arrays import ranges, starts_of
from lingpy_em.phonetics.form import BRACKETS, Form, spoken
from lingpy_em.phonetics.sounds import GAP, pronounce, tone_or_boundary

#: In place of a sound that a word lacks.
LOSS = "∅"
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class Correspondence(NamedTuple):
    """Two sounds of two languages that stand in the same column of some aligned cognate sets.

    Attributes
    ----------
    sound_a : str
        The sound or tone in the first language, or "∅" if its word has nothing there.
    sound_b : str
        The same in the second language.
    count : int
        The number of such columns. Synonyms in one set count once.
    strength : float
        Twice the count, divided by the counts of both sounds together (Dice's coefficient). It
        is 1 if each of the two only ever corresponds to the other.
    """

    sound_a: str
    sound_b: str
    count: int  # type: ignore[assignment]
    strength: float


class Example(NamedTuple):
    """Two words that show a correspondence."""

    member_a: Member
    member_b: Member
    #: Of their alignments.
    column: int


@cache
def counted_as(segment: str) -> str:
    """A sound in its normal spelling, a tone in raised digits, or LOSS; else nothing.

    A group of sounds is written as in Lexibank: `a.i`.
    """
    if not spoken([segment]):
        return LOSS
    sign = tone_or_boundary(segment).strip("+")
    return ".".join(pronounce((segment,)).sounds) or sign.translate(_RAISED)


def counted_rows(rows: Sequence[Form]) -> list[list[str]]:
    """What each cell of a set's alignment counts as; nothing where it is no evidence.

    That is so between the linguist's brackets, and where a word lacks a whole morpheme that others
    mark: it has not lost these sounds one by one.
    """
    counted = [list(map(counted_as, row)) for row in rows]
    columns, hidden, depth = list(zip(*rows, strict=True)), set(), 0
    for j, column in enumerate(columns):
        depth += BRACKETS[0] in column
        if depth or "+" in map(sound_of, set(column) - {GAP}):
            hidden.add(j)
        depth = max(depth - (BRACKETS[1] in column), 0)
    morphemes = _morphemes(columns)
    for sounds in counted:
        for start, stop in morphemes:
            if set(sounds[start:stop]) <= {LOSS, ""}:
                sounds[start:stop] = [""] * (stop - start)
        for j in hidden:
            sounds[j] = ""
    return counted


def _morphemes(columns: Sequence[Form]) -> list[tuple[int, int]]:
    """They end at any word's boundary; and at a tone, unless what follows has no syllable."""
    starts, has_syllable = [], False
    for j in reversed(range(len(columns))):
        kinds = {kind_of(sound_of(cell)) for cell in set(columns[j]) - {GAP}}
        if BOUNDARY in kinds or (TONE in kinds and has_syllable):
            starts.append(j + 1)
            has_syllable = False
        has_syllable |= not kinds.isdisjoint((VOWEL, SYLLABIC))
    return list(pairwise([0, *starts[::-1], len(columns)]))


class CorrespondenceTable:
    """Counts are worked out for one language at a time: all together would outgrow the data."""

    def __init__(self, analysis: Analysis) -> None:
        """:param analysis: With alignments."""
        #: For each site: its column, and by language and sound, the word that stands for them.
        self._sites: list[tuple[int, dict[tuple[str, str], Member]]] = []
        #: For each word that counts: its set's number, and what its alignment's cells count as.
        self.rows: dict[Member, tuple[int, list[str]]] = {}
        for number, members in enumerate(analysis.exported().reflexes().values()):
            # A word of two sets is aligned with the first.
            members = [member for member in members if member.membership.alignment]
            rows = counted_rows([member.membership.alignment or () for member in members])
            self.rows.update((m, (number, row)) for m, row in zip(members, rows, strict=True))
            for j, column in enumerate(zip(*rows, strict=True)):
                cells = zip(members[::-1], column[::-1], strict=True)
                self._sites.append((j, {(m.word.language, x): m for m, x in cells if x}))

        #: A *phone* is a sound of one language. They are numbered language by language.
        self._phones = sorted({phone for _, site in self._sites for phone in site})
        numbers = {phone: n for n, phone in enumerate(self._phones)}
        self.languages = sorted({language for language, _ in self._phones})
        self._language_of = np.searchsorted(self.languages, [name for name, _ in self._phones])
        self._is_loss = np.array([sound == LOSS for _, sound in self._phones], bool)
        sizes = np.array([len(site) for _, site in self._sites], np.int64)
        self._cells = np.array([numbers[p] for _, site in self._sites for p in site], int)
        self._site_of, self._starts = np.repeat(np.arange(len(sizes)), sizes), starts_of(sizes)

    def of_language(
        self, language: str, others: Container[str] | None = None
    ) -> dict[str, list[Correspondence]]:
        """Its correspondences with each other language that has any, the commonest first.

        :param others: Only with these.
        """
        wanted = [x != language and (others is None or x in others) for x in self.languages]
        own = np.array([x == language for x in self.languages], bool)[self._language_of]
        size = len(self._phones)
        cells = np.flatnonzero(own[self._cells])
        sites = self._site_of[cells]
        sizes = np.diff(self._starts)[sites]
        a, b = np.repeat(self._cells[cells], sizes), self._cells[ranges(self._starts[sites], sizes)]
        counted = np.array(wanted, bool)[self._language_of[b]]
        counted &= ~(self._is_loss[a] & self._is_loss[b])
        keys, counts = np.unique((a * size + b)[counted], return_counts=True)
        a, b = np.divmod(keys, max(size, 1))
        partners = self._language_of[b]
        a_with_other = np.unique(a * size + partners, return_inverse=True)[1]
        totals = np.bincount(a_with_other, counts)[a_with_other] + np.bincount(b, counts)[b]
        strengths = 2 * counts / totals
        order = np.lexsort((-strengths, -counts, partners))
        by_language = defaultdict(list)
        for x, y, count, strength in zip(
            *(v[order].tolist() for v in (a, b, counts, strengths)), strict=True
        ):
            other, sound = self._phones[y]
            by_language[other].append(Correspondence(self._phones[x][1], sound, count, strength))
        return dict(by_language)

    def examples(
        self, language_a: str, language_b: str, most: int | None = None
    ) -> dict[tuple[str, str], list[Example]]:
        """For each correspondence, one for each of its sites; or for the first few."""
        examples: dict[tuple[str, str], list[Example]] = defaultdict(list)
        sounds_a, sounds_b = self._by_language[language_a], self._by_language[language_b]
        for number in sorted(sounds_a.keys() & sounds_b.keys()):
            column, site = self._sites[number]
            for x, y in product(sounds_a[number], sounds_b[number]):
                if (x, y) != (LOSS, LOSS) and len(examples[x, y]) != most:
                    examples[x, y].append(Example(site[language_a, x], site[language_b, y], column))
        return dict(examples)

    @cached_property
    def _by_language(self) -> dict[str, dict[int, list[str]]]:
        """The sounds that each language has in each site."""
        sounds: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
        for number, (_, site) in enumerate(self._sites):
            for language, sound in site:
                sounds[language][number].append(sound)
        return sounds
