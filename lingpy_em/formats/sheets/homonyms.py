"""Telling whether two lines of a grid with one name are two things, or parts of one."""

from collections import Counter, defaultdict
from collections.abc import Sequence

#: A list of basic vocabulary has fewer glosses twice than this share: bark, fly, lie, and so on.
_HOMONYMS = 0.1


def numbered_apart(
    names: Sequence[str], filled: Sequence[set[str]], tied: Sequence[bool]
) -> list[str]:
    """The names with numbers where they stand for several things.

    They do so where several lines each fill most of the places that any of them fills. A line with
    fewer words holds synonyms, and goes with the full line above it.

    :param filled: For each line, where it has words.
    :param tied: Whether the line is marked as a part of the one before.
    """
    lines = defaultdict(list)
    for line, name in enumerate(names):
        lines[name].append(line)
    found = list(names)
    for name, own in lines.items():
        places = len(set().union(*(filled[line] for line in own)))
        full = [x for x in own if 2 * len(filled[x]) > places > 1 and (x == own[0] or not tied[x])]
        if name and full[1:]:
            for line in own:
                found[line] = f"{name} ({max(1, sum(first <= line for first in full))})"
    return found


def has_repeats(names: Sequence[str]) -> bool:
    """Whether more concepts have several rows than a few homonyms explain."""
    uses = Counter(filter(None, names))
    return sum(n > 1 for n in uses.values()) > max(1, _HOMONYMS * len(uses))
