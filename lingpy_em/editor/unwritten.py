"""What the linguist has said, but an output does not store: the history, and the answers.

It is taken from the present state, and not from the decisions as they were made. A word that one of
those has named may since have been mended, or have left its set.
"""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from lingpy_em.api.project import Project
from lingpy_em.data.analysis import Origin, Place, SetId
from lingpy_em.data.decision import Decision
from lingpy_em.data.word_names import morpheme_number, name_of
from lingpy_em.data.worksheet import Worksheet
from lingpy_em.formats.exports.decision_table import same_words
from lingpy_em.support.errors import InputError


def on_tree(sheet: Worksheet) -> list[Decision]:
    """List the laws, the clades, the root and the proto-sounds."""
    sounds = (
        Decision("proto-sound", "", [" ".join(x) for x in sorted(reflexes)], sound)
        for reflexes, sound in sheet.protosounds.items()
    )
    return [*sheet.on_tree.values(), *sounds]


def on_history(sheet: Worksheet) -> list[Decision]:
    forms = sorted(sheet.protoforms.items())
    return [*on_tree(sheet), *(_protoform(sheet, place, text) for place, text in forms)]


def _protoform(sheet: Worksheet, place: Place, text: str) -> Decision:
    word = sheet.words[place[0]]
    name = name_of(word, word.concept, morpheme_number(sheet.spans(place[0]), place[1]))
    return Decision("proto-form", word.concept, [name], text)


def carried_over(old: Worksheet, new: Worksheet) -> tuple[dict[str, Any], list[str]]:
    """Give all of it for a later state of the list, as JSON keeps it; and what does not fit."""
    rows = same_words(old.words, new.words)

    def found(place: Place) -> Place | None:
        if (row := rows.get(place[0])) is None:
            return None
        pairs = zip(old.spans(place[0]), new.spans(row), strict=False)
        start = next((after[0] for before, after in pairs if before[0] == place[1]), -1)
        return (row, start) if new.at((row, start)) else None

    def set_of(sheet: Worksheet, place: Place) -> SetId:
        return ((m := sheet.at(place)) and m.set_id) or ""

    forms, problems = dict[SetId, Decision](), []
    for place, text in sorted(old.protoforms.items()):
        # It stays with most of the words of its set.
        members = list(filter(None, map(found, [place, *old.members(set_of(old, place))])))
        uses = Counter(set_of(new, x) for x in dict.fromkeys(members))
        heir = max(members, key=lambda x: uses[set_of(new, x)], default=None)
        if not heir or forms.setdefault(set_of(new, heir), _protoform(new, heir, text)).to != text:
            problems.append(f"*{text} ‘{old.words[place[0]].concept}’ has no set of its own now")
    answers = [
        (*sorted((a, b)), is_cognate)
        for (one, other), is_cognate in old.answers.items()
        if (a := found(one)) and (b := found(other))
        if is_cognate == (set_of(new, a) == set_of(new, b))
    ]
    asked = [x for x in map(found, old.only_asked) if x and any(x in y[:2] for y in answers)]
    history = [x.cells for x in (*on_tree(old), *forms.values())]
    return {"history": history, "answers": answers, "only_asked": asked}, problems


def restore(project: Project, carried: Mapping[str, Any]) -> list[str]:
    """Give a project what `carried_over` has given, and tell what does not fit."""
    sheet, problems = project.open_sheet, []
    for one, other, is_cognate in carried["answers"]:
        sheet.put(sheet.answers, (tuple(one), tuple(other)), is_cognate)
    for row, start in carried["only_asked"]:
        if (m := sheet.at((row, start))) and m.origin in (Origin.CHECKED, Origin.CHANGED):
            sheet.put(sheet.only_asked, (row, start), True)
    for decision in (Decision(*cells) for cells in carried["history"]):
        try:
            project.apply(decision)
        except InputError as error:
            problems.append(f"{decision}: {error}")
    return problems
