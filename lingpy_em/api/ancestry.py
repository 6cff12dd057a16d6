"""From a dataset and its sets to its proto-languages, its trees, and a `Family` for each group."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from lingpy_em.align.patterns import Patterns
from lingpy_em.align.sets import aligned
from lingpy_em.align.sites import Sites
from lingpy_em.api.options import HistoryOptions, among
from lingpy_em.api.work import Work
from lingpy_em.data.analysis import Analysis, SetId
from lingpy_em.data.deciding import segments_of
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.formats.exports.given_trees import read_trees
from lingpy_em.formats.exports.pattern_table import (
    TypedPattern,
    decided_pattern,
    matched,
    read_patterns,
)
from lingpy_em.formats.tables.cells import written_forms
from lingpy_em.history.characters import Characters
from lingpy_em.history.clades import Clade, with_names
from lingpy_em.history.family import Family, Steer, usual_reflexes
from lingpy_em.history.protolanguages import (
    GivenForm,
    given_forms,
    in_each_set,
    protolanguages,
    without_languages,
)
from lingpy_em.history.reconstruction.model import ProtoModel
from lingpy_em.history.trees import REPLICATES, build_trees, on_unresolved
from lingpy_em.support.errors import InputError, counted, some

#: Of the sets that two languages or more share. Fewer show no regularity.
FEWEST_SETS = 10


def ancestors_in(lexicon: Lexicon, proto: str | None = None) -> list[str]:
    """The list's proto-languages, with the one that the user has named."""
    if proto and not any(word.usable and word.language == proto for word in lexicon.words):
        raise InputError(f"{lexicon.table.name}: {proto} is excluded, or has no words")
    return sorted({*protolanguages(lexicon.words, written_forms(lexicon)), *filter(None, [proto])})


def daughters_in(lexicon: Lexicon, proto: str | None) -> list[str]:
    recorded = {word.language for word in lexicon.words if word.usable}
    return sorted(recorded - set(ancestors_in(lexicon, proto)))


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


def given_trees(
    path: Path, lexicon: Lexicon, daughters: Sequence[str], outgroup: Sequence[str]
) -> tuple[list[Clade], list[str]]:
    """The linguist's trees come with notes on how they were read."""
    given, trees, notes = read_trees(path, lexicon, daughters), [], []
    unused: list[str] = []
    for tree in given.trees:
        own = [name for name in outgroup if name in tree.languages]
        if len(own) == len(tree.languages) and given.trees[1:]:
            unused, own = unused + own, []
        if (rooted := tree.rooted_at(own) if own else tree) is None:
            raise InputError(
                f"{path}: no branch of the tree parts {some(own)} from the other languages; "
                "name another outgroup"
            )
        trees.append(rooted)
    if given.strangers:
        notes.append(f"In your tree but not in your list, and left out: {some(given.strangers, 5)}")
    if unused:
        notes.append(f"In the outgroup, but a tree of their own, so they root none: {some(unused)}")
    if given.may_be_unrooted and len(unused) == len(outgroup):
        notes.append(
            "Your tree has more than two branches at its root. If it is unrooted, as those of "
            "MrBayes and IQ-TREE mostly are, set the root with --outgroup"
        )
    return trees, notes


class Guidance(NamedTuple):
    """What the linguist has said of the family's history."""

    proto: str | None = None
    patterns: Sequence[TypedPattern] = ()
    trees: Sequence[Clade] = ()
    outgroup: Sequence[str] = ()
    #: On how the trees were read, a sentence each.
    notes: Sequence[str] = ()
    #: The files that it came from, by their options.
    files: Mapping[str, Path] = {}

    @classmethod
    def read(cls, lexicon: Lexicon, options: Mapping[str, Any]) -> "Guidance":
        if not (options := among(options, HistoryOptions)):
            return cls()
        proto = options.get("proto") and lexicon.languages.one(options["proto"], lexicon.table.name)
        daughters = daughters_in(lexicon, proto)
        outgroup = outgroup_in(lexicon, options.get("outgroup", ()), daughters)
        files: dict[str, Path] = {
            x: Path(options[x]).expanduser() for x in ("patterns", "tree") if x in options
        }
        typed = read_patterns(files["patterns"], lexicon.languages) if "patterns" in files else []
        trees, notes = (
            given_trees(files["tree"], lexicon, daughters, outgroup)
            if "tree" in files
            else ([], [])
        )
        return cls(proto, typed, trees, outgroup, notes, files)


