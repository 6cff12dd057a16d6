"""How a wordlist's forms are written. This is IPA; `asjp` and `orthography` have the others."""

import re
import unicodedata
from collections.abc import Collection, Sequence

from lingpy_em.formats.columns import headers
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import VOWELS, segment_ipa
from lingpy_em.phonetics.variants import SEPARATORS, bare, variants

_OPENING_APOSTROPHE = re.compile(r"(?<!\S)['’](?=(\w))")
_LOAN_REMARK = re.compile(r"[(\[]\s*(loan(word)?|borrow(ed|ing))\b[^?]*$", re.IGNORECASE)


class Transcription:
    #: Outputs record it. That of any other is also its option.
    name = "ipa"
    #: Those of the column of forms, the preferred first.
    headers: tuple[str, ...] = headers.IPA + headers.FORM
    separators = SEPARATORS
    #: Whether it is a mistake to ask for it where every word has segments.
    must_apply = False
    #: The languages in which an apostrophe that opens a word marks stress, not a glottal stop.
    _stressing: Collection[str] = ()

    def survey(self, forms: Sequence[str], languages: Sequence[str]) -> None:
        """See all forms before any is segmented. Only stress would be marked on a consonant."""
        self._stressing = {
            language
            for form, language in zip(forms, languages, strict=True)
            if "'" in form or "’" in form
            for letter in _OPENING_APOSTROPHE.findall(unicodedata.normalize("NFD", bare(form)))
            if letter.lower() not in VOWELS
        }

    def variants(self, cell: str) -> list[str]:
        return variants(cell, self.separators)

    def segment(self, variant: str, language: str) -> Form:
        if language not in self._stressing and ("'" in variant or "’" in variant):
            variant = _OPENING_APOSTROPHE.sub("ʔ", bare(variant))
        return segment_ipa(variant)

    def given(self, column: list[Form]) -> list[Form]:
        """The segments that the file itself has."""
        return column

    def is_loan(self, variant: str) -> bool:
        return _LOAN_REMARK.search(variant) is not None

    def notes(self) -> list[str]:
        """On the forms that were segmented, a sentence each."""
        return []
