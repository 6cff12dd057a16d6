"""A family's history as users get it: its findings, their notes, and their folder."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, zip_longest
from pathlib import Path

from lingpy_em.api.ancestry import Ancestry, languages_in
from lingpy_em.api.guidance import ancestors_in
from lingpy_em.api.work import Work
from lingpy_em.data.analysis import Analysis
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.formats.exports import pattern_table, question_table
from lingpy_em.formats.exports import reconstruction as tables
from lingpy_em.formats.exports.glottolog import languages_by_code
from lingpy_em.formats.exports.newick import trees_text
from lingpy_em.formats.exports.taxa import taxa_of
from lingpy_em.history.derivations import ancestors, derivations
from lingpy_em.history.findings import (
    Ancestor,
    CladeTest,
    Derivation,
    Innovation,
    OpenQuestion,
    Pattern,
    Protoform,
    SoundChange,
    SoundLaw,
)
from lingpy_em.history.subgrouping import ROOTED
from lingpy_em.support.errors import InputError, counted, some

#: So many innovations of each side of a test are named in the summary.
_SHOWN = 5


@dataclass(frozen=True, repr=False)
class Reconstruction:
    """What `reconstruct` has found.

    Attributes
    ----------
    patterns : list of Pattern
        The correspondence patterns, with the largest first.
    protoforms : list of Protoform
        One for each set that two languages or more share, and for each set that you have
        reconstructed.
    laws : list of SoundLaw
        What the changes have done in each language, in the order in which they apply.
    tree : str
        The tree in the Newick format, with a name and the support for each clade. Names are spelt
        as in a NEXUS file. Groups with no shown connection have a tree each, on a line of its own.
    innovations : list of Innovation
        What the languages of each clade share.
    questions : list of OpenQuestion
        The sets that you have not reconstructed, with the most instructive first.
    notes : list of str
        What was found, and what you should know about the data, one sentence each.
    changes : list of SoundChange
        The changes on each branch, from the root down.
    ancestors : list of Ancestor
        The form of each set at each inner node, from the highest at which it is attested.
    derivations : list of Derivation
        The way of each word down to its language.
    clade_tests : list of CladeTest
        One for each group of the option `test_clade`.
    """

    patterns: list[Pattern]
    protoforms: list[Protoform]
    laws: list[SoundLaw]
    tree: str
    innovations: list[Innovation]
    questions: list[OpenQuestion]
    notes: list[str]
    changes: list[SoundChange]
    ancestors: list[Ancestor]
    derivations: list[Derivation]
    clade_tests: list[CladeTest]

    def __repr__(self) -> str:
        return f"<Reconstruction: {self.notes[0]}>"

    def summary(self) -> str:
        """Give the notes as one text, as the command `lingpy-em reconstruct` prints them."""
        return "\n".join(self.notes)


def reconstruction_of(work: Work, ancestry: Ancestry) -> Reconstruction:
    lexicon, guidance, found = work.lexicon, ancestry.guidance, _gathered(work.lexicon, ancestry)
    on_trees = list(guidance.notes)
    if not guidance.trees and any(
        tree.languages != {tree.children[0].name} for tree in ancestry.trees if tree.children
    ):
        on_trees = work.grouping.notes() + work.grouping.cautions() + _on_root(ancestry)
    if not ancestry.has_concepts:
        on_trees = [*_on_dictionaries(ancestry), *on_trees]
    unused = [name for name in ancestors_in(lexicon) if name not in guidance.placed]
    sizes = (
        (found.protoforms, "proto-form"),
        (found.patterns, "pattern"),
        (found.changes, "sound change"),
    )
    regular = sum(not x.astray for x in found.derivations)
    found.notes.extend([
        f"From the {work.whose}: {', '.join(counted(len(x), noun) for x, noun in sizes)}",
        f"The changes derive {regular:,} of {counted(len(found.derivations), 'word')} exactly",
        *_on_steering(found, "patterns" in guidance.files),
        *_on_laws(found),
        *_on_omissions(found, ancestry, unused),
        *_on_given_forms(found, lexicon, work.exported(), ancestry),
        *on_trees, *work.on_exported(),
        *chain.from_iterable(map(_on_test, found.clade_tests)),
    ])  # fmt: skip
    return found


def write_history(
    path: Path, lexicon: Lexicon, ancestry: Ancestry, found: Reconstruction, page: str
) -> None:
    from lingpy_em.formats.exports.reconstruction_cldf import reconstruction_files  # a slow import

    nodes = [
        clade
        for tree in ancestry.trees
        for clade in tree
        if clade is not tree or not clade.children
    ]
    recorded = [x.name for x in nodes if not x.children or x.name in ancestry.guidance.ancestors]
    tips = [x.name for family in ancestry.families for x in family.tree if not x.children]
    by_set = {form.set_id: form for form in found.protoforms}
    answers = zip(ancestry.guidance.answers, ancestry.answered, strict=True)
    questions = question_table.question_rows(
        found.questions, [(x, by_set.get(str(y))) for x, y in answers]
    )
    sheets: dict[str, tables.Sheet] = {
        pattern_table.FILE: pattern_table.pattern_sheet(
            found.patterns, sorted(recorded), ancestry.patterns, ancestry.numbers
        ),
        "protoforms.tsv": (tables.PROTOFORMS, tables.protoform_rows(found.protoforms)),
        "ancestors.tsv": (tables.ANCESTORS, tables.ancestor_rows(found.ancestors)),
        "changes.tsv": (tables.CHANGES, tables.change_rows(found.changes)),
        "isoglosses.tsv": tables.isogloss_sheet(found.changes, tips),
        "laws.tsv": (tables.LAWS, tables.law_rows(found.laws)),
        "derivations.tsv": (tables.DERIVATIONS, tables.derivation_rows(found.derivations)),
        "innovations.tsv": (tables.INNOVATIONS, tables.innovation_rows(found.innovations)),
        question_table.FILE: (question_table.HEADER, questions),
    }
    if found.clade_tests:
        sheets["clade_tests.tsv"] = tables.CLADE_TESTS, tables.clade_test_rows(found.clade_tests)
    trees, codes = [x.tree for x in ancestry.families], languages_by_code(lexicon)
    cldf = reconstruction_files(trees, found.protoforms, found.ancestors, codes)
    others = {"tree.nwk": found.tree.encode(), "report.html": page.encode()}
    others |= {f"cldf/{name}": content for name, content in cldf.items()}
    tables.write_folder(path, sheets, others, found.summary())


def _gathered(lexicon: Lexicon, ancestry: Ancestry) -> Reconstruction:
    """It is as yet without notes. The families take turns in the questions."""
    families, reconstructed = ancestry.families, ancestors_in(lexicon)
    questions = chain.from_iterable(zip_longest(*(family.questions() for family in families)))
    return Reconstruction(
        [x for family in families for x in family.patterns],
        [x for family in families for x in family.protoforms],
        sorted((x for family in families for x in family.changes.laws), key=lambda x: x.language),
        trees_text(ancestry.trees, taxa_of(lexicon.languages.names)),
        [x for own in ancestry.innovations for x in own.of_clades],
        list(filter(None, questions)),
        [],
        [x for family in families for x in family.changes.ordered.values()],
        [x for family in families for x in ancestors(family.changes, reconstructed)],
        [x for family in families for x in derivations(family.changes)],
        [_tested(text, ancestry) for text in ancestry.guidance.tests],
    )


def _tested(text: str, ancestry: Ancestry) -> CladeTest:
    place = f"the group {text!r}"
    languages = languages_in(text, ancestry.trees, place)
    for family, innovations in zip(ancestry.families, ancestry.innovations, strict=True):
        if languages < family.tree.languages and len(languages) > 1:
            return innovations.test(languages)
    raise InputError(f"{place}: a test takes two or more languages of one family, but not all")


def _on_test(test: CladeTest) -> Iterator[str]:
    verdict = "is a clade" if test.is_in_tree else "is not a clade"
    yield f"The group {some(test.languages)} {verdict} of the tree"
    for side, every in ("For", test.favouring), ("Against", test.against):
        strong = sum(not x.weakness for x in every)
        yield f"  {side} it: {strong} strong and {len(every) - strong} weak innovations"
        for x in sorted(every, key=lambda x: (len(x.weakness), -len(x.examples)))[:_SHOWN]:
            where = f", in {some(x.languages, 5)}" if side == "Against" else ""
            yield f"    {x.text}{where}" + (
                f" (weak: {', '.join(x.weakness)})" if x.weakness else ""
            )


def _on_dictionaries(ancestry: Ancestry) -> Iterator[str]:
    yield "These are dictionaries, so a word that one lacks is no evidence of a loss or a new word"
    if not ancestry.guidance.trees and any(len(x.languages) > 2 for x in ancestry.trees):
        yield (
            "The tree rests only on the sounds of the cognates. Languages that have changed alike "
            "may be joined wrongly; if you know the tree, give it with --tree"
        )


def _on_root(ancestry: Ancestry) -> list[str]:
    """Tell where the tree is unresolved, and which clades another root would turn round."""
    notes = ancestry.on_trees
    if all(map(ancestry.is_rooted, ancestry.trees)):
        return notes
    unsure = [x.name for tree in ancestry.trees for x in tree if x.rooted < ROOTED]
    claim = f", so no innovation is claimed for {some(unsure, 5)}" if unsure else ""
    return [
        *notes,
        f"The root of the tree is only a guess{claim}; set it with --outgroup or --tree",
    ]


def _on_steering(found: Reconstruction, has_table: bool) -> list[str]:
    counts = {
        "proto-form": sum(x.given for x in found.protoforms),
        "proto-sound": sum(x.given for x in found.patterns),
        "law": sum(x.given for x in found.changes),
    }
    if kept := [counted(n, noun) for noun, n in counts.items() if n]:
        notes = [f"Yours, and kept exactly: {' and '.join(kept)}. Each form with ? is a guess."]
    else:
        notes = [
            "This is a draft, from the daughters alone. To improve it, type your reconstructions "
            "of the first sets of questions.tsv under ANSWER, and add --answers with that file."
        ]
    if has_table and not counts["proto-sound"]:
        notes.append("The table of patterns has no proto-sound of yours that fits a pattern")
    return notes


def _on_laws(found: Reconstruction) -> list[str]:
    own = [x for x in found.changes if x.given]
    findings = {
        "Your laws that have exceptions (see changes.tsv and derivations.tsv)": [
            f"{x.text} ({len(x.exceptions)} of {len(x.exceptions) + len(x.examples)})"
            for x in own
            if x.exceptions
        ],
        "Your laws that apply to no word (do they spell the sounds as your list does?)": [
            x.text for x in own if not (x.examples or x.exceptions)
        ],
    }
    return [f"{what}: {some(items, 5)}" for what, items in findings.items() if items]


def _on_omissions(found: Reconstruction, ancestry: Ancestry, unused: list[str]) -> list[str]:
    shown, done = {x.number for x in found.patterns}, [family.tree for family in ancestry.families]
    rows = zip(ancestry.patterns, ancestry.numbers, strict=True)
    answers = zip(ancestry.guidance.answers, ancestry.answered, strict=True)
    findings = {
        "Proto-languages that were left out (to use one, add --proto or --clade)": unused,
        "Not reconstructed, since their group has too few sets": sorted(
            name for tree in ancestry.trees if tree not in done for name in tree.languages
        ),
        "Your rows of patterns that fit no pattern now, and are kept at the end of the table": [
            row.place.rpartition(" ")[2] for row, number in rows if number not in shown
        ],
        "Your answers whose set is gone or has another form of yours, and which are only kept": [
            answer.text for answer, set_id in answers if set_id is None
        ],
    }
    return [f"{what}: {some(items)}" for what, items in findings.items() if items]


def _on_given_forms(
    found: Reconstruction, lexicon: Lexicon, analysis: Analysis, ancestry: Ancestry
) -> list[str]:
    """A slip in the id of a set shows in one of two ways."""
    concepts = {x.set_id: x.concepts for x in found.protoforms if x.given}
    lost, astray = [], []
    for row, word in enumerate(lexicon.words):
        if word.language == ancestry.guidance.proto and word.usable and not word.is_prediction:
            own = [str(x) for m in analysis.memberships[row] for x in m.set_ids]
            name = f"{word.spelling} ‘{word.concept}’ (row {lexicon.table.row_numbers[row]})"
            if concepts.keys().isdisjoint(own):
                lost.append(name)
            elif ancestry.has_concepts and not any(
                word.concept in concepts.get(x, ()) for x in own
            ):
                astray.append(name)
    findings = {
        "Your proto-forms that were not used, since they share no set with a daughter": lost,
        "Your proto-forms whose set has no word for their concept (is the id right?)": astray,
    }
    return [f"{what}: {some(items, 5)}" for what, items in findings.items() if items]
