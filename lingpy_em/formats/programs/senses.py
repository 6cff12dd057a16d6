"""From the senses of a dictionary to a sheet. LIFT and Toolbox both have them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from lingpy_em.data.table import clean
from lingpy_em.formats.columns import headers
from lingpy_em.formats.tables.rows import Sheet
from lingpy_em.support.errors import InputError, some

#: More words with one gloss are no synonyms, but kinds of one thing.
_MOST_SYNONYMS = 20


class Sense(NamedTuple):
    line: int
    spelling: str
    ipa: str
    #: By their language, which is "en" for English.
    glosses: Mapping[str, str]
    part_of_speech: str
    #: By the header that each gets.
    others: Mapping[str, str]


def sheet_of(path: Path, senses: Sequence[Sense], unread: Counter[str]) -> Sheet:
    """:param unread: How often the file has each field that is not in the senses."""
    uses = Counter(language for sense in senses for language in sense.glosses)
    if not uses:
        raise InputError(f"{path}: no entry has a gloss or a definition")
    # Other lists are mostly in English, so it is taken unless it is much rarer than another.
    main, *others = sorted(uses, key=lambda x: (-uses[x] * (2 if x == "en" else 1), x))
    columns = {headers.CONCEPT[0]: _concepts(senses, main)}
    if any(sense.ipa for sense in senses):
        columns[headers.IPA[0]] = [sense.ipa for sense in senses]
        columns[headers.ORTHOGRAPHY[0]] = [sense.spelling for sense in senses]
    else:
        columns[headers.FORM[0]] = [sense.spelling for sense in senses]
    columns |= {f"GLOSS_{x}": [sense.glosses.get(x, "") for sense in senses] for x in others}
    columns["PART_OF_SPEECH"] = [sense.part_of_speech for sense in senses]
    for name in dict.fromkeys(name for sense in senses for name in sense.others):
        columns[name] = [sense.others.get(name, "") for sense in senses]
    columns = {name: list(map(clean, cells)) for name, cells in columns.items() if any(cells)}
    rows = ((sense.line, cells) for sense, *cells in zip(senses, *columns.values(), strict=True))
    fields = some([f"{name} ({n:,})" for name, n in unread.most_common()])
    notes = [f"Fields of the dictionary that were not read: {fields}"] if unread else []
    return Sheet(str(path), [(1, list(columns)), *rows], 1, notes=notes)


def _concepts(senses: Sequence[Sense], language: str) -> list[str]:
    """The noun "fly" and the verb "fly" are two concepts, and so is each kind of "tree sp."."""
    glosses, kinds = [x.glosses.get(language, "") for x in senses], defaultdict[str, set](set)
    for gloss, sense in zip(glosses, senses, strict=True):
        kinds[gloss] |= {sense.part_of_speech} - {""}
    uses, found = Counter(glosses), []
    for gloss, sense in zip(glosses, senses, strict=True):
        remark = sense.part_of_speech if len(kinds[gloss]) > 1 else ""
        remark = sense.spelling or sense.ipa if uses[gloss] > _MOST_SYNONYMS else remark
        found.append(f"{gloss} ({remark})" if gloss and remark else gloss)
    return found