class Ancestry:
    """The trees and the reconstructed families of a piece of work. Each is made once."""

    def __init__(self, work: Work, guidance: Guidance, replicates: int = REPLICATES) -> None:
        self._work, self.guidance, self._replicates = work, guidance, replicates
        self._sets, sheet = work.exported(), work.sheet if work.has_decisions else None
        self._protoforms = dict(sheet.protoforms) if sheet else {}
        decided = sheet.protosounds.items() if sheet else ()
        #: The linguist's proto-sounds: those of a table of patterns, and those of decisions.
        self.patterns = [*guidance.patterns, *(decided_pattern(dict(x), y) for x, y in decided)]
        #: For each of those, the number of its pattern from 1, or None. `families` sets them.
        self.numbers: list[int | None] = []
        #: `trees` sets these notes.
        self.on_trees: list[str] = []

    @cached_property
    def trees(self) -> list[Clade]:
        """There is one for each group. Their clades get names when `families` is asked for."""
        lexicon, guidance = self._work.lexicon, self.guidance
        if guidance.trees:
            return deepcopy(list(guidance.trees))
        daughters = without_languages(self._sets, ancestors_in(lexicon, guidance.proto))
        characters, groups = (
            Characters(daughters, lexicon.table.name),
            self._work.grouping.of_descent,
        )
        self.on_trees = on_unresolved(characters, groups)
        return build_trees(
            characters, groups, self._work.workers, self._replicates, guidance.outgroup
        )

    def _daughters(self, sets: Analysis, tree: Clade) -> Analysis:
        """Other words would have a bearing on the columns, so without them we must align anew."""
        work = self._work
        others = set(work.lexicon.languages.names) - tree.languages
        if others or sets.memberships != work.chosen.memberships or "analysis" not in vars(work):
            return aligned(without_languages(sets, others))
        return work.analysis

    def _given_forms(self, sets: Analysis) -> dict[SetId, list[GivenForm]]:
        lexicon, proto = self._work.lexicon, self.guidance.proto
        given = given_forms(sets, proto, lexicon.words, written_forms(lexicon)) if proto else {}
        placed = sets.by_place() if self._protoforms else {}
        for place, text in self._protoforms.items():
            if place in placed:
                given[placed[place].set_id] = [GivenForm(segments_of(text), f"*{text}")]
        return given

    @cached_property
    def families(self) -> list[Family]:
        """There is one for each tree that has enough sets."""
        place, proto, trees = self._work.lexicon.table.name, self.guidance.proto, self.trees
        sets, parts = in_each_set(self._sets), []
        for tree in (tree for tree in trees if tree.children):
            daughters = self._daughters(sets, tree)
            parts.append((tree, daughters, Sites.of(daughters)))
        if (most := max((len(sites.sets) for *_, sites in parts), default=0)) < FEWEST_SETS:
            related = " of one group (to join all groups, add --one-family)" if trees[1:] else ""
            raise InputError(
                f"{place}: only {counted(most, 'cognate set')} with inherited words of two "
                f"languages or more{related}; it takes {FEWEST_SETS} to reconstruct"
            )
        parts = [part for part in parts if len(part[2].sets) >= FEWEST_SETS]
        given = self._given_forms(sets)
        uses = [sum(one.set_id in given for one in sites.sets) for *_, sites in parts]
        if proto and not any(uses):
            raise InputError(
                f"{place}: no form of {proto} is in a set with words of two other languages; "
                "give each form the id of its set"
            )
        steered = parts[uses.index(max(uses))][0]
        with_names(trees, {steered: proto} if proto else {})
        patterns, typed = [Patterns(sites) for *_, sites in parts], self.patterns
        reflexes = [usual_reflexes(x, n) for x in patterns for n in range(len(x))] if typed else []
        numbers, families, first = matched(typed, reflexes), [], 0
        for (tree, daughters, _), own in zip(parts, patterns, strict=True):
            sounds = {
                number - first: row.proto
                for row, number in zip(typed, numbers, strict=True)
                if number is not None and row.proto is not None and 0 <= number - first < len(own)
            }
            # A proto-language is the ancestor of one family, but decisions may be about any.
            steer = Steer(given if tree is steered or not proto else {}, sounds)
            model = ProtoModel(own, tree)
            families.append(Family(model, daughters, tree, steer, self._work.workers, first + 1))
            first += len(own)
        self.numbers = [None if number is None else number + 1 for number in numbers]
        return families
