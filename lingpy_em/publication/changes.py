"""The changes of each branch in their order, and each subgroup with its evidence."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from lingpy_em.history.clades import Clade
from lingpy_em.history.findings import Case, Derivation, Innovation, SoundChange
from lingpy_em.history.innovations import NEW_WORD, STRONG
from lingpy_em.history.subgrouping import ROOTED
from lingpy_em.phonetics.form import Form
from lingpy_em.publication.document import (
    Element,
    Heading,
    Paragraph,
    RichText,
    Styled,
    in_words,
    joined,
)
from lingpy_em.publication.study import Study, chance, marked, spelt
from lingpy_em.support.errors import counted, some

#: So many are quoted. The folder of a reconstruction has more.
EXAMPLES, EXCEPTIONS = 3, 6


def changes(study: Study) -> Iterator[Element]:
    yield Paragraph([
        "The changes of a branch apply in the order of their numbers, after those of the branches "
        "above it. An order is claimed as a fact only where a word is quoted for it. In a "
        "condition, _ is the place of the sound, # the edge of a word or morpheme, C a consonant "
        "and V a vowel; [any] is any sound, and … leads to the next vowel or tone. The probability "
        "(prob.) is the program’s estimate that the change took place on this branch. Where other "
        "changes have affected a quoted word, its forms just before and after this change are "
        "given too. † marks a form that the other order would give."
    ])  # fmt: skip
    words, by_branch = defaultdict(list), defaultdict(list)
    for word in study.derivations:
        words[word.protoform.set_id].append(word)
    for change in study.changes:
        by_branch[change.clade].append(change)
    for clade in (x for x in study.tree if x.name in by_branch):
        yield Heading(2, clade.name)
        if clade.languages != {clade.name}:
            yield Paragraph([_members(clade)])
        for change in by_branch[clade.name]:
            yield from _change(study, change, {x.name for x in clade}, words)
    if unchanged := [x.name for x in study.tree if x.name not in by_branch][1:]:
        yield Paragraph([f"No change was found on these branches: {in_words(unchanged)}."])


def _members(clade: Clade) -> str:
    return f"Languages: {in_words(sorted(clade.languages))}."


def _change(
    study: Study, change: SoundChange, below: set[str], words: dict[str, list[Derivation]]
) -> Iterator[Element]:
    def quoted(cases: Sequence[Case], is_regular: bool) -> list[RichText]:
        """Quote a recorded word of each set. The linguist's and the plainest sets go first."""
        ranked = []
        for case in cases:
            form = case.protoform
            for word in words[form.set_id]:
                language = word.member.word.language
                if language in below and any(x.change == change.number for x in word.forms):
                    stages = _stages(case, word, is_regular)
                    fits = bool(word.astray) == is_regular, language != case.node
                    trust = not form.given, len(stages), -round(form.probability or 0, 1)
                    brevity = len(form.segments), len(form.concepts[0]), form.concepts, language
                    ranked.append(((fits, trust, brevity), word, stages))
        # One etymon has several sets if it has several meanings.
        best: dict[Form, RichText] = {}
        for _, word, stages in sorted(ranked, key=lambda x: x[0]):
            best.setdefault(word.protoform.segments, _word(study, word, change, stages))
        return list(best.values())

    facts = [change.kind, counted(len(change.examples), "example")]
    facts += [counted(len(change.exceptions), "exception")] * bool(change.exceptions)
    head = Styled(change.text, "bold") if change.given else marked(change.text, False)
    about = ", ".join(facts + chance(change.probability))
    yield Paragraph([f"{change.number}. ", head, f" ({about})"], "entry")
    if examples := quoted(change.examples, True)[:EXAMPLES]:
        yield Paragraph(["Examples: ", *joined(examples, "; "), "."], "detail")
    if exceptions := quoted(change.exceptions, False)[:EXCEPTIONS]:
        more = f"; and {n} more" if (n := len(change.exceptions) - len(exceptions)) else ""
        yield Paragraph(["Exceptions: ", *joined(exceptions, "; "), f"{more}."], "detail")
    for later, form, start, end, otherwise in change.precedes:
        # Even the linguist's form may have changed on the way to this branch.
        first = form.text if start == form.segments else f"?*{spelt(start)}"
        last = (
            study.quoted(end, change.clade)
            if change.languages == [change.clade]
            else f"?*{spelt(end)}"
        )
        proof = f"Before change {later}: {first} ‘{form.concepts[0]}’ > "
        yield Paragraph([proof, last, f", not †{spelt(otherwise)}."], "detail")


