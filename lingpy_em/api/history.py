"""A family's history as users get it: its findings, their notes, and their folder."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from pathlib import Path

from lingpy_em.api.ancestry import Ancestry, ancestors_in, daughters_in
from lingpy_em.api.work import Work
from lingpy_em.data.analysis import Analysis
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.formats.exports import pattern_table
from lingpy_em.formats.exports import reconstruction as tables
from lingpy_em.formats.exports.newick import trees_text
from lingpy_em.formats.exports.taxa import TaxonNames, taxa_of
from lingpy_em.history.clades import Clade
from lingpy_em.history.family import Family
from lingpy_em.history.findings import Innovation, OpenQuestion, Pattern, Protoform, SoundLaw
from lingpy_em.support.errors import counted, some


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
        By language and proto-sound. The laws of one sound are in the order in which they apply.
    tree : str
        The tree in the Newick format, with a name and the support for each clade. Names are spelt
        as in a NEXUS file. Groups with no shown connection have a tree each, on a line of its own.
    innovations : list of Innovation
        What the languages of each clade share.
    questions : list of OpenQuestion
        The sets that you have not reconstructed, with the most instructive first.
    notes : list of str
        What was found, and what you should know about the data, one sentence each.
    """

    patterns: list[Pattern]
    protoforms: list[Protoform]
    laws: list[SoundLaw]
    tree: str
    innovations: list[Innovation]
    questions: list[OpenQuestion]
    notes: list[str]

    def __repr__(self) -> str:
        return f"<Reconstruction: {self.notes[0]}>"

    def summary(self) -> str:
        """Give the notes as one text, as the command `lingpy-em reconstruct` prints them."""
        return "\n".join(self.notes)


def reconstruction_of(work: Work, ancestry: Ancestry) -> Reconstruction:
    lexicon, guidance, families = work.lexicon, ancestry.guidance, ancestry.families
    found = _gathered(families, ancestry.trees, taxa_of(lexicon.languages.names))
    on_trees = list(guidance.notes)
    if not guidance.trees:
        on_trees = work.grouping.notes() + work.grouping.cautions() + ancestry.on_trees
        if not guidance.outgroup:
            on_trees.append(
                "The root of the tree is only a guess; set it with --outgroup or --tree"
            )
    unused = [name for name in ancestors_in(lexicon) if name != guidance.proto]
    sizes = (found.protoforms, "proto-form"), (found.patterns, "pattern"), (found.laws, "sound law")
    found.notes.extend([
        f"From the {work.whose}: {', '.join(counted(len(x), noun) for x, noun in sizes)}",
        *_on_steering(found, "patterns" in guidance.files),
        *_on_omissions(found, ancestry, unused),
        *_on_given_forms(found, lexicon, work.exported(), guidance.proto),
        *on_trees, *work.on_exported(),
    ])  # fmt: skip
    return found


def write_history(
    path: Path, work: Work, ancestry: Ancestry, found: Reconstruction, page: str
) -> None:
    languages = daughters_in(work.lexicon, ancestry.guidance.proto)
    table = pattern_table.pattern_sheet(
        found.patterns, languages, ancestry.patterns, ancestry.numbers
    )
    sheets: dict[str, tables.Sheet] = {
        pattern_table.FILE: table,
        "protoforms.tsv": (tables.PROTOFORMS, tables.protoform_rows(found.protoforms)),
        "laws.tsv": (tables.LAWS, tables.law_rows(found.laws)),
        "innovations.tsv": (tables.INNOVATIONS, tables.innovation_rows(found.innovations)),
        "questions.tsv": (tables.QUESTIONS, tables.question_rows(found.questions)),
    }
    tables.write_folder(
        path, sheets, {"tree.nwk": found.tree, "report.html": page}, found.summary()
    )


def _gathered(families: list[Family], trees: Sequence[Clade], taxa: TaxonNames) -> Reconstruction:
    """As yet without notes. The families take turns in the questions."""
    questions = chain.from_iterable(zip_longest(*(family.questions() for family in families)))
    return Reconstruction(
        [x for family in families for x in family.patterns],
        [x for family in families for x in family.protoforms],
        sorted((x for family in families for x in family.sound_laws()), key=lambda x: x.language),
        trees_text(trees, taxa),
        [x for family in families for x in family.innovations()],
        list(filter(None, questions)),
        [],
    )


def _on_steering(found: Reconstruction, has_table: bool) -> list[str]:
    forms, sounds = sum(x.given for x in found.protoforms), sum(x.given for x in found.patterns)
    if forms or sounds:
        kept = [counted(n, x) for n, x in ((forms, "proto-form"), (sounds, "proto-sound")) if n]
        notes = [f"Yours, and kept exactly: {' and '.join(kept)}. Each form with ? is a guess."]
    else:
        notes = [
            "This is a draft, from the daughters alone. To improve it, reconstruct the first sets "
            "of questions.tsv in your list, and add --proto NAME."
        ]
    return notes + ["The table of patterns has no proto-sound of yours that fits a pattern"] * (
        has_table and not sounds
    )


def _on_omissions(found: Reconstruction, ancestry: Ancestry, unused: list[str]) -> list[str]:
    shown, done = {x.number for x in found.patterns}, [family.tree for family in ancestry.families]
    rows = zip(ancestry.patterns, ancestry.numbers, strict=True)
    findings = {
        "Proto-languages that were left out (to steer by one, add --proto NAME)": unused,
        "Not reconstructed, since their group has too few sets": sorted(
            name for tree in ancestry.trees if tree not in done for name in tree.languages
        ),
        "Your rows of patterns that fit no pattern now, and are kept at the end of the table": [
            row.place.rpartition(" ")[2] for row, number in rows if number not in shown
        ],
    }
    return [f"{what}: {some(items)}" for what, items in findings.items() if items]


def _on_given_forms(
    found: Reconstruction, lexicon: Lexicon, analysis: Analysis, proto: str | None
) -> list[str]:
    """A slip in the id of a set shows in one of two ways."""
    concepts = {x.set_id: x.concepts for x in found.protoforms if x.given}
    lost, astray = [], []
    for row, word in enumerate(lexicon.words):
        if word.language == proto and word.usable and not word.is_prediction:
            own = [str(x) for m in analysis.memberships[row] for x in m.set_ids]
            name = f"{word.spelling} ‘{word.concept}’ (row {lexicon.table.row_numbers[row]})"
            if concepts.keys().isdisjoint(own):
                lost.append(name)
            elif not any(word.concept in concepts.get(x, ()) for x in own):
                astray.append(name)
    findings = {
        "Your proto-forms that were not used, since they share no set with a daughter": lost,
        "Your proto-forms whose set has no word for their concept (is the id right?)": astray,
    }
    return [f"{what}: {some(items, 5)}" for what, items in findings.items() if items]
