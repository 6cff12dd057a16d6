"""How well glosses are told from words, and how well reworded glosses find their concepts.

The Spanish and French glosses in `glosses.tsv` are model-labelled, and were not taken from pysem.
"""

import csv
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from lingpy_em.formats.cldf.locate import locate
from lingpy_em.formats.cldf.reader import concepticon_ids
from lingpy_em.formats.columns.glosses import gloss_shares, verbal_concepts
from lingpy_em.formats.sources.matching import match_concepts
from lingpy_em.formats.tables.cells import written_forms
from testbed import data
from testbed.tools import show

#: Each gloss with its id in Concepticon.
Glosses = Mapping[str, str]


def published() -> dict[str, Glosses]:
    return {x.name: concepticon_ids(locate(x)) for x in sorted(data.folder("cldf").iterdir())}


def rewordings(own: Glosses, others: list[Glosses]) -> Iterator[tuple[str, Glosses]]:
    verbs = verbal_concepts()
    bare = {x.lower().removeprefix("to "): key for x, key in own.items()}
    yield "to eat", {f"to {x}" if key in verbs else x: key for x, key in bare.items()}
    yield "eat (v.)", {f"{x} (v.)" if key in verbs else x: key for x, key in bare.items()}
    yield "EAT", {x.upper(): key for x, key in bare.items()}
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    for language in "Spanish", "French":
        yield language, {row[language]: row["CONCEPTICON_ID"] for row in rows}
    yield from (("the other datasets' glosses", other) for other in others)


def counts(theirs: Glosses, mine: Glosses, with_ids: bool) -> tuple[int, int, int]:
    """The right matches, all matches, and the glosses that have a concept to find."""
    sources = {"theirs": theirs if with_ids else dict.fromkeys(theirs, "")}
    matches = match_concepts(sources | {"mine": dict.fromkeys(mine, "")}, {})
    ids = {x.concept: theirs[x.gloss] for x in matches if x.source == "theirs"}
    made = [x for x in matches if x.source == "mine" and x.concept in ids]
    right = [mine[x.gloss] for x in made if ids[x.concept] == mine[x.gloss]]
    return len(right), len(made), (Counter(mine.values()) & Counter(theirs.values())).total()


def scores(with_ids: bool) -> dict[str, tuple[float, float, int]]:
    """For each rewording: the precision, the recall, and the number of glosses."""
    lists, found = published(), defaultdict(list)
    for name, own in lists.items():
        for kind, mine in rewordings(own, [lists[x] for x in lists if x != name]):
            found[kind].append(counts(own, mine, with_ids))
    sums = {kind: list(map(sum, zip(*rows, strict=True))) for kind, rows in found.items()}
    return {
        kind: (right / made, right / every, every) for kind, (right, made, every) in sums.items()
    }


def shares() -> Iterator[list]:
    """Of the lists for training: the share of known glosses in each column."""
    found: dict[str, list[float]] = {"concepts": [], "words of one language": []}
    for lexicon in data.wordlists("train").values():
        forms = defaultdict(list)
        for word, form in zip(lexicon.words, written_forms(lexicon), strict=True):
            forms[word.language].append(form)
        found["concepts"].append(max(gloss_shares({x.concept for x in lexicon.words}).values()))
        found["words of one language"] += (max(gloss_shares(x).values()) for x in forms.values())
    return ([what, len(own), min(own), max(own)] for what, own in found.items())


def main() -> None:
    show("Known glosses in a column", ["column", "number", "least", "most"], shares(), digits=2)
    for with_ids in True, False:
        title = f"Reworded glosses, against a dataset {'with' if with_ids else 'without'} its ids"
        rows = ([kind, *row] for kind, row in scores(with_ids).items())
        show(title, ["rewording", "precision", "recall", "glosses"], rows)


if __name__ == "__main__":
    main()