def _stages(case: Case, word: Derivation, is_regular: bool) -> list[str]:
    """Give the forms between, without which *kim > kim could stand as an example of *q > k."""
    forms = case.protoform.segments, case.before, case.after, word.forms[-1].segments
    first, before, after, last = (re.sub("[ˈˌ]", "", spelt(x)) for x in forms)
    return [before] * (before != first) + [after] * (is_regular and after != last)


def _word(study: Study, word: Derivation, change: SoundChange, stages: list[str]) -> RichText:
    form, own = word.protoform, word.member.word
    language = "" if own.language == change.clade else f"{own.language} "
    gloss = "" if own.concept == form.concepts[0] else f" ‘{own.concept}’"
    reflex = study.quoted(word.member.form, own.language)
    way = "".join(f"?*{x} > " for x in stages)
    return [f"{form.text} ‘{form.concepts[0]}’ > {way}{language}", reflex, gloss]


def subgroups(study: Study) -> Iterator[Element]:
    if not (study.subgroups or study.tests):
        yield Paragraph(["The tree has no subgroups."])
        return
    yield Paragraph([
        "The evidence for a subgroup is what its languages have changed together: sounds, and "
        "words that have replaced older ones. Where an innovation is weak evidence, the reason is "
        f"given; ‘uncertain’ means a probability below {STRONG}. A sure set is one whose words are "
        "not in doubt, and which is attested outside the subgroup or reconstructed by us. A new "
        "word has the form that it had in the subgroup. Support is the share of resampled lists "
        "whose tree has the subgroup."
    ])  # fmt: skip
    for clade in study.subgroups:
        own = [x for x in study.innovations if x.clade == clade.name]
        whose = "We assume" if study.is_assumed(clade) else "The program proposes"
        facts = [_members(clade), f"{whose} this subgroup."]
        facts += [] if clade.support is None else [f"Its support is {clade.support}%."]
        if clade.rooted < ROOTED:
            facts.append("No innovation is claimed, since the root may lie within it.")
        elif not own:
            facts.append("No shared innovation was found.")
        yield Heading(2, clade.name)
        yield Paragraph([" ".join(facts)])
        yield from (_innovation(study, x) for x in own if x.kind != NEW_WORD)
        words = defaultdict(list)
        for word in (x for x in own if x.kind == NEW_WORD):
            words[_strength(word)].append(word.text)
        for strength, texts in words.items():
            yield Paragraph([f"New words ({strength}): {'; '.join(texts)}."], "entry")
    for test in study.tests:
        yield Heading(2, f"Test of the group {in_words(test.languages)}")
        yield Paragraph([
            f"This group is {'' if test.is_in_tree else 'not '}in the tree. Innovations for it: "
            f"{len(test.favouring)}. Against it: {len(test.against)}."
        ])  # fmt: skip
        yield from (_innovation(study, x, "For: ") for x in test.favouring)
        yield from (_innovation(study, x, f"Against, in {x.clade}: ") for x in test.against)


def _strength(innovation: Innovation) -> str:
    return f"weak: {', '.join(innovation.weakness)}" if innovation.weakness else "strong"


def _innovation(study: Study, innovation: Innovation, lead: str = "") -> Paragraph:
    facts = [innovation.kind]
    if innovation.kind != NEW_WORD:
        facts = [f"{innovation.kind} in {counted(len(innovation.examples), 'sure set')}"]
    facts.append(_strength(innovation))
    facts += [f"also in {some(innovation.also_in, 5)}"] * bool(innovation.also_in)
    return Paragraph([f"{lead}{study.text_of(innovation)} ({'; '.join(facts)})"], "entry")
