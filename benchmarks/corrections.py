"""A linguist corrects our output over three rounds: what happens to the other concepts?

    python -m benchmarks.corrections            # the suite, to report
    python -m benchmarks.corrections --lists train

The linguist is played by the experts' sets. They edit COGID and CHECKED in our own columns, which
are then read as any output is. It takes about a quarter of an hour.
"""

from argparse import ArgumentParser
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from statistics import fmean

import numpy as np
from joblib import Parallel, delayed

from benchmarks.experts import with_known
from lingpy_em import Detection, bcubed, cognate_detect
from lingpy_em.data.table import Table
from lingpy_em.data.word import WordId
from lingpy_em.formats.columns.own_columns import CHECKED, COGID
from lingpy_em.formats.wordlists.reader import from_table
from lingpy_em.formats.wordlists.result_columns import result_columns
from lingpy_em.numeric.arrays import Indices
from lingpy_em.numeric.partitions import BCubed, word_scores
from testbed.calibration import calibration_error, most_confident_errors, word_outcomes
from testbed.data import lexicon_of, wordlists
from testbed.subsets import Judged, judged
from testbed.tools import MEAN, means, show

CONCEPTS_IN_A_ROUND, ROUNDS = (1, 3, 5, 10, 50), 3
#: The share of the words whose concepts are corrected, from the most doubtful down.
QUARTER = 0.25


def as_the_experts(ours: Indices, theirs: Indices) -> Indices:
    return theirs


def only_merged(ours: Indices, theirs: Indices) -> Indices:
    """Our sets that are mostly of one expert set become one."""
    return np.array([np.bincount(theirs[ours == label]).argmax() for label in ours])


def only_split(ours: Indices, theirs: Indices) -> Indices:
    return ours * (theirs.max() + 1) + theirs


DOUBTFUL = "most doubtful"
#: How each concept is corrected. The last are chosen by our confidence, the others by their errors.
MANNERS: dict[str, Callable[[Indices, Indices], Indices]] = {
    "worst errors": as_the_experts,
    "only merges": only_merged,
    "only splits": only_split,
    DOUBTFUL: as_the_experts,
}


class Project:
    """One list, without its experts' sets, and the linguist who knows them."""

    def __init__(self, name: str, words: Judged) -> None:
        self.rows: dict[str, list[int]] = defaultdict(list)
        for row, (word, _) in enumerate(words):
            self.rows[word.concept].append(row)
        self.gold = np.unique([gold for _, gold in words], return_inverse=True)[1]
        self.first = cognate_detect(lexicon_of(name, [(word, "") for word, _ in words]), jobs=1)

    def f(self, result: Detection, concepts: Collection[str]) -> float:
        sets = np.array(list(result.sets.values()))
        scores = [word_scores(sets[self.rows[c]], self.gold[self.rows[c]]) for c in concepts]
        return BCubed.of(*np.hstack(scores).mean(1)).f

    def to_correct(self, result: Detection, manner: str) -> dict[str, Indices]:
        """Each concept's right sets, the most pressing first."""
        sets, doubts = np.array(list(result.sets.values())), list(result.confidence.values())
        right, urgency = {}, {}
        for concept, rows in self.rows.items():
            right[concept] = MANNERS[manner](sets[rows], self.gold[rows])
            if manner == DOUBTFUL:
                urgency[concept] = 1 - fmean(doubts[row] or 0 for row in rows)
                urgency[concept] *= any(doubts[row] is not None for row in rows)
            elif errors := (1 - np.array(word_scores(sets[rows], right[concept]))).sum():
                urgency[concept] = errors
        return {concept: right[concept] for concept in sorted(urgency, key=lambda c: -urgency[c])}

    def corrected(self, result: Detection, right: dict[str, Indices]) -> Detection:
        """The next run, on the output of this one with these concepts corrected."""
        table = result.lexicon.table
        ids = [str(word.id) for word in result.lexicon.words]
        columns = result_columns(result.lexicon, result.final_analysis(align=False), ids, {})
        cogids, marks = list(columns[COGID[False]]), columns[CHECKED]
        for concept, labels in right.items():
            rows = self.rows[concept]
            typed = _typed([cogids[row] for row in rows], labels.tolist())
            if typed == [cogids[row] for row in rows]:
                marks[rows[0]] = "x"
            for row, text in zip(rows, typed, strict=True):
                cogids[row] = text
        bare = Table(table.name, table.header[:3], [x[:3] for x in table.rows], table.row_numbers)
        for name, cells in (columns | {COGID[False]: cogids}).items():
            bare = bare.with_column(name, cells)
        return cognate_detect(from_table(bare), known=True, jobs=1)

    def changes(self, manner: str, count: int) -> Iterator[float]:
        """After each round: F on the untouched concepts, less what the first run had there."""
        result, untouched = self.first, set(self.rows)
        for _ in range(ROUNDS):
            waiting = [x for x in self.to_correct(result, manner).items() if x[0] in untouched]
            untouched -= {concept for concept, _ in waiting[:count]}
            if not (waiting and untouched):
                return
            result = self.corrected(result, dict(waiting[:count]))
            yield self.f(result, untouched) - self.f(self.first, untouched)

    def after_a_quarter(self) -> float:
        right, words = {}, 0
        for concept, labels in self.to_correct(self.first, DOUBTFUL).items():
            if (words := words + len(labels)) > QUARTER * len(self.gold):
                break
            right[concept] = labels
        return self.f(self.corrected(self.first, right), self.rows)


