"""The comparative method: patterns, proto-forms, sound laws and a tree."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from pathlib import Path

from lingpy_em.align.sets import aligned
from lingpy_em.api.ancestry import (
    Families,
    ancestors_in,
    families_of,
    given_trees,
    outgroup_in,
    trees_of,
)
from lingpy_em.api.docstrings import documented
from lingpy_em.api.reading import read_source
from lingpy_em.api.reporting import DRAFT, STEERED, with_confidences
from lingpy_em.api.sets import choose_sets
from lingpy_em.data.analysis import Analysis
from lingpy_em.data.groups import Groups
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.detect.default.model import DefaultDetector
from lingpy_em.detect.models import detect
from lingpy_em.detect.units import Units
from lingpy_em.formats.dataset import Source
from lingpy_em.formats.exports import pattern_table
from lingpy_em.formats.exports import reconstruction as tables
from lingpy_em.formats.exports.newick import trees_text
from lingpy_em.formats.exports.pattern_table import TypedPattern
from lingpy_em.formats.exports.taxa import TaxonNames, taxa_of
from lingpy_em.formats.tables.cells import written_forms
from lingpy_em.history.clades import Clade
from lingpy_em.history.findings import Innovation, OpenQuestion, Pattern, Protoform, SoundLaw
from lingpy_em.report.page import make_page
from lingpy_em.report.subject import History, Subject
from lingpy_em.support.errors import counted, some
from lingpy_em.support.files import PathName
from lingpy_em.support.workers import Workers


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


@documented()
def reconstruct(
    source: Source,
    *,
    proto: str | None = None,
    patterns: PathName | None = None,
    tree: PathName | None = None,
    outgroup: str | Sequence[str] = (),
    sets: str | None = None,
    partial: bool = False,
    output: PathName | None = None,
    force: bool = False,
    layout: str = "long",
    sheet: str | None = None,
    header_row: int | str | None = None,
    language_column: str | Sequence[str] = (),
    concept_column: str | Sequence[str] = (),
    form_column: str | Sequence[str] = (),
    set_column: str | Sequence[str] = (),
    loan_column: str | Sequence[str] = (),
    donor_column: str | Sequence[str] = (),
    exclude_column: str | Sequence[str] = (),
    set_ids: str | None = None,
    fill_down: bool = False,
    ipa: bool = False,
    asjp: bool = False,
    profile: PathName | None = None,
    exclude_language: str | Sequence[str] = (),
    one_family: bool = False,
    jobs: int | None = None,
    progress: bool = False,
) -> Reconstruction:
    """Find the correspondence patterns of a family, its proto-forms, and its sound laws.

    Without `proto` and `patterns`, the result is a draft. What you give there is kept exactly, and
    the other proto-forms follow it.

    Parameters
    ----------
    proto : str
        The name of the language under which the list has your own reconstructions.
    patterns : path
        An earlier `patterns.tsv`, in which you have set some proto-sounds under PROTO.
    tree : path
        Your own tree of the languages, in the Newick or the NEXUS format. With `outgroup`, its root
        is moved.
    partial : bool
        Whether you want sets of morphemes, if the source has both kinds or has no sets.
    output : path
        The folder to write the tables, the tree and a report to. Without it, nothing is written.

    Returns
    -------
    Reconstruction
        The patterns, proto-forms, sound laws, tree, innovations and questions.

    Examples
    --------
    >>> found = lingpy_em.reconstruct("examples/polynesian.tsv", proto="Proto-Polynesian")
    >>> "*t > k" in [str(law) for law in found.laws if law.language == "Hawaiian"]
    True
    """
    lexicon, workers = read_source(source, locals()), Workers(jobs, progress)
    place, names = lexicon.table.name, lexicon.languages
    proto = None if proto is None else names.one(proto, place)
    ancestors = ancestors_in(lexicon, proto)
    languages = sorted({w.language for w in lexicon.words if w.usable} - set(ancestors))
    roots = outgroup_in(lexicon, outgroup, languages)
    files = [Path(x).expanduser() for x in (patterns, tree) if x is not None]
    typed = [] if patterns is None else pattern_table.read_patterns(files[0], names)
    trees, notes = ([], []) if tree is None else given_trees(files[-1], lexicon, languages, roots)
    if path := None if output is None else Path(output).expanduser():
        tables.check_folder(path, force, names, typed, files)

    unused = [name for name in ancestors if name != proto]
    chosen = choose_sets(lexicon, sets, partial, workers, unused)
    if not trees:
        notes = chosen.grouping.notes() + chosen.grouping.cautions()
        if not roots:
            notes.append("The root of the tree is only a guess; set it with --outgroup or --tree")
        groups = chosen.grouping.of_descent
        trees = trees_of(lexicon, chosen.analysis, groups, proto, workers, roots)
    families = families_of(lexicon, chosen.analysis, trees, proto, workers, typed)
    found = _gathered(families, trees, taxa_of(names.names))
    sizes = (found.protoforms, "proto-form"), (found.patterns, "pattern"), (found.laws, "sound law")
    found.notes.extend([
        f"From the {chosen.whose}: {', '.join(counted(len(x), noun) for x, noun in sizes)}",
        *_on_steering(found, patterns is not None),
        *_on_omissions(found, families, trees, typed, unused),
        *_on_given_forms(found, lexicon, chosen.analysis, proto),
        *notes, *chosen.notes, *lexicon.problems(),
    ])  # fmt: skip
    if path:
        given = {"patterns": patterns, "tree": tree}
        settings = {"sets": chosen.whose, "proto": proto, "outgroup": roots or None}
        settings |= {name: Path(x).name for name, x in given.items() if x is not None}
        analysis = replace(chosen.analysis, settings=settings | lexicon.reading)
        page = _page(lexicon, analysis, trees, families, found, workers)
        tables.check_folder(path, force, names, typed, files)  # it may have been edited since
        table = pattern_table.pattern_sheet(found.patterns, languages, typed, families.numbers)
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
    return found


def _page(
    lexicon: Lexicon,
    analysis: Analysis,
    trees: list[Clade],
    families: Families,
    found: Reconstruction,
    workers: Workers,
) -> str:
    """The detector only weighs the sets, so that the page can say how sure each word's place is."""
    weighed = detect(Units.holding(lexicon, analysis), DefaultDetector(), [], workers)
    shown = aligned(with_confidences(analysis, weighed))
    is_steered = any(x.given for x in found.protoforms) or any(x.given for x in found.patterns)
    groups = Groups(tree.languages for tree in trees)
    history = History(groups, trees, families.found, STEERED if is_steered else DRAFT)
    typed, nobody = written_forms(lexicon), Analysis.empty(lexicon.words)
    return make_page(Subject(shown, weighed, history, found.notes, typed, [], nobody))


def _gathered(families: Families, trees: Sequence[Clade], taxa: TaxonNames) -> Reconstruction:
    """As yet without notes. The families take turns in the questions."""
    every = families.found
    questions = chain.from_iterable(zip_longest(*(family.questions() for family in every)))
    return Reconstruction(
        [x for family in every for x in family.patterns],
        [x for family in every for x in family.protoforms],
        sorted((x for family in every for x in family.sound_laws()), key=lambda x: x.language),
        trees_text(trees, taxa),
        [x for family in every for x in family.innovations()],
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
    return notes + ["The table of patterns has no proto-sound of yours"] * (
        has_table and not sounds
    )


def _on_omissions(
    found: Reconstruction,
    families: Families,
    trees: Sequence[Clade],
    typed: Sequence[TypedPattern],
    unused: list[str],
) -> list[str]:
    shown, done = {x.number for x in found.patterns}, [family.tree for family in families.found]
    rows = zip(typed, families.numbers, strict=True)
    findings = {
        "Proto-languages that were left out (to steer by one, add --proto NAME)": unused,
        "Not reconstructed, since their group has too few sets": sorted(
            name for tree in trees if tree not in done for name in tree.languages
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
