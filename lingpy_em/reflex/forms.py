"""From the user's words to those that the reflex models see, and back."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from lingpy_em.phonetics.form import Form, composed
from lingpy_em.phonetics.sounds import without_signs
from lingpy_em.reflex.model import Reflexes


def plain(form: Form) -> Form:
    return composed(without_signs(form))


def numbered(forms: Mapping[str, Form], languages: Sequence[str]) -> Reflexes:
    words = ((i, plain(forms[name])) for i, name in enumerate(languages) if name in forms)
    return {language: word for language, word in words if word}


def in_canonical_order(sets: Iterable[Reflexes]) -> list[Reflexes]:
    """Those that can teach something, sorted so that neither a file's order nor names matter."""
    shared = [one for one in sets if len(one) > 1]
    rank = {language: place for place, language in enumerate(by_vocabulary(shared))}
    return sorted(
        shared, key=lambda one: (sorted(one.values()), sorted((one[k], rank[k]) for k in one))
    )


def by_vocabulary(sets: Iterable[Reflexes]) -> dict[int, int]:
    """Each language's number of words, the largest first. The words break ties, not the names."""
    words: dict[int, list[Form]] = defaultdict(list)
    for reflexes in sets:
        for language, form in reflexes.items():
            words[language].append(form)
    order = sorted(words, key=lambda k: (-len(words[k]), sorted(words[k]), k))
    return {language: len(words[language]) for language in order}


class Spellings(dict[str, str]):
    """For each segment in NFC, how the user most often writes it."""

    @classmethod
    def of(cls, forms: Iterable[Form]) -> "Spellings":
        uses = Counter(segment for form in forms for segment in form)
        by_use = sorted(uses, key=lambda segment: (uses[segment], segment))
        return cls(zip(composed(by_use), by_use, strict=True))

    def spell(self, form: Form) -> Form:
        return tuple(self.get(segment, segment) for segment in form)