def _typed(shown: list[str], right: list[int]) -> list[str]:
    """As few cells as may be are changed: each right set takes the id that most of it has."""
    ids: dict[int, str] = {}
    for (label, text), _ in Counter(zip(right, shown, strict=True)).most_common():
        if label not in ids and text not in ids.values():
            ids[label] = text
    return [ids.get(label, f"new{label}") for label in right]


def every_other_concept(words: Judged, plain: Mapping[WordId, int]) -> list[float]:
    rest = set(sorted({word.concept for word, _ in words})[1::2])
    hidden = {i for i, (word, _) in enumerate(words) if word.concept in rest}
    scored = lexicon_of("rest", [(w, gold * (i in hidden)) for i, (w, gold) in enumerate(words)])
    return [bcubed(scored, sets).all_words.f for sets in (plain, with_known(words, hidden))]


def play(name: str, words: Judged) -> tuple[dict[tuple[str, int], list[float]], list[float]]:
    project = Project(name, words)
    changes = {(x, n): list(project.changes(x, n)) for x in MANNERS for n in CONCEPTS_IN_A_ROUND}
    plain = cognate_detect(lexicon_of(name, words), jobs=1)
    outcomes = word_outcomes(plain)
    return changes, [
        min(change for found in changes.values() for change in found),
        *every_other_concept(words, plain.sets),
        most_confident_errors(*outcomes),
        calibration_error(*outcomes),
        project.f(project.first, project.rows),
        project.after_a_quarter(),
    ]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--lists", choices=["suite", "train"], default="suite")
    lexicons = wordlists(parser.parse_args().lists).items()
    lists = {name: judged(lexicon) for name, lexicon in lexicons if "COGID" in lexicon.table.header}
    changes, figures = zip(
        *Parallel(-1)(delayed(play)(*item) for item in lists.items()), strict=True
    )

    rows = []
    for manner, count in changes[0]:
        found = [change for of_list in changes for change in of_list[manner, count]]
        rows.append([manner, count, min(found), fmean(found)])
    header = ["manner", "concepts in a round", "worst", "mean"]
    show("Change of F on the untouched concepts, over all lists and rounds", header, rows, digits=4)
    header = [
        "list", "worst change", "half: plain", "half: known", "badly placed in the surest fifth",
        "calibration error", "F", "F after a quarter",
    ]  # fmt: skip
    table = [[name, *row] for name, row in zip(lists, figures, strict=True)]
    show("By list", header, [*table, [MEAN, *means(figures)]], digits=4)


if __name__ == "__main__":
    main()
