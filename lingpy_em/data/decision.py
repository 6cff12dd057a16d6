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
    "withhold": (1, ""),
    "loan": (1, ""),
    "inherited": (1, ""),
    "form": (1, "the right form"),
    "alignment": (1, "the word's segments with gaps"),
    "proto-form": (1, "the proto-form"),
    "proto-sound": (1, "the proto-sound"),
}


@dataclass(frozen=True)
class Decision:
    """One decision of yours. It names words, so it holds whatever their rows or set numbers are.

    Attributes
    ----------
    kind : str
        "move", "merge", "split", "set", "confirm", "withhold", "loan", "inherited", "form",
        "alignment", "proto-form" or "proto-sound".
    concept : str
        The concept of the words. It is empty for a proto-sound.
    words : str or list of str
        Each word is its language and its form, such as "German hant". The language is enough if
        it has only one word for the concept. Add " #2" for the second morpheme.
    to : str
        For a move, a word of the other set. For a form, an alignment, a proto-form or a
        proto-sound, the new one.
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
            raise self.refusal(f"{self.kind} needs {needed}")
        if target and not self.to.strip():
            raise self.refusal(f"{self.kind} needs {target}, under TO")
        if self.to.strip() and not target:
            raise self.refusal(f"{self.kind} takes nothing under TO; name all its words together")

    def __str__(self) -> str:
        parts = self.kind, self.concept and f"‘{self.concept}’", "; ".join(self.words)
        return " ".join(filter(None, (*parts, self.to and f"to {self.to}")))

    def refusal(self, problem: str) -> InputError:
        return InputError(f"{self.place}: {problem}" if self.place else problem)
