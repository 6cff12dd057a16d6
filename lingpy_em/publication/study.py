"""What a study is about, and the one way in which it marks a guess."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from lingpy_em.data.analysis import Member
from lingpy_em.history.clades import ROOT, Clade
from lingpy_em.history.family import Family
from lingpy_em.history.findings import CladeTest, Derivation, Innovation, SoundChange
from lingpy_em.history.innovations import SOUND_CHANGE
from lingpy_em.phonetics.form import Form
from lingpy_em.publication.document import Styled


class Study(NamedTuple):
    """There is one for each family of the list."""

    family: Family
    changes: Sequence[SoundChange]
    derivations: Sequence[Derivation]
    innovations: Sequence[Innovation]
    tests: Sequence[CladeTest]
    #: The linguist's notes on the words of each set, each with its language.
    notes: Mapping[str, Sequence[tuple[str, str]]]
    #: The nodes that the linguist has named.
    named: frozenset[str]
    #: The languages of the list whose words are the linguist's reconstructions.
    reconstructed: Sequence[str]
    #: Whether the linguist has given the whole tree; and its root, by a tree or an outgroup.
    is_tree_given: bool
    is_root_given: bool
    #: Whether forms must stand upright, since the list has ɑ. In italics, a looks just like it.
    is_upright: bool

    @property
    def tree(self) -> Clade:
        return self.family.tree

    @property
    def languages(self) -> list[str]:
        """List the tips, in the order of the tree."""
        return [x.name for x in self.tree if not x.children]

    @property
    def name(self) -> str:
        """Name the proto-language, as part of a sentence."""
        if self.tree.name in self.named:
            return self.tree.name
        return "the proto-language" if self.tree.name == ROOT else f"Proto-{self.tree.name}"

    @property
    def subgroups(self) -> list[Clade]:
        return [x for x in self.tree if x.children and x.languages != self.tree.languages]

    def is_assumed(self, clade: Clade) -> bool:
        """An outgroup makes a subgroup of all the other languages too."""
        is_half = self.is_root_given and clade in self.tree.children and not self.tree.children[2:]
        return self.is_tree_given or clade.name in self.named or is_half

    def quoted(self, form: Form, language: str) -> str | Styled:
        """Set a word of the list."""
        if language in self.reconstructed:
            return f"*{spelt(form)}"
        return spelt(form) if self.is_upright else Styled(spelt(form), "italic")

    def text_of(self, innovation: Innovation) -> str:
        """A new word has its marks already."""
        if innovation.kind != SOUND_CHANGE:
            return innovation.text
        key = innovation.clade, innovation.text
        is_given = any(x.given and (x.clade, x.text) == key for x in self.changes)
        return marked(innovation.text, is_given)


class Provenance(NamedTuple):
    """This is what the paragraph on method needs besides the findings."""

    #: Those of the reconstruction; and of the detector, if it has placed any word.
    settings: Mapping[str, Any]
    detector: Mapping[str, Any]
    words: int
    concepts: int
    #: As `Lexicon.citations`.
    citations: Sequence[str]


def marked(text: str, is_given: bool) -> str:
    return text if is_given else f"?{text}"


def chance(probability: float | None) -> list[str]:
    """The linguist's own has none. A reader would take "p < 0.01" for a significant result."""
    if probability is None:
        return []
    return ["prob.\xa0<\xa00.01" if probability < 0.005 else f"prob.\xa0{probability:.2f}"]


def spelt(form: Form) -> str:
    return "".join(form).replace("_", " ") or "∅"


def is_guess(member: Member) -> bool:
    return not member.membership.origin.is_linguists
