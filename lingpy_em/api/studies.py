"""From a project's history to the file of a study, or of its tree."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from lingpy_em.api.ancestry import Ancestry
from lingpy_em.api.guidance import ancestors_in
from lingpy_em.api.history import Reconstruction
from lingpy_em.api.work import Work
from lingpy_em.formats.edits.decided import notes_of
from lingpy_em.formats.wordlists.options import as_names
from lingpy_em.history.family import Family
from lingpy_em.publication.document import Element, Figure
from lingpy_em.publication.latex import as_latex
from lingpy_em.publication.parts import PARTS, document
from lingpy_em.publication.pictures import as_svg, lacking, painted
from lingpy_em.publication.study import Provenance, Study, is_guess
from lingpy_em.publication.tree import whole_trees
from lingpy_em.support.errors import InputError, counted, did_you_mean, some

#: These formats hold only the tree.
PICTURES = "svg", "pdf"


def format_and_parts(output: Path, part: str | Sequence[str]) -> tuple[str, list[str]]:
    """Refuse a mistake before any work is spent."""
    kind, typed = output.suffix.lower()[1:], as_names(part)
    parts = [name.strip() for text in typed for name in text.split(",")]
    if kind not in ("docx", "tex", *PICTURES):
        raise InputError(
            f"{output}: end the name in .docx or .tex; or, for the tree alone, in .svg or .pdf"
        )
    for name in (x for x in parts if x not in PARTS):
        hint = did_you_mean(name, PARTS) or f"; choose from {', '.join(PARTS)}"
        raise InputError(f"there is no part {name!r}{hint}")
    if kind in PICTURES and set(parts) - {"tree"}:
        raise InputError(f"{output} can hold only the tree; end the name in .docx or .tex")
    return kind, ["tree"] if kind in PICTURES else [x for x in PARTS if x in parts or not parts]


def study_file(
    work: Work,
    ancestry: Ancestry,
    found: Reconstruction,
    settings: Mapping[str, Any],
    kind: str,
    parts: Sequence[str],
) -> tuple[bytes, list[str]]:
    """Give the file, and notes on it. The first note on a picture is its caption."""
    studies = _studies(work, ancestry, found)
    if kind in PICTURES:
        figure = whole_trees(studies)
        if kind == "svg":
            return as_svg(figure), [figure.caption]
        return painted(figure.drawing, kind), [figure.caption, *_on_letters([figure])]
    languages = {name for study in studies for name in study.languages}
    words = [x for x in work.lexicon.words if x.usable and x.language in languages]
    members = (x for form in found.protoforms for x in form.reflexes)
    detector = work.settings if any(map(is_guess, members)) else {}
    detector = {name: x for name, x in detector.items() if name not in settings}
    if work.weights and detector:
        detector["weights"] = counted(len(work.weights), "correspondence")
    # "sets" speaks to the user, as in "your decisions". The study says that in its own words.
    settings = {name: x for name, x in settings.items() if name != "sets"}
    sizes = len(words), len({x.concept for x in words})
    provenance = Provenance(settings, detector, *sizes, work.lexicon.citations)
    elements = list(document(studies, provenance, parts))
    if kind == "tex":
        return as_latex(elements), ["Compile it with XeLaTeX"]
    from lingpy_em.publication.word import as_word  # python-docx is slow to import

    return as_word(elements), _on_letters(elements)


def _on_letters(elements: Sequence[Element]) -> list[str]:
    letters = sorted(
        {x for one in elements if isinstance(one, Figure) for x in lacking(one.drawing)}
    )
    note = "The font of the tree lacks these, so it has Latin letters for them (SVG keeps them)"
    return [f"{note}: {some(letters)}"] * bool(letters)


def _studies(work: Work, ancestry: Ancestry, found: Reconstruction) -> list[Study]:
    guidance, texts, notes = ancestry.guidance, notes_of(work.lexicon), defaultdict(set)
    for row, membership in work.exported():
        for set_id in membership.set_ids if texts[row] else ():
            notes[str(set_id)].add((work.lexicon.words[row].language, texts[row]))
    in_trees = (x.name for tree in guidance.trees for x in tree if x.children)
    named = frozenset([*guidance.placed, *guidance.clades, *in_trees])

    def study(family: Family) -> Study:
        tree, nodes = family.tree, {x.name for x in family.tree}
        return Study(
            family,
            [x for x in found.changes if x.clade in nodes],
            [x for x in found.derivations if x.member.word.language in nodes],
            [x for x in found.innovations if x.clade in nodes],
            [x for x in found.clade_tests if nodes.issuperset(x.languages)],
            {key: sorted(own) for key, own in notes.items()},
            named,
            ancestors_in(work.lexicon),
            bool(guidance.trees),
            ancestry.is_rooted(tree),
            any("ɑ" in x.spelling for x in work.lexicon.words),
        )

    return list(map(study, ancestry.families))
