"""How far trees from our sets, LexStat's and the experts' are from Glottolog's.

python -m benchmarks.trees
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import newick
import numpy as np

from lingpy_em import cognate_detect, read
from lingpy_em.api.ancestry import Ancestry
from lingpy_em.api.guidance import Guidance
from lingpy_em.data.groups import Groups
from lingpy_em.formats.exports.newick import trees_text
from lingpy_em.formats.exports.taxa import taxa_of
from lingpy_em.formats.tables.rows import Shape
from lingpy_em.formats.tables.table_file import read_table
from lingpy_em.history.characters import Characters
from lingpy_em.history.clades import Clade
from lingpy_em.history.trees import build_tree, build_trees
from lingpy_em.support.workers import Workers
from testbed.data import folder, lexicon_of
from testbed.tools import MEAN, means, peer_sets, show

RESAMPLES = 20


def _pairings(tree: str, leaves: Sequence[str]) -> np.ndarray:
    """For each four leaves, which of the three pairings the tree has; -1 if it leaves that open."""
    steps = np.zeros((len(leaves), len(leaves)), int)
    for node in newick.loads(tree)[0].walk():
        below = np.isin(leaves, [leaf.unquoted_name for leaf in node.get_leaves()])
        steps += below[:, None] != below
    a, b, c, d = np.array(list(combinations(range(len(leaves)), 4))).T
    sums = np.stack(
        [steps[a, b] + steps[c, d], steps[a, c] + steps[b, d], steps[a, d] + steps[b, c]]
    )
    return np.where(sums.min(0) < sums.max(0), sums.argmin(0), -1)


def quartet_distance(
    tree: str, leaves: Sequence[str], gold: str, gold_leaves: Sequence[str]
) -> float:
    """The generalised one of Pompei, Loreto & Tria (2011)."""
    ours, theirs = _pairings(tree, leaves), _pairings(gold, gold_leaves)
    return float(np.mean((ours != theirs)[theirs >= 0]))


def _resampled_trees(characters: Characters) -> Iterator[Clade]:
    """They show how much of a difference is only the luck of the list's concepts."""
    rng, concepts = np.random.default_rng(0), characters.concepts
    for _ in range(RESAMPLES):
        drawn = object.__new__(Characters)
        drawn.languages = characters.languages
        drawn.concepts = [concepts[n] for n in rng.integers(len(concepts), size=len(concepts))]
        yield build_tree(drawn, Workers(), replicates=0)


def main() -> None:
    table = read_table(Path(__file__).with_name("glottocodes.tsv"), Shape({"list": ["LIST"]}))
    rows: dict[str, tuple[float, ...]] = {}
    for path in sorted(folder("suite").glob("trees/*.tre")):
        lexicon, gold = read(folder("suite") / f"{path.stem}.tsv"), path.read_text("utf-8")
        codes = {language: code for name, language, code in table.rows if name == path.stem}
        taxa = taxa_of(lexicon.languages.names)
        leaves = [taxa[language] for language in codes]
        detection = cognate_detect(lexicon)
        found = detection.sets, peer_sets("lexstat", lexicon)
        labels = [[str(sets.get(word.id) or "") for word in lexicon.words] for sets in found]
        distances, spreads = [], list[float]()
        for sets in *labels, lexicon.judgements().labels():
            analysis = lexicon_of(path.stem, list(zip(lexicon.words, sets, strict=True))).analysis()
            characters = Characters(replace(analysis, loans=lexicon.loans()), path.stem)
            # Groups with no shown connection meet at one root, which Glottolog may count as wrong.
            groups = (
                detection.project.grouping.of_descent
                if sets is labels[0]
                else Groups([characters.languages])
            )
            tree = Clade("", build_trees(characters, groups, Workers(), 0))
            distances.append(
                quartet_distance(trees_text([tree], taxa), leaves, gold, list(codes.values()))
            )
            resampled = [
                quartet_distance(trees_text([x], taxa), leaves, gold, list(codes.values()))
                for x in _resampled_trees(characters)
            ]
            spreads += float(np.mean(resampled)), float(np.std(resampled))
        ancestry = Ancestry(detection.project, Guidance())
        revised = {x.tree.languages: x.tree for x in ancestry.groups}
        tree = Clade("", [revised.get(x.languages, x) for x in ancestry.first_trees])
        distances.append(
            quartet_distance(trees_text([tree], taxa), leaves, gold, list(codes.values()))
        )
        rows[f"{path.stem} ({len(codes)})"] = (*distances, *spreads)
    rows[MEAN] = means(rows.values())
    header = ["list (leaves compared)", "ours", "LexStat", "experts"]
    header += [
        "ours, revised by innovations",
        *(x for name in header[1:] for x in (f"{name}, resampled", "deviation")),
    ]
    show("Generalised quartet distance to Glottolog", header, ([k, *v] for k, v in rows.items()))


if __name__ == "__main__":
    main()
