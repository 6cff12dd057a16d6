"""How far trees from our sets, LexStat's and the experts' are from Glottolog's.

python -m benchmarks.trees
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import newick
import numpy as np

from lingpy_em import cognate_detect, read
from lingpy_em.formats.tables.rows import Shape
from lingpy_em.formats.tables.table_file import read_table
from lingpy_em.history.characters import Characters
from lingpy_em.history.trees import build_tree
from lingpy_em.support.workers import Workers
from testbed.data import folder, lexicon_of
from testbed.tools import MEAN, means, peer_sets, show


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


def main() -> None:
    table = read_table(Path(__file__).with_name("glottocodes.tsv"), Shape({"list": ["LIST"]}))
    rows: dict[str, tuple[float, ...]] = {}
    for path in sorted(folder("suite").glob("trees/*.tre")):
        lexicon, gold = read(folder("suite") / f"{path.stem}.tsv"), path.read_text("utf-8")
        codes = {language: code for name, language, code in table.rows if name == path.stem}
        found = cognate_detect(lexicon).sets, peer_sets("lexstat", lexicon)
        labels = [[str(sets.get(word.id) or "") for word in lexicon.words] for sets in found]
        distances = []
        for sets in *labels, lexicon.judgements().labels():
            analysis = lexicon_of(path.stem, list(zip(lexicon.words, sets, strict=True))).analysis()
            characters = Characters(replace(analysis, loans=lexicon.loans()), path.stem)
            tree = build_tree(characters, Workers(), replicates=0).newick
            distances.append(quartet_distance(tree, list(codes), gold, list(codes.values())))
        rows[f"{path.stem} ({len(codes)})"] = tuple(distances)
    rows[MEAN] = means(rows.values())
    header = ["list (leaves compared)", "ours", "LexStat", "experts"]
    show("Generalised quartet distance to Glottolog", header, ([k, *v] for k, v in rows.items()))


if __name__ == "__main__":
    main()
