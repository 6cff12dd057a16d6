"""The changes of each branch in their order, and each subgroup with its evidence."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lingpy_em.history.clades import Clade
from lingpy_em.history.findings import Case, Derivation, DerivedForm, Innovation, SoundChange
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
_ABOVE, _IRREGULAR = "earlier changes", "irregular"


def changes(study: Study) -> Iterator[Element]:
    yield Paragraph([
        "The changes of a branch apply in the order of their numbers, after those of the branches "
        "above it. An order is claimed as a fact only where a word is quoted for it. In a "
        "condition, _ is the place of the sound, # the edge of a word or morpheme, C a consonant "
        "and V a vowel; [any] is any sound, and … leads to the next vowel or tone. The probability "
        "(prob.) is the program’s estimate that the change took place on this branch. Where other "
        "changes have affected a quoted word, its forms just before and after this change are "
        "given too, and the numbers of those changes follow the form that they give. A step that "
        "no change explains is called irregular. ‘Earlier changes’ are those before the oldest "
        "stage at which the word is attested. † marks a form that the other order would give."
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
                    stages = _stages(word, change.number, is_regular)
                    fits = bool(word.astray) == is_regular, language != case.node
                    others = sum(len(x.causes) for x in stages)
                    trust = not form.given, others, -round(form.probability or 0, 1)
                    brevity = len(form.segments), len(form.concepts[0]), form.concepts, language
                    ranked.append(((fits, trust, brevity), word, stages))
        if is_regular:  # a word with an irregular step is quoted only for want of others
            ranked = [x for x in ranked if not x[1].astray] or ranked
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


class _Stage(NamedTuple):
    form: Form
    #: What leads to it: the numbers of other changes, or `_IRREGULAR`. The quoted change has none.
    causes: list[str]


def _stages(word: Derivation, number: int, is_regular: bool) -> list[_Stage]:
    """Give the forms after the proto-form. Else *kim > kim could be an example of *q > k."""
    forms = word.forms
    at = next(n for n, x in enumerate(forms) if x.change == number)

    def by_others(steps: Sequence[DerivedForm]) -> list[str]:
        return list(dict.fromkeys(str(x.change or _IRREGULAR) for x in steps))

    above = [_ABOVE] * (_plain(forms[0].segments) != _plain(word.protoform.segments))
    before = _Stage(forms[at - 1].segments, above + by_others(forms[1:at]))
    stages = [before] * (_plain(before.form) != _plain(word.protoform.segments))
    if is_regular and _plain(forms[at].segments) != _plain(forms[-1].segments):
        later = _Stage(forms[-1].segments, by_others(forms[at + 1 :]))
        return [*stages, _Stage(forms[at].segments, []), later]
    return [*stages, _Stage(forms[-1].segments, [])]


def _plain(form: Form) -> str:
    return re.sub("[ˈˌ]", "", spelt(form))


def _word(study: Study, word: Derivation, change: SoundChange, stages: list[_Stage]) -> RichText:
    def causes(stage: _Stage) -> str:
        text = re.sub(r"\d", "no.\xa0\\g<0>", ", ".join(stage.causes), count=1)
        return text and f" ({text})"

    form, own = word.protoform, word.member.word
    language = "" if own.language == change.clade else f"{own.language} "
    gloss = "" if own.concept == form.concepts[0] else f" ‘{own.concept}’"
    reflex = study.quoted(word.member.form, own.language)
    way = "".join(f"?*{_plain(x.form)}{causes(x)} > " for x in stages[:-1])
    start = f"{form.text} ‘{form.concepts[0]}’ > {way}{language}"
    return [start, reflex, gloss + causes(stages[-1])]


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
