"""From the senses of a dictionary to a sheet. LIFT and Toolbox both have them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from lingpy_em.data.table import clean
from lingpy_em.formats.columns import headers
from lingpy_em.formats.tables.rows import Sheet
from lingpy_em.support.errors import InputError, some

#: Other lists are mostly in English, so an English gloss counts as so many of another language.
_ENGLISH = 2


#: By their language, which is "en" for English.
Texts = Mapping[str, Sequence[str]]


class Sense(NamedTuple):
    line: int
    spelling: str
    #: The first is the one that is compared.
    pronunciations: Sequence[str]
    glosses: Texts
    definitions: Texts
    part_of_speech: str
    #: By the header that each gets.
    others: Mapping[str, str]

    def meanings(self, language: str) -> list[str]:
        """A semicolon parts two glosses. A definition stands in where there is none."""
        parts = (x.strip() for text in self.glosses.get(language, ()) for x in text.split(";"))
        found = list(dict.fromkeys(filter(None, parts)))
        return found or list(self.definitions.get(language, ()))[:1]

    def unused_definitions(self) -> list[str]:
        return [
            x for key, own in self.definitions.items() for x in own if x not in self.meanings(key)
        ]


def sheet_of(path: Path, senses: Sequence[Sense], unread: Counter[str]) -> Sheet:
    """:param unread: How often the file has each field that is not in the senses."""
    uses = Counter(x for sense in senses for x in {*sense.glosses, *sense.definitions})
    if not uses:
        raise InputError(f"{path}: no entry has a gloss or a definition")
    main, *others = sorted(uses, key=lambda x: (-uses[x] * (_ENGLISH if x == "en" else 1), x))
    pairs = [(sense, gloss) for sense in senses for gloss in sense.meanings(main) or [""]]
    senses, columns = [sense for sense, _ in pairs], {headers.CONCEPT[0]: [x for _, x in pairs]}
    if any(sense.pronunciations for sense in senses):
        columns[headers.IPA[0]] = ["".join(sense.pronunciations[:1]) for sense in senses]
        columns[headers.ORTHOGRAPHY[0]] = [sense.spelling for sense in senses]
        columns["OTHER_PRONUNCIATIONS"] = ["; ".join(x.pronunciations[1:]) for x in senses]
    else:
        columns[headers.FORM[0]] = [sense.spelling for sense in senses]
    columns |= {f"GLOSS_{x}": ["; ".join(sense.meanings(x)) for sense in senses] for x in others}
    columns["DEFINITION"] = ["; ".join(sense.unused_definitions()) for sense in senses]
    columns[headers.PART_OF_SPEECH[0]] = [sense.part_of_speech for sense in senses]
    for name in dict.fromkeys(name for sense in senses for name in sense.others):
        columns[name] = [sense.others.get(name, "") for sense in senses]
    columns = {name: list(map(clean, cells)) for name, cells in columns.items() if any(cells)}
    rows = ((sense.line, cells) for sense, *cells in zip(senses, *columns.values(), strict=True))
    fields = some([f"{name} ({n:,})" for name, n in unread.most_common()])
    notes = [f"Fields of the dictionary that were not read: {fields}"] if unread else []
    return Sheet(str(path), [(1, list(columns)), *rows], 1, notes=notes)
