"""The changes of each branch in their order, and each subgroup with its evidence."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from lingpy_em.history.findings import Case, Derivation, Innovation, SoundChange
from lingpy_em.history.innovations import NEW_WORD
from lingpy_em.history.subgrouping import ROOTED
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
        "and V a vowel; … leads to the next vowel or tone. The probability (p) is the program’s "
        "estimate that the change took place on this branch. † marks a form that would be "
        "expected, but does not occur."
    ])  # fmt: skip
    words, by_branch = defaultdict(list), defaultdict(list)
    for word in study.derivations:
        words[word.protoform.set_id].append(word)
    for change in study.changes:
        by_branch[change.clade].append(change)
    for clade in (x for x in study.tree if x.name in by_branch):
        yield Heading(2, clade.name)
        for change in by_branch[clade.name]:
            yield from _change(study, change, {x.name for x in clade}, words)
    if unchanged := [x.name for x in study.tree if x.name not in by_branch][1:]:
        yield Paragraph([f"No change was found on these branches: {in_words(unchanged)}."])


def _change(
    study: Study, change: SoundChange, below: set[str], words: dict[str, list[Derivation]]
) -> Iterator[Element]:
    def quoted(cases: Sequence[Case], is_regular: bool) -> list[RichText]:
        """Quote a recorded word of each set, since the forms between are only guesses."""
        ranked = []
        for form, *_, node in cases:
            for word in words[form.set_id]:
                language = word.member.word.language
                if language in below and any(x.change == change.number for x in word.forms):
                    fits = bool(word.astray) == is_regular, language != node, not form.given
                    brevity = len(form.segments), len(form.concepts[0]), form.concepts, language
                    ranked.append(((fits, -round(form.probability or 0, 1), brevity), word))
        best: dict[str, Derivation] = {}
        for _, word in sorted(ranked, key=lambda x: x[0]):
            best.setdefault(word.protoform.set_id, word)
        return [_word(study, x, change) for x in best.values()]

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


def _word(study: Study, word: Derivation, change: SoundChange) -> RichText:
    form, own = word.protoform, word.member.word
    language = "" if own.language == change.clade else f"{own.language} "
    gloss = "" if own.concept == form.concepts[0] else f" ‘{own.concept}’"
    reflex = study.quoted(word.member.form, own.language)
    return [f"{form.text} ‘{form.concepts[0]}’ > {language}", reflex, gloss]


def subgroups(study: Study) -> Iterator[Element]:
    clades = [x for x in study.tree if x.children and x.languages != study.tree.languages]
    if not (clades or study.tests):
        yield Paragraph(["The tree has no subgroups."])
        return
    yield Paragraph([
        "The evidence for a subgroup is what its languages have changed together: sounds, and "
        "words that have replaced older ones. Where an innovation is weak evidence, the reason is "
        "given. Support is the share of resampled lists whose tree has the subgroup."
    ])  # fmt: skip
    for clade in clades:
        own = [x for x in study.innovations if x.clade == clade.name]
        is_given = study.is_tree_given or clade.name in study.named
        facts = [
            f"Languages: {in_words(sorted(clade.languages))}.",
            "We assume this subgroup." if is_given else "The program proposes this subgroup.",
        ]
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
