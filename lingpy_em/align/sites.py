"""The sites of all cognate sets that several languages share, as arrays.

A *site* is a column of an aligned set, and a *cell* is one language's part of a site. Languages and
sets are in an order that follows from their words, so no name and no row's place has any bearing.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from lingpy_em.align.correspondences import LOSS, counted_as, counted_rows
from lingpy_em.align.scores import BOUNDARY, TONE, VOWEL, kind_of, sound_of
from lingpy_em.data.analysis import Analysis, Member, SetId
from lingpy_em.data.content_order import content_order
from lingpy_em.data.gapped import gapless
from lingpy_em.numeric.arrays import Indices, starts_of
from lingpy_em.phonetics.form import BRACKETS, Form, composed, spoken
from lingpy_em.phonetics.sounds import GAP

#: The numbers of the first two symbols: a loss, and a boundary of morphemes.
LOST, JOINT = 0, 1
#: The kind of a loss, beside those of `align.scores`.
NO_KIND = -1


class AlignedSet(NamedTuple):
    set_id: SetId
    #: By the language's number, in order: the word that stands for it, and that word's row.
    members: dict[int, Member]
    rows: dict[int, Form]
    #: For each of these rows, where the word lacks a whole morpheme, and so is no evidence.
    absent: dict[int, tuple[bool, ...]]
    #: The rows with all columns of the alignment; and those that the linguist has put in brackets.
    uncut: list[Form]
    hidden: frozenset[int]
    #: For each site, its column among those.
    columns: list[int]

    @property
    def width(self) -> int:
        return len(next(iter(self.rows.values())))

    def word_with(self, site: int) -> tuple[Member, int]:
        """One that fills this site of the set, and the place of that segment among its own."""
        member = next(self.members[n] for n, row in self.rows.items() if row[site] != GAP)
        return member, len(gapless((member.membership.alignment or ())[: self.columns[site]]))


@cache
def symbol_of(segment: str) -> str:
    """What a cell of a row counts as."""
    return LOSS if segment == GAP else counted_as(segment) or "+"


class Sites:
    def __init__(self, languages: Sequence[str], sets: Sequence[AlignedSet]) -> None:
        self.languages, self.sets = list(languages), list(sets)
        widths, sizes = ([f(x) for x in sets] for f in (lambda x: x.width, lambda x: len(x.rows)))
        #: Where the sites of each set start, and the cells of each site.
        self.set_starts = starts_of(widths)
        self.cell_starts = starts_of(np.repeat(np.array(sizes, np.int64), widths))
        #: For each site.
        self.set_of = np.repeat(np.arange(len(sets)), widths)
        segments = [x for one in sets for x in _by_column(one.rows)]
        counted = {segment: symbol_of(segment) for segment in set(segments)}
        self.symbols = [LOSS, "+", *sorted(set(counted.values()) - {LOSS, "+"})]
        numbers = {symbol: n for n, symbol in enumerate(self.symbols)}
        #: These four are for each cell.
        self.symbol = np.array([numbers[counted[x]] for x in segments], np.int64)
        self.site = np.repeat(np.arange(len(self)), np.diff(self.cell_starts))
        self.language = np.array([n for x in sets for n in list(x.rows) * x.width], np.int64)
        self.absent = np.array([x for one in sets for x in _by_column(one.absent)], bool)

    @classmethod
    def of(cls, analysis: Analysis) -> "Sites":
        """:param analysis: With alignments. Loans and predictions are in no site."""
        reflexes = analysis.exported().reflexes()
        words = {m.word for members in reflexes.values() for m in members}
        languages = content_order(list(words)).languages
        numbers = {name: number for number, name in enumerate(languages)}
        every = (_aligned_set(key, members, numbers) for key, members in reflexes.items())
        sets = sorted(filter(None, every), key=lambda x: (list(x.rows.items()), str(x.set_id)))
        return cls(languages, sets)

    def __len__(self) -> int:
        return len(self.set_of)

    def of_set(self, number: int) -> range:
        return range(self.set_starts[number], self.set_starts[number + 1])

    def summed(self, values: np.ndarray) -> np.ndarray:
        """From a value or a row for each cell to their sum for each site."""
        return np.add.reduceat(values, self.cell_starts[:-1])

    @cached_property
    def kinds(self) -> Indices:
        """For each symbol. Any that is neither a vowel, a tone nor a boundary counts as 0."""
        kinds = np.array([kind_of(sound_of(symbol)) for symbol in self.symbols[JOINT:]])
        return np.append(NO_KIND, np.where(np.isin(kinds, (VOWEL, TONE, BOUNDARY)), kinds, 0))

    @cached_property
    def commonest(self) -> Indices:
        """For each site, the symbol that most of its cells have, other than a loss."""
        size, sounding = len(self.symbols), self.symbol != LOST
        keys, counts = np.unique((self.site * size + self.symbol)[sounding], return_counts=True)
        site, symbol = np.divmod(keys, size)
        order = np.lexsort((-np.bincount(self.symbol)[symbol], -counts, site))
        return symbol[order[np.unique(site[order], return_index=True)[1]]]

    @cached_property
    def is_affix(self) -> np.ndarray:
        """Whether only one word fills the site, with a marked morpheme or a run at its edge."""
        filled, present = (self.summed(x.astype(int)) for x in (self.symbol != LOST, ~self.absent))
        return (present < 2) | self.at_edge(filled == 1, 2)

    def at_edge(self, marked: np.ndarray, length: int) -> np.ndarray:
        """Those marked sites that are in a run of this length or more at either end of a set."""
        others, in_run = starts_of(~marked), np.zeros(len(self), bool)
        first, stop = self.set_starts[self.set_of], self.set_starts[self.set_of + 1]
        here = np.arange(len(self))
        for run in others[here + 1] == others[first], others[here] == others[stop]:
            in_run |= run & (np.bincount(self.set_of, run)[self.set_of] >= length)
        return in_run


def _by_column(rows: dict) -> Iterator:
    return chain.from_iterable(zip(*rows.values(), strict=True))


def _aligned_set(
    set_id: SetId, members: list[Member], numbers: dict[str, int]
) -> AlignedSet | None:
    alignments = {member: row for member in members if (row := member.membership.alignment)}
    if len({member.word.language for member in alignments}) < 2:
        return None
    hidden = bracketed(list(alignments.values()))
    uncut = {member: tuple(map(as_cell, row)) for member, row in alignments.items()}
    symbols = {
        member: [(j, symbol_of(x)) for j, x in enumerate(row) if j not in hidden]
        for member, row in uncut.items()
    }
    symbols = {m: own for m, own in symbols.items() if any(x not in (LOSS, "+") for _, x in own)}
    chosen = {numbers[m.word.language]: m for m in _most_typical_last(symbols)}
    if len(chosen := dict(sorted(chosen.items()))) < 2:
        return None
    rows = [uncut[member] for member in chosen.values()]
    kept = [j for j, x in enumerate(zip(*rows, strict=True)) if j not in hidden and set(x) != {GAP}]
    counted = counted_rows([alignments[member] for member in chosen.values()])
    cut = {n: tuple(row[j] for j in kept) for n, row in zip(chosen, rows, strict=True)}
    absent = {
        n: tuple(row[j] == GAP and not sounds[j] for j in kept)
        for n, row, sounds in zip(chosen, rows, counted, strict=True)
    }
    return AlignedSet(set_id, chosen, cut, absent, rows, hidden, kept)


def _most_typical_last(cells: dict[Member, list[tuple[int, str]]]) -> list[Member]:
    """Of synonyms, the one that agrees most with the other languages stands for its own."""
    if len({member.word.language for member in cells}) == len(cells):
        return list(cells)
    having = defaultdict(set)
    for member, own in cells.items():
        for cell in own:
            having[cell].add(member.word.language)
    return sorted(cells, key=lambda member: -sum(len(having[x]) for x in cells[member]))[::-1]


def bracketed(rows: Sequence[Form]) -> frozenset[int]:
    """The columns from each opening bracket to its closing one."""
    hidden, depth = set(), 0
    for j, column in enumerate(zip(*rows, strict=True)):
        depth += BRACKETS[0] in column
        hidden |= {j} if depth else set()
        depth = max(depth - (BRACKETS[1] in column), 0)
    return frozenset(hidden)


@cache
def as_cell(segment: str) -> str:
    """As it is spoken, but without stress; a gap for a symbol that is not read."""
    if sound_of(segment) == "+" and segment != GAP:
        return "+"
    if counted_as(segment) in ("", LOSS):
        return GAP
    return composed(spoken([segment]))[0].replace("ˈ", "").replace("ˌ", "")
