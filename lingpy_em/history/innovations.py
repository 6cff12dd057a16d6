"""The sound changes and new words that the languages of each clade share."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from lingpy_em.history.clades import Clade
from lingpy_em.history.environments import ELSEWHERE, Rule
from lingpy_em.history.findings import Innovation, Protoform, SoundLaw, change_text
from lingpy_em.history.laws import Laws
from lingpy_em.phonetics.sound_changes import is_common

SOUND_CHANGE, NEW_WORD = "sound change", "new word"


def find_innovations(
    tree: Clade,
    laws: Laws,
    stated: Sequence[tuple[SoundLaw, Rule]],
    protoforms: Sequence[Protoform],
) -> list[Innovation]:
    """From the top of the tree down; within a clade, the strongest evidence first."""
    order = {clade.name: n for n, clade in enumerate(tree)}
    found = [*_sound_changes(tree, laws, stated), *_new_words(tree, protoforms)]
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
    tree: Clade, laws: Laws, stated: Sequence[tuple[SoundLaw, Rule]]
) -> Iterator[Innovation]:
    """A clade has a change if no language of it has another reflex in most of the same words."""
    descent, by_change = laws.descent, defaultdict(list)
    numbers = {name: n for n, name in enumerate(descent.sites.languages)}
    for law, rule in stated:
        if law.source != law.outcome:
            by_change[law.source, law.outcome].append((law, set(rule.cases.tolist())))
    for (source, outcome), own in by_change.items():
        waiting = [tree]
        while waiting:
            clade = waiting.pop()
            inside = [(law, spots) for law, spots in own if law.language in clade.languages]
            languages = {law.language for law, _ in inside}
            # With the change in only one branch, it may be that branch's own.
            if sum(not languages.isdisjoint(x.languages) for x in clade.children) < 2:
                waiting += clade.children if languages else ()
                continue
            uses = Counter(spot for _, spots in inside for spot in spots)
            shared = [spot for spot, n in uses.items() if n > 1]
            seen = (
                [x[spot] == outcome for spot in shared if spot in x]
                for x in (
                    descent.reflexes[numbers[name]] for name in clade.languages if name in numbers
                )
            )
            if len(shared) < 2 or any(2 * sum(agrees) < len(agrees) for agrees in seen):
                waiting += clade.children
                continue
            wheres = Counter(
                law.environment for law, spots in inside for _ in spots.intersection(shared)
            )
            where = min(wheres, key=lambda x: (-wheres[x], x))
            sets = {x.protoform.set_id: x.protoform for law, _ in inside for x in law.examples}
            outside = {
                x.language for x, spots in own if not spots.isdisjoint(shared)
            } - clade.languages
            yield Innovation(
                clade.name,
                sorted(languages),
                SOUND_CHANGE,
                change_text(source, outcome, "" if where == ELSEWHERE else where),
                list(sets.values()),
                sorted(outside),
                is_common(source, outcome),
            )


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
        keeping = {m.word.language for x in older for m in x.reflexes if m.word.concept == concept}
        if older and len(languages) > max(1, len(keeping & clade.languages)):
            text = f"{form.text} ‘{concept}’, for {' and '.join(x.text for x in older[:2])}"
            yield Innovation(clade.name, sorted(languages), NEW_WORD, text, [form], [], False)
