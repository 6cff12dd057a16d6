"""One thing that a linguist has decided, as a value."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from lingpy_em.support.errors import InputError, did_you_mean

#: For each kind: the fewest words that it names, and what it needs under `to`, if anything.
KINDS = {
    "move": (1, "a word of the other set"),
    "merge": (2, ""),
    "split": (1, ""),
    "set": (1, ""),
    "confirm": (0, ""),
    "cognate": (2, ""),
    "apart": (1, "the word that it is not cognate with"),
    "withhold": (1, ""),
    "whole": (1, ""),
    "loan": (1, ""),
    "inherited": (1, ""),
    "form": (1, "the right form"),
    "add": (1, "the new word's form"),
    "note": (1, "the text of the note"),
    "alignment": (1, "the word's segments with gaps"),
    "proto-form": (1, "the proto-form"),
    "proto-sound": (1, "the proto-sound"),
    "laws": (1, "the laws, with ; between"),
    "clade": (2, "the clade's name"),
    "root": (0, ""),
}
#: These steer the history. An output does not store them.
OF_HISTORY = "proto-form", "proto-sound", "laws", "clade", "root"
#: Under `to`, this takes back an earlier note, proto-form, proto-sound, clade or list of laws.
NONE = "(none)"


@dataclass(frozen=True)
class Decision:
    """One decision of yours. It names words, so it holds whatever their rows or set numbers are.

    Attributes
    ----------
    kind : str
        "move", "merge", "split", "set", "confirm", "cognate", "apart", "withhold", "whole",
        "loan", "inherited", "form", "add", "note", "alignment", "proto-form", "proto-sound",
        "laws", "clade" or "root".
    concept : str
        The concept of the words. It is empty for a proto-sound, laws, a clade and the root.
    words : str or list of str
        Each word is its language and its form, such as "German hant". The language is enough if
        it has only one word for the concept. Add " #2" for the second morpheme.
    to : str
        For "move" and "apart", the other word. For a clade, its name. Else the new form, note,
        alignment, proto-form, proto-sound or laws.
    note : str
        Your reason.
    author : str
        Who has decided it.

    Examples
    --------
    >>> print(lingpy_em.Decision("move", "dog", "Italian", to="German hʊnt"))
    move ‘dog’ Italian to German hʊnt
    """

    kind: str
    concept: str = ""
    words: str | Sequence[str] = ()
    to: str = ""
    note: str = ""
    author: str = ""
    #: The file and the row that it was read from, for messages.
    place: str = field(default="", compare=False, repr=False)

    def __post_init__(self) -> None:
        texts = self.words.split(";") if isinstance(self.words, str) else self.words
        object.__setattr__(self, "words", tuple(text.strip() for text in texts if text.strip()))
        if self.kind not in KINDS:
            hint = did_you_mean(self.kind, KINDS) or f"; write one of {', '.join(KINDS)}"
            raise self.refusal(f"there is no decision {self.kind!r}{hint}")
        fewest, target = KINDS[self.kind]
        if len(self.words) < fewest:
            needed = "a word, such as German hant" if fewest == 1 else "two words, with ; between"
            if self.kind in ("add", "laws", "clade"):
                needed = "a language" if fewest == 1 else "two languages, with ; between"
            raise self.refusal(f"{self.kind} needs {needed}")
        if target and not self.to.strip():
            raise self.refusal(f"{self.kind} needs {target}, under TO")
        if self.to.strip() and not target:
            raise self.refusal(f"{self.kind} takes nothing under TO; name all its words together")

    def __str__(self) -> str:
        parts = self.kind, self.concept and f"‘{self.concept}’", "; ".join(self.words)
        return " ".join(filter(None, (*parts, self.to and f"to {self.to}")))

    @property
    def cells(self) -> tuple:
        """Its fields in their order, from which it can be made again."""
        return self.kind, self.concept, self.words, self.to, self.note, self.author

    @property
    def text(self) -> str | None:
        """What stands under `to`, or None if that takes an earlier decision back."""
        return None if self.to.strip().casefold() == NONE else self.to.strip()

    def refusal(self, problem: str) -> InputError:
        return InputError(f"{self.place}: {problem}" if self.place else problem)
