"""The simulated families from which the networks of the reconstruction learn.

Their roots are the words of a real language, rewritten as a linguist would write a proto-language:
in plain letters, but with the contrasts that the daughters need.
"""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from typing import TypeVar

from lingpy_em.align.scores import TONE, kind_of, sound_of
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.history.reconstruction.evidence import sound_shares
from lingpy_em.phonetics.form import Form, composed
from lingpy_em.phonetics.sound_changes import is_common, outcomes, parts_of
from lingpy_em.support.workers import usable_cores
from testbed import data
from testbed.sound_change import SimulatedFamily, Tendency, dotted_sounds, roots_of, simulate
from training.drift import tendencies, wearing_down
from training.records import as_recorded

Result = TypeVar("Result")

#: A *regular* family has bare roots, and its branches change at random. A *drifting* one repeats
#: changes. A *recorded* one also has the faults of real lists.
REGULAR, DRIFTING, RECORDED = "regular", "drifting", "recorded"
#: For each kind: its share of the families, and the numbers of languages that one may have.
KINDS = {
    REGULAR: (0.35, (2, 3, 4, 6, 8, 12, 12, 14)),
    DRIFTING: (0.25, (2, 3, 4, 5, 6, 8, 10, 14)),
    RECORDED: (0.4, (3, 4, 5, 6, 8, 10, 14, 20, 28)),
}
#: The numbers of changes that may recur in a family that drifts.
TENDENCIES = 4, 12, 20, 32
#: The chances that the roots of such a family get one more contrast; and some a second morpheme.
CONTRASTING, COMPLEX = 0.6, 0.3
#: Each has some sounds, and what a part of their uses becomes. A dot parts a cluster.
_CONTRASTS = [
    ("a e i o u", "ã ẽ ĩ õ ũ"),
    ("a i u", "ã ĩ ũ"),
    *[("a e i o u", "aː eː iː oː uː")] * 2,
    ("p t k s n m l", "pː tː kː sː nː mː lː"),
    ("p t k ts tʃ", "pʰ tʰ kʰ tsʰ tʃʰ"),
    ("p t k q ts tʃ", "pʼ tʼ kʼ qʼ tsʼ tʃʼ"),
    ("k g q p m", "kʷ gʷ qʷ pʷ mʷ"),
    ("p t k", "f θ x"),
    ("t d s l", "θ ð ʃ ɬ"),
    ("k g x", "q ɢ χ"),
    ("b d g", "mb nd ŋg"),
    ("r n j", "l ŋ ɲ"),
    ("k s", "ʔ h"),
    ("a i", "ə ɨ"),
    *[("k t p", "s.k s.t s.p")] * 2,
    ("p t k", "m.p n.t ŋ.k"),
    ("k p b g", "k.r p.l b.r g.l"),
    ("k t n s", "k.j t.j n.j s.j"),
    ("e o", "a.i a.u"),
]
#: The shares of the inner nodes that may be recorded languages.
OLD_SHARES = 0, 0, 0.15, 0.3


@cache
def root_lists() -> dict[str, Lexicon]:
    # The reflex predictor, whose answers the steering weighs, has never seen these two.
    unseen = "birchallchapacuran", "bodtkhobwa"
    return {name: x for name, x in data.wordlists("train").items() if name not in unseen}


def any_kind(rng: random.Random) -> str:
    return rng.choices(list(KINDS), [share for share, _ in KINDS.values()])[0]


def family_of(kind: str, rng: random.Random) -> SimulatedFamily:
    roots, languages = _roots(rng), rng.choice(KINDS[kind][1])
    if kind == REGULAR:
        return simulate(roots, languages, rng)
    roots, drift = _broadened(roots, rng), list[Tendency]()
    while rng.random() < CONTRASTING:
        roots = _with_contrast(roots, contrast := _contrast(rng), rng)
        drift += [wearing_down(contrast, rng) for _ in range(rng.randint(0, 2))]
    if rng.random() < COMPLEX:
        roots = _with_morphemes(roots, rng)
    drift += tendencies(roots, rng.choice(TENDENCIES), rng)
    family = simulate(roots, languages, rng, drift, rng.choice(OLD_SHARES))
    return family._replace(lexicon=as_recorded(family.lexicon, rng)) if kind == RECORDED else family


def for_seeds(work: Callable[[int], Result], seeds: range) -> Iterator[Result]:
    """Simulating is plain Python, which threads would not speed up."""
    with ProcessPoolExecutor(usable_cores()) as pool:
        yield from pool.map(work, seeds, chunksize=10)


def _roots(rng: random.Random) -> list[Form]:
    roots: list[Form] = []
    while len(roots) < 80:
        lexicon = root_lists()[rng.choice(sorted(root_lists()))]
        roots = roots_of(lexicon, rng.choice(lexicon.languages.names))
    return rng.sample(roots, min(len(roots), rng.choice([60, 150, 400])))


def _broadened(roots: Sequence[Form], rng: random.Random) -> list[Form]:
    """A sound mostly gets a commoner letter if that is free, or if few words have the sound."""
    uses, shares = Counter(x for root in roots for x in root), sound_shares()
    for sound in sorted((x for x in uses if kind_of(sound_of(x)) != TONE), key=uses.__getitem__):
        count = uses[sound]
        plain = [x for x in _alike(sound) if shares.get(x, 0) > 2 * shares.get(sound, 0)]
        free = [x for x in plain if uses[x] < count / 4]
        if (letters := free or plain * (count < 0.006 * uses.total())) and rng.random() < 0.8:
            letter = max(letters, key=shares.__getitem__)
            uses[letter] += uses.pop(sound)
            roots = [tuple(letter if x == sound else x for x in root) for root in roots]
    return sorted(set(roots))


@cache
def _alike(sound: str) -> list[str]:
    letters, marks = parts_of(sound)
    if marks:
        return [letters]
    linked = (x for x, own in outcomes().items() if sound in own or x in outcomes().get(sound, ()))
    return [x for x in linked if is_common(x, sound) or is_common(sound, x)]


def _contrast(rng: random.Random) -> dict[str, Form]:
    """It may take only a part of its series."""
    pairs = zip(*map(str.split, rng.choice(_CONTRASTS)), strict=True)
    share = rng.choice([0.5, 1, 1])
    return {x: composed(dotted_sounds(y)) for x, y in pairs if rng.random() < share}


def _with_contrast(roots: Sequence[Form], table: dict[str, Form], rng: random.Random) -> list[Form]:
    share = rng.uniform(0.12, 0.35)
    return [
        tuple(y for x in root for y in (table.get(x, [x]) if rng.random() < share else [x]))
        for root in roots
    ]


def _with_morphemes(roots: Sequence[Form], rng: random.Random) -> list[Form]:
    """Some roots get a suffix, a second root, or a copy of themselves."""
    share = rng.choice([0.1, 0.3])
    suffixes = [rng.choice(roots)[-rng.randint(1, 2) :] for _ in range(4)]
    return [
        (*root, "+", *rng.choice([rng.choice(suffixes), rng.choice(roots)[:4], root[:4]]))
        if len(root) < 6 and rng.random() < share
        else root
        for root in roots
    ]
