"""Revising a tree by the innovations that its clades share, and weighing the places of its root.

The tree of shared words is the start. Where that is in doubt, the tree is taken that needs the
fewest and most natural innovations.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from lingpy_em.align.patterns import Patterns
from lingpy_em.align.sites import symbol_of
from lingpy_em.data.analysis import SetId
from lingpy_em.history.characters import Characters
from lingpy_em.history.clades import Clade
from lingpy_em.history.parsimony import WIDEST, Parsimony
from lingpy_em.history.protolanguages import GivenForm, sounding
from lingpy_em.history.reconstruction.steering import aligned_with, labels_in
from lingpy_em.phonetics.sounds import GAP

# These were set by hand.
#: If no branch has this support, the words show no tree.
SHOWN = 70
#: A clade claims nothing if the root is less surely outside it.
ROOTED = 0.8
#: The root leaves the midpoint for a place of this probability.
MOVED = 0.5


def subgrouped(
    tree: Clade,
    patterns: Patterns,
    characters: Characters,
    forms: Mapping[SetId, Sequence[GivenForm]],
    kept: Collection[frozenset[str]],
    is_rooted: bool,
) -> Clade:
    """
    :param forms: The linguist's, at the root.
    :param kept: The clades that the linguist has given.
    """
    parsimony = Parsimony(patterns, characters, _proto_sounds(patterns, forms))
    # Three languages have no branch to support, and many take too long to search.
    may_search = 3 < len(tree.languages) <= WIDEST
    is_shown_by_words = any((x.support or 0) >= SHOWN if may_search else x.length for x in tree)
    if not is_shown_by_words:
        tree = _without_lengths(tree)
    if is_rooted:
        return (parsimony.revised if is_shown_by_words else parsimony.searched)(tree, kept)
    if is_shown_by_words:
        # To regroup the root's own branches is to move it, which the lengths must allow.
        tree = parsimony.revised(tree, [*kept, *(x.languages for x in tree.children)])
    else:
        tree = parsimony.searched(tree, kept)
    places = _places_of_root(parsimony, tree, kept)
    if places[best := max(places, key=places.__getitem__)] >= MOVED:
        tree = tree.rooted_at(best) or tree
    elif not is_shown_by_words:
        # What only one language has may be a habit of its transcriber, and so makes it no outgroup.
        size = len(tree.languages)
        best = max(places, key=lambda side: (1 < len(side) < size - 1, places[side]))
        tree = parsimony.without_idle(tree.rooted_at(best) or tree, kept)
    for clade in (x for x in tree if x is not tree and x.children):
        turning = (p for side, p in places.items() if p and _is_within(side, tree, clade.languages))
        clade.rooted = round(1 - sum(turning), 3)
    unsure = min(tree.children, key=lambda x: x.rooted)
    if len(tree.children) > 2 or unsure.rooted >= ROOTED or not is_shown_by_words:
        return tree
    # The root may as well lie within this clade, so its node becomes the root.
    (other,) = (x for x in tree.children if x is not unsure)
    if other.length is not None:
        other = replace(other, length=round(other.length + (unsure.length or 0), 5))
    return replace(tree, children=[other, *unsure.children])


def _without_lengths(clade: Clade) -> Clade:
    return Clade(clade.name, list(map(_without_lengths, clade.children)))


def _places_of_root(
    parsimony: Parsimony, tree: Clade, kept: Collection[frozenset[str]]
) -> dict[frozenset[str], float]:
    """Give the probability of each place, which is known by the languages on one of its sides."""
    places = {
        clade.languages: probability + 1e-9
        for clade, probability in parsimony.roots(tree).items()
        if not any(_is_within(clade.languages, tree, own) for own in kept if own != tree.languages)
    }
    return {side: probability / sum(places.values()) for side, probability in places.items()}


def _is_within(side: frozenset[str], tree: Clade, languages: frozenset[str]) -> bool:
    return side < languages or tree.languages - side < languages


def _proto_sounds(patterns: Patterns, forms: Mapping[SetId, Sequence[GivenForm]]) -> dict[int, str]:
    """Give each pattern the sound that the linguist's forms most often have in it."""
    sites, sounds = patterns.sites, defaultdict[int, Counter[str]](Counter)
    given = {
        number: form
        for number, one in enumerate(sites.sets)
        if one.set_id in forms and (form := sounding(forms[one.set_id][0].segments))
    }
    for number, rows in aligned_with(sites, given).items() if given else ():
        for site, label in zip(sites.of_set(number), labels_in(rows)[1:-1], strict=True):
            sounds[int(patterns.of_site[site])][symbol_of(label[0] if label else GAP)] += 1
    return {pattern: own.most_common(1)[0][0] for pattern, own in sounds.items()}
