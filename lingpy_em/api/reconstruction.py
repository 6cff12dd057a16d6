"""The comparative method: patterns, proto-forms, sound laws and a tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lingpy_em.align.patterns import Patterns
from lingpy_em.align.sets import aligned
from lingpy_em.align.sites import Sites
from lingpy_em.api.docstrings import documented
from lingpy_em.api.reading import read_source
from lingpy_em.api.sets import choose_sets
from lingpy_em.data.analysis import Analysis
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.formats.dataset import Source
from lingpy_em.formats.exports import pattern_table
from lingpy_em.formats.exports import reconstruction as tables
from lingpy_em.formats.exports.newick import read_tree, tree_text
from lingpy_em.formats.exports.pattern_table import TypedPattern
from lingpy_em.formats.tables.cells import written_forms
from lingpy_em.history.characters import Characters
from lingpy_em.history.clades import ROOT, Clade, from_node, with_names
from lingpy_em.history.family import Family, usual_reflexes
from lingpy_em.history.findings import Innovation, OpenQuestion, Pattern, Protoform, SoundLaw
from lingpy_em.history.protolanguages import given_forms, protolanguages, without_languages
from lingpy_em.history.reconstruction.model import ProtoModel
from lingpy_em.history.trees import REPLICATES, build_tree
from lingpy_em.support.errors import InputError, counted, some
from lingpy_em.support.files import PathName
from lingpy_em.support.workers import Workers

#: Of the sets that two languages or more share. Fewer show no regularity.
FEWEST_SETS = 10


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
        The tree in the Newick format, with a name for each clade.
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
        """Give the notes as one text, as the command `em.reconstruct` prints them."""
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
        Your own tree of the languages, in the Newick format.
    partial : bool
        Whether you want sets of morphemes, if the source has both kinds or has no sets.
    output : path
        The folder to write the tables and the tree to. Without it, nothing is written.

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
    if tree is not None and outgroup:
        raise InputError("your own tree has its root already; leave out --outgroup")
    roots = outgroup_in(lexicon, outgroup, languages)
    files = [Path(x).expanduser() for x in (patterns, tree) if x is not None]
    typed = [] if patterns is None else pattern_table.read_patterns(files[0], names)
    own_tree = None if tree is None else read_tree(files[-1], names, languages)
    path, header = (
        None if output is None else Path(output).expanduser(),
        pattern_table.pattern_header(languages),
    )
    if path:
        tables.check_folder(path, force, names, header, typed, files)

    chosen = choose_sets(lexicon, sets, partial, workers)
    family, unmatched = family_of(lexicon, chosen.analysis, proto, workers, typed, own_tree, roots)
    laws, forms = family.sound_laws(), family.protoforms
    sizes = counted(len(forms), "proto-form"), counted(len(family.patterns), "pattern")
    notes = [f"From the {chosen.whose}: {', '.join(sizes)}, {counted(len(laws), 'sound law')}"]
    notes += _on_steering(
        family, [x for x in ancestors if x != proto], unmatched, patterns is not None
    )
    if own_tree is None and not roots:
        notes.append("The root of the tree is only a guess; set it with --outgroup or --tree")
    notes += chosen.notes + lexicon.problems()
    found = Reconstruction(
        family.patterns,
        forms,
        laws,
        tree_text(family.tree),
        family.innovations(),
        family.questions(),
        notes,
    )
    if path:
        tables.check_folder(
            path, force, names, header, typed, files
        )  # it may have been edited since
        sheets: dict[str, tables.Sheet] = {
            pattern_table.FILE: (
                header,
                pattern_table.pattern_rows(found.patterns, languages, unmatched),
            ),
            "protoforms.tsv": (tables.PROTOFORMS, tables.protoform_rows(forms)),
            "laws.tsv": (tables.LAWS, tables.law_rows(laws)),
            "innovations.tsv": (tables.INNOVATIONS, tables.innovation_rows(found.innovations)),
            "questions.tsv": (tables.QUESTIONS, tables.question_rows(found.questions)),
        }
        tables.write_folder(path, sheets, found.tree, found.summary())
    return found


def ancestors_in(lexicon: Lexicon, proto: str | None = None) -> list[str]:
    """The list's proto-languages, with the one that the user has named."""
    if proto and not any(word.usable and word.language == proto for word in lexicon.words):
        raise InputError(f"{lexicon.table.name}: {proto} is excluded, or has no words")
    return sorted({*protolanguages(lexicon.words, written_forms(lexicon)), *filter(None, [proto])})


def outgroup_in(
    lexicon: Lexicon, names: str | Sequence[str], languages: Sequence[str]
) -> list[str]:
    """:param languages: Those of the tree."""
    found = lexicon.languages.several(names, lexicon.table.name)
    if strangers := [name for name in found if name not in languages]:
        raise InputError(
            f"{lexicon.table.name}: {some(strangers)} cannot be the outgroup, since a "
            "proto-language or an excluded language is not in the tree"
        )
    return found


def family_of(
    lexicon: Lexicon,
    analysis: Analysis,
    proto: str | None,
    workers: Workers,
    typed: Sequence[TypedPattern] = (),
    tree: Clade | None = None,
    outgroup: Sequence[str] = (),
    replicates: int = REPLICATES,
) -> tuple[Family, list[TypedPattern]]:
    """With the linguist's rows of patterns that fit no pattern."""
    place = lexicon.table.name
    daughters = aligned(without_languages(analysis, ancestors_in(lexicon, proto)))
    sites = Sites.of(daughters)
    if len(sites.sets) < FEWEST_SETS:
        raise InputError(
            f"{place}: only {counted(len(sites.sets), 'cognate set')} with inherited words of two "
            f"languages or more; it takes {FEWEST_SETS} to reconstruct"
        )
    given = given_forms(analysis, proto) if proto else {}
    if proto and given.keys().isdisjoint(one.set_id for one in sites.sets):
        raise InputError(
            f"{place}: no form of {proto} is in a set with words of two other languages; "
            "give each form the id of its set"
        )
    found = Patterns(sites)
    reflexes = [usual_reflexes(found, number) for number in range(len(found))] if typed else []
    sounds, unmatched = pattern_table.matched(typed, reflexes)
    if tree is None:
        built = build_tree(Characters(daughters, place), workers, replicates, outgroup)
        tree = from_node(built, bool(outgroup))
    tree = with_names(tree, proto or ROOT)
    return Family(ProtoModel(found, tree), daughters, tree, given, sounds, workers), unmatched


def _on_steering(
    family: Family, unused: Sequence[str], unmatched: Sequence[TypedPattern], has_table: bool
) -> list[str]:
    forms = sum(form.given for form in family.protoforms)
    sounds = sum(pattern.given for pattern in family.patterns)
    if forms or sounds:
        kept = [counted(n, x) for n, x in ((forms, "proto-form"), (sounds, "proto-sound")) if n]
        notes = [f"Yours, and kept exactly: {' and '.join(kept)}. Each form with ? is a guess."]
    else:
        notes = [
            "This is a draft, from the daughters alone. To improve it, reconstruct the first sets "
            "of questions.tsv in your list, and add --proto NAME."
        ]
    findings = {
        "Proto-languages that were left out (to steer by one, add --proto NAME)": list(unused),
        "Your rows of patterns that fit no pattern now, and are kept at the end of the table": [
            row.place.rpartition(" ")[2] for row in unmatched
        ],
    }
    notes += ["The table of patterns has no proto-sound of yours"] * (has_table and not sounds)
    return notes + [f"{what}: {some(items)}" for what, items in findings.items() if items]
