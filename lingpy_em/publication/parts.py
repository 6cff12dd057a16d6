"""The parts of a study in their order."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import product

from lingpy_em.publication.changes import changes, subgroups
from lingpy_em.publication.document import Element, Figure, Heading, Paragraph, Tabular
from lingpy_em.publication.etymologies import etymologies
from lingpy_em.publication.inventory import inventory
from lingpy_em.publication.method import method, references
from lingpy_em.publication.reflexes import reflexes
from lingpy_em.publication.study import Provenance, Study
from lingpy_em.publication.tree import tree

#: For each part, its sections by their headings. Each begins with a paragraph.
_SECTIONS: dict[str, dict[str, Callable[[Study], Iterator[Element]]]] = {
    "tree": {"The tree": tree},
    "inventory": {"Proto-sounds": inventory},
    "reflexes": {"Reflexes": reflexes},
    "changes": {"Sound changes": changes, "Subgroups": subgroups},
    "etymologies": {"Etymologies": etymologies},
}
PARTS = "method", *_SECTIONS


#: It stands first, whichever parts are chosen.
_MARKS = (
    "A plain asterisk (*) marks our own reconstructions. A form, a sound or a change with a "
    "question mark (?*) is a guess of the program lingpy-em, which we have not confirmed."
)


def _on_names(studies: Sequence[Study]) -> list[str]:
    """A reader would take a name such as Dutch-German for just those two languages."""
    coined = [x for study in studies for x in study.subgroups if x.name not in study.named]
    largest = max(coined, key=lambda x: len(x.languages), default=None)
    if largest is None or len(largest.languages) < 3:
        return []
    return [
        " A subgroup that we have not named is called after two of its languages, and may have "
        f"more: {largest.name} has {len(largest.languages)}."
    ]


def document(
    studies: Sequence[Study], provenance: Provenance, parts: Collection[str]
) -> Iterator[Element]:
    yield Heading(0, "Reconstructions" if studies[1:] else f"A reconstruction of {studies[0].name}")
    yield Paragraph([_MARKS, *_on_names(studies)])
    if "method" in parts:
        yield from (Heading(1, "Method"), *method(studies, provenance))
    sections = [x for part, own in _SECTIONS.items() if part in parts for x in own.items()]
    numbers = Counter[str]()
    for study, (title, section) in product(studies, sections):
        first, *rest = section(study)
        assert isinstance(first, Paragraph)
        for name, kind in ("Table", Tabular), ("Figure", Figure):  # the text must refer to each
            if size := sum(isinstance(x, kind) for x in rest):
                start, numbers[name] = numbers[name] + 1, numbers[name] + size
                span = f"s\xa0{start}–{numbers[name]}" if size > 1 else f"\xa0{start}"
                first.text.append(f" See {name}{span}.")
        yield from (Heading(1, f"{title}: {study.name}" if studies[1:] else title), first, *rest)
    if "method" in parts:
        yield from (Heading(1, "References"), *references(studies, provenance))
