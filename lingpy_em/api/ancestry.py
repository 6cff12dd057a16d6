"""From a dataset's sets and the linguist's guidance to its trees, and a `Family` for each."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from copy import deepcopy
from functools import cached_property
from typing import NamedTuple

from lingpy_em.align.patterns import Patterns
from lingpy_em.align.sets import aligned
from lingpy_em.align.sites import Sites
from lingpy_em.api.guidance import Guidance, ancestors_in, daughters_in, names_in
from lingpy_em.api.work import Work
from lingpy_em.data.analysis import Analysis, SetId
from lingpy_em.data.deciding import segments_of
from lingpy_em.data.languages import LanguageNames
from lingpy_em.formats.exports.pattern_table import decided_pattern, matched
from lingpy_em.formats.exports.question_table import sets_of
from lingpy_em.formats.tables.cells import written_forms
from lingpy_em.history.change.parsing import TypedLaw
from lingpy_em.history.characters import Characters, SoundCharacters
from lingpy_em.history.clades import Clade, with_names
from lingpy_em.history.family import Family
from lingpy_em.history.innovations import Certainty, Innovations
from lingpy_em.history.pattern_findings import usual_reflexes
from lingpy_em.history.premises import Steer
from lingpy_em.history.protolanguages import GivenForm, given_forms, in_each_set, without_languages
from lingpy_em.history.reconstruction.model import ProtoModel
from lingpy_em.history.subgrouping import subgrouped
from lingpy_em.history.trees import build_trees, on_unresolved
from lingpy_em.support.errors import InputError, counted, some

#: Of the sets that two languages or more share. Fewer show no regularity.
FEWEST_SETS = 10

_Forms = dict[SetId, list[GivenForm]]


class _Group(NamedTuple):
    """One tree, with what is needed to reconstruct along it."""

    tree: Clade
    #: The words of all its languages but the one at its root.
    daughters: Analysis
    #: They are None if it has only one such language.
    patterns: Patterns | None
    forms: _Forms


class Ancestry:
    """The trees and the reconstructed families of a piece of work. Each is made once."""

    def __init__(self, work: Work, guidance: Guidance) -> None:
        self._work, self.guidance = work, guidance
        self._sets, sheet = work.exported(), work.sheet if work.has_decisions else None
        #: Otherwise the words are of dictionaries, and those that one lacks are no evidence.
        self.has_concepts = work.lexicon.has_concepts
        self._protoforms = dict(sheet.protoforms) if sheet else {}
        decided = sheet.protosounds.items() if sheet else ()
        #: The linguist's proto-sounds: those of a table of patterns, and those of decisions.
        self.patterns = [*guidance.patterns, *(decided_pattern(dict(x), y) for x, y in decided)]

    @cached_property
    def _characters(self) -> Characters:
        lexicon = self._work.lexicon
        ancestors = ancestors_in(lexicon, *self.guidance.placed)
        if self.has_concepts:
            return Characters(without_languages(self._sets, ancestors), lexicon.table.name)
        languages = set(lexicon.languages.names).difference(ancestors)
        return SoundCharacters(self._daughters(self._each_set, languages), lexicon.table.name)

    @cached_property
    def _only_daughter(self) -> str | None:
        placed = self.guidance.placed
        tips = daughters_in(self._work.lexicon, *placed) if placed else []
        return tips[0] if len(tips) == 1 else None

    @property
    def on_trees(self) -> list[str]:
        """Tell where the shared words leave our own trees unresolved."""
        if self.guidance.trees or self._only_daughter:
            return []
        return on_unresolved(self._characters, self._work.grouping.of_descent)

    @cached_property
    def first_trees(self) -> list[Clade]:
        """There is one for each group, as the linguist has given it or as the sets show it."""
        work, guidance = self._work, self.guidance
        if guidance.trees:
            trees = deepcopy(list(guidance.trees))
        elif self._only_daughter:
            trees = [Clade(self._only_daughter)]
        else:
            characters, groups = self._characters, work.grouping.of_descent
            trees = build_trees(characters, groups, work.workers, outgroup=guidance.outgroup)
        for name, languages in guidance.clades.items():
            n = next((n for n, tree in enumerate(trees) if languages <= tree.languages), None)
            if n is None:
                cause = "are in several of your trees" if guidance.trees else _APART
                raise InputError(f"the languages of the clade {name} {cause}")
            if guidance.trees and not trees[n].allows(languages):
                raise InputError(f"{guidance.files['tree']}: the tree contradicts the clade {name}")
            trees[n] = trees[n].with_clade(languages, self.is_rooted(trees[n]))
        return trees

    def is_rooted(self, tree: Clade) -> bool:
        """Tell whether the linguist has placed its root, or only one place is possible."""
        has_outgroup = not tree.languages.isdisjoint(self.guidance.outgroup)
        return bool(self.guidance.trees) or has_outgroup or len(tree.languages) < 3

    @cached_property
    def trees(self) -> list[Clade]:
        """Give them as the history has them, with a name for each clade."""
        own = {group.tree.languages: group.tree for group in self.groups}
        trees = [own.get(tree.languages, tree) for tree in self.first_trees]
        with_names(trees)
        return trees

    def _named(self, tree: Clade, root: str | None) -> Clade:
        """Give the tree the linguist's names. :param root: The language that is above all."""
        for name, languages in self.guidance.clades.items():
            if languages <= tree.languages:
                tree = tree.with_name(
                    name, languages, {*self.guidance.clades, *self.guidance.ancestors}
                )
        if root and any(x.name == root for x in tree if x is not tree):
            raise InputError(f"{root} is not at the root of the tree, so leave out --proto")
        return tree.with_name(root, tree.languages, self.guidance.ancestors) if root else tree

    def _daughters(self, sets: Analysis, languages: set[str]) -> Analysis:
        """Other words would have a bearing on the columns, so without them we must align anew."""
        work = self._work
        others = set(work.lexicon.languages.names) - languages
        if others or sets.memberships != work.chosen.memberships or "analysis" not in vars(work):
            return aligned(without_languages(sets, others))
        return work.analysis

    @cached_property
    def _listed_forms(self) -> list[_Forms]:
        """Give, for each tree, the list's own words of the language at its root."""
        lexicon, placed = self._work.lexicon, self.guidance.placed
        return [
            given_forms(self._each_set, x.name, lexicon.words, written_forms(lexicon))
            if x.name in placed
            else {}
            for x in self._named_trees
        ]

    @cached_property
    def _decided_forms(self) -> _Forms:
        placed = self._each_set.by_place() if self._protoforms else {}
        return {
            placed[place].set_id: [GivenForm(segments_of(text), f"*{text}")]
            for place, text in self._protoforms.items()
            if place in placed
        }

    @cached_property
    def answered(self) -> list[SetId | None]:
        """Give the set that each answer is used for, or None. It never replaces another form."""
        taken, answers = set(self._decided_forms).union(*self._listed_forms), self.guidance.answers
        fitting = sets_of(answers, self._each_set.reflexes() if answers else {})
        return [None if set_id in taken else set_id for set_id in fitting]

    @cached_property
    def _each_set(self) -> Analysis:
        return in_each_set(self._sets)

    @cached_property
    def _named_trees(self) -> list[Clade]:
        pairs = zip(self.first_trees, self._roots, strict=True)
        return [self._named(deepcopy(tree), root) for tree, root in pairs]

    @cached_property
    def _roots(self) -> list[str | None]:
        """The proto-language stands above the tree whose languages share most sets with it."""
        if not (proto := self.guidance.proto):
            return [None] * len(self.first_trees)
        sharing = [
            languages
            for members in self._each_set.reflexes().values()
            if proto in (languages := {x.word.language for x in members})
        ]
        uses = [sum(not tree.languages.isdisjoint(x) for x in sharing) for tree in self.first_trees]
        if not any(uses):
            raise InputError(
                f"{self._work.lexicon.table.name}: no form of {proto} is in a set with words of "
                "other languages; give each form the id of its set"
            )
        return [proto if n == uses.index(max(uses)) else None for n in range(len(uses))]

    @cached_property
    def groups(self) -> list[_Group]:
        """List those that have enough sets, with their trees revised by the innovations."""
        guidance, sets, named = self.guidance, self._each_set, self._named_trees
        groups, most = [], 0
        decided = self._decided_forms | {
            set_id: [GivenForm(answer.segments, answer.text)]
            for answer, set_id in zip(guidance.answers, self.answered, strict=True)
            if set_id is not None
        }
        every = zip(self.first_trees, named, self._roots, self._listed_forms, strict=True)
        for first, tree, root, forms in every:
            if not tree.children:
                continue
            languages = {*tree.languages, *(x.name for x in tree if x.name in guidance.ancestors)}
            daughters, forms = self._daughters(sets, languages - {tree.name}), forms | decided
            sites = Sites.of(daughters) if len(languages - {tree.name}) > 1 else None
            size = len(
                sites.sets if sites is not None else forms.keys() & daughters.reflexes().keys()
            )
            most = max(most, size)
            if size >= FEWEST_SETS:
                patterns = None if sites is None else Patterns(sites)
                if patterns and len(first.languages) > 2 and not guidance.trees:
                    kept = [*guidance.clades.values(), *_sides(first, guidance.outgroup)]
                    characters = self._characters.only(first.languages)
                    revised = subgrouped(
                        first, patterns, characters, forms, kept, self.is_rooted(first)
                    )
                    tree = self._named(revised, root)
                groups.append(_Group(tree, daughters, patterns, forms))
        if not groups:
            related = " of one group (to join all groups, add --one-family)" if named[1:] else ""
            raise InputError(
                f"{self._work.lexicon.table.name}: only {counted(most, 'cognate set')} with "
                f"inherited words of two languages or more{related}; it takes {FEWEST_SETS} to "
                "reconstruct"
            )
        return groups

    @cached_property
    def numbers(self) -> list[int | None]:
        """Give the number of the pattern, from 1, for each of the linguist's rows; or None."""
        every = [x.patterns for x in self.groups if x.patterns is not None and self.patterns]
        ours = [usual_reflexes(x, n) for x in every for n in range(len(x))]
        return [None if n is None else n + 1 for n in matched(self.patterns, ours)]

    @cached_property
    def families(self) -> list[Family]:
        """There is one for each tree that has enough sets."""
        done = {group.tree.languages for group in self.groups}
        laws = _by_branch(self.guidance.laws, [x for x in self.trees if x.languages in done])
        families, first = list[Family](), 1
        for tree, daughters, patterns, forms in self.groups:
            size = len(patterns or ())
            sounds = {
                number - first: row.proto
                for row, number in zip(self.patterns, self.numbers, strict=True)
                if number is not None and row.proto is not None and 0 <= number - first < size
            }
            model = None if patterns is None else ProtoModel(patterns, tree)
            steer = Steer(forms, sounds, laws)
            about = model, daughters, tree, steer, self._work.workers
            families.append(Family(*about, families, self.has_concepts))
            first += size
        return families

    @cached_property
    def innovations(self) -> list[Innovations]:
        """There is one for each family."""
        has_guesses = any(not m.origin.is_linguists for _, m in self._sets)
        certainty = Certainty(self._work.weighed if has_guesses else self._sets)
        return [Innovations(x.changes, certainty, self.has_concepts) for x in self.families]


