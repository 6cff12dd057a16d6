"""The comparative dictionary: an entry for each proto-form, in the order of the meanings."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, groupby, pairwise

from lingpy_em.data.analysis import DOUBTFUL_GUESS, Member, id_order
from lingpy_em.data.word import places_in
from lingpy_em.history.clades import Clade
from lingpy_em.history.findings import Derivation, Protoform
from lingpy_em.phonetics.form import spoken
from lingpy_em.publication.document import Element, Paragraph, RichText, Styled, in_words, joined
from lingpy_em.publication.study import Study, chance, is_guess, spelt

#: A subgroup's label, and its languages.
_Group = tuple[str, list[str]]


def etymologies(study: Study) -> Iterator[Element]:
    groups, words = _groups(study), defaultdict(list)
    for word in study.derivations:
        words[word.protoform.set_id].append(word)
    yield Paragraph([
        f"The entries are in the order of their meanings, and in the sounds of {study.name}. "
        "Our own proto-forms are in bold. A guess has its probability (prob.), and other forms "
        "that it may have had. In an unchecked set, the program has judged the cognates. (?) "
        "follows a word whose place in its set is doubtful, or which the program has added to our "
        "set. A reflex has a gloss where its meaning differs, and parentheses round any part that "
        "is not in the set. Where the sound changes do not give a form, the one that they give "
        "follows with †. This is the program’s result: the word may be irregular, or a change may "
        "be missing or wrong. Marked loans are left out."
    ])  # fmt: skip
    key: list[RichText] = [[Styled(x, "bold"), f" ({in_words(own)})"] for x, own in groups if x]
    if key:
        yield Paragraph(["Semicolons separate the subgroups: ", *joined(key, "; "), "."])
    forms = study.family.protoforms
    for form in sorted(forms, key=lambda x: (_headword(x.concepts[0]), id_order(x.set_id))):
        yield from _entry(study, form, groups, words[form.set_id])


def _headword(gloss: str) -> str:
    """A reader looks for ‘a knife’ under k, and for ‘(finger)nail’ under f."""
    return re.sub(r"^\W*((an?|the|to) (?=\w))?", "", gloss.casefold())


def _groups(study: Study) -> list[_Group]:
    """Cut the tree into a few subgroups. One that the linguist has not named gets a number."""
    size, numbers = len(study.languages), count(1)
    most = max(1, size / (2 if size <= 12 else 3))

    def cut(clade: Clade) -> list[_Group]:
        named = [x for x in clade if x.children and x.name in study.named and x is not study.tree]
        if named != [clade] and (named or len(clade.languages) > most):
            return [x for child in clade.children for x in cut(child)]
        own = [x.name for x in clade if not x.children]
        return [(clade.name if named else f"[{next(numbers)}]" if own[1:] else "", own)]

    return cut(study.tree)


def _entry(
    study: Study, form: Protoform, groups: list[_Group], words: Sequence[Derivation]
) -> Iterator[Paragraph]:
    is_unchecked = all(map(is_guess, form.reflexes))
    facts = [f"set {form.set_id}" + ", unchecked" * is_unchecked, *chance(form.probability)]
    facts += [f"or {', '.join(x[0] for x in form.alternatives)}"] * bool(form.alternatives)
    if form.node != study.tree.name and not form.given:
        there = f", as ?*{spelt(form.at_node)}" * (form.at_node != form.segments)
        facts.append(f"only in {form.node}{there}")
    head = Styled(form.text, "bold") if form.given else form.text
    yield Paragraph([head, f" ‘{form.concepts[0]}’ ({'; '.join(facts)})"], "entry")

    expected, inner = {}, {}
    for word in words:
        for due, found in (x for x in pairwise(word.forms) if x[1].change is None):
            if found.clade == word.member.word.language:
                expected[word.member] = spelt(due.segments)
            else:
                inner[found.clade] = f"?*{spelt(found.segments)} (†{spelt(due.segments)})"
    by_language = defaultdict(list)
    for member in form.reflexes:
        text = _reflex(study, member, form.concepts[0], expected.get(member), is_unchecked)
        by_language[member.word.language].append(text)
    ancestors = sorted(by_language.keys() - study.tree.languages)  # the list has their words
    lines = []
    for label, languages in ("", ancestors), *groups:
        own = [[f"{x} ", *joined(by_language[x], " ~ ")] for x in languages if x in by_language]
        if own:
            lines.append([Styled(f"{label}\xa0", "bold")] * bool(label) + joined(own, ", "))
    yield Paragraph([*joined(lines, "; "), "."], "detail")
    if slips := [f"{x} {text}" for x, text in inner.items() if x not in ancestors]:
        yield Paragraph([f"Not derived by the changes: {'; '.join(slips)}."], "detail")
    for language, note in study.notes.get(form.set_id, ()):
        yield Paragraph([f"Note on {language}: {note}"], "detail")


def _reflex(
    study: Study, member: Member, meaning: str, expected: str | None, is_unchecked: bool
) -> RichText:
    (word, place), inside, form = member, places_in(member.membership.span), list[str]()
    for is_inside, run in groupby(range(len(word.segments)), inside.__contains__):
        part = spoken(word.segments[n] for n in run)
        form += part if is_inside or not part else ("(", *part, ")")
    text = [study.quoted(tuple(form), word.language)]
    if word.concept != meaning:
        text.append(f" ‘{word.concept}’")
    if expected:
        text.append(f" (†{expected})")
    is_unsure = not is_unchecked or (place.confidence or 1) < DOUBTFUL_GUESS
    return text + ["\xa0(?)"] * (place.doubtful or (is_guess(member) and is_unsure))
