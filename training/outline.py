"""Fit the networks that give each pattern its sound at each node, on simulated families.

python -m training.outline    # writes lingpy_em/history/outline/networks.npz
"""

import random
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from lingpy_em.align.sites import Sites, symbol_of
from lingpy_em.history.change.ancestors import NONE
from lingpy_em.history.change.inventory import NOTHING
from lingpy_em.history.outline.cells import PatternCells
from lingpy_em.history.outline.drawing import ROUNDS, SHIPPED, Outline, rows_of
from lingpy_em.history.outline.evidence import MoveEvidence
from lingpy_em.history.outline.moves import MOST_TRIED, Moves, probabilities
from lingpy_em.history.premises import Premises, Steer
from lingpy_em.history.reconstruction.model import ProtoModel
from lingpy_em.history.reconstruction.steering import aligned_with, labels_in
from lingpy_em.numeric.arrays import Doubles, Indices, ranges, starts_of
from lingpy_em.numeric.learning import Adam, Learner
from lingpy_em.numeric.network import Network
from lingpy_em.numeric.shipped import Arrays, network_arrays, save_arrays
from lingpy_em.phonetics.form import Form
from lingpy_em.support.errors import InputError
from lingpy_em.support.workers import Workers
from testbed.changes import project_of
from testbed.sound_change import PROTO, SimulatedFamily
from training.families import any_kind, family_of, for_seeds


class Plan(NamedTuple):
    #: The seeds of its families. No earlier network has seen them, or it would seem too good.
    families: range
    hidden: tuple[int, ...]
    steps: int


#: For each round. The first has by far the most moves to weigh, so its network is small.
PLANS = (
    Plan(range(20_000, 20_400), (48, 24), 8_000),
    Plan(range(20_400, 21_500), (96, 48), 20_000),
    Plan(range(21_500, 23_000), (96, 48), 36_000),
)
#: The most patterns that are taken of a family, from its largest.
PATTERNS = 100
#: The shares of the families whose outgroup is given; and whose proto-forms are.
ROOTED_SHARE, GIVEN_SHARE = 0.65, 0.15
#: A pattern has a true sound at a node if this share of its sites have it there.
AGREEING = 0.4
#: The patterns of one step; and the noise on their inputs.
BATCH, NOISE = 32, 0.1
#: In nats. It leaves a false move no share.
_FALSE = 40.0
_ONE_CORE = Workers(1)


class Examples(NamedTuple):
    """Each array has a row for each move. They are small, since there are millions."""

    names: list[str]
    inputs: np.ndarray
    moves: np.ndarray
    start: np.ndarray
    is_false: np.ndarray
    #: This has one for each pattern: how often it is drawn.
    weights: np.ndarray


def _true_places(family: SimulatedFamily, sites: Sites, cells: PatternCells) -> Indices:
    """Give them by pattern and node, or NONE. A false clade has its languages' last ancestor."""
    own, numbers = cells.etymologies, cells.inventory.numbers
    words = [
        family.words.get(family.tree.ancestor_of(x.languages).languages, {})
        for x in own.nodes.clades
    ]
    stages = defaultdict[int, dict[Form, list[int]]](dict)
    for row in np.flatnonzero(~own.is_known).tolist():
        number = own.set_of[row]
        if form := words[own.node[row]].get(int(sites.sets[number].set_id)):
            stages[number].setdefault(form, []).append(row)
    states, is_true = own.states.copy(), own.is_known.copy()
    while waiting := {n: x.popitem() for n, x in stages.items() if x}:
        for number, rows in aligned_with(sites, {n: x[0] for n, x in waiting.items()}).items():
            labels = [numbers.get(symbol_of(x[0]), NONE) if x else NOTHING for x in labels_in(rows)]
            states[waiting[number][1], : len(labels)] = labels
            is_true[waiting[number][1]] = True
    stage, column, _, pattern = cells.of_stages(np.flatnonzero(is_true))
    votes, tried = np.zeros((cells.count, len(own.nodes), MOST_TRIED + 1)), cells.tried[pattern]
    agrees = (tried == states[stage, column, None]) & (tried != NONE)
    np.add.at(votes, (pattern, own.node[stage]), np.insert(agrees, MOST_TRIED, True, 1))
    is_shared = votes[:, :, :-1].max(2) > AGREEING * votes[:, :, -1]
    return np.where(is_shared, votes[:, :, :-1].argmax(2), NONE)