_APART = "have no shown connection with each other; to join all groups, add --one-family"


def _sides(tree: Clade, outgroup: Sequence[str]) -> list[frozenset[str]]:
    return [tree.languages.intersection(outgroup), tree.languages.difference(outgroup)]


def languages_in(text: str, trees: Sequence[Clade], place: str) -> frozenset[str]:
    """Read the names of some languages or clades, and give their tips."""
    clades = {clade.name: clade for tree in trees for clade in tree}
    return frozenset().union(
        *(clades[x].languages for x in names_in(text, LanguageNames(clades), place))
    )


def _by_branch(laws: Sequence[TypedLaw], trees: Sequence[Clade]) -> Mapping[str, list[TypedLaw]]:
    """A branch goes by the name of the node below it, or by all its languages."""
    branches = [clade for tree in trees for clade in tree if clade is not tree]
    names, by_branch = LanguageNames(x.name for x in branches), defaultdict(list)
    for law in laws:
        if not law.branch and branches[1:]:
            raise InputError(
                f"{law.place}: say on which branch this law applies, by a line such as "
                f"'{branches[-1].name}:' above it"
            )
        name = names.get(law.branch or branches[0].name)
        if name is None:
            languages = languages_in(law.branch, trees, law.place_of_branch)
            if any(languages == tree.languages for tree in trees):
                raise InputError(
                    f"{law.place_of_branch}: no branch leads to the root; name a clade below it"
                )
            name = next((x.name for x in branches if x.languages == languages), None)
        if name is None:
            raise InputError(
                f"{law.place_of_branch}: {some(sorted(languages))} are no clade of the tree; "
                "make them one with --clade"
            )
        by_branch[name].append(law)
    return by_branch
