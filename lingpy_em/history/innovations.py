"""The sound changes and new words that the languages of each clade share."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from lingpy_em.align.sites import symbol_of
from lingpy_em.history.clades import Clade
from lingpy_em.history.environments import Rule
from lingpy_em.history.findings import Innovation, Protoform, SoundLaw, change_text
from lingpy_em.history.laws import Laws
from lingpy_em.phonetics.sound_changes import is_common

SOUND_CHANGE, NEW_WORD = "sound change", "new word"
#: Each language of a clade must have a change in this share of the words that show it elsewhere.
AGREEING = 0.6


def find_innovations(
    tree: Clade,
    laws: Laws,
    stated: Sequence[tuple[SoundLaw, Rule]],
    protoforms: Sequence[Protoform],
) -> list[Innovation]:
    """From the top of the tree down; within a clade, the strongest evidence first."""
    order = {clade.name: n for n, clade in enumerate(tree)}
    found = [*_sound_changes(tree, laws, stated, protoforms), *_new_words(tree, protoforms)]
    return sorted(
        found,
        key=lambda x: (
            order[x.clade],
            x.kind != SOUND_CHANGE,
            bool(x.also_in),
            x.is_common,
            -len(x.examples),
            x.text,
        ),
    )


def _sound_changes(
    tree: Clade,
    laws: Laws,
    stated: Sequence[tuple[SoundLaw, Rule]],
    protoforms: Sequence[Protoform],
) -> Iterator[Innovation]:
    """Each law is tried for the highest clade first, and a wide law before a narrow one."""
    descent, by_change = laws.descent, defaultdict(list)
    reflexes = {name: descent.reflexes[n] for n, name in enumerate(descent.sites.languages)}
    for law, rule in sorted(stated, key=lambda x: -len(x[0].examples)):
        if law.outcome != descent.unchanged(law.source):
            by_change[law.source, law.outcome].append((law, set(rule.cases.tolist())))
    for (source, outcome), own in by_change.items():
        waiting: list[tuple[Clade, set[int]]] = [(tree, set())]
        while waiting:
            clade, explained = waiting.pop()
            inside = [(law, spots) for law, spots in own if law.language in clade.languages]
            for law, spots in inside if clade.children else ():
                shared = _shared(clade, reflexes, spots - explained, outcome)
                if len(shared) < 2 or 2 * len(spots & explained) > len(spots):
                    continue
                explained = explained | spots
                showing = [
                    x for x in reflexes if any(reflexes[x].get(s) == outcome for s in shared)
                ]
                outside = {x.language for x, theirs in own if theirs & shared} - clade.languages
                sets = sorted({descent.spots[spot].set_number for spot in shared})
                yield Innovation(
                    clade.name,
                    sorted(clade.languages.intersection(showing)),
                    SOUND_CHANGE,
                    change_text(source, outcome, law.environment),
                    [protoforms[number] for number in sets],
                    sorted(outside),
                    is_common(symbol_of(source), outcome),
                )
            waiting += [(child, explained) for child in clade.children if len(inside) > 1]


def _shared(
    clade: Clade, reflexes: Mapping[str, Mapping[int, str]], spots: set[int], outcome: str
) -> set[int]:
    """Those that changed so in two branches or more; none if any language mostly did not."""
    branches = Counter[int]()
    for child in clade.children:
        changed = set()
        for own in (reflexes.get(name, {}) for name in child.languages):
            seen = spots & own.keys()
            changed |= (here := {spot for spot in seen if own[spot] == outcome})
            if len(here) < AGREEING * len(seen):
                return set()
        branches.update(changed)
    return {spot for spot, count in branches.items() if count > 1}


def _is_well_attested(form: Protoform, node: Clade, innovating: Clade) -> bool:
    """In two branches, and there by more than a lone word, which may be a loan or chance."""
    languages = {member.word.language for member in form.reflexes}
    shares = ((x.languages & languages, x.languages - innovating.languages) for x in node.children)
    return sum(len(having) >= (1 if len(able) == 1 else 2) for having, able in shares) > 1


def _new_words(tree: Clade, protoforms: Sequence[Protoform]) -> Iterator[Innovation]:
    """A word is new if it has taken the place of another, which is attested higher up."""
    clades, by_concept = {clade.name: clade for clade in tree}, defaultdict(list)
    for form in protoforms:
        for concept in form.concepts:
            by_concept[concept].append(form)
    for form in protoforms:
        clade, concept = clades[form.node], form.concepts[0]
        languages = {member.word.language for member in form.reflexes}
        older = [x for x in by_concept[concept] if clades[x.node].languages > clade.languages]
        older = [x for x in older if _is_well_attested(x, clades[x.node], clade)]
        keeping = {m.word.language for x in older for m in x.reflexes if m.word.concept == concept}
        if older and len(languages) > max(1, len(keeping & clade.languages)):
            text = f"{form.text} ‘{concept}’, for {' and '.join(x.text for x in older[:2])}"
            yield Innovation(clade.name, sorted(languages), NEW_WORD, text, [form], [], False)
