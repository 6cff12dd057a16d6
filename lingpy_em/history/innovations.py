"""The sound changes and new words that the languages of a clade share, and the test of a clade."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from statistics import median

from lingpy_em.align.scores import sound_of
from lingpy_em.align.sites import symbol_of
from lingpy_em.data.analysis import DOUBTFUL_GUESS, Analysis, Member
from lingpy_em.history.change.inventory import classes_of
from lingpy_em.history.change.notation import Shift, change_text, sides_of
from lingpy_em.history.clades import Clade
from lingpy_em.history.findings import CladeTest, Innovation, Protoform
from lingpy_em.history.sound_changes import ENDING, SoundChanges
from lingpy_em.history.subgrouping import ROOTED
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sound_changes import is_common
from lingpy_em.phonetics.sound_classes import sound_classes

SOUND_CHANGE, NEW_WORD = "sound change", "new word"
#: A word of a lower confidence does not show that its set is old.
LIKELY = 0.5
#: An innovation of a lower probability is weak. So is a change with fewer sure sets.
STRONG, FEWEST_SURE = 0.9, 3
#: A set that may be one with an older set, by this probability, is no new word.
MERGER = 0.1


class Certainty:
    """How sure the cognate sets are."""

    def __init__(self, weighed: Analysis) -> None:
        """:param weighed: With the confidences of the guesses."""
        self._mergers = {str(key): x.probability for key, x in weighed.mergers.items()}
        self._words = {
            (weighed.words[row], m.span): 1.0 - m.doubtful / 2
            if m.origin.is_linguists
            else m.confidence
            for row, m in weighed
        }
        self._guessed = {str(m.set_id) for _, m in weighed if not m.origin.is_linguists}

    def of_word(self, member: Member) -> float:
        return self._words.get((member.word, member.membership.span)) or 0.0

    def joins(self, form: Protoform, languages: Collection[str]) -> bool:
        """Tell whether the set surely has a word of these languages, and one from outside them."""
        sure = {
            x.word.language in languages for x in form.reflexes if self.of_word(x) >= DOUBTFUL_GUESS
        }
        return True in sure and (False in sure or form.given)

    def of_new_word(self, form: Protoform) -> float:
        merger = self._mergers.get(form.set_id, 0.0) * (form.set_id in self._guessed)
        return 0.0 if merger >= MERGER else median(map(self.of_word, form.reflexes)) * (1 - merger)


class Innovations:
    def __init__(self, changes: SoundChanges, certainty: Certainty, new_words: bool = True) -> None:
        """:param new_words: Whether a word that a language lacks is evidence of another."""
        self._changes, self._certainty = changes, certainty
        self._tree = changes.lineage.nodes.clades[0]
        self._clades = {clade.name: clade for clade in self._tree}
        #: For each shift, the languages that have had it, on whatever branch.
        self._having: dict[Shift, set[str]] = defaultdict(set)
        for key, change in changes.changes.items():
            for shift in changes.shown[key]:
                self._having[shift].update(change.languages)
        self._by_concept: dict[str, list[Protoform]] = defaultdict(list)
        for form in changes.protoforms if new_words else ():
            for concept in form.concepts:
                self._by_concept[concept].append(form)

    @cached_property
    def of_clades(self) -> list[Innovation]:
        """List them from the top of the tree down; within a clade, the strongest evidence first."""
        order = {name: n for n, name in enumerate(self._clades)}
        every = [x for x in (*self._sound_changes(), *self._new_words()) if x.languages[1:]]
        return sorted(
            every,
            key=lambda x: (
                order[x.clade],
                x.kind != SOUND_CHANGE,
                len(x.weakness),
                -len(x.examples),
                x.text,
            ),
        )

    def _sound_changes(self) -> Iterator[Innovation]:
        for key, change in self._changes.changes.items():
            clade, shifts = self._clades[change.clade], self._changes.shown[key]
            probability = 1.0 if change.probability is None else change.probability
            forms = list({x.protoform.set_id: x.protoform for x in change.examples}.values())
            sure = [x for x in forms if self._certainty.joins(x, clade.languages)]
            if not sure or clade.rooted < ROOTED:
                continue
            outside = sorted(set.intersection(*(self._having[x] for x in shifts)) - clade.languages)
            common = _is_common(shifts)
            doubts = _signs_of_drift(common, outside) | {
                "perhaps an ending": change.kind == ENDING,
                "few sure sets": len(sure) < FEWEST_SURE,
                "uncertain": probability < STRONG,
            }
            weakness = [doubt for doubt, applies in doubts.items() if applies]
            about = clade.name, change.languages, SOUND_CHANGE, change.text
            yield Innovation(*about, sure, outside, common, probability, weakness)

    def _new_words(self) -> Iterator[Innovation]:
        for form in self._changes.protoforms:
            clade = self._clades[form.node]
            if clade.children and clade.rooted >= ROOTED and (word := self._new_word(form, clade)):
                yield word

    def _new_word(self, form: Protoform, clade: Clade) -> Innovation | None:
        """A word is new if it has taken the place of another, which is attested higher up."""
        concept, languages = form.concepts[0], _languages(form) & clade.languages
        others = [x for x in self._by_concept[concept] if x is not form]
        older = [x for x in others if self._is_older(x, clade)]
        keeping = {m.word.language for x in older for m in x.reflexes if m.word.concept == concept}
        if form.given or not older or len(languages) <= max(1, len(keeping & clade.languages)):
            return None
        # If the laws lead both words back to much the same form, they may be one.
        if any(_are_alike(x.segments, form.segments) for x in others):
            return None
        if (probability := self._certainty.of_new_word(form) * clade.rooted) < DOUBTFUL_GUESS:
            return None
        # If the clade is not real, the word is a loan or a retention.
        probability *= 1 if clade.support is None else clade.support / 100
        replaced = list(dict.fromkeys(x.text for x in older))[:2]
        text = f"?*{''.join(form.at_node)} ‘{concept}’, for {' and '.join(replaced)}"
        weakness = ["uncertain"] * (probability < STRONG)
        weakness += ["the older word is kept too"] * bool(keeping & clade.languages)
        about = clade.name, sorted(languages), NEW_WORD, text
        return Innovation(*about, [form], [], False, round(probability, 3), weakness)

    def _is_older(self, form: Protoform, innovating: Clade) -> bool:
        """It is in two branches of a higher node, and there by more than a lone word or a guess."""
        node, sure = self._clades[form.node], self._certainty.of_word
        if form.given or not node.languages > innovating.languages:
            return form.given and innovating is not self._tree
        languages = {x.word.language for x in form.reflexes if sure(x) >= LIKELY}
        shares = (
            (x.languages & languages, x.languages - innovating.languages) for x in node.children
        )
        return sum(len(having) >= (1 if len(able) == 1 else 2) for having, able in shares) > 1

    def test(self, languages: Collection[str]) -> CladeTest:
        """Gather what these languages share, and what some of them share only with others."""
        group = frozenset(languages)
        outside, parent = self._tree.languages - group, self._tree.ancestor_of(group)
        every = self.of_clades
        favouring = [x for x in every if self._clades[x.clade].languages == group]
        against = [
            x
            for x in every
            if (own := self._clades[x.clade].languages) - group and group - own and own & group
            and group.intersection(x.languages) and outside.intersection(x.languages)
        ]  # fmt: skip
        if parent.languages != group:
            favouring += self._parallel(group, parent)
            # The group takes the place of a clade under their lowest common node.
            clade = Clade("", [Clade(name) for name in sorted(group)])
            own_words = (x for x in self._changes.protoforms if _languages(x) <= group)
            spread = (x for x in own_words if self._clades[x.node].languages - group)
            favouring += filter(None, (self._new_word(x, clade) for x in spread))
        return CladeTest(sorted(group), parent.languages == group, favouring, against)

    def _parallel(self, group: frozenset[str], parent: Clade) -> Iterator[Innovation]:
        """Give the shifts that our tree needs on several branches, and the group on only one."""
        examples: dict[Shift, dict[str, Protoform]] = defaultdict(dict)
        for key, change in self._changes.changes.items():
            if group.issuperset(change.languages):
                for shift in self._changes.shown[key]:
                    examples[shift] |= {x.protoform.set_id: x.protoform for x in change.examples}
        for shift, forms in examples.items():
            if self._having[shift] >= group and not self._having[shift] >= parent.languages:
                outside, common = sorted(self._having[shift] - group), _is_common([shift])
                weakness = [x for x, applies in _signs_of_drift(common, outside).items() if applies]
                text = change_text(*sides_of(shift), "")
                about = "", sorted(group), SOUND_CHANGE, text
                yield Innovation(*about, list(forms.values()), outside, common, None, weakness)


def _languages(form: Protoform) -> set[str]:
    return {member.word.language for member in form.reflexes}


def _signs_of_drift(is_common: bool, outside: Sequence[str]) -> dict[str, bool]:
    return {"a common change": is_common, "also outside the clade": bool(outside)}


def _is_common(shifts: Sequence[Shift]) -> bool:
    """A whole series is telling, unless it is one vowel quality or one loss."""
    pairs = list(map(sides_of, shifts))
    return (len(pairs) < 3 or len({x for _, x in pairs}) == 1) and is_common(*pairs[0])


def _are_alike(one: Form, other: Form) -> bool:
    """Compare the first sound and the next consonant (Dolgopolsky 1964).

    A short word may lack the second, if the first is a consonant too.
    """
    short, long = sorted(map(_skeleton, (one, other)), key=len)
    return short == long or (short not in ([], ["V"]) and short == long[:1])


def _skeleton(form: Form) -> list[str]:
    """A laryngeal within a word comes and goes too easily to count."""
    classes = [sound_classes(sound_of(x)).dolgopolsky for x in form if classes_of(symbol_of(x))]
    return classes[:1] + [x for x in classes[1:] if x not in ("V", "H")][:1]
