"""How a wordlist's forms are written. This is IPA; `asjp` and `orthography` have the others."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from lingpy_em.data.languages import LanguageNames
from lingpy_em.formats.columns import headers
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import VOWELS, segment_ipa
from lingpy_em.phonetics.variants import SEPARATORS, bare, variants
from lingpy_em.support.errors import some

_OPENING_APOSTROPHE = re.compile(r"(?<![^\s*\[/])['’](?=(\w))")
_LOAN_REMARK = re.compile(r"(?i:[(\[]\s*(loan(word)?|borrow(ed|ing))\b[^?]*$)|\sLOAN$")
#: As Mayanists and Semitists type them.
_DIGITS = {"7": "7/ʔ", "9": "9/ʕ"}
_TONE_DIGIT = re.compile("[0-68]")
#: A language marks tones with digits if this share of its words have one.
_TONAL = 0.25
#: Fewer words than this show no habit, and might be slips.
_FEWEST_WORDS, _FEWEST_QUESTIONS = 2, 10
_INNER_QUESTION = re.compile(r"\w\?\w")
_STEM = re.compile(r"[^|]*\|[^|]+\|[^|]*")


class Habits(NamedTuple):
    """What one language's forms mean by the symbols that can mean two things."""

    #: Whether an apostrophe before a word's first vowel marks stress, and not a glottal stop.
    stress: bool = False
    #: Whether 7 and 9 are tones, and not consonants.
    tones: bool = False
    #: The capitals that the list has within words, and that so are sounds of their own.
    capitals: frozenset[str] = frozenset()
    #: Whether a question mark beside a vowel is a glottal stop, as on a typewriter.
    glottal: bool = False
    #: Whether bars mark a word's stem, as in the program Cog, and are no clicks.
    stems: bool = False


class Transcription:
    #: Outputs record it. That of any other is also its option.
    name = "ipa"
    #: Those of the column of forms, the preferred first.
    headers: tuple[str, ...] = headers.IPA + headers.FORM
    separators = SEPARATORS
    #: Whether it is a mistake to ask for it where every word has segments.
    must_apply = False

    def __init__(self) -> None:
        self._habits: dict[str, Habits] = defaultdict(Habits)
        #: For each note, its languages.
        self._findings: dict[str, set[str]] = defaultdict(set)

    def survey(self, forms: Sequence[str], languages: Sequence[str], names: LanguageNames) -> None:
        """See all forms before any is segmented."""
        own = defaultdict(list)
        for form, language in zip(forms, languages, strict=True):
            if form:
                own[language].append(form)
        # A file that was not saved as Unicode has question marks too, but then no IPA letter.
        whole = {name for name, found in own.items() if re.search("[ɐ-ʯ]", "".join(found))}
        inner = sum(
            "?" in x and bool(_INNER_QUESTION.search(x)) for name in whole for x in own[name]
        )
        capitals = _inner_capitals(forms)
        for language, found in own.items():
            glottal = inner >= _FEWEST_QUESTIONS and language in whole
            capitalises = sum(x[0].isupper() for x in found) > len(found) / 2
            own_capitals = frozenset() if capitalises else capitals
            self._habits[language] = Habits(
                *_stress_and_tones(found), own_capitals, glottal, _marks_stems(found)
            )

    def variants(self, cell: str) -> list[str]:
        return variants(cell, self.separators)

    def segment(self, variant: str, language: str) -> Form:
        habits = self._habits[language]

        def apostrophe(match: re.Match[str]) -> str:
            if not _is_vowel(match[1]):
                return match[0]
            meaning = "stress, as before consonants" if habits.stress else "ʔ"
            self._findings[f"' before a word's first vowel was read as {meaning}"].add(language)
            return match[0] if habits.stress else "ʔ"

        if "'" in variant or "’" in variant:
            variant = _OPENING_APOSTROPHE.sub(apostrophe, variant)
        if habits.stems and _STEM.fullmatch(variant):
            self._findings["Bars round a stem were read as boundaries"].add(language)
            variant = re.sub(r"(?<=[^\s\[/*])\|(?=[^\s\]/])", "+", variant).replace("|", "")
        segments = segment_ipa(variant, habits.capitals)
        if segments and segments[0][0] in habits.capitals:
            self._findings["A first capital was kept if it occurs within words too"].add(language)
        if habits.glottal and "?" in segments:
            segments = self._with_glottal_stops(segments, language)
        if habits.tones or not any(x.isdecimal() for x in segments):
            return segments
        for digits in filter(str.isdecimal, segments):
            what = (
                "7 was read as ʔ, and 9 as ʕ" if digits in _DIGITS else "Digits were read as tones"
            )
            self._findings[f"{what}, in languages that hardly mark tones"].add(language)
        return tuple(_DIGITS.get(x, x) for x in segments)

    def _with_glottal_stops(self, segments: Form, language: str) -> Form:
        """Before a first consonant, the mark is still that of a prediction."""
        found = [
            "?/ʔ" if x == "?" and (i or _is_vowel(following[0])) else x
            for i, (x, following) in enumerate(pairwise(segments))
        ]
        if "?/ʔ" in found:
            self._findings["? was read as ʔ, since it stands within many words"].add(language)
        return (*found, segments[-1])

    def given(self, column: list[Form]) -> list[Form]:
        """The segments that the file itself has."""
        return column

    def is_loan(self, variant: str) -> bool:
        return _LOAN_REMARK.search(variant) is not None

    def notes(self) -> list[str]:
        """On the forms that were segmented, a sentence each."""
        return [f"{what}: {some(sorted(names))}" for what, names in sorted(self._findings.items())]


def _is_vowel(letter: str) -> bool:
    return unicodedata.normalize("NFD", letter)[0].lower() in VOWELS


def _odd(forms: Sequence[str]) -> list[str]:
    """The others have nothing to show, and there are many."""
    return [x for x in forms if x and not (x.isalpha() and x.islower())]


def _stress_and_tones(forms: list[str]) -> tuple[bool, bool]:
    odd = list(map(bare, _odd(forms)))
    opening = Counter(_is_vowel(c) for form in odd for c in _OPENING_APOSTROPHE.findall(form))
    # Most words begin with a consonant, and stress falls on those too.
    stress = opening[False] >= max(opening[True], _FEWEST_WORDS)
    return stress, sum(_TONE_DIGIT.search(form) is not None for form in odd) > _TONAL * len(forms)


def _marks_stems(forms: Sequence[str]) -> bool:
    """A click mostly stands once in a word, or twice side by side."""
    barred = [x for x in forms if "|" in x]
    paired = sum(_STEM.fullmatch(x) is not None for x in barred)
    return paired >= _FEWEST_WORDS and paired > len(barred) / 2


def _inner_capitals(forms: Sequence[str]) -> frozenset[str]:
    """Those of a reconstruction say nothing of the recorded words."""
    recorded = (bare(x) for x in _odd(forms) if "*" not in x[:2] and not x.isupper())
    uses = Counter(letter for x in recorded for letter in set(re.findall(r"(?<=\w)[A-Z]", x)))
    return frozenset(letter for letter, n in uses.items() if n >= _FEWEST_WORDS)
