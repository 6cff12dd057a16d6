"""The paragraph on method: the version, the settings, who has decided what, and the references."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from lingpy_em.publication.document import Element, Paragraph, Styled, in_words
from lingpy_em.publication.study import Provenance, Study, is_guess
from lingpy_em.support.errors import counted
from lingpy_em.support.version import PROGRAM, VERSION

#: By its citation. The middle part of each is set in italics.
_REFERENCES = {
    "Felsenstein 1985": (
        "Felsenstein, Joseph. 1985. Confidence limits on phylogenies: An approach using the "
        "bootstrap. ", "Evolution", " 39(4). 783–791.",
    ),
    "List 2019": (
        "List, Johann-Mattis. 2019. Automatic inference of sound correspondence patterns across "
        "multiple languages. ", "Computational Linguistics", " 45(1). 137–161.",
    ),
    "MacSween & Caines 2020": (
        "MacSween, Roddy & Andrew Caines. 2020. An expectation maximisation algorithm for "
        "automated cognate detection. In ",
        "Proceedings of the 24th Conference on Computational Natural Language Learning",
        ", 476–485.",
    ),
    "Mortensen et al. 2016": (
        "Mortensen, David R., Patrick Littell, Akash Bharadwaj, Kartik Goyal, Chris Dyer & Lori "
        "Levin. 2016. PanPhon: A resource for mapping IPA segments to articulatory feature "
        "vectors. In ", "Proceedings of COLING 2016", ", 3475–3484.",
    ),
    "Saitou & Nei 1987": (
        "Saitou, Naruya & Masatoshi Nei. 1987. The neighbor-joining method: A new method for "
        "reconstructing phylogenetic trees. ", "Molecular Biology and Evolution", " 4(4). 406–425.",
    ),
}  # fmt: skip


def method(studies: Sequence[Study], provenance: Provenance) -> Iterator[Element]:
    texts = _procedure(studies, provenance), *_sources(provenance.citations), _shares(studies)
    return (Paragraph([text]) for text in texts)


def references(studies: Sequence[Study], provenance: Provenance) -> Iterator[Element]:
    text = _procedure(studies, provenance)
    for before, title, after in (x for key, x in _REFERENCES.items() if key in text):
        yield Paragraph([before, Styled(title, "italic"), after], "entry")


def _procedure(studies: Sequence[Study], provenance: Provenance) -> str:
    settings, detector, words, concepts, _ = provenance
    languages = counted(sum(len(x.languages) for x in studies), "language")
    meanings = f" for {counted(concepts, 'meaning')}" * studies[0].family.has_concepts
    used = {
        x.word
        for study in studies
        for form in study.family.protoforms
        for x in form.reflexes
        if x.word.language in study.tree.languages
    }
    sentences = [
        f"The reconstruction was made with {PROGRAM} {VERSION}, from {counted(words, 'word')}"
        f"{meanings} in {languages}. Of these words, {len(used):,} are in a reconstructed set."
    ]
    if detector:
        networks = " and small neural networks" * (detector.get("model") != "paper")
        sentences.append(
            "The program proposed cognates by expectation maximisation (MacSween & Caines 2020)"
            f"{networks}, with these settings: {_listed(detector)}."
        )
    else:
        sentences.append("We supplied the cognate sets.")
    patterns = ", and grouped the columns into correspondence patterns (List 2019)"
    patterns *= any(x.family.patterns for x in studies)
    sentences.append(f"The program aligned the words of each cognate set{patterns}.")
    if any(x.is_tree_given for x in studies):
        sentences.append("We supplied the tree.")
    elif any(x.languages[2:] for x in studies):
        evidence, units = (
            ("shared words", "meanings")
            if studies[0].family.has_concepts
            else ("sounds in which cognates differ", "cognate sets")
        )
        sentences.append(
            f"It built a tree from the {evidence} by neighbour joining (Saitou & Nei 1987), "
            f"tested it by resampling the {units} (Felsenstein 1985), and settled doubtful "
            "branches by the fewest innovations."
        )
    sentences += [
        "It then sought the ordered sound changes and the proto-forms that explain the words with "
        "the fewest and most natural changes and exceptions. Classes of sounds rest on the "
        "features of PanPhon (Mortensen et al. 2016).",
    ]
    if listed := _listed(settings):
        sentences.append(f"The reconstruction had these settings: {listed}.")
    return " ".join(sentences)


def _sources(citations: Sequence[str]) -> Iterator[str]:
    whose = "Some of the" if citations[1:] else "The"
    for text in filter(None, citations):
        yield f"{whose} words are from this source: {text.removesuffix('.')}."


def _listed(settings: Mapping[str, Any]) -> str:
    def text(value: Any) -> str:
        if isinstance(value, list | tuple):
            return in_words(list(map(text, value)))
        return "yes" if value is True else str(value)

    pairs = ((name.replace("_", " "), x) for name, x in settings.items() if x not in (None, [], ()))
    return "; ".join(f"{name} = {text(value)}" for name, value in pairs)


def _shares(studies: Sequence[Study]) -> str:
    forms = [x for study in studies for x in study.family.protoforms]
    own = {
        "reflexes in their cognate sets": [
            not is_guess(x) for form in forms for x in form.reflexes
        ],
        "proto-forms": [x.given for x in forms],
        "proto-sounds of patterns": [x.given for study in studies for x in study.family.patterns],
        "sound changes": [x.given for study in studies for x in study.changes],
    }
    shares = [f"{sum(x):,} of the {len(x):,} {what}" for what, x in own.items() if x]
    words = [not x.astray for study in studies for x in study.derivations]
    return (
        f"We supplied or checked {in_words(shares)}. All the rest is the program’s, and is "
        f"unchecked. The changes derive {sum(words):,} of {counted(len(words), 'word')} "
        "exactly."
    )