def _problem(seed: int) -> tuple[Outline, Indices] | None:
    """Give a family's outline before the first round, and the truth. It may have too few sets."""
    rng = random.Random(seed)
    family = family_of(any_kind(rng), rng)
    proto = PROTO if rng.random() < GIVEN_SHARE else None
    try:
        groups = project_of(family, proto, rng.random() < ROOTED_SHARE).ancestry.groups
    except InputError:
        return None
    tree, _, patterns, forms = groups[0]
    if patterns is None:
        return None
    premises = Premises(ProtoModel(patterns, tree), tree, Steer(forms), {}, _ONE_CORE)
    if not (outline := premises.descent.outline(*premises.opinion())):
        return None
    return (outline, _true_places(family, patterns.sites, outline.evidence.cells))


def _weights(evidence: MoveEvidence) -> Doubles:
    """Large patterns make the laws, and fusions are too rare to be learnt otherwise."""
    fusion = np.maximum(evidence.adjacency.fused.max(1), evidence.adjacency.absorbed)
    return np.log(evidence.cells.sizes + 5) * (1 + 4 * fusion**2)


def _examples(networks: Arrays, turn: int, seed: int) -> Examples | None:
    """Give those for this round. The earlier ones have left some sounds in doubt."""
    if not (problem := _problem(seed)):
        return None
    outline, truth = problem
    for name in ROUNDS[:turn]:
        outline.advance(name, networks, _ONE_CORE, leans=False)
    is_open = ((outline.is_possible.sum(2) > 1) & (truth != NONE)).any(1)
    if not is_open.any():
        return None
    moves = outline.moves(np.flatnonzero(is_open)[:PATTERNS])
    inputs, true = outline.inputs(moves), truth[moves.pattern, moves.node]
    is_reached = (true != NONE) & outline.is_possible[moves.pattern, moves.node, true]
    return Examples(
        list(inputs),
        rows_of(inputs).astype(np.float16, "C"),
        np.stack(moves, 1).astype(np.int16),
        outline.evidence.start(moves).astype(np.float32),
        is_reached & (moves.new != true),
        _weights(outline.evidence)[np.unique(moves.pattern)],
    )


def _fit(examples: Sequence[Examples], plan: Plan) -> Network:
    """Make the true ways as probable as can be. Where the truth is unknown, any sound will do."""
    sizes = np.concatenate([np.unique(x.moves[:, 0], return_counts=True)[1] for x in examples])
    inputs, moves, start, is_false, weights = map(
        np.concatenate, list(zip(*examples, strict=True))[1:]
    )
    starts, rng = starts_of(sizes), np.random.default_rng(0)
    sample = inputs[rng.integers(len(inputs), size=50_000)].astype(np.float32)
    learner = Learner.anew(sample, [*plan.hidden, 1], rng)
    adam = Adam(learner.layers, plan.steps, rate=0.005, decay=0.05)
    noises = NOISE * rng.standard_normal((4096, inputs.shape[1]), np.float32)
    for chosen in rng.choice(len(sizes), (plan.steps, BATCH), p=weights / weights.sum()):
        rows, pattern = (
            ranges(starts[chosen], sizes[chosen]),
            np.arange(BATCH).repeat(sizes[chosen]),
        )
        own = Moves(pattern, *moves[rows, 1:].T.astype(np.int64, "C"))
        values = learner.standardise(inputs[rows].astype(np.float32))
        values += noises[rng.integers(len(noises), size=BATCH)][pattern]
        scores = start[rows] + learner.forward(values)[:, 0].astype(float)
        slope = probabilities(own, scores) - probabilities(own, scores - _FALSE * is_false[rows])
        # Tiny numbers would slow the processor down.
        adam.descend(learner.backward((slope.round(6) / BATCH).astype(np.float32)[:, None]))
    return learner.network()


def main() -> None:
    networks: dict[str, np.ndarray] = {}
    for turn, (name, plan) in enumerate(zip(ROUNDS, PLANS, strict=True)):
        examples = [x for x in for_seeds(partial(_examples, networks, turn), plan.families) if x]
        networks |= network_arrays(name, _fit(examples, plan), examples[0].names)
    save_arrays(SHIPPED, networks)


if __name__ == "__main__":
    main()
