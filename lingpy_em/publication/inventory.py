"""The sounds of the proto-forms, as charts by place and manner."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator

from lingpy_em.align.scores import BOUNDARY, TONE, VOWEL, kind_of, sound_of
from lingpy_em.align.sites import symbol_of
from lingpy_em.phonetics.chart import BACKNESSES, HEIGHTS, MANNERS, PLACES, ChartCell, cell_of
from lingpy_em.phonetics.sounds import has_index
from lingpy_em.publication.document import Element, Paragraph, Tabular
from lingpy_em.publication.study import Study, marked

#: A guessed sound in fewer proto-forms is only listed.
FEWEST = 3


class ProtoSounds:
    """A sound is the linguist's if one of their forms has it, or if they gave it to a pattern."""

    def __init__(self, study: Study) -> None:
        #: For each sound, the number of proto-forms that have it.
        self.counts = Counter[str]()
        self.given = {x for one in study.family.patterns if one.given for x in one.proto.split()}
        for form in study.family.protoforms:
            own = {x if has_index(x) else symbol_of(x) for x in form.segments}
            self.counts.update(x for x in own if kind_of(sound_of(x)) != BOUNDARY)
            self.given |= own if form.given else set()
        self.main = [
            x
            for x in sorted(self.counts, key=_order)
            if self.counts[x] >= FEWEST or x in self.given
        ]

    def text(self, sound: str) -> str:
        return marked(f"*{legible(sound)}", sound in self.given)


def legible(sound: str) -> str:
    """A raised tone that stands alone would be too small."""
    return unicodedata.normalize("NFKC", sound) if kind_of(sound_of(sound)) == TONE else sound


def _cell(sound: str) -> ChartCell | None:
    """A number, as in *h₂ or *t1, says that the letter is only a label."""
    return None if re.search("[0-9₀-₉]", sound) else cell_of(sound_of(sound))


def _order(sound: str) -> tuple:
    cell = _cell(sound)
    return kind_of(sound_of(sound)) == TONE, not cell, cell.rank if cell else 0, len(sound), sound


def inventory(study: Study) -> Iterator[Element]:
    sounds, cells, others = ProtoSounds(study), defaultdict(list), defaultdict(list)
    for sound in sounds.main:
        if cell := _cell(sound):
            cells[cell[:2]].append(sounds.text(sound))
        else:
            kinds = {TONE: "Tones", VOWEL: "Diphthongs and other vowels"}
            others[kinds.get(kind_of(sound_of(sound)), "Other sounds")].append(sounds.text(sound))
    others["Only in one or two guessed forms"] = [
        sounds.text(x) for x in sorted(sounds.counts.keys() - set(sounds.main), key=_order)
    ]
    size = len(study.family.protoforms)
    yield Paragraph([f"These are the sounds of the {size:,} proto-forms of {study.name}."])
    for what, rows, columns in ("Consonants", MANNERS, PLACES), ("Vowels", HEIGHTS, BACKNESSES):
        used = [column for column in columns if any((row, column) in cells for row in rows)]
        table = [[row, *(" ".join(cells.get((row, x), ())) for x in used)] for row in rows]
        if used:
            yield Tabular(f"{what} of {study.name}", ["", *used], [x for x in table if any(x[1:])])
    for what, texts in others.items():
        if texts:
            yield Paragraph([f"{what}: {', '.join(texts)}."])
