"""From a dataset and its sets to its proto-languages, its trees, and a `Family` for each group."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from lingpy_em.align.patterns import Patterns
from lingpy_em.align.sets import aligned
from lingpy_em.align.sites import Sites
from lingpy_em.data.analysis import Analysis
from lingpy_em.data.groups import Groups
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.formats.exports.given_trees import read_trees
from lingpy_em.formats.exports.pattern_table import TypedPattern, matched
from lingpy_em.formats.tables.cells import written_forms
from lingpy_em.history.characters import Characters
from lingpy_em.history.clades import Clade, from_node, with_names
from lingpy_em.history.family import Family, Steer, usual_reflexes
from lingpy_em.history.protolanguages import (
    given_forms,
    in_each_set,
    protolanguages,
    without_languages,
)
from lingpy_em.history.reconstruction.model import ProtoModel
from lingpy_em.history.trees import REPLICATES, build_trees
from lingpy_em.support.errors import InputError, counted, some
from lingpy_em.support.workers import Workers

#: Of the sets that two languages or more share. Fewer show no regularity.
FEWEST_SETS = 10


def ancestors_in(lexicon: Lexicon, proto: str | None = None) -> list[str]:
    """The list's proto-languages, with the one that the user has named."""
    if proto and not any(word.usable and word.language == proto for word in lexicon.words):
        raise InputError(f"{lexicon.table.name}: {proto} is excluded, or has no words")
    return sorted({*protolanguages(lexicon.words, written_forms(lexicon)), *filter(None, [proto])})


def outgroup_in(
    lexicon: Lexicon, names: str | Sequence[str], languages: Sequence[str]
) -> list[str]:
    """:param languages: Those of the tree."""
    found = lexicon.languages.several(names, lexicon.table.name)
    if strangers := [name for name in found if name not in languages]:
        raise InputError(
            f"{lexicon.table.name}: {some(strangers)} cannot be the outgroup, since a "
            "proto-language or an excluded language is not in the tree"
        )
    return found


def trees_of(
    lexicon: Lexicon,
    analysis: Analysis,
    groups: Groups,
    proto: str | None,
    workers: Workers,
    outgroup: Sequence[str] = (),
    replicates: int = REPLICATES,
) -> list[Clade]:
    """Of the daughters; one for each group, as yet without names for its clades."""
    daughters = without_languages(analysis, ancestors_in(lexicon, proto))
    built = build_trees(
        Characters(daughters, lexicon.table.name), groups, workers, replicates, outgroup
    )
    return [from_node(tree, outgroup) for tree in built]


def given_trees(
    path: Path, lexicon: Lexicon, daughters: Sequence[str], outgroup: Sequence[str]
) -> tuple[list[Clade], list[str]]:
    """The linguist's trees come with notes on how they were read."""
    given, trees, notes = read_trees(path, lexicon, daughters), [], []
    for tree in given.trees:
        own = [name for name in outgroup if name in tree.languages]
        if (rooted := tree.rooted_at(own) if own else tree) is None:
            raise InputError(
                f"{path}: no branch of the tree parts {some(own)} from the other languages; "
                "name another outgroup"
            )
        trees.append(rooted)
    if given.strangers:
        notes.append(f"In your tree but not in your list, and left out: {some(given.strangers, 5)}")
    if given.may_be_unrooted and not outgroup:
        notes.append(
            "Your tree has more than two branches at its root. If it is unrooted, as those of "
            "MrBayes and IQ-TREE mostly are, set the root with --outgroup"
        )
    return trees, notes


class Families(NamedTuple):
    #: One for each tree that has enough sets.
    found: list[Family]
    #: For each of the linguist's rows of patterns, the number of its pattern from 1, or None.
    numbers: list[int | None]


def families_of(
    lexicon: Lexicon,
    analysis: Analysis,
    trees: Sequence[Clade],
    proto: str | None,
    workers: Workers,
    typed: Sequence[TypedPattern] = (),
) -> Families:
    """The trees' clades get their names here."""
    place, every = lexicon.table.name, set(lexicon.languages.names)
    analysis, parts = in_each_set(analysis), []
    for tree in (tree for tree in trees if tree.children):
        daughters = aligned(without_languages(analysis, every - tree.languages))
        parts.append((tree, daughters, Sites.of(daughters)))
    if (most := max((len(sites.sets) for *_, sites in parts), default=0)) < FEWEST_SETS:
        related = " of one group (to join all groups, add --one-family)" * (len(trees) > 1)
        raise InputError(
            f"{place}: only {counted(most, 'cognate set')} with inherited words of two "
            f"languages or more{related}; it takes {FEWEST_SETS} to reconstruct"
        )
    parts = [x for x in parts if len(x[2].sets) >= FEWEST_SETS]
    given = given_forms(analysis, proto, lexicon.words, written_forms(lexicon)) if proto else {}
    uses = [sum(one.set_id in given for one in sites.sets) for *_, sites in parts]
    if proto and not any(uses):
        raise InputError(
            f"{place}: no form of {proto} is in a set with words of two other languages; "
            "give each form the id of its set"
        )
    steered = parts[uses.index(max(uses))][0]
    with_names(trees, {steered: proto} if proto else {})
    patterns = [Patterns(sites) for *_, sites in parts]
    reflexes = [usual_reflexes(x, n) for x in patterns for n in range(len(x))] if typed else []
    numbers, found, first = matched(typed, reflexes), [], 0
    for (tree, daughters, _), own in zip(parts, patterns, strict=True):
        sounds = {
            number - first: row.proto
            for row, number in zip(typed, numbers, strict=True)
            if number is not None and row.proto is not None and 0 <= number - first < len(own)
        }
        steer = Steer(given if tree is steered else {}, sounds)
        found.append(Family(ProtoModel(own, tree), daughters, tree, steer, workers, first + 1))
        first += len(own)
    return Families(found, [None if x is None else x + 1 for x in numbers])
