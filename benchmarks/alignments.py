"""Which scorer gives LingPy's alignments the more regular columns: its own, or the learnt one?

    python -m benchmarks.alignments

The default reflex predictor is given each kind of alignment in place of its own, on a sample of
each development set. The more regular the columns, the lower its edit distance.
"""

import math
import random
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from lingpy import Multiple, rc, tokens2class

from lingpy_em import cognate_detect
from lingpy_em.align import segments as cells
from lingpy_em.align.multiple import Words, starts
from lingpy_em.align.sets import align_forms, stand_in, with_gaps_of
from lingpy_em.data.word import Word
from lingpy_em.formats.shared_task.tables import read_cognate_table
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import pronounce
from lingpy_em.reflex.default.contexts import context_keys
from lingpy_em.reflex.default.dataset import Dataset
from lingpy_em.reflex.default.language import TargetLanguage
from lingpy_em.reflex.default.parameters import load_parameters
from lingpy_em.reflex.forms import in_canonical_order, numbered
from lingpy_em.reflex.model import Reflexes
from lingpy_em.reflex.scoring import score_words
from testbed.data import lexicon_of
from testbed.sigtyp import tasks
from testbed.tools import MEAN, means, show

LANGUAGES, SETS, QUESTIONS = 7, 250, 200

Aligner = Callable[[Reflexes], list[Form]]


def by_sound_classes(reflexes: Reflexes) -> list[Form]:
    return align_forms(list(reflexes.values()))


def by_correspondences(sets: Sequence[Reflexes]) -> Aligner:
    """Learnt log odds, mixed 2 : 1 with the scores of sound classes, as LexStat mixes its own."""
    words = [
        (Word(0, str(k), str(i), form), "1")
        for i, one in enumerate(sets)
        for k, form in one.items()
    ]
    parameters = cache(cognate_detect(lexicon_of("sets", words), known=True).parameters)
    languages = {word.language for word, _ in words}

    @cache
    def score(a: str, x: str, b: str, y: str) -> float:
        usual = rc("sca").scorer[tuple(tokens2class([stand_in(x), stand_in(y)], "sca"))]
        pair = tuple(sound for segment in (x, y) for sound in pronounce((segment,)).sounds[:1])
        if a == b or not {a, b} <= languages or pair not in (found := parameters(a, b)).theta:
            return usual
        odds = found.theta[pair[0], pair[1]] / (found.alpha_a[pair[0]] * found.alpha_b[pair[1]])
        return (2 * 2.5 * math.log2(max(odds, 0.06)) + usual) / 3  # 2.5 brings it to their scale

    def align(reflexes: Reflexes) -> list[Form]:
        if len(reflexes) == 1:
            return list(reflexes.values())
        # LingPy takes words of the same tokens for one, and puts them into a Newick tree.
        names = {(str(k), s): f"t{k}x{form.index(s)}" for k, form in reflexes.items() for s in form}
        tokens = [[names[str(k), s] for s in form] for k, form in reflexes.items()]
        scores = {(names[x], names[y]): score(*x, *y) for x in names for y in names}
        sonority = [
            list(map(int, tokens2class(list(map(stand_in, form)), "art")))
            for form in reflexes.values()
        ]
        alignment = Multiple(tokens)
        alignment.prog_align(classes=False, sonars=sonority, scoredict=scores)
        return list(map(with_gaps_of, alignment.alm_matrix, reflexes.values()))

    return align


def edit_distance(
    sets: Sequence[Reflexes], questions: list[tuple[Reflexes, int]], aligner: Aligner
) -> float:
    dataset = Dataset(sets, LANGUAGES).with_room_for(
        w for one, _ in questions for w in one.values()
    )

    def aligned(some: Sequence[Reflexes]) -> Words:
        rows = [
            [cells.BEGIN, *(dataset.segments.numbers.get(s, cells.GAP) for s in row), cells.FINISH]
            for one in some
            for row in aligner(one)
        ]
        languages = np.array([k for one in some for k in one], np.int32)
        return Words(
            np.concatenate(rows, dtype=np.int32),
            starts(list(map(len, rows))),
            languages,
            starts(list(map(len, some))),
        )

    class Aligned(TargetLanguage):
        def _align(self, sets: Sequence[Reflexes]) -> Words:
            return aligned(sets)

    dataset.aligned = aligned(sets)
    dataset.keys = context_keys(dataset.aligned, dataset.traits)
    pairs = []
    for target in {target for _, target in questions}:
        own = [one for one, language in questions if language == target]
        sheet = Aligned(dataset, target).sheet(
            [{k: w for k, w in one.items() if k != target} for one in own]
        )
        guesses = sheet.rank(load_parameters()).words
        pairs += [(one[target], found[0].form) for one, found in zip(own, guesses, strict=True)]
    return score_words(pairs).ed


def main() -> None:
    rows: dict[str, tuple[float, ...]] = {}
    for task in tasks("dev", "0.10"):
        table, rng = read_cognate_table(task.file("training")), random.Random(0)
        sets = in_canonical_order(
            numbered(row.forms, table.languages[:LANGUAGES]) for row in table.rows
        )
        rng.shuffle(sets)
        held_out, sets = sets[: len(sets) // 5], sets[len(sets) // 5 :][:SETS]
        questions = [(one, target) for one in held_out for target in one][:QUESTIONS]
        aligners = by_sound_classes, by_correspondences(sets)
        rows[task.dataset.name] = tuple(
            edit_distance(sets, questions, aligner) for aligner in aligners
        )
    rows[MEAN] = means(rows.values())
    show(
        "Reflex ED by the alignments' scorer",
        ["dataset", "SCA", "learnt"],
        ([k, *v] for k, v in rows.items()),
    )


if __name__ == "__main__":
    main()
