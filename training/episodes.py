"""The prediction tasks on which the reflex rankers are fitted and chosen."""

import zlib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lingpy_em import read, split
from lingpy_em.data.cognate_table import CognateTable
from lingpy_em.formats.shared_task.tables import read_cognate_table
from lingpy_em.phonetics.form import Form
from lingpy_em.reflex.forms import in_canonical_order, numbered
from lingpy_em.reflex.masking import random_subsets
from lingpy_em.reflex.model import Question, Reflexes
from testbed.data import folder
from testbed.sigtyp import tasks

#: Wordlists that are surprise sets, share languages with one, or are development sets already.
LEFT_OUT = {
    "birchallchapacuran", "bodtkhobwa", "gaotb", "houchinese", "lieberherrkhobwa", "starostinkaren",
    "davletshinaztecan", "felekesemitic",
}  # fmt: skip
#: Datasets that share languages, and so are held out together.
RELATED = [{"davletshinaztecan", "pharaocoracholaztecan", "utoaztecan"}]
#: The most that are drawn from one of the task's splits; from any other, half as many.
QUESTIONS = 1_000
MAX_LANGUAGES, MAX_SETS = 20, 1_000


class Episode(NamedTuple):
    dataset: str
    #: That of one of the task's own splits, which are scored; else empty.
    proportion: str
    sets: list[Reflexes]
    languages: int
    questions: list[Question]
    answers: list[Form]


def same_family(a: str, b: str) -> bool:
    return a == b or any({a, b} <= group for group in RELATED)


def episodes() -> Iterator[Episode]:
    for task in tasks("dev"):
        name, rng = task.dataset.name, _rng(task.dataset.name + task.proportion)
        training, test, solutions = (
            read_cognate_table(task.file(kind)) for kind in ("training", "test", "solutions")
        )
        held_out = {
            row.id.rpartition("-")[0]: row._replace(forms=row.forms | solution.forms)
            for row, solution in zip(test.rows, solutions.rows, strict=True)
        }
        sets, hidden = (
            _numbered(training),
            _numbered(CognateTable(name, test.languages, list(held_out.values()))),
        )
        yield _episode(name, task.proportion, sets, hidden, len(test.languages), rng)
        if task.proportion == "0.10":
            yield _at_random(name, sets + hidden, len(test.languages), rng)
    for path in sorted(folder("train").glob("*.tsv")):
        if path.stem not in LEFT_OUT:
            lexicon = read(path)
            yield from _of_wordlist(
                path.stem,
                split(
                    lexicon, sets="partial" if lexicon.judgements(partial=True) else "expert"
                ).cognates,
            )


def _of_wordlist(name: str, table: CognateTable) -> Iterator[Episode]:
    rng = _rng(name)
    for proportion, most in (0.15, 6), (0.15, MAX_LANGUAGES), (0.45, 12), (None, 12):
        languages = tuple(rng.permutation(table.languages)[:most].tolist())
        sets = _numbered(CognateTable(name, languages, table.rows))
        sets = [sets[i] for i in rng.permutation(len(sets))[:MAX_SETS]]
        if proportion is None:
            yield _at_random(name, sets, len(languages), rng)
        else:
            sets.sort(key=len, reverse=True)
            size = round(proportion * len(sets))
            yield _episode(name, "", sets[size:], sets[:size], len(languages), rng)


def _at_random(
    name: str, sets: list[Reflexes], languages: int, rng: np.random.Generator
) -> Episode:
    """As in the field: any set may have a gap, and few of its words may be known."""
    sets = [sets[i] for i in rng.permutation(len(sets))]
    size = len(sets) // 4
    episode = _episode(name, "", sets[size:], sets[:size], languages, rng)
    for i in range(0, len(episode.questions), 2):
        known, target = episode.questions[i]
        kept = random_subsets(np.ones(len(known), bool), rng)
        episode.questions[i] = Question(
            {k: known[k] for k, keep in zip(known, kept, strict=True) if keep}, target
        )
    return episode


def _episode(
    name: str,
    proportion: str,
    sets: list[Reflexes],
    hidden: list[Reflexes],
    languages: int,
    rng: np.random.Generator,
) -> Episode:
    words = [(reflexes, target) for reflexes in hidden for target in reflexes]
    words = [
        words[i] for i in rng.permutation(len(words))[: QUESTIONS if proportion else QUESTIONS // 2]
    ]
    questions = [Question({k: w for k, w in one.items() if k != t}, t) for one, t in words]
    return Episode(name, proportion, sets, languages, questions, [one[t] for one, t in words])


def _numbered(table: CognateTable) -> list[Reflexes]:
    return in_canonical_order(numbered(row.forms, table.languages) for row in table.rows)


def _rng(name: str) -> np.random.Generator:
    return np.random.default_rng(zlib.crc32(name.encode()))
