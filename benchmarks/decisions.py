"""How long a linguist waits for one decision, with its concept's new confidences and alignments.

python -m benchmarks.decisions
"""

import gc
import random
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

import numpy as np

from lingpy_em import Decision, Project
from lingpy_em.data.word_names import name_of
from testbed import data
from testbed.tools import seconds, show

DECISIONS = 60


def _decisions(project: Project, rng: random.Random) -> Iterator[Decision]:
    """They are about the most doubtful concepts, since a linguist starts there."""
    analysis, names = project.analysis, defaultdict(list)
    doubt: dict[str, float] = defaultdict(float)
    for row, m in analysis:
        word = analysis.words[row]
        names[word.concept].append(name_of(word, word.concept))
        doubt[word.concept] += 1 - (m.confidence or 1)
    for n, concept in enumerate(sorted(doubt, key=doubt.__getitem__, reverse=True)[:DECISIONS]):
        one, other = rng.sample(names[concept], 2)
        yield (
            Decision("move", concept, [one], to=other),
            Decision("merge", concept, [one, other]),
            Decision("split", concept, [one]),
            Decision("confirm", concept),
        )[n % 4]


def main() -> None:
    rows = []
    for path in data.folder("suite") / "indoeuropean.tsv", *data.folder("large").glob("*.tsv"):
        project = Project(path, sets="anew")
        made = list(_decisions(project, random.Random(0)))
        gc.collect()  # or Python's search through the detection's objects falls on some decision
        first, *later = (1000 * seconds(partial(project.apply, x)) for x in made)
        undone = [1000 * seconds(project.undo) for _ in made]
        rows.append([path.stem, first, np.median(later), max(later), np.median(undone)])
    header = ["list", "the first", "median of the others", "the slowest of them", "median of undo"]
    show("Milliseconds for a decision", header, rows, 1)


if __name__ == "__main__":
    main()
