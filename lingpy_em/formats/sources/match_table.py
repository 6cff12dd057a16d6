"""The matching of concepts, as a table that the user can correct and give back."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from lingpy_em.data.sources import DOUBTFUL, UNMATCHED, ConceptMatch
from lingpy_em.data.table import clean
from lingpy_em.formats.tables.rows import Shape
from lingpy_em.formats.tables.spreadsheet import read_sheet
from lingpy_em.support.errors import InputError, did_you_mean

HEADER = "SOURCE", "GLOSS", "CONCEPT", "MATCH", "NEAR"


def match_rows(matches: Iterable[ConceptMatch]) -> list[list[str]]:
    """Those that need a look come first."""
    ranked = sorted(
        matches,
        key=lambda x: (x.how != DOUBTFUL, not x.near, x.how != UNMATCHED, x.concept.casefold(), x),
    )
    return [[*match[:-1], "; ".join(match.near)] for match in ranked]


def read_matches(path: Path, sources: Mapping[str, Collection[str]]) -> dict[tuple[str, str], str]:
    """For each source's gloss, its concept. :param sources: The glosses of each."""
    table = read_sheet(path, Shape.of(*HEADER[:3]))
    found: dict[tuple[str, str], str] = {}
    taken: dict[tuple[str, str], str] = {}
    places: dict[tuple[str, str], str] = {}
    columns = (map(clean, table.cells(name)) for name in HEADER[:3])
    for row, (source, gloss, concept) in enumerate(zip(*columns, strict=True)):
        place = places[source, gloss] = table.place(row)
        if source not in sources:
            raise InputError(f"{place}: no source {source!r}{did_you_mean(source, sources)}")
        if gloss not in sources[source]:
            hint = did_you_mean(gloss, sources[source])
            raise InputError(f"{place}: {source} has no gloss {gloss!r}{hint}")
        if found.setdefault((source, gloss), concept) != concept:
            raise InputError(f"{place}: ‘{gloss}’ of {source} has another concept in a row above")
        if concept and (twin := taken.setdefault((source, concept), gloss)) != gloss:
            raise InputError(
                f"{place}: ‘{twin}’ and ‘{gloss}’ of {source} are both matched with ‘{concept}’, "
                "but two concepts of one source stay apart; change one"
            )
    _refuse_slips(found, places, sources)
    return found


def _refuse_slips(
    found: Mapping[tuple[str, str], str],
    places: Mapping[tuple[str, str], str],
    sources: Mapping[str, Collection[str]],
) -> None:
    """A new name that matches nothing, but is near another source's gloss, was meant to be that."""
    uses, known = Counter(found.values()), {x for own in sources.values() for x in own}
    for (source, gloss), concept in found.items():
        is_ours = concept.startswith(f"{gloss} ({source})")
        if concept and uses[concept] == 1 and not (concept in known or is_ours):
            others = sorted(x for name, own in sources.items() if name != source for x in own)
            if hint := did_you_mean(concept, others):
                raise InputError(
                    f"{places[source, gloss]}: no source has the concept {concept!r}{hint}; to "
                    f"keep ‘{gloss}’ apart, empty the cell"
                )
